#include "table_functions/dataframe.hpp"

#include "execution/snapshot.hpp"
#include "table_functions/arguments.hpp"

namespace covary {

namespace table::dataframe {

constexpr auto parameters =
    std::to_array<Binding<SourceOptions>>({arg::source, arg::columns, arg::ignored, arg::labels,
                                           arg::missing_values, arg::decimal, arg::date_order});

}  // namespace table::dataframe

Vector<Parameter> get_data_frame_parameters() {
  return {table::dataframe::parameters.begin(), table::dataframe::parameters.end()};
}

DataFrame create_data_frame(TableFunctionContext& call) {
  return create_data_frame(bind_arguments(table::dataframe::parameters, call), call.context());
}

}  // namespace covary
