// The arguments that name a stored scorecard or binning, and the scans that apply one.
#pragma once

#include "models/scorecard/monitoring.hpp"
#include "serialization/saved_card.hpp"
#include "table_functions/by_group.hpp"

namespace covary {

// Adds the card's columns, which the request's source must have, to be parsed as in training.
void add_card_columns(const Card& card, ScanRequest& request, Cancellation& cancellation);

// Reads a source for a monitor, which it binds. The request has no columns yet. Without `weight`,
// the card's own applies if the source has it.
Dataset read_monitored_rows(Monitor& monitor, ScanRequest request,
                            std::optional<std::size_t> target, std::optional<std::size_t> weight,
                            ExecutionContext context);

// A request without columns for a function's second table, which has the count too.
ScanRequest create_second_request(const SourceOptions& options, Source& table,
                                  std::string_view argument);

namespace arg {

inline constexpr SharedParameter card{
    "card",
    [](auto& to, In given) {
      Cancellation& cancellation = given.call.context().cancellation;
      to.card = read_card(*read_card_table(given.table(), cancellation), given.call, cancellation);
    },
    required};
inline constexpr SharedParameter optional_target{
    "target", [](SourceOptions& to, In given) { to.target = given.column(); }};
inline constexpr SharedParameter binning{"binning", [](auto& to, In given) {
                                           to.binning = read_binning(
                                               given.table(), given.source->column_names(),
                                               given.call, given.call.context().cancellation);
                                         }};

}  // namespace arg

}  // namespace covary
