#include "sqlite/functions.hpp"

#include "rendering/heatmap.hpp"
#include "sqlite/aggregate_context.hpp"
#include "sqlite/errors.hpp"
#include "sqlite/host.hpp"
#include "sqlite/values.hpp"

namespace covary {
namespace {

constexpr const char* heatmap_name = "heatmap_svg";
using Context = AggregateContext<Heatmap>;

void step(sqlite3_context* context, int /*argc*/, sqlite3_value** argv) noexcept {
  try {
    Context::open(context).add(to_cell(argv[0]), to_cell(argv[1]), to_cell(argv[2]));
  } catch (...) {
    Context::close(context);
    fail(context, heatmap_name);
  }
}

void finish(sqlite3_context* context) noexcept {
  try {
    Cancellation cancellation = cancellation_of(context);
    if (const Heatmap* heatmap = Context::find(context)) {
      set_text_result(context, heatmap->svg(cancellation));
    }
  } catch (...) {
    fail(context, heatmap_name);
  }
  Context::close(context);
}

}  // namespace

void register_heatmap(Registry& registry) {
  registry.add(heatmap_name, 3, pure_function, nullptr, nullptr, step, finish);
}

}  // namespace covary
