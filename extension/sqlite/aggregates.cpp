#include "sqlite/functions.hpp"

#include <memory>

#include "aggregates/function_list.hpp"
#include "sqlite/aggregate_context.hpp"
#include "sqlite/errors.hpp"
#include "sqlite/host.hpp"
#include "sqlite/values.hpp"
#include "statistics/json.hpp"

namespace covary {
namespace {

// One SQL name of a statistic: the user data of its function.
struct SqlFunction : HostAllocated {
  SqlFunction(const Statistic& row, Report::Detail form) : statistic(row), detail(form) {
    const std::string_view suffix = form == Report::Detail::full ? "_json" : "";
    suffix.copy(name.data() + row.name.copy(name.data(), name.size() - 6), 5);
  }

  static const SqlFunction& of(sqlite3_context* context) {
    return *static_cast<const SqlFunction*>(sqlite3_user_data(context));
  }

  const Statistic& statistic;
  Report::Detail detail;
  std::array<char, 48> name{};  // inline, so that a load can be undone without memory
};

enum class Takes { plain, counted, state };  // of the arguments

// SQLite's four callbacks, for the statistics that share one kind of accumulator.
template <class Input>
class Aggregate {
 public:
  // Sign is 1 for a row that enters, and -1 for one that leaves a window.
  template <int Sign, Takes Arguments>
  static void step(sqlite3_context* context, [[maybe_unused]] int argc,
                   sqlite3_value** argv) noexcept {
    try {
      State& state = Context::open(context);
      state.is_answered = false;
      if constexpr (Input::arity == any_arity) {
        state.input.template add<Sign>(CellAt{argv}, static_cast<std::size_t>(argc));
      } else if constexpr (Arguments == Takes::state) {
        state.input.add_state(to_cell(argv[0]), Sign, 1, cancellation_of(context));
      } else {
        const Count count = Arguments == Takes::counted
                                ? read_count(to_cell(argv[Input::arity]), Input::arity + 1)
                                : 1;
        state.input.add(CellAt{argv}, Sign * count);
      }
    } catch (...) {
      Context::close(context);
      fail(context, SqlFunction::of(context).name.data());
    }
  }

  // xValue, or with IsLast xFinal.
  template <bool IsLast>
  static void finish(sqlite3_context* context) noexcept {
    try {
      if (State* state = Context::find(context)) {
        state->send(context, IsLast);
      } else {
        State().send(context, true);
      }
    } catch (...) {
      Context::close(context);  // a batch may be half added, and xFinal is still to come
      fail(context, SqlFunction::of(context).name.data());
    }
    if (IsLast) Context::close(context);
  }

 private:
  struct CellAt {
    [[gnu::always_inline]] Cell operator()(std::size_t index) const { return to_cell(argv[index]); }
    sqlite3_value** argv;
  };

  // The answer is kept, because SQLite asks again for each row of a frame that has not changed.
  struct State {
    void send(sqlite3_context* context, bool is_last) {
      const SqlFunction& function = SqlFunction::of(context);
      if (!is_answered) {
        const Cancellation cancellation = cancellation_of(context);
        Answer answer(function.statistic, input, function.detail, cancellation, is_last);
        result = answer.report.result();
        if (answer.report.is_full()) bytes = to_json(answer.report.fields(), cancellation);
        if (!answer.state.empty()) bytes = std::move(answer.state);
      }
      is_answered = true;
      if (bytes.empty()) return set_result(context, result);
      if (function.detail == Report::Detail::full) return set_json_result(context, bytes);
      set_result(context, Cell{Cell::Type::blob, {}, bytes});
    }

    bool is_answered = false;
    Input input;
    Scalar result;
    String bytes;  // of a report or a state
  };

  using Context = AggregateContext<State>;
};

template <class Input, Takes Arguments>
void register_form(Registry& registry, const Statistic& statistic, Report::Detail detail) {
  using Callbacks = Aggregate<Input>;
  constexpr int arity =
      Arguments == Takes::state ? 1 : Input::arity + (Arguments == Takes::counted ? 1 : 0);
  registry.change_function(SqlFunction(statistic, detail).name.data(), arity, [&] {
    // SQLite owns the function from here, and deletes it even if the call fails.
    auto* function = new SqlFunction(statistic, detail);
    return sqlite3_create_window_function(
        registry.db, function->name.data(), arity,
        pure_function | (detail == Report::Detail::full ? SQLITE_RESULT_SUBTYPE : 0), function,
        Callbacks::template step<1, Arguments>, Callbacks::template finish<true>,
        Callbacks::template finish<false>, Callbacks::template step<-1, Arguments>,
        [](void* data) { delete static_cast<SqlFunction*>(data); });
  });
}

void register_name(Registry& registry, const Statistic& statistic, Report::Detail detail) {
  std::visit(
      [&]<class Input>(FormulaOn<Input> /*computation*/) {
        register_form<Input, Takes::plain>(registry, statistic, detail);
        if constexpr (Input::arity != any_arity) {
          register_form<Input, Takes::counted>(registry, statistic, detail);
          if constexpr (Input::has_states)
            register_form<Input, Takes::state>(registry, statistic, detail);
        }
      },
      statistic.computation);
}

}  // namespace

void register_aggregates(Registry& registry, const HostFunctions& host) {
  for (const Statistic& statistic : function_list()) {
    if (host.has(statistic.name)) continue;
    if (statistic.has_plain_name()) {
      register_name(registry, statistic, Report::Detail::result_only);
    }
    if (statistic.has_json()) {
      register_name(registry, statistic, Report::Detail::full);
    }
  }
}

}  // namespace covary
