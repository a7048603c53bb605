// Takes a source into a data frame, and scans a data frame as a source.
#pragma once

#include "columns/data_frame.hpp"
#include "execution/source_options.hpp"

namespace covary {

DataFrame create_data_frame(const SourceOptions& options, ExecutionContext context);

// As Source::scan(). The batches refer to the data frame's columns.
void scan_data_frame(const DataFrame& frame, std::span<const std::size_t> columns,
                     MorselScheduler& scheduler);

}  // namespace covary
