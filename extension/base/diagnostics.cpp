#include "base/diagnostics.hpp"

namespace covary {
namespace {

// Each {} stands for the next parameter.
std::string_view get_template(DiagnosticCode code) {
  using enum DiagnosticCode;
  switch (code) {
    case levels_differ_in_case:
      return "{} and {} count as two labels, though only case differs";
    case all_distinct_integers:
      return "possibly an id: every value is a different integer";
    case mostly_distinct_integers:
      return "possibly an id: most values are different integers";
    case extreme_code:
      return "the extreme {} occurs {} times: if it means unknown, put it in missing_values";
    case all_missing:
      return "every value is missing";
    case all_equal:
      return "every value is {}";
    case primary_key:
      return "it is the primary key; to use it, name it in columns";
    case mixed_column:
      return "it {}";
    case foreign_key:
      return "taken as labels: it is a foreign key";
    case mostly_distinct_labels:
      return "{} distinct values in {} rows, such as {}: to use them as categories, use labels";
    case no_complete_row:
      return "no complete row: {} of {} rows lost to blanks, chiefly in {} ({})";
    case incomplete_rows:
      return "{} of {} rows lost to blanks, chiefly in {} ({})";
    case missing_values_in_column:
      return "{} of {} rows are excluded, since {} is missing";
    case incomplete_pairs:
      return "{} of {} rows are excluded, since a value is missing";
    case in_column:
      return "in {}, {}";
    case in_target:
      return "in the target, {}";
    case target_values:
      return "the target has {} values: {}";
    case spared_value_in_target:
      return "the target has {}: an array of missing_values does not apply to the target, but an "
             "object by column does";
    case over_all_groups:
      return "over all groups, {}";
    case event_chosen:
      return "the event is {}; to choose another, specify event";
    case excluded_as_primary_key:
      return "left out as the primary key: {}";
    case excluded_for_many_levels:
      return "excluded for over 50 levels, or under 2 rows a level; name them to use them: {}";
    case excluded_as_constant_labels:
      return "excluded as labels of one level: {}";
    case excluded_as_labels:
      return "left out as labels: {}";
    case excluded_as_dates:
      return "left out as dates: {}";
    case excluded_as_ids:
      return "excluded as a probable id, unless named in columns: {}";
    case excluded_as_empty:
      return "left out as empty: {}";
    case leverage_of_one:
      return "hc3 is undefined, since a row has a leverage of 1, as the only row of a level does; "
             "use hc1";
    case too_few_clusters:
      return "clustered errors need at least 2 clusters";
    case cluster_count:
      return "errors are clustered on {} clusters{}";
    case profile_failed:
      return "the penalised likelihood's profile did not converge";
    case test_method:
      return "{} test";
    case untestable_effect:
      return "the covariance of its terms is singular, or they are collinear with other terms, so "
             "it has no Wald test";
    case missing_input:
      return "{} is missing";
    case unseen_level:
      return "{} has a level that training never saw";
    case unseen_cell:
      return "training never saw this combination of {}";
    case undefined_prediction:
      return "the prediction is not finite";
    case reference_level:
      return "against {}";
    case constant_term:
      return "left out: it is constant";
    case collinear_term:
      return "left out: but for rounding, it repeats earlier terms";
    case two_digit_years:
      return "years of two digits are read as {} to {}";
    case zero_padded_codes:
      return "taken as labels: the values are zero-padded codes of {} digits";
    case long_codes:
      return "taken as labels: the values are codes of {} digits";
    case non_date_among_dates:
      return "taken as labels: most values look like dates, but {} is not one";
    case dates_in_two_orders:
      return "taken as labels: most values look like dates, but some are day first and some month "
             "first";
    case text_among_numbers:
      return "taken as labels: some values look like numbers, but {} is not one";
    case marker_as_label:
      return "{} is a label here, but may mean missing, as it does among the numbers; if so, put "
             "it in missing_values";
    case no_rows:
      return "{} has no rows";
    case means_are_ranks:
      return "the means are mean ranks";
    case levels_without_values:
      return "excluded, since none of their rows has a value: {}";
    case unequal_missing_shares:
      return "the shares of missing values differ ({}% and {}%), so the means may not be "
             "comparable; if missing means 0, select coalesce(value, 0) in rows_of()";
    case strength_from_missing:
      return "most of its strength comes from whether its value is missing";
    case excluded_for_distinct_levels:
      return "excluded for under 2 rows a level, unless named in columns: {}";
    case means_are_rates:
      return "the means are rates of {}";
    case level_of_one_row:
      return "no test: a level has only one row";
    case constant_levels:
      return "no test: both levels are constant";
    case small_level:
      return "a level has under 6 rows, so p_value may be too small";
    case determined_columns:
      return "the other columns determine {}; leave one out with ignored";
    case one_complete_row:
      return "only one row is complete";
    case infinite_value:
      return "it has an infinite value";
    case constant_column:
      return "it is constant";
    case no_factor_suggested:
      return "parallel analysis suggests no factor, so this one may be noise";
    case too_many_factors_suggested:
      return "parallel analysis suggests {} factors, but {} columns allow only {}";
    case factors_exhausted:
      return "nothing is left to explain from factor {} on";
    case no_fit_test:
      return "no degrees of freedom are left to test the fit";
    case uniqueness_at_bound:
      return "its uniqueness is at the lower bound";
    case generalised_vif:
      return "generalised over {} terms: compare vif^(1/{}) with the usual limits";
    case spared_value_in_y:
      return "y has {}: an array of missing_values does not apply to the target, but an object by "
             "column does";
    case no_residual_df:
      return "there are no more rows than coefficients";
    case constant_y:
      return "y is constant";
    case exact_fit:
      return "the fit is exact";
    case certain_rows_excluded:
      return "rows whose outcome is certain are set aside, and not counted in n";
    case infinite_estimate:
      return "no finite estimate: {} among the {}{}{}; method = 'firth' gives one";
    case intercept_is_best:
      return "by BIC, no subset is better than the intercept alone";
    case subset_separates:
      return "these columns separate the events, so there is no finite fit";
    case likelihood_is_limit:
      return "some level has only one outcome, so the likelihood is a limit";
    case excluded_as_collinear:
      return "left out as constant or repeated: {}";
    case sizes_not_searched:
      return "sizes over {} are not searched, since BIC is least well below that; to see them, "
             "give max_size";
    case not_in_binning:
      return "It is not in the binning.";
    case unusable_kind:
      return "Its kind is {} ({}).";
    case values_too_close:
      return "Its values agree in the 15 digits that a cut can have; subtract their common part.";
    case meaning_of_points:
      return "more points mean less risk that {} is {}";
    case all_noise:
      return "The columns together show no more than noise would: their mean Bayes factor is {}, "
             "and 3 is needed.";
    case may_be_noise:
      return "It may be noise: its Bayes factor is {}.";
    case repeats_predictor:
      return "It repeats {}: their effects have a correlation of {}.";
    case small_bin:
      return "a class of under 20 rows, whose points are uncertain";
    case empty_scorecard:
      return "the card is empty: no column predicts the target better than noise would";
    case one_class:
      return "It has only one class: no split within min_share and trend has points that follow "
             "its event rates. Its Bayes factor alone is {}.";
    case reversed_effect:
      return "Beside the other columns, its effect would run against its own evidence: the two "
             "have a correlation of {}.";
    case recalibrated:
      return "recalibrated on {} rows: the log odds were multiplied by {}, and {} was added";
    case points_against_rates:
      return "its points run against its event rates: {} points at {}%, and {} points at {}%";
    case collinear_predictor:
      return "Its weights of evidence are collinear with those of stronger columns.";
    case over_predictor_limit:
      return "It is not among the {} strongest columns, which is the limit of method = 'woe'.";
    case excluded_as_ignored:
      return "It is in ignored.";
    case excluded_as_leak:
      return "It is a possible leak, with an information value of {} ({}); to use it, name it in "
             "keep.";
    case adds_too_little:
      return "Beside the other columns, it adds too little: its Bayes factor is {}.";
    case event_rate_differs:
      return "there are {} times as many events as the card expects";
    case slope_too_flat:
      return "risk varies less with the score than the card says";
    case slope_too_steep:
      return "risk varies more with the score than the card says";
    case auc_dropped:
      return "AUC is {}, and was {} in development";
    case scores_shifted_far:
      return "the scores have shifted a lot";
    case scores_shifted:
      return "the scores have shifted somewhat";
    case no_development_sample:
      return "a card of version 1 does not record its development sample, so it cannot be called "
             "shifted or weaker";
    case no_outcomes:
      return "there are no outcomes, so only the distribution of scores is checked";
    case rows_without_outcome:
      return "rows without an outcome are omitted from the figures that need one: {} of {}";
    case weight_not_in_source:
      return "the card was fitted with the weight {}, which the source lacks; if these rows are a "
             "sample like the training rows, their event rate is not the population's";
    case card_has_no_predictor:
      return "the card is empty, so every row has the same score";
    case constant_inputs:
      return "{} is in one class in {}% of the rows, against {}% in development";
    case unknown_inputs:
      return "{} is missing or unseen in {}% of the rows, against {}% in development";
    case unseen_values:
      return "rows with a label or missing value that training never saw: {}";
    case target_has_other_values:
      return "the target has {} values, and all but {} count as no event";
    case unclassed_kind:
      return "its kind is {}: {}";
    case mismatch_in_other:
      return "in other it {}";
    case shift_by_chance:
      return "so few rows in so many bins give much of this by chance";
    case moderate_shift:
      return "a moderate shift";
    case large_shift:
      return "a large shift";
    case new_values:
      return "{} rows of other have new values, such as {}";
    case absent_from_other:
      return "other has no such column";
    case stored_note:
      return "{}";
    case period_excluded:
      return "a period is left out: {}";
    case wrong_sign:
      return "Beside the other columns, its coefficient has the wrong sign: z is {}.";
    case no_lower_aic:
      return "Beside the other columns, it does not lower the AIC: z is {}, and 1.41 is needed.";
    case smoothed_separation:
      return "the classes separate the events, so half a row of each outcome was added at each "
             "column's extremes";
    case import_advice:
      return "if the table was imported, check the separator, and for a title above the header";
    case sparse_table:
      return "sparse table: {} of {} cells expect fewer than 5 rows, and p allows for that";
    case single_row_levels:
      return "every level has only one row, so there is no test";
    case long_tailed_target:
      return "small levels and a long-tailed target, and p allows for that";
    case probable_leak:
      return "probable leak: it determines the target";
    case possible_leak:
      return "possible leak: it all but determines the target";
    case level_of_only_events:
      return "possible leak: a large level holds only events";
    case predictor_is_date:
      return "It is a date; to use it, name it in columns.";
    case predictor_is_id:
      return "It is probably an id; to use it, name it in columns.";
    case nothing_to_show:
      return "there is nothing to show";
    case undefined_result:
      return "{}";
    case weighted_as_card:
      return "weighted by {}, as the card was";
  }
  return {};
}

}  // namespace

Diagnostic::Diagnostic(DiagnosticCode diagnostic_code, std::initializer_list<Piece> values)
    : code(diagnostic_code) {
  parameters.reserve(values.size());
  for (const Piece& value : values) parameters.push_back(join_pieces({value}));
}

String Diagnostic::render() const {
  constexpr std::string_view placeholder = "{}";
  std::string_view rest = get_template(code);
  String text;
  for (const String& parameter : parameters) {
    const std::size_t position = rest.find(placeholder);
    text.append(rest.substr(0, position)).append(parameter);
    rest = rest.substr(position + placeholder.size());
  }
  return text.append(rest);
}

void Diagnostics::add(Diagnostic diagnostic) { items_.push_back(std::move(diagnostic)); }

void Diagnostics::add(const Diagnostics& other) {
  items_.insert(items_.end(), other.items_.begin(), other.items_.end());
}

String Diagnostics::render() const {
  String text;
  for (const Diagnostic& item : items_)
    text.append(text.empty() ? "" : separator).append(item.render());
  return text;
}

}  // namespace covary
