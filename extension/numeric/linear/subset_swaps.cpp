#include "numeric/linear/subset_leaders.hpp"

#include <cmath>
#include <limits>
#include <tuple>

namespace covary {
namespace {

// Past this many steps, only forward steps are taken.
constexpr std::uint64_t swap_budget = 10'000'000'000;
constexpr std::size_t nobody = std::numeric_limits<std::size_t>::max();

// One subset, swept into the cross products, from which each neighbour's fit takes a few steps.
class Neighbourhood {
 public:
  explicit Neighbourhood(SubsetLeaders& leaders) : leaders_(leaders), swept_(leaders.products()) {}

  void move_to(const Places& members) {
    if (!update(members)) {
      swept_ = leaders_.products();
      Places terms = terms_of(members, {});
      const Places repeats = leaders_.has_repeats() ? leaders_.span_of(members).repeats : Places();
      for (std::size_t i = 0; i < terms.size(); ++i) {
        if (std::ranges::binary_search(repeats, i)) continue;
        swept_.sweep(terms[i], leaders_.cancellation());
        leaders_.spend(triangle_size(swept_.size()));
      }
      has_repeats_ = !repeats.empty();
    }
    members_ = members;
    others_.clear();
    for (std::size_t i = 0; i < leaders_.predictors(); ++i) {
      if (!std::ranges::binary_search(members, i)) others_.push_back(i);
    }
  }

  void offer_addition() { offer_best({nobody}, others_, members_.size() + 1, 1); }
  void offer_removal() { offer_best(members_, {nobody}, members_.size() - 1, 1); }
  void offer_swaps(std::size_t count) { offer_best(members_, others_, members_.size(), count); }

 private:
  struct Move {
    double cost;
    std::size_t out;
    std::size_t in;
  };

  Places terms_of(const Places& predictors, const Places& excepted) const {
    Places terms;
    for (const std::size_t predictor : predictors) {
      if (!std::ranges::binary_search(excepted, predictor)) leaders_.append_terms(terms, predictor);
    }
    return terms;
  }

  // Gives up at a pivot that would cost many digits.
  bool update(const Places& members) {
    constexpr double largest_inflation = 1e6;
    if (has_repeats_) return false;
    for (const std::size_t term : terms_of(members_, members)) {
      if (std::abs(swept_(term, term)) > largest_inflation) return false;
      swept_.unsweep(term, leaders_.cancellation());
      leaders_.spend(triangle_size(swept_.size()));
    }
    for (const std::size_t term : terms_of(members, members_)) {
      if (swept_(term, term) < 1 / largest_inflation) return false;
      swept_.sweep(term, leaders_.cancellation());
      leaders_.spend(triangle_size(swept_.size()));
    }
    return true;
  }

  void offer_best(const Places& outs, const Places& ins, std::size_t size, std::size_t count) {
    const std::size_t member_terms = terms_of(members_, {}).size();
    Vector<Move> moves;
    Places places;
    for (const std::size_t out : outs) {
      for (const std::size_t in : ins) {
        places.assign(1, leaders_.response());
        if (in != nobody) leaders_.append_terms(places, in);
        const std::size_t added = places.size() - 1;
        if (out != nobody) leaders_.append_terms(places, out);
        const std::size_t terms = member_terms + added - (places.size() - 1 - added);
        const double residual = std::max(0.0, leaders_.residual_after(swept_, places));
        if (leaders_.would_lead(size, residual, terms, count))
          moves.push_back({leaders_.problem.cost(residual, terms), out, in});
      }
    }
    std::ranges::sort(moves, [](const Move& a, const Move& b) {
      return std::tie(a.cost, a.out, a.in) < std::tie(b.cost, b.out, b.in);
    });
    for (const Move& move : moves) {
      Places predictors = members_;
      std::erase(predictors, move.out);
      if (move.in != nobody) predictors.push_back(move.in);
      if (leaders_.offer(std::move(predictors)) && --count == 0) return;
      if (leaders_.steps() > 2 * swap_budget) return;
    }
  }

  SubsetLeaders& leaders_;
  SweptMatrix<double> swept_;
  Places members_;
  Places others_;
  bool has_repeats_ = false;  // among the members' terms, which are then not all swept
};

}  // namespace

void improve_by_swaps(SubsetLeaders& leaders) {
  const std::uint64_t last_step = leaders.steps() + swap_budget;
  Neighbourhood neighbourhood(leaders);
  neighbourhood.move_to({});
  neighbourhood.offer_addition();
  Vector<Places> explored(leaders.problem.max_size + 1);
  for (std::size_t size = 1; size <= leaders.problem.max_size && !leaders.of_size(size).empty();) {
    if (explored[size] == leaders.of_size(size).front().predictors) {
      ++size;
      continue;
    }
    explored[size] = leaders.of_size(size).front().predictors;
    neighbourhood.move_to(explored[size]);
    neighbourhood.offer_addition();
    if (leaders.steps() > last_step) continue;
    neighbourhood.offer_swaps(1);
    neighbourhood.offer_removal();
    if (size > 1) --size;
  }
}

void add_runners_up(SubsetLeaders& leaders) {
  Neighbourhood neighbourhood(leaders);
  for (std::size_t size = 1; size <= leaders.problem.max_size && !leaders.of_size(size).empty();
       ++size) {
    neighbourhood.move_to(leaders.of_size(size).front().predictors);
    neighbourhood.offer_swaps(leaders.problem.leaders);
  }
}

}  // namespace covary
