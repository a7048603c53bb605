#include "sqlite/functions.hpp"

#include <memory>

#include "aggregates/arguments.hpp"
#include "aggregates/predict.hpp"
#include "sqlite/errors.hpp"
#include "sqlite/json_parser.hpp"
#include "sqlite/values.hpp"
#include "values/label_counts.hpp"

namespace covary {
namespace {

constexpr const char* predict_name = "ols_predict";

// Empty for the report of a fit on no rows.
Coefficients parse_model(sqlite3* db, const Cell& model) {
  const JsonParser::Value found = JsonParser(db, "$.coefficients").parse(model);
  if (found.type == "null") return {};
  if (found.type != "array" || found.too_deep || found.members[0].values.empty()) {
    refuse_argument(1, concat(describe(model), ", not a report from ols_json()"));
  }
  Coefficients coefficients;
  for (const OwnedCell& value : found.members[0].values) {
    Number number;
    const Reading reading = read_number(value.view(), number);
    if (reading == Reading::invalid) {
      throw InputError("the model has the coefficient ", describe(value.view()),
                       ", not a finite number");
    }
    coefficients.push_back(reading == Reading::value ? std::optional(number.as_double())
                                                     : std::nullopt);
  }
  return coefficients;
}

// The models that one statement has met. They are known by their text, because a model usually
// comes from a table or subquery, which SQLite does not take for a constant.
class Models : public HostAllocated {
 public:
  const Coefficients& find(sqlite3* db, const Cell& model) {
    if (model.type == Cell::Type::text && !parsed_.empty() &&
        texts_[last_].key.as_bytes() == model.bytes) {
      return parsed_[last_];
    }
    const Label text = Label::bytes(Label::Type::text, model.bytes);
    if (model.type != Cell::Type::text || texts_.count_of(text) == 0) {
      if (parsed_.size() == most_models) *this = {};
      parsed_.push_back(parse_model(db, model));
    }
    last_ = texts_.add(text, 1);
    return parsed_[last_];
  }

 private:
  static constexpr std::size_t most_models = 4096;

  LabelCounts texts_;
  Vector<Coefficients> parsed_;  // by the id of the text
  Id last_ = 0;
};

// Auxiliary data in a negative slot lasts for the whole statement, as SQLite's JSON functions use
// it. Were that to change, models would only be parsed more often.
constexpr int models_slot = -0x636f7679;

void ols_predict(sqlite3_context* context, int argc, sqlite3_value** argv) noexcept {
  try {
    if (argc == 0) throw InputError("it takes a report from ols_json(), and then the predictors");
    const Cell model = to_cell(argv[0]);
    if (model.type == Cell::Type::null) return;
    auto* models = static_cast<Models*>(sqlite3_get_auxdata(context, models_slot));
    std::unique_ptr<Models> fresh;
    if (models == nullptr) models = (fresh = std::make_unique<Models>()).get();

    const Coefficients& coefficients = models->find(sqlite3_context_db_handle(context), model);
    Buffer<Cell, 16> predictors;
    for (int i = 1; i < argc; ++i) predictors.emplace_back(to_cell(argv[i]));
    if (!coefficients.empty()) set_result(context, predict(coefficients, predictors.span()));
    if (fresh) {
      sqlite3_set_auxdata(context, models_slot, fresh.release(),
                          [](void* data) { delete static_cast<Models*>(data); });
    }
  } catch (...) {
    fail(context, predict_name);
  }
}

}  // namespace

void register_prediction(Registry& registry) {
  registry.add(predict_name, -1, pure_function, nullptr, ols_predict);
}

}  // namespace covary
