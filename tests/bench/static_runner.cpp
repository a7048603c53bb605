// static_runner FILE: the same as runner.js, for a program that links the static library.
#include <covary.h>

#include <iostream>
#include <string>

int main(int argc, char** argv) {
  sqlite3* db = nullptr;
  if (argc != 2 || sqlite3_open(argv[1], &db) != SQLITE_OK ||
      sqlite3_covary_init(db, nullptr, nullptr) != SQLITE_OK) {
    return 1;
  }
  const auto print = [](void* /*data*/, int /*count*/, char** values, char** /*names*/) {
    std::cout << (values[0] != nullptr ? values[0] : "") << '\n' << std::flush;
    return 0;
  };
  for (std::string sql; std::getline(std::cin, sql);) {
    if (sqlite3_exec(db, sql.c_str(), print, nullptr, nullptr) != SQLITE_OK) {
      std::cout << "error: " << sqlite3_errmsg(db) << '\n' << std::flush;
    }
  }
  return sqlite3_close(db);
}
