// The functions that covary adds only to a connection that lacks them.
#pragma once

#include <array>
#include <bitset>
#include <string_view>

#include "sqlite/errors.hpp"

namespace covary {

class HostFunctions {
 public:
  explicit HostFunctions(sqlite3* db);

  // Whether to leave this name to the host. It is false for a name that is always covary's.
  bool has(std::string_view name) const;

 private:
  struct OptionalFunction {
    std::string_view name;
    int arity;
  };

  static constexpr auto functions = std::to_array<OptionalFunction>({{"median", 1},
                                                                     {"percentile", 2},
                                                                     {"percentile_cont", 2},
                                                                     {"percentile_disc", 2},
                                                                     {"stddev", 1},
                                                                     {"variance", 1}});

  std::bitset<functions.size()> is_absent_;
};

}  // namespace covary
