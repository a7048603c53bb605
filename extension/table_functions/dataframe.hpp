// The arguments of CREATE VIRTUAL TABLE ... USING dataframe().
#pragma once

#include "columns/data_frame.hpp"
#include "table_functions/table_function.hpp"

namespace covary {

// The source is first.
Vector<Parameter> get_data_frame_parameters();
DataFrame create_data_frame(TableFunctionContext& call);

}  // namespace covary
