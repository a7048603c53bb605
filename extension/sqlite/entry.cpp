// The entry points. A static build defines SQLITE_CORE, and calls SQLite directly.
#include "sqlite/functions.hpp"
#include "sqlite/statement.hpp"

#if defined(SQLITE_CORE)
#include "covary.h"
#define COVARY_EXPORT
#elif defined(_WIN32)
#include <windows.h>
#define COVARY_EXPORT __declspec(dllexport)
#else
#include <dlfcn.h>
#define COVARY_EXPORT [[gnu::visibility("default")]]
#endif

// A function of the SQLite that is loading the library, which may not be the one in sqlite3_api.
#ifdef SQLITE_CORE
#define COVARY_HOST(api, function) sqlite3_##function
#else
#define COVARY_HOST(api, function) (api)->function
const sqlite3_api_routines* sqlite3_api = nullptr;
#endif

namespace covary {
namespace {

constexpr int oldest_sqlite = 3'038'000;

// Null if this host can be served. It calls only what every SQLite has.
const char* refusal([[maybe_unused]] const sqlite3_api_routines* api) {
  if (COVARY_HOST(api, libversion_number)() < oldest_sqlite) {
    return "covary needs SQLite 3.38 or later";
  }
#ifndef SQLITE_CORE
  // There is one table of SQLite's functions for the whole library. Switching it to a second copy
  // of SQLite would hand that copy the first one's objects.
  static const sqlite3_api_routines* const first = sqlite3_api = api;
  if (api != first) {
    return "covary is already loaded into another copy of SQLite in this process: "
           "load a copy of its file under another name";
  }
#endif
  return nullptr;
}

bool has_this_version(sqlite3* db) {
  try {
    Statement version(db, "SELECT covary_version()");
    return version.step() && version.column(0).bytes == COVARY_VERSION;
  } catch (const SqliteError&) {
    return false;
  }
}

void add_functions(Registry& registry, const HostFunctions& host) {
  register_aggregates(registry, host);
  register_percentiles(registry, host);
  register_prediction(registry);
  register_heatmap(registry);
  register_rows_of(registry);
  register_table_functions(registry);
  register_data_frames(registry);
  register_scalars(registry);  // last, so that covary_version() vouches for the rest
}

bool runs_a_statement(sqlite3* db) {
  for (sqlite3_stmt* each = sqlite3_next_stmt(db, nullptr); each != nullptr;
       each = sqlite3_next_stmt(db, each)) {
    if (sqlite3_stmt_busy(each) != 0) return true;
  }
  return false;
}

void keep_library_loaded() {
#if defined(_WIN32) && !defined(SQLITE_CORE)
  HMODULE library = nullptr;
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     COVARY_VERSION, &library);
#elif !defined(SQLITE_CORE)
  if (Dl_info library; dladdr(COVARY_VERSION, &library) != 0)
    dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
#endif
}

void register_all(sqlite3* db) {
  const bool is_running = runs_a_statement(db);
  const HostFunctions host(db);
  try {
    Registry trial{db, Registry::Mode::trial};
    if (is_running) add_functions(trial, host);
  } catch (const SqliteError& error) {
    if (error.code() != SQLITE_BUSY) throw;
    if (has_this_version(db)) return;
    throw InputError(
        "another extension has a function of the same name, which cannot be replaced "
        "while a statement runs; load covary first, or with .load");
  }
  Registry registry{db};
  try {
    add_functions(registry, host);
  } catch (...) {
    // While a statement runs nothing can be removed, so the code must stay.
    registry.mode = Registry::Mode::remove;
    is_running ? keep_library_loaded() : add_functions(registry, host);
    throw;
  }
}

int initialise(sqlite3* db, char** error_message, const sqlite3_api_routines* api) noexcept {
  if (const char* reason = refusal(api)) {
    if (error_message != nullptr) {
      *error_message = COVARY_HOST(api, mprintf)("%s (this is SQLite %s)", reason,
                                                 COVARY_HOST(api, libversion)());
    }
    return SQLITE_ERROR;
  }
#ifdef _WIN32
  // MinGW's runtime takes a thread-local slot at each load and never returns it, and aborts when
  // the process's 1,088 are gone.
  keep_library_loaded();
#endif
  try {
    // The library's one thread-local variable, for the sake of the TLS option in CMakeLists.txt.
    [[maybe_unused]] thread_local volatile bool has_loaded;
    has_loaded = true;
    prepare_to_throw();
    register_all(db);
    return SQLITE_OK;
  } catch (...) {
    const Failure failure = current_failure("sqlite3_covary_init");
    if (error_message != nullptr) {
      *error_message = failure.message;
    } else {
      sqlite3_free(failure.message);
    }
    return failure.code;
  }
}

}  // namespace
}  // namespace covary

extern "C" {

COVARY_EXPORT int sqlite3_covary_init(sqlite3* db, char** error_message,
                                      const sqlite3_api_routines* api) {
  return covary::initialise(db, error_message, api);
}

#ifndef SQLITE_CORE
// SQLite tries this name first, and only then one that it guesses from the file's.
COVARY_EXPORT int sqlite3_extension_init(sqlite3* db, char** error_message,
                                         const sqlite3_api_routines* api) {
  return covary::initialise(db, error_message, api);
}
#endif
}
