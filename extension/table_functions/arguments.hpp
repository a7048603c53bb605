// Binds a call's arguments, once, into a function's own struct. That struct holds the defaults.
#pragma once

#include "execution/executor.hpp"
#include "execution/source_options.hpp"
#include "table_functions/table_function.hpp"

namespace covary {

// An argument that is not NULL. Anything but the type and range asked for is an error.
struct BoundArgument {
  String text() const;
  // `what` describes the range.
  double number(double low, double high, std::string_view what) const;
  std::size_t whole(int low, int high) const;
  // The place of one of these words, in any case.
  std::size_t choice(std::initializer_list<std::string_view> words) const;
  Source& table() const { return call.open(cell, name); }
  std::size_t column() const;
  ColumnList columns() const;  // each once
  Vector<OwnedCell> list() const;
  // An array for all columns, or an object of arrays by column.
  ValuesByColumn values_by_column() const;
  // The name of a column, or a JSON array of names. `hint` ends the error for an unknown one.
  GroupBy group_by(std::string_view hint = {}) const;
  // The same for a part of its value.
  BoundArgument with(const Cell& part) const { return {call, name, part, source}; }

  TableFunctionContext& call;
  std::string_view name;
  Cell cell;
  Source* source;  // once it has been bound
};

// A parameter that several functions share. `Bind` captures nothing.
template <class Bind>
struct SharedParameter {
  constexpr SharedParameter(std::string_view name, Bind /*bind*/, Parameter::Need need = {})
      : parameter{name, need} {}
  Parameter parameter;
};

template <class Arguments>
struct Binding : Parameter {
  template <class Bind>
  constexpr Binding(std::string_view its_name, Bind /*bind*/, Need its_need = {})
      : Parameter{its_name, its_need},
        bind([](Arguments& to, const BoundArgument& given) { Bind()(to, given); }) {}
  template <class Bind>
  constexpr Binding(SharedParameter<Bind> shared)
      : Binding(shared.parameter.name, Bind(), shared.parameter.need) {}

  void (*bind)(Arguments&, const BoundArgument&);
};

template <class Arguments, std::size_t Size>
Arguments bind_arguments(const std::array<Binding<Arguments>, Size>& parameters,
                         TableFunctionContext& call) {
  Arguments arguments;
  if constexpr (requires { arguments.call; }) arguments.call = &call;
  for (std::size_t i = 0; i < Size; ++i) {
    const Cell cell = call.argument(i);
    if (cell.type != Cell::Type::null)
      parameters[i].bind(arguments, {call, parameters[i].name, cell, arguments.source});
  }
  return arguments;
}

template <const auto& Parameters, const auto& Columns, class Arguments>
std::unique_ptr<Result> bind_and_compute(TableFunctionContext& call,
                                         std::unique_ptr<Result> (*compute)(const Arguments&,
                                                                            ExecutionContext)) {
  const Arguments arguments = bind_arguments(Parameters, call);
  std::unique_ptr<Result> result;
  try {
    result = compute(arguments, call.context());
  } catch (const EmptySourceError& error) {
    result = std::make_unique<NoteResult>(error.diagnostic);
  }
  result->note_column = note_index<Columns>;
  result->group_column = std::max(Columns.size(), note_index<Columns> + 1);
  return result;
}

template <const auto& Parameters, const auto& Columns, auto Compute>
constexpr TableFunction define(const char* name) {
  return {name, [] { return Vector<Parameter>(Parameters.begin(), Parameters.end()); },
          [] { return Vector<ColumnDeclaration>(Columns.begin(), Columns.end()); },
          [](TableFunctionContext& call) {
            return bind_and_compute<Parameters, Columns>(call, Compute);
          }};
}

// The same for a function that takes group_by. Its columns end in `note`, if they lack one, and
// `group_value`.
template <const auto& Parameters, const auto& Columns, auto Compute>
constexpr TableFunction define_grouped(const char* name) {
  TableFunction function = define<Parameters, Columns, Compute>(name);
  function.columns = [] {
    Vector<ColumnDeclaration> all(Columns.begin(), Columns.end());
    if (note_index<Columns> == Columns.size()) all.push_back({"note", "TEXT"});
    all.push_back({"group_value", ""});
    return all;
  };

  return function;
}

// The arguments that mean the same in every function.
namespace arg {

using In = const BoundArgument&;
inline constexpr auto required = Parameter::Need::required;

inline constexpr SharedParameter source{
    "source", [](SourceOptions& to, In given) { to.source = &given.table(); }, required};
inline constexpr SharedParameter target{
    "target", [](SourceOptions& to, In given) { to.target = given.column(); }, required};
inline constexpr SharedParameter y{
    "y", [](SourceOptions& to, In given) { to.target = given.column(); }, required};
inline constexpr SharedParameter event{
    "event", [](SourceOptions& to, In given) { to.event = OwnedCell(given.cell); }};
inline constexpr SharedParameter weight{
    "weight", [](SourceOptions& to, In given) { to.weight = given.column(); }};
inline constexpr SharedParameter columns{
    "columns", [](SourceOptions& to, In given) { to.columns = given.columns(); }};
inline constexpr SharedParameter ignored{
    "ignored", [](SourceOptions& to, In given) { to.ignored = given.columns(); }};
inline constexpr SharedParameter labels{
    "labels", [](SourceOptions& to, In given) { to.labels = given.columns(); }};
inline constexpr SharedParameter missing_values{"missing_values", [](SourceOptions& to, In given) {
                                                  to.missing_values = given.values_by_column();
                                                }};
inline constexpr SharedParameter decimal{
    "decimal", [](SourceOptions& to, In given) {
      to.hints.mark = read_decimal_mark(given.cell, given.name) == '.' ? Format::decimal_point
                                                                       : Format::decimal_comma;
    }};
inline constexpr SharedParameter date_order{"date_order", [](SourceOptions& to, In given) {
                                              to.hints.date_order =
                                                  read_date_order(given.cell, given.name);
                                            }};
inline constexpr SharedParameter count{
    "count", [](SourceOptions& to, In given) { to.count_column = given.column(); }};
inline constexpr SharedParameter group_by{
    "group_by", [](SourceOptions& to, In given) { to.group_by = given.group_by(); }};
// An object by column. Those columns hold labels.
inline constexpr SharedParameter reference{
    "reference", [](SourceOptions& to, In given) {
      const auto members = given.call.parse_object(given.cell, given.name);
      if (!members)
        throw InputError("reference is ", describe(given.cell),
                         R"(, not a JSON object such as '{"grade": "A"}')");
      to.references.resize(given.source->column_names().size());
      for (const auto& [name, levels] : *members) {
        if (levels.size() != 1 || levels[0].view().type == Cell::Type::null)
          throw InputError("reference needs one level for ", quote(name));
        to.labels.push_back(given.with({Cell::Type::text, {}, name}).column());
        to.references[to.labels.back()] = levels[0];
      }
    }};
inline constexpr SharedParameter bins{"bins",
                                      [](auto& to, In given) { to.bins = given.whole(2, 10'000); }};

}  // namespace arg

}  // namespace covary
