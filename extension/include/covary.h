/* covary: correlation and association statistics for SQLite. */
#ifndef COVARY_H
#define COVARY_H

#include <sqlite3.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Registers covary's functions on a connection. Call it with a null `api`, or hand it to
 * sqlite3_auto_extension(). It returns an SQLite result code. On failure, if `error_message` is not
 * null, it may get a message that the caller frees with sqlite3_free(). */
int sqlite3_covary_init(sqlite3* db, char** error_message, const sqlite3_api_routines* api);

#ifdef __cplusplus
}
#endif

#endif
