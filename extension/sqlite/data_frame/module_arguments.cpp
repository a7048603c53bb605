#include "sqlite/data_frame/module_arguments.hpp"

#include "columns/names.hpp"
#include "sqlite/query.hpp"
#include "table_functions/dataframe.hpp"

namespace covary {
namespace {

// Removes the quotes from each part of a name such as main."my table".
String unquote_name(std::string_view text) {
  String name;
  char closing_quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (closing_quote == 0 && std::string_view("\"'`[").contains(c)) {
      closing_quote = c == '[' ? ']' : c;
    } else if (closing_quote == 0 && (is_space(c) || c == '(' || c == '=')) {
      throw InputError("the source ", quote(text),
                       " is neither a name nor a SELECT in parentheses");
    } else if (c != closing_quote) {
      name += c;
    } else if (c != ']' && text.substr(i + 1).starts_with(c)) {
      name += text[i++];
    } else {
      closing_quote = 0;
    }
  }
  return name;
}

OwnedCell parse_source(std::string_view text, std::string_view table) {
  if (text.starts_with('(') && text.ends_with(')'))
    return pack_query(text.substr(1, text.size() - 2));
  const String name = unquote_name(text);
  // The new table already hides any other of its name.
  return OwnedCell(
      {Cell::Type::text, {}, equal_ignoring_case(name, table) ? "main." + name : name});
}

OwnedCell evaluate_option(sqlite3* db, std::string_view name, std::string_view expression) {
  try {
    Statement value(db, concat("SELECT (", expression, "\n)"));
    value.step();
    return OwnedCell(value.column(0));
  } catch (const SqliteError& error) {
    if (error.code() != SQLITE_ERROR) throw;
    throw InputError("the value of ", name, " is ", quote(expression), ", not a constant (",
                     error.what(), "); write text and JSON in single quotes");
  }
}

}  // namespace

Vector<OwnedCell> parse_module_arguments(sqlite3* db, std::string_view table,
                                         std::span<const char* const> arguments) {
  if (arguments.empty())
    throw InputError("the source is missing from dataframe(source [, option = value, ...])");
  const Vector<Parameter> parameters = get_data_frame_parameters();
  Vector<String> options;
  for (const Parameter& parameter : std::span(parameters).subspan(1))
    options.emplace_back(parameter.name);
  Vector<OwnedCell> values(parameters.size());
  values[0] = parse_source(arguments[0], table);
  for (const std::string_view argument : arguments.subspan(1)) {
    const std::size_t equals_index = argument.find('=');
    if (equals_index == std::string_view::npos)
      throw InputError("the argument ", quote(argument), " is not option = value; the options are ",
                       list_some(options));
    const std::size_t index = find_name(trim(argument.substr(0, equals_index)), options, "option");
    if (values[index + 1].view().type != Cell::Type::null)
      throw InputError("the option ", options[index], " is specified twice");
    values[index + 1] =
        evaluate_option(db, options[index], trim(argument.substr(equals_index + 1)));
  }
  return values;
}

}  // namespace covary
