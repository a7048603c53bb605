// The function list as tests see it, so that a new statistic is covered without a new test.
#pragma once

#include <string>
#include <vector>

#include "support/random.hpp"

namespace testing {

struct Function {
  std::string name;                // with _json for that spelling
  std::vector<std::string> kinds;  // of its arguments: number, label, flag, frequency or share
  std::string state = {};          // the aggregate whose state it also takes, if any
  bool is_variadic = false;        // then it takes no count, and has no one-number form

  // The expression for an argument, on the table that create_columns() makes.
  std::string get_column(std::size_t index) const;
  // The call on the table that create_columns() makes. `extra` follows the arguments.
  std::string call(const std::string& extra = "") const;
};

// Every spelling of every statistic.
std::vector<Function> all_functions();

// Replaces the table t with random rows: two columns of each kind (number1, number2, label1, ...)
// with some cells missing, `id`, a `peer` key with ties, and a small `weight`.
void create_columns(Database& db, Random& random, int rows, int number_style, int levels);

// Replaces the table `card` with a scorecard on these two columns. create_columns() makes one too.
void create_card(Database& db, const std::string& number, const std::string& label);

}  // namespace testing
