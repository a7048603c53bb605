#include "table_functions/term_scans.hpp"

#include "columns/names.hpp"
#include "models/association/pearson_sums.hpp"

namespace covary {
namespace {

using PearsonSink = DesignMatrixSink<PearsonSums>;

void require_terms(std::size_t term_count, const Source& source) {
  if (term_count == 0)
    throw InputError("there is no column of numbers to use", import_hint(source.column_names()));
}

// None if the sums of a group whose rows are gone do not resolve every pair.
std::optional<Vector<Correlation>> resolve_group(PearsonSink& sink, std::size_t index,
                                                 PearsonSink::Workspace& workspace,
                                                 PearsonSums::Options& options,
                                                 Cancellation& cancellation) {
  PearsonSink::Group& group = sink.get_group(index);
  if (group.summary)
    return sink.take_summary(group, workspace, cancellation)->resolve(options, cancellation);
  const RowBuffer rows = std::move(group.rows);
  return correlate_stored_rows(sink.get_term_count(), cancellation, [&](PearsonSums& sums) {
    rows.for_each_block(sink.get_term_count(), workspace.rows, [&](const TermRows& block) {
      sums.add(block, workspace.summary, cancellation);
    });
  });
}

}  // namespace

AnyResult run_on_correlations(
    const SourceOptions& options, const TermRules& rules, CorrelationMethod method,
    ExecutionContext context,
    const std::function<AnyResult(Correlations, ExecutionContext)>& model) {
  const ScanRequest request = options.create_terms_request(rules);
  const bool is_grouped = static_cast<bool>(request.group_by);
  const auto run_on_rows = [&](Dataset data) {
    require_terms(bind_reference_levels(data.columns, rules), *options.source);
    return run_on_groups(data, context, [&](const Dataset& part, ExecutionContext local) {
      return model(correlate(part.columns, rules, local, method), local);
    });
  };
  if (method == CorrelationMethod::spearman || method == CorrelationMethod::kendall)
    return run_on_rows(read_dataset(request, context));

  // Ill-conditioned sums call for another scan: with better options, or for the groups' rows.
  constexpr int max_scan_count = 10;
  PearsonSums::Options refined;
  for (int scan_count = 0; scan_count < max_scan_count; ++scan_count) {
    const TermScan<PearsonSums> scan = scan_terms<PearsonSums>(request, rules, refined, context);
    if (scan.retained) return run_on_rows(std::move(scan.retained->dataset));
    PearsonSink& sink = *scan.streamed;
    require_terms(sink.get_term_count(), *options.source);
    std::atomic<bool> is_resolved = true;
    const auto run_on_group = [&](std::size_t index, PearsonSink::Workspace& workspace,
                                  ExecutionContext local) -> AnyResult {
      PearsonSums::Options unused;
      auto pairs =
          resolve_group(sink, index, workspace, is_grouped ? unused : refined, local.cancellation);
      if (pairs)
        return model(create_pearson_matrix(sink.get_design(index), std::move(*pairs), method,
                                           local.cancellation),
                     local);
      is_resolved = false;
      return std::make_unique<NoteResult>(Diagnostic(DiagnosticCode::nothing_to_show));
    };
    AnyResult result = run_on_streamed_groups(sink, is_grouped, context, run_on_group);
    if (is_resolved) return result;
    if (is_grouped) return run_on_rows(read_dataset(request, context));
  }
  throw InputError("the source changes between reads; copy it into a TEMP table first");
}

}  // namespace covary
