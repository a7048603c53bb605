// Runs the embedded file queries.sql, and prints its rows as the sqlite3 shell's list mode does.
#include <sqlite3.h>
#include <stdio.h>

int sqlite3_wasm_extra_init(const char* unused);

static int print_row(void* unused, int count, char** values, char** names) {
  (void)unused;
  (void)names;
  for (int i = 0; i < count; ++i)
    printf("%s%c", values[i] ? values[i] : "", i + 1 < count ? '|' : '\n');
  return 0;
}

int main(void) {
  static char sql[1 << 16];
  FILE* file = fopen("queries.sql", "rb");
  if (file == NULL || fread(sql, 1, sizeof sql - 1, file) == 0) return 1;
  if (sqlite3_wasm_extra_init(NULL) != SQLITE_OK) return 1;
  sqlite3* db = NULL;
  int code = sqlite3_open(":memory:", &db);
  if (code == SQLITE_OK) code = sqlite3_exec(db, sql, print_row, NULL, NULL);
  if (code != SQLITE_OK) puts(sqlite3_errmsg(db));
  sqlite3_close(db);
  return code;
}
