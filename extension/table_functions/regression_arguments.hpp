// The arguments and the `model` column that the regression functions share.
#pragma once

#include "columns/names.hpp"
#include "models/regression/regression.hpp"
#include "serialization/saved_regression.hpp"
#include "table_functions/by_group.hpp"

namespace covary {

struct RegressionArguments : SourceOptions {
  // The result refers to these arguments.
  RegressionOptions get_options() const {
    if (cluster && covariance == Covariance::hc3)
      throw InputError("covariance = 'hc3' is not defined with cluster; omit covariance");
    return {complete_rules(regression_rules), covariance, method};
  }

  Covariance covariance = Covariance::classical;
  LogisticMethod method = LogisticMethod::maximum_likelihood;
};

// A fit's rows, of which the first also has the stored model.
template <class Model>
struct RowsWithModel {
  struct Row : Model::Row {
    Figure write_model() const {
      if (!is_first) return {};
      // The exact fit's design starts with its target.
      constexpr bool has_target = !std::is_same_v<Model, Regression>;
      Vector<double> baselines;
      if constexpr (!has_target) {
        for (std::size_t i = 1; i < this->model.size(); ++i)
          baselines.push_back(this->model[i].coefficient.baseline);
      }
      return {
          JsonText{covary::write_model(inputs, this->model.get_design(), has_target, baselines)}};
    }

    const ModelInputs& inputs;
    bool is_first;
  };

  std::size_t size() const { return model.size(); }
  Row operator[](std::size_t index) { return {model[index], *inputs, index == 0}; }

  Model model;
  std::shared_ptr<const ModelInputs> inputs;
};

template <class... Arguments>
std::shared_ptr<const ModelInputs> share_inputs(const Arguments&... arguments) {
  return std::allocate_shared<ModelInputs>(Allocator<ModelInputs>(), arguments...);
}

namespace arg {

inline constexpr auto bind_formula = [](SourceOptions& to, In given) {
  const auto names = given.source->column_names();
  const std::string_view text = given.cell.bytes;
  const bool is_formula =
      given.cell.type == Cell::Type::text && text.contains('~') && !place_of_name(text, names);
  to.target = is_formula ? to.formula.emplace(parse_formula(text, names)).target : given.column();
};
inline constexpr SharedParameter y_or_formula{"y", bind_formula, required};
inline constexpr SharedParameter formula{"formula", bind_formula, required};
inline constexpr SharedParameter covariance{
    "covariance", [](RegressionArguments& to, In given) {
      to.covariance = static_cast<Covariance>(given.choice({"classical", "hc1", "hc3"}));
    }};
inline constexpr SharedParameter cluster{
    "cluster", [](SourceOptions& to, In given) { to.cluster = given.column(); }};

}  // namespace arg

}  // namespace covary
