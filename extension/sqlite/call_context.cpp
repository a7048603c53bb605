#include "sqlite/call_context.hpp"

#include "base/utf8.hpp"
#include "sqlite/host.hpp"
#include "sqlite/scan/table_source.hpp"

namespace covary {

CallContext::CallContext(sqlite3* db, std::span<const Cell> arguments)
    : db_(db),
      cancellation_(cancellation_of(db)),
      workers_(workers_of(db)),
      json_(db),
      arguments_(arguments.begin(), arguments.end()) {}

bool CallContext::has_arguments(std::span<const Cell> arguments) const {
  return std::ranges::equal(arguments, arguments_, {}, {}, &OwnedCell::view);
}

void CallContext::release_resources() {
  sources_.clear();
  json_ = JsonParser(db_);
}

Source& CallContext::open(const Cell& table, std::string_view argument) {
  if (is_query(table))
    return *sources_.emplace_back(std::make_unique<TableSource>(db_, Query(db_, table)));
  if (table.type != Cell::Type::text)
    throw InputError(argument, " is ", describe(table), ", not a name in quotes");
  return *sources_.emplace_back(std::make_unique<TableSource>(db_, valid_utf8(table.bytes)));
}

Source* CallContext::find_table(std::string_view name) {
  try {
    return sources_.emplace_back(std::make_unique<TableSource>(db_, name)).get();
  } catch (const InputError&) {
    return nullptr;
  } catch (const SqliteError& error) {
    // A view may be broken, or hidden by the authorizer.
    if (error.code() != SQLITE_ERROR && error.code() != SQLITE_AUTH) throw;
    return nullptr;
  }
}

String CallContext::merge_objects(std::string_view object, std::string_view changes) {
  // One parameter, since a host may set SQLITE_LIMIT_VARIABLE_NUMBER to 1.
  const String pair = "[" + String(object) + "," + String(changes) + "]";
  Statement patch(db_, "SELECT json_patch(json_extract(?1, '$[0]'), json_extract(?1, '$[1]'))");
  patch.bind(1, pair);
  patch.step();
  return String(patch.column(0).bytes);
}

String CallContext::extract_element(std::string_view object, std::string_view key,
                                    std::size_t index) {
  Statement extract(db_, concat("SELECT json_extract(?, '$.", key, "[", index, "]')"));
  extract.bind(1, object);
  extract.step();
  return String(extract.column(0).bytes);
}

std::optional<Vector<OwnedCell>> CallContext::parse_array(const Cell& json) {
  JsonParser::Value parsed = json_.parse(json);
  if (parsed.type != "array" || parsed.too_deep) return std::nullopt;
  return std::move(parsed.members[0].values);
}

std::optional<Vector<TableFunctionContext::Member>> CallContext::parse_object(
    const Cell& json, std::string_view what) {
  JsonParser::Value parsed = json_.parse(json);
  if (parsed.type != "object") return std::nullopt;
  if (parsed.too_deep && !what.empty())
    throw InputError(what, " has no value or array of values for ", quote(*parsed.too_deep));
  return std::move(parsed.members);
}

}  // namespace covary
