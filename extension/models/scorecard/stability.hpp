// The population stability index: the information value of a column for telling two samples apart.
#pragma once

#include "models/scorecard/card.hpp"
#include "models/scorecard/classifier.hpp"

namespace covary {

// The rows of one sample in each class, which add up to its effective size.
Vector<double> count_classes(std::span<const Id> classes, std::size_t size, const Weights& weights);

struct Stability {
  // The customary readings, of what the sizes of the samples do not explain.
  static constexpr double moderate_from = 0.1;
  static constexpr double large_from = 0.25;
  enum class Shift { none, by_chance, moderate, large };

  Stability(std::span<const double> before, std::span<const double> after,
            Cancellation& cancellation);
  // Each class has the later sample as its events. With `repeats`, it stands for so many equal
  // ones.
  Stability(std::span<const EffectiveOutcomes> classes, std::span<const Count> repeats,
            Cancellation& cancellation);

  double psi;
  Shift shift;
};

struct ColumnShift {
  String name;
  std::optional<double> psi;
  Diagnostics notes;
};

struct StabilityOptions {
  std::size_t bins = 10;
  Binning binning;
};

// The classes of an earlier table's columns, and its rows in each.
class Baseline {
 public:
  Baseline(const Dataset& before, const StabilityOptions& options, Cancellation& cancellation);

  // How far each column has shifted. `after` has those of the columns that it can, in order, parsed
  // alike.
  Vector<ColumnShift> shifts_to(const Dataset& after, Cancellation& cancellation) const;

 private:
  struct Classed {
    const Column* column;
    Diagnostics problem;  // if it has no classes
    std::optional<Classifier> classifier = {};
    // Classes of the same size are interchangeable if a later sample lacks them, so the time that
    // one takes does not depend on their number.
    Vector<double> sizes = {};  // distinct, and ascending
    Vector<Count> size_repeats = {};
    Vector<Id> size_indexes = {};  // by class
  };

  static ColumnShift compare(const Classed& before, const Column& after, const Weights& weights,
                             Cancellation& cancellation);

  Vector<Classed> columns_;
};

}  // namespace covary
