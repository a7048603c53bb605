// Reads a file of NIST's Statistical Reference Datasets.
#pragma once

#include <algorithm>
#include <fstream>
#include <sstream>

#include "support/database.hpp"

namespace testing {

class NistFile {
 public:
  explicit NistFile(const std::string& name) {
    std::ifstream file(data_folder() / "nist" / (name + ".dat"));
    for (std::string line; std::getline(file, line);) lines_.push_back(line);
    REQUIRE(!lines_.empty());
  }

  // The numbers on the lines after the last that begins "Data:".
  Rows data() const {
    Rows rows;
    for (const std::string& line : lines_) {
      if (const Row row = numbers(line); !row.empty()) rows.push_back(row);
      if (line.starts_with("Data:")) rows.clear();
    }
    return rows;
  }

  // The numbers after `marker`, on the last line where any follow it.
  Row certified(const std::string& marker) const {
    Row found;
    for (const std::string& line : lines_) {
      const std::size_t at = line.find(marker);
      if (at == std::string::npos) continue;
      if (const Row row = numbers(line.substr(at + marker.size())); !row.empty()) found = row;
    }
    return found;
  }

 private:
  static Row numbers(const std::string& text) {
    Row row;
    std::istringstream words(text);
    for (std::string word; words >> word;) {
      char* end = nullptr;
      const double value = std::strtod(word.c_str(), &end);
      if (*end == '\0') row.emplace_back(value);
    }
    return row;
  }

  std::vector<std::string> lines_;
};

inline Row column_of(const Rows& rows, std::size_t index) {
  Row column;
  for (const Row& row : rows) column.push_back(row.at(index));
  return column;
}

}  // namespace testing
