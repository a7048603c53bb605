// The one way in which table functions read their source.
//
// It binds a plan on the first morsel, and runs a sink on all morsels while type inference checks
// the plan. If the rows contradict it, the executor binds again and restarts with a new sink. Only
// types outlive a pass, so all figures come from one set of rows.
#pragma once

#include "execution/batch_sink.hpp"

namespace covary {

// Unless the request allows that, a scan of no rows throws this instead of finalizing its sink.
class EmptySourceError : public InputError {
 public:
  explicit EmptySourceError(std::string_view argument)
      : EmptySourceError(
            Diagnostic(DiagnosticCode::no_rows, argument == "source" ? "the source" : argument)) {}

  Diagnostic diagnostic;

 private:
  explicit EmptySourceError(Diagnostic cause)
      : InputError(cause.render()), diagnostic(std::move(cause)) {}
};

// The sink must stay valid until the next call, or until execute() returns. The plan does too.
using SinkFactory = std::function<BatchSink&(const BoundPlan&)>;

void execute(const ScanRequest& request, const SinkFactory& create_sink, ExecutionContext context);

// Returns the finalized Sink(plan, arguments...).
template <class Sink, class... Arguments>
std::unique_ptr<Sink> execute_sink(const ScanRequest& request, ExecutionContext context,
                                   const Arguments&... arguments) {
  std::unique_ptr<Sink> sink;
  const auto create_sink = [&](const BoundPlan& plan) -> BatchSink& {
    sink.reset();
    sink = std::make_unique<Sink>(plan, arguments...);
    return *sink;
  };
  execute(request, std::cref(create_sink), context);
  return sink;
}

}  // namespace covary
