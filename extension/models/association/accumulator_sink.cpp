#include "models/association/accumulator_sink.hpp"

namespace covary {

template class AccumulatorSink<TwoNumbers>;
template class AccumulatorSink<RankedNumbers>;
template class AccumulatorSink<Frequencies>;
template class AccumulatorSink<TwoLabels>;
template class AccumulatorSink<GroupedNumber>;
template class AccumulatorSink<TwoFlags>;
template class AccumulatorSink<FlagByCategory>;
template class AccumulatorSink<RankedInGroups>;
template class AccumulatorSink<FlagByScore>;

}  // namespace covary
