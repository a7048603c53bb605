#include "sqlite3.h"

int sqlite3_covary_init(sqlite3*, char**, const sqlite3_api_routines*);

int sqlite3_wasm_extra_init(const char* unused) {
  (void)unused;
  return sqlite3_auto_extension((void (*)(void))sqlite3_covary_init);
}
