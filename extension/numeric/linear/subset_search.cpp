// Branch and bound over a tree that drops predictors (Furnival and Wilson 1974), with each node's
// predictors put in order of strength (Gatu and Kontoghiorghes 2006).
//
// A node is a subset, of which some predictors are fixed and the rest are free to be dropped. Its
// child i drops the ith weakest of the free ones and fixes all stronger, so that the largest
// branches lack the strongest predictors, and are the likeliest to be cut.
#include "numeric/linear/subset_search.hpp"

#include <cmath>
#include <utility>

#include "base/indexes.hpp"
#include "numeric/linear/subset_leaders.hpp"

namespace covary {
namespace {

constexpr std::uint64_t step_budget = 8'000'000'000;  // about two seconds
constexpr std::size_t most_for_exact_runners_up = 16;

// The more predictors, the less likely it is that more steps would finish the tree.
std::uint64_t budget_for(std::size_t predictors) {
  const double excess = std::max(1.0, static_cast<double>(predictors) / many_predictors);
  return static_cast<std::uint64_t>(step_budget / (excess * excess * excess));
}

// The subsets of some predictors that hold all the fixed ones.
struct Branch {
  Places fixed;
  Places free;
};

class DroppingTree {
 public:
  explicit DroppingTree(SubsetLeaders& leaders)
      : leaders_(leaders),
        rank_(leaders.predictors() <= most_for_exact_runners_up ? leaders.problem.leaders : 1),
        last_step_(leaders.steps() +
                   budget_for(leaders.predictors()) / (leaders.has_repeats() ? 2 : 1)),
        nodes_(leaders.predictors() + 1) {}

  // The tree's root needs free predictors that repeat nothing. So where some terms explain another,
  // there is a branch without each of their predictors, and one with them all. False if the steps
  // ran out.
  bool search(Branch branch) {
    Places all = branch.fixed;
    all.insert(all.end(), branch.free.begin(), branch.free.end());
    if (all.empty()) return true;
    if (leaders_.steps() > last_step_) return false;
    const SubsetLeaders::Span span = leaders_.span_of(all);
    const std::size_t response = span.terms.size();
    std::size_t size = std::max<std::size_t>(branch.fixed.size(), 1);
    while (size <= all.size() &&
           !leaders_.would_lead(size, span.collinearity.swept()(response, response), size, rank_))
      ++size;
    if (size > all.size()) return true;
    const auto is_free = [&](std::size_t place) {
      return std::count(branch.free.begin(), branch.free.end(), leaders_.owner(span.terms[place])) >
             0;
    };
    const auto repeat = std::ranges::find_if(span.repeats, is_free);
    const bool has_fixed_repeats = repeat != span.repeats.begin();
    if (has_fixed_repeats && !is_sound(branch.fixed)) return true;
    if (repeat == span.repeats.end()) return search_tree(branch, span);
    for (std::size_t place = *repeat + 1; place-- > 0;) {
      if (!is_free(place) || !(place == *repeat || span.collinearity.is_part_of(place, *repeat)))
        continue;
      std::erase(branch.free, leaders_.owner(span.terms[place]));
      if (!search(branch)) return false;
      branch.fixed.push_back(leaders_.owner(span.terms[place]));
    }
    return search(branch);
  }

 private:
  struct Free {
    std::size_t predictor;
    std::size_t place;  // of its first term in the node's matrix
    std::size_t width;
    double loss = 0;   // the rise in the residual squares if it alone is dropped
    double score = 0;  // |coefficient| over standard error, of its first term
  };

  // Dropping so many free predictors loses at least (sum of their scores)² × weight.
  struct JointLoss {
    double least_scores = 0;
    double weight = 0;
  };

  struct Node {
    SweptMatrix<double> matrix{0};  // the response, then the free terms; the subset is swept
    Vector<Free> free;
    Vector<JointLoss> joint;  // by the number dropped
    std::size_t terms = 0;
    double inflation = 0;  // the largest in the matrix when it was last fitted afresh
  };

  bool is_sound(const Places& predictors) {
    return predictors.size() <= leaders_.problem.max_size && leaders_.offer(predictors);
  }

  bool search_tree(const Branch& branch, const SubsetLeaders::Span& span) {
    Node& root = nodes_[0];
    root.free.clear();
    is_dropped_.assign(leaders_.predictors(), true);
    for (const std::size_t predictor : branch.fixed) is_dropped_[predictor] = false;
    for (std::size_t place = 1; const std::size_t predictor : branch.free) {
      is_dropped_[predictor] = false;
      root.free.push_back({predictor, std::exchange(place, place + leaders_.width(predictor)),
                           leaders_.width(predictor)});
    }
    repeats_.clear();
    for (const std::size_t place : span.repeats) repeats_.push_back(span.terms[place]);
    root.terms = span.terms.size() - repeats_.size();
    root_size_ = branch.fixed.size() + branch.free.size();
    fit_afresh(root);
    if (root_size_ <= leaders_.problem.max_size) leaders_.offer(members());
    return visit(0, std::max<std::size_t>(branch.fixed.size(), 1),
                 std::min(leaders_.problem.max_size, root_size_ - 1));
  }

  Places members() const {
    Places predictors;
    for (std::size_t i = 0; i < is_dropped_.size(); ++i) {
      if (!is_dropped_[i]) predictors.push_back(i);
    }
    return predictors;
  }

  void fit_afresh(Node& node) {
    SweptMatrix<double> swept = leaders_.products();
    places_.clear();
    for (const std::size_t predictor : members()) leaders_.append_terms(places_, predictor);
    for (const std::size_t term : repeats_) std::erase(places_, term);
    for (const std::size_t term : places_) swept.sweep(term, leaders_.cancellation());
    leaders_.spend(2 * places_.size() * triangle_size(swept.size()));
    places_.assign(1, leaders_.response());
    for (const Free& each : node.free) leaders_.append_terms(places_, each.predictor);
    leaders_.reduce(swept, places_, places_.size(), node.matrix);
    node.inflation = largest_inflation(node.matrix);
  }

  static double largest_inflation(const SweptMatrix<double>& matrix) {
    double largest = 0;
    for (std::size_t i = 1; i < matrix.size(); ++i) largest = std::max(largest, -matrix(i, i));
    return largest;
  }

  void append_places(const Free& free) {
    for (std::size_t i = 0; i < free.width; ++i) places_.push_back(free.place + i);
  }

  void order_by_loss(Node& node) {
    const SweptMatrix<double>& matrix = node.matrix;
    for (Free& each : node.free) {
      if (each.width == 1) {
        each.loss = matrix(each.place, 0) * matrix(each.place, 0) / -matrix(each.place, each.place);
      } else {
        places_.assign(1, 0);
        append_places(each);
        each.loss = leaders_.residual_after(matrix, places_) - matrix(0, 0);
      }
      each.loss = std::max(0.0, each.loss);
    }
    std::ranges::sort(node.free, [](const Free& a, const Free& b) {
      return a.loss < b.loss || (a.loss == b.loss && a.predictor > b.predictor);
    });
  }

  // Bounds the loss from dropping any t of the free predictors, up to `most`. Without it,
  // nothing is cut when all are about equally useful.
  //
  // Take one term of each. With z their |coefficients| over their standard errors and C the
  // correlations of those, dropping a set loses zᵀC⁻¹z ≥ (Σz)² / ΣC, by Cauchy and Schwarz. Any t
  // elements of a row of C are at most t times any level, plus all that the row has above that
  // level.
  void bound_joint_losses(Node& node, std::size_t most) {
    const std::size_t count = node.free.size();
    const SweptMatrix<double>& matrix = node.matrix;
    scales_.resize(count);
    scores_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t place = node.free[i].place;
      scales_[i] = std::copysign(1 / std::sqrt(-matrix(place, place)), matrix(place, 0));
      scores_[i] = node.free[i].score = scales_[i] * matrix(place, 0);
    }
    correlations_.resize(triangle_size(count));
    double sum = 0;
    double highest = -1;
    for (std::size_t i = 0, at = 0; i < count; ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const double r = -matrix(node.free[i].place, node.free[j].place) * scales_[i] * scales_[j];
        correlations_[at++] = r;
        sum += r;
        highest = std::max(highest, r);
      }
    }
    const double level = sum / static_cast<double>(triangle_size(count - 1));
    excesses_.assign(count, 0);
    for (std::size_t i = 0, at = 0; i < count; ++i) {
      double row = 0;
      for (std::size_t j = 0; j < i; ++j) {
        const double excess = std::max(0.0, correlations_[at++] - level);
        row += excess;
        excesses_[j] += excess;
      }
      excesses_[i] = row;
    }
    std::ranges::sort(scores_);
    std::ranges::sort(excesses_, std::greater());
    leaders_.spend(4 * count * count + 40 * count);
    double excess = 0;
    for (std::size_t t = 1; t <= most; ++t) {
      excess += excesses_[t - 1];
      const auto pairs = static_cast<double>(t * (t - 1));
      const double spread =
          static_cast<double>(t) + std::min(pairs * highest, pairs * level + excess);
      node.joint[t] = {node.joint[t - 1].least_scores + scores_[t - 1],
                       spread > 1e-3 ? 1 / spread : 0};
    }
  }

  // Searches below a node, for the sizes from `smallest` to `largest`.
  bool visit(std::size_t depth, std::size_t smallest, std::size_t largest) {
    if (smallest > largest) return true;
    if (leaders_.steps() > last_step_) return false;
    Node& node = nodes_[depth];
    const std::size_t size = root_size_ - depth;
    const double residual = node.matrix(0, 0);
    order_by_loss(node);
    leaders_.spend(100 + 60 * node.free.size());

    node.joint.assign(size - smallest + 1, {});
    if (size - smallest > 1) bound_joint_losses(node, size - smallest);

    std::size_t weaker_terms = 0;
    for (std::size_t i = 0; i < node.free.size(); weaker_terms += node.free[i++].width) {
      const Free& dropped = node.free[i];
      const std::size_t terms = node.terms - dropped.width;
      const auto may_lead = [&](std::size_t each) {
        const std::size_t more = size - 1 - each;
        const double scores = node.joint[more].least_scores + dropped.score;
        const double loss = std::max(dropped.loss, scores * scores * node.joint[more + 1].weight);
        return leaders_.would_lead(each, residual + loss, terms - weaker_terms + (i - more), rank_);
      };
      is_dropped_[dropped.predictor] = true;
      if (largest == size - 1 &&
          leaders_.would_lead(largest, residual + dropped.loss, terms, rank_))
        leaders_.offer(members());
      std::size_t low = std::max(smallest, size - 1 - i);
      std::size_t high = std::min(largest, size - 2);
      while (low <= high && !may_lead(high)) --high;
      while (low < high && !may_lead(low)) ++low;
      if (low <= high) {
        make_child(node, i, nodes_[depth + 1]);
        if (!visit(depth + 1, low, high)) return false;
      }
      is_dropped_[dropped.predictor] = false;
    }
    return true;
  }

  void make_child(const Node& node, std::size_t dropped, Node& child) {
    places_.assign(1, 0);
    child.free.clear();
    for (const Free& each : std::span(node.free).first(dropped)) {
      child.free.push_back({each.predictor, places_.size(), each.width});
      append_places(each);
    }
    const std::size_t kept = places_.size();
    append_places(node.free[dropped]);
    leaders_.reduce(node.matrix, places_, kept, child.matrix);
    child.terms = node.terms - node.free[dropped].width;
    child.inflation = node.inflation;
    // When a near repeat leaves, its partners' elements are differences of huge numbers.
    for (std::size_t i = 1; i < kept && child.inflation > 1e6; ++i) {
      if (-node.matrix(places_[i], places_[i]) > 1e4 * -child.matrix(i, i))
        return fit_afresh(child);
    }
  }

  SubsetLeaders& leaders_;
  std::size_t rank_;  // so many of each size are exact
  std::uint64_t last_step_;
  Vector<Node> nodes_;  // by depth
  Vector<bool> is_dropped_;
  std::size_t root_size_ = 0;
  Places repeats_;  // terms of the root's fixed predictors
  // Room to work in.
  Places places_;
  Vector<double> scales_, scores_, correlations_, excesses_;
};

// Tries all subsets of `size` more predictors from those before `end`, whose terms follow the
// response in `left`. False if the steps ran out.
bool try_all(SubsetLeaders& leaders, const SweptMatrix<double>& left, std::size_t end,
             std::size_t size, Places& chosen, std::uint64_t last_step) {
  SweptMatrix<double> next(0);
  Places places;
  for (std::size_t predictor = size - 1; predictor < end; ++predictor) {
    if (leaders.steps() > last_step) return false;
    const std::size_t kept = size == 1 ? 1 : 1 + leaders.first_term(predictor);
    places.resize(kept);
    fill_with_indexes(places);
    for (std::size_t i = 0; i < leaders.width(predictor); ++i) {
      const std::size_t place = 1 + leaders.first_term(predictor) + i;
      if (left(place, place) > rounding_of_products) places.push_back(place);
    }
    if (places.size() == kept) continue;
    leaders.reduce(left, places, kept, next);
    leaders.spend(100);
    chosen.push_back(predictor);
    if (size == 1 && leaders.would_lead(chosen.size(), next(0, 0), chosen.size(), 1))
      leaders.offer(chosen);
    if (size > 1 && !try_all(leaders, next, predictor, size - 1, chosen, last_step)) return false;
    chosen.pop_back();
  }
  return true;
}

// Where the tree is too large, as with more columns than rows, small subsets are still few.
std::size_t try_small_sizes(SubsetLeaders& leaders) {
  Places places(leaders.response() + 1, leaders.response());
  fill_with_indexes(std::span(places).subspan(1));
  SweptMatrix<double> all(0);
  leaders.reduce(leaders.products(), places, places.size(), all);
  const std::uint64_t last_step = leaders.steps() + step_budget / 16;
  std::size_t size = 0;
  for (Places chosen; size < leaders.problem.max_size &&
                      try_all(leaders, all, leaders.predictors(), size + 1, chosen, last_step);)
    ++size;
  return size;
}

}  // namespace

BestSubsets search_subsets(const SubsetProblem& problem, Cancellation& cancellation) {
  SubsetLeaders leaders(problem, cancellation);
  improve_by_swaps(leaders);  // good leaders from the start cut more branches
  const Places all = indexes_below(leaders.predictors());
  std::size_t exact_sizes = problem.max_size;
  if (!DroppingTree(leaders).search({{}, all})) {
    exact_sizes = try_small_sizes(leaders);
    improve_by_swaps(leaders);
  }
  if (problem.leaders > 1) add_runners_up(leaders);
  Vector<Vector<Subset>> by_size = leaders.take_all();
  by_size.erase(std::ranges::find_if(by_size, std::mem_fn(&Vector<Subset>::empty)), by_size.end());
  return {std::move(by_size), exact_sizes};
}

}  // namespace covary
