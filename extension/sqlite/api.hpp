// SQLite's C interface. A loadable build reaches it through the table that the host hands over.
#pragma once

#include <sqlite3ext.h>

#ifndef SQLITE_CORE
// Hidden, so that each call reads the table directly and not through the GOT.
#pragma GCC visibility push(hidden)
SQLITE_EXTENSION_INIT3
#pragma GCC visibility pop
#endif

// Needed from SQLite 3.45 by functions that set a subtype, and ignored before.
#ifndef SQLITE_RESULT_SUBTYPE
#define SQLITE_RESULT_SUBTYPE 0x001000000
#endif

namespace covary {

// Innocuous functions also work in views and triggers under trusted_schema=OFF.
inline constexpr int pure_function = SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS;

}  // namespace covary
