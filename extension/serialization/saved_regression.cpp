#include "serialization/saved_regression.hpp"

#include "statistics/json.hpp"

namespace covary {
namespace {

constexpr Count model_format_version = 1;
constexpr std::size_t max_stored_count = 501;  // of terms, effects and columns

class ModelWriter {
 public:
  ModelWriter(const ModelInputs& inputs, const Design& design, bool has_target,
              std::span<const double> baselines)
      : inputs_(inputs), design_(design), offset_(has_target ? 0 : 1), baselines_(baselines) {}

  String write() && {
    FigureList names{{String("(intercept)")}};
    for (std::size_t i = 1 - offset_; i < design_.terms().size(); ++i) {
      const Term& term = design_.terms()[i];
      names.push_back({term.name});
      if (design_.effects.empty())  // the rows were streamed, so every term is a number
        add_effect({term.name, {term.column}, {}, {static_cast<Id>(i)}, {}, i});
    }
    for (std::size_t i = 1 - offset_; i < design_.effects.size(); ++i)
      add_effect(design_.effects[i]);
    const bool is_linear = std::holds_alternative<std::monostate>(inputs_.event.value);
    return to_json(Fields{{"version", {model_format_version}},
                          {"family", {String(is_linear ? "linear" : "logistic")}},
                          {"event", inputs_.event},
                          {"terms", {std::move(names)}},
                          {"columns", {std::move(columns_)}},
                          {"effects", {std::move(effects_)}}},
                   {});
  }

 private:
  // Returns its index among the stored columns.
  std::size_t add_column(std::size_t column) {
    const auto index = static_cast<std::size_t>(std::ranges::find(used_, column) - used_.begin());
    if (index < used_.size()) return index + 1;
    used_.push_back(column);
    Fields fields = inputs_.columns[column + offset_];
    FigureList levels;
    for (std::size_t i = 0;
         column < design_.levels.size() && i < design_.levels[column].labels.size(); ++i)
      levels.push_back({design_.levels[column].labels[i]});
    fields.push_back({"levels", {std::move(levels)}});
    columns_.push_back({std::move(fields)});
    return index + 1;
  }

  void add_effect(const DesignEffect& effect) {
    FigureList columns;
    for (const std::size_t column : effect.columns)
      columns.push_back(to_figure(add_column(column)));
    FigureList terms;
    for (std::size_t cell = 0; cell < effect.terms_by_cell.size(); ++cell) {
      const Id term = effect.terms_by_cell[cell];
      const bool has_rows = effect.has_rows.empty() || effect.has_rows[cell] != 0;
      terms.push_back(has_rows ? to_figure(term == DesignEffect::no_term ? 0 : term + offset_)
                               : Figure());
    }
    const double baseline = baselines_.empty() ? 0 : baselines_[effect.first_term];
    effects_.push_back({Fields{{"columns", {std::move(columns)}},
                               {"terms", {std::move(terms)}},
                               {"baseline", {baseline}}}});
  }

  const ModelInputs& inputs_;
  const Design& design_;
  std::size_t offset_;  // from the design's indexes to the stored ones
  std::span<const double> baselines_;
  ColumnList used_;
  FigureList columns_{{inputs_.columns[0]}};
  FigureList effects_;
};

const SavedRow& find_model_row(const SavedTable& table) {
  const auto has_model = [](const SavedRow& row) { return row.has("model"); };
  const auto count = std::ranges::count_if(table.rows(), has_model);
  if (count == 0)
    throw InputError("model is ", quote(table.source_name()),
                     ", which lacks the row '(intercept)' with its column model");
  if (count > 1)
    throw InputError("model is ", quote(table.source_name()), ", which has ", count,
                     " models; select the rows of one group_value with rows_of()");
  return *std::ranges::find_if(table.rows(), has_model);
}

// A term without an estimate was not in the fit.
Vector<double> read_estimates(const SavedTable& table, std::span<const OwnedCell> terms) {
  if (terms.empty() || std::max(terms.size(), table.rows().size()) > max_stored_count)
    throw InputError("model is ", quote(table.source_name()), ", which must have 1 to ",
                     max_stored_count, " terms");
  Vector<const SavedRow*> unused;
  for (const SavedRow& row : table.rows()) unused.push_back(&row);
  Vector<double> estimates;
  for (const OwnedCell& term : terms) {
    const auto found = std::ranges::find_if(
        unused, [&](const SavedRow* row) { return row->text("term") == term.view().bytes; });
    if (found == unused.end())
      throw InputError("model is ", quote(table.source_name()),
                       ", which has lost the row of the term ", describe(term.view()));
    estimates.push_back(estimates.empty() ? (*found)->required("estimate")
                                          : (*found)->bound("estimate").value_or(0));
    unused.erase(found);
  }
  if (!unused.empty())
    unused[0]->refuse("its term, ", quote(unused[0]->text("term")),
                      ", is not in the model, or is repeated");
  return estimates;
}

void read_column(const SavedReading& saved, StoredRegression& model) {
  const bool is_target = model.columns.empty();
  SavedColumn& column = model.columns.emplace_back();
  column.name = saved["name"].bytes;
  column.reading = saved.column_reading();
  column.holds_dates = saved.holds_dates();
  Levels& levels = model.levels.emplace_back();
  if (is_target) return;
  for (const OwnedCell& level : saved.list("levels")) {
    Label label;
    if (read_label(level.view(), label) != Reading::value)
      throw InputError("the model has a missing level for ", quote(column.name));
    levels.labels.emplace_back(label);
    column.classes.emplace_back().members.emplace_back(label);
  }
  if (levels.labels.empty() == (column.reading.format == Format::labels))
    throw InputError("the model's levels for ", quote(column.name), " do not fit its format");
}

std::size_t read_index(const Cell& cell, std::size_t low, std::size_t end) {
  const Count index = cell.type == Cell::Type::number ? cell.number.whole().value_or(-1) : -1;
  if (std::cmp_less(index, low) || std::cmp_greater_equal(index, end))
    throw InputError("the model has ", describe(cell), " in effects, not an index from ", low,
                     " to below ", end);
  return static_cast<std::size_t>(index);
}

void read_effect(const SavedReading& saved, StoredRegression& model) {
  StoredRegression::StoredEffect& effect = model.effects.emplace_back();
  effect.baseline = saved["baseline"].number.as_double();
  double cell_count = 1;
  for (const OwnedCell& cell : saved.list("columns")) {
    const std::size_t column = read_index(cell.view(), 1, model.columns.size());
    effect.name += concat(effect.columns.empty() ? "" : " and ", quote(model.columns[column].name));
    effect.columns.push_back(column);
    if (model.levels[column].labels.empty()) continue;
    effect.labels.push_back(column);
    cell_count *= static_cast<double>(model.levels[column].labels.size());
  }
  for (const OwnedCell& cell : saved.list("terms")) {
    const bool has_rows = cell.view().type != Cell::Type::null;
    effect.has_rows.push_back(has_rows ? 1 : 0);
    effect.terms_by_cell.push_back(
        has_rows ? static_cast<Id>(read_index(cell.view(), 0, model.estimates.size())) : 0);
  }
  if (static_cast<double>(effect.terms_by_cell.size()) != cell_count)
    throw InputError("the model's effect of ", effect.name,
                     " lacks a term for some combination of levels");
}

}  // namespace

ModelInputs::ModelInputs(const Column& target, std::span<const Column> predictors,
                         Figure target_event)
    : event(std::move(target_event)) {
  const auto add = [&](const Column& column) {
    // A fit that succeeds has excluded any mixed column.
    Fields& fields =
        columns.emplace_back(column.format() == Format::mixed ? Fields() : write_reading(column));
    fields.insert(fields.begin(), Field{"name", {column.name()}});
  };
  add(target);
  std::ranges::for_each(predictors, add);
}

String write_model(const ModelInputs& inputs, const Design& design, bool has_target,
                   std::span<const double> baselines) {
  return ModelWriter(inputs, design, has_target, baselines).write();
}

StoredRegression read_regression(Source& source, JsonReader& json, Cancellation& cancellation) {
  const SavedTable table(source, "model", "term estimate model", "ols() or logit()", cancellation);
  const SavedRow& row = find_model_row(table);
  const SavedReading saved(json, row, row["model"], "model");
  if (saved.positive("version") != model_format_version)
    row.refuse("its model has version ", saved.positive("version"), ", which needs a later covary");
  StoredRegression model;
  model.estimates = read_estimates(table, saved.list("terms"));
  if (saved["family"].bytes == "logistic") {
    model.event.emplace(saved["event"]);
  } else if (saved["family"].bytes != "linear") {
    row.refuse("its model's family, ", describe(saved["family"]), ", is unknown");
  }
  const auto read_elements = [&](std::string_view key, auto read) {
    for (std::size_t i = 0;; ++i) {
      const String element = json.extract_element(row["model"].bytes, key, i);
      if (element.empty()) return;
      if (i == max_stored_count) row.refuse("its model has over ", max_stored_count, " ", key);
      cancellation.advance(row["model"].bytes.size());
      read(SavedReading(json, row, {Cell::Type::text, {}, element}, "model"), model);
    }
  };
  read_elements("columns", read_column);
  if (model.columns.empty()) row.refuse("its model has no columns");
  read_elements("effects", read_effect);
  return model;
}

}  // namespace covary
