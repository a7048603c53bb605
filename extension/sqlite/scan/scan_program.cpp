#include "sqlite/scan/scan_program.hpp"

#include "sqlite/statement.hpp"

namespace covary {
namespace {

struct Instruction {
  std::string_view opcode;
  std::int64_t p1, p2, p3;
  std::string_view p4;
  std::int64_t p5;

  bool is_any_of(std::initializer_list<std::string_view> opcodes) const {
    return std::ranges::find(opcodes, opcode) != opcodes.end();
  }
};

class ProgramReader {
 public:
  // Returns whether the instruction belongs in a plain scan.
  bool follow(const Instruction& step) {
    if (step.is_any_of({"Explain", "Noop"})) return true;
    if (stage_ == Stage::before_loop) return follow_opening(step);
    if (stage_ == Stage::in_loop) return follow_loop(step);
    return step.is_any_of(
        {"AggFinal", "Copy", "SCopy", "ResultRow", "Halt", "Transaction", "TableLock", "Goto"});
  }

  std::optional<ScannedTable> finish() {
    return stage_ == Stage::after_loop ? std::optional(std::move(table_)) : std::nullopt;
  }

 private:
  enum class Stage : std::uint8_t { before_loop, in_loop, after_loop };
  using Kind = CellOrigin::Kind;

  bool follow_opening(const Instruction& step) {
    if (step.opcode == "OpenRead" && !cursor_) {
      cursor_ = step.p1;
      table_.layout.root_page = static_cast<std::uint32_t>(step.p2);
      table_.database = step.p3;
      // An index, or a table WITHOUT ROWID, has a description of its key here.
      return step.p4.find_first_not_of("0123456789") == std::string_view::npos && step.p5 == 0;
    }
    if (step.opcode == "Rewind" && step.p1 == cursor_) {
      stage_ = Stage::in_loop;
      return true;
    }
    return step.is_any_of({"Init", "Null"});
  }

  // Each call's arguments are loaded into consecutive registers, in order.
  bool follow_loop(const Instruction& step) {
    Vector<CellOrigin>& columns = table_.layout.columns;
    const auto load = [&](std::int64_t target, CellOrigin origin) {
      columns.push_back(origin);
      return first_register_ != 0 && target == first_register_ + loaded_++;
    };
    if (step.opcode == "Variable" && first_register_ == 0) {
      first_register_ = step.p2;
      loaded_ = 1;
      return true;
    }
    if (step.opcode == "Column" && step.p1 == cursor_ && step.p5 == 0) {
      return load(step.p3, {Kind::field, static_cast<std::size_t>(step.p2)});
    }
    if (step.opcode == "Rowid" && step.p1 == cursor_) return load(step.p2, {Kind::rowid});
    if (step.opcode == "Null" && step.p1 == 0 && step.p3 == 0) return load(step.p2, {Kind::null});
    if (step.opcode == "RealAffinity" && first_register_ != 0 && loaded_ > 1) {
      columns.back().is_real = true;
      return columns.back().kind == Kind::field && step.p1 == first_register_ + loaded_ - 1;
    }
    if (step.opcode == "AggStep") {
      return step.p2 == std::exchange(first_register_, 0) && step.p5 == loaded_;
    }
    stage_ = Stage::after_loop;
    return step.opcode == "Next" && step.p1 == cursor_ && first_register_ == 0;
  }

  Stage stage_ = Stage::before_loop;
  ScannedTable table_;
  std::optional<std::int64_t> cursor_;
  std::int64_t first_register_ = 0;  // 0 between calls, as registers count from 1
  std::int64_t loaded_ = 0;
};

}  // namespace

std::optional<ScannedTable> table_scanned_by(sqlite3* db, std::string_view query) {
  ProgramReader reader;
  for (Statement program(db, concat("EXPLAIN ", query)); program.step();) {
    const auto operand = [&](int column) { return sqlite3_column_int64(program.handle(), column); };
    if (!reader.follow({program.column(1).bytes, operand(2), operand(3), operand(4),
                        program.column(5).bytes, operand(6)})) {
      return std::nullopt;
    }
  }
  return reader.finish();
}

}  // namespace covary
