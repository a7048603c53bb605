// Saves summaries, reads them back, and subtracts one from another with checks.
#pragma once

#include "summaries/contingency.hpp"
#include "summaries/cross_products.hpp"
#include "summaries/groups.hpp"
#include "summaries/moments.hpp"
#include "summaries/state_bytes.hpp"

namespace covary {

template <class Summary>
inline constexpr std::optional<StateKind> state_kind;
template <>
inline constexpr std::optional state_kind<Moments> = StateKind::moments;
template <>
inline constexpr std::optional state_kind<Contingency> = StateKind::contingency;
template <>
inline constexpr std::optional state_kind<Groups> = StateKind::groups;
template <>
inline constexpr std::optional state_kind<CrossProducts> = StateKind::ols;

void write_summary(const Moments& moments, StateWriter& out, Cancellation& cancellation);
void write_summary(const Contingency& table, StateWriter& out, Cancellation& cancellation);
void write_summary(const Groups& summary, StateWriter& out, Cancellation& cancellation);
void write_summary(const CrossProducts& sums, StateWriter& out, Cancellation& cancellation);

// Each fills a new summary.
void read_summary(StateReader& in, Moments& moments);
void read_summary(StateReader& in, Contingency& table);
void read_summary(StateReader& in, Groups& summary);
void read_summary(StateReader& in, CrossProducts& sums);

// Takes out `part`, which has no more rows than the summary but may have come from anywhere. After
// an error the summary is unusable.
void subtract(Moments& moments, const Moments& part, Cancellation& cancellation);
void subtract(Contingency& table, const Contingency& part, Cancellation& cancellation);
void subtract(Groups& summary, const Groups& part, Cancellation& cancellation);
void subtract(CrossProducts& sums, const CrossProducts& part, Cancellation& cancellation);

// Returns `change`, if a number of rows that is now `total` can change by that much.
Count checked_change(Count total, Count change);

[[noreturn]] void refuse_total_count();
[[noreturn]] void refuse_subtraction();

}  // namespace covary
