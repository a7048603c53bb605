// Adds functions to a connection, removes them again, or only makes sure that it could add them.
//
// SQLite unloads a library whose load has failed, so none of its functions may be left behind. And
// while a statement runs, as in SELECT load_extension(), a function can be neither replaced nor
// removed.
#pragma once

#include "sqlite/errors.hpp"

namespace covary {

struct Registry {
  using Step = void (*)(sqlite3_context*, int, sqlite3_value**);
  // A trial is a removal while a statement runs, which fails if the name is taken.
  enum class Mode { add, remove, trial };

  // Does one of the two, which return SQLite's code. Removal stops where adding did, so that the
  // host keeps its own functions of the later names.
  template <class Add, class Remove>
  void change(Add adding, Remove removing) {
    if (mode == Mode::remove && added == 0) return;
    check(mode == Mode::add ? adding() : removing());
    if (mode != Mode::trial) added += mode == Mode::add ? 1 : -1;
  }

  template <class Add>
  void change_function(const char* name, int arity, Add adding) {
    change(adding, [&] {
      return sqlite3_create_function(db, name, arity, SQLITE_UTF8, nullptr, nullptr, nullptr,
                                     nullptr);
    });
  }

  void add(const char* name, int arity, int flags, const void* data, Step scalar,
           Step step = nullptr, void (*finish)(sqlite3_context*) = nullptr) {
    change_function(name, arity, [&] {
      return sqlite3_create_function(db, name, arity, flags, const_cast<void*>(data), scalar, step,
                                     finish);
    });
  }

  sqlite3* db;
  Mode mode = Mode::add;
  int added = 0;
};

}  // namespace covary
