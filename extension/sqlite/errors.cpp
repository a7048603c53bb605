#include "sqlite/errors.hpp"

#include <new>

#include "base/failure.hpp"
#include "base/utf8.hpp"

namespace covary {

Failure current_failure(std::string_view function_name) noexcept {
  const auto with_message = [=](int code, const char* cause) -> Failure {
    if (code == SQLITE_NOMEM || code == SQLITE_INTERRUPT) return {code, nullptr};
    // A function that reads a view which calls it too is named only once.
    std::string_view rest = cause;
    if (rest.starts_with(function_name) && rest.substr(function_name.size()).starts_with("(): ")) {
      rest.remove_prefix(function_name.size() + 4);
    }
    try {
      char* message =
          sqlite3_mprintf("%s", valid_utf8(concat(function_name, "(): ", rest)).c_str());
      return {message == nullptr ? SQLITE_NOMEM : code, message};
    } catch (const std::bad_alloc&) {
      return {SQLITE_NOMEM, nullptr};
    }
  };
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return {SQLITE_NOMEM, nullptr};
  } catch (const Interrupted&) {
    return {SQLITE_INTERRUPT, nullptr};
  } catch (const SqliteError& error) {
    return with_message(error.code(), error.what());
  } catch (const std::exception& error) {
    return with_message(SQLITE_ERROR, error.what());
  } catch (...) {
    return with_message(SQLITE_ERROR, "unknown failure");
  }
}

void fail(sqlite3_context* context, std::string_view function_name) noexcept {
  const Failure failure = current_failure(function_name);
  if (failure.code == SQLITE_NOMEM) return sqlite3_result_error_nomem(context);
  sqlite3_result_error(
      context, failure.message != nullptr ? failure.message : sqlite3_errstr(failure.code), -1);
  sqlite3_result_error_code(context, failure.code);
  sqlite3_free(failure.message);
}

}  // namespace covary
