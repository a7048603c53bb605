#include "execution/executor.hpp"

#include "columns/column_checks.hpp"
#include "execution/binder.hpp"

namespace covary {
namespace {

class Executor {
 public:
  Executor(const ScanRequest& request, const SinkFactory& create_sink, ExecutionContext context)
      : request_(request), create_sink_(create_sink), context_(context), binder_(request) {}

  void run() {
    // Each pass that is cut short reads twice as far as the last, and each whole one decides a
    // type.
    constexpr int max_pass_count = 40;
    constexpr int max_whole_pass_count = 10;
    for (int pass = 0, whole_pass_count = 0;
         pass < max_pass_count && whole_pass_count < max_whole_pass_count; ++pass) {
      is_first_pass_ = pass == 0;
      scan();
      const bool is_whole = !is_contradicted();
      whole_pass_count += is_whole ? 1 : 0;
      const auto extent = is_whole ? Binder::Extent::all : Binder::Extent::part;
      if (!binder_.rebind(threads_[0]->decoder, extent, context_)) return finalize();
    }
    throw InputError("the source changes between reads; copy it into a TEMP table first");
  }

 private:
  static constexpr std::size_t no_row = std::numeric_limits<std::size_t>::max();

  struct ThreadState : HostAllocated {
    ThreadState(const ScanRequest& request, const Binder& binder, const BatchSink& sink)
        : decoder(request, binder.get_types()), sink_state(sink.create_state()) {}

    BatchDecoder decoder;
    std::unique_ptr<SinkState> sink_state;
  };

  bool is_contradicted() const { return contradicting_row_ != no_row; }

  void start(const Morsel& prefix) {
    threads_.clear();
    threads_.resize(context_.workers + 1);
    contradicting_row_ = no_row;
    collected_.clear();
    collected_.resize(request_.columns.size());
    ranges_.clear();
    has_reserved_ = false;
    plan_ = binder_.create_plan(prefix);
    sink_ = &create_sink_(plan_);
    threads_[0] = std::make_unique<ThreadState>(request_, binder_, *sink_);
  }

  // Leaves what all threads have inferred in the first thread's decoder.
  void scan() {
    threads_.clear();
    const auto consume = [this](const Morsel& morsel, MorselTask& task) {
      morsel.first_row == 0 ? consume_prefix(morsel, task) : consume_morsel(morsel, task);
      // Reading on for a while finds other wrong types, so that the passes do not add up.
      return !is_contradicted() ||
             morsel.first_row + morsel.row_count < 2 * contradicting_row_ + 1000;
    };
    scan_morsels(*request_.source, binder_.get_source_columns(), std::cref(consume), context_);
    if (threads_.empty()) start({});
    for (const auto& thread : threads_) {
      if (thread) thread->decoder.finish();
      if (thread && thread != threads_[0]) threads_[0]->decoder.merge_state(thread->decoder);
    }
  }

  // The first morsel is still in memory, so a restart within it needs no new scan.
  void consume_prefix(const Morsel& morsel, MorselTask& task) {
    constexpr int max_restart_count = 3;
    int restart_count = 0;
    do {
      start(morsel);
      consume_morsel(morsel, task);
    } while (is_first_pass_ && restart_count++ < max_restart_count &&
             binder_.rebind(threads_[0]->decoder, Binder::Extent::prefix, context_));
  }

  void consume_morsel(const Morsel& morsel, MorselTask& task) {
    std::unique_ptr<ThreadState>& thread = threads_[task.thread_index];
    if (!thread) thread = std::make_unique<ThreadState>(request_, binder_, *sink_);
    BatchDecoder& decoder = thread->decoder;
    const bool retains_rows = sink_->retains_rows();

    decoder.start_morsel(morsel);
    RowRange range{task.thread_index, 0};
    for (std::size_t i = 0, row = morsel.first_row; i < morsel.batch_count; ++i) {
      task.cancellation.advance(morsel.batches[i].rows() * morsel.column_count);
      const DecodedBatch batch = decoder.decode(morsel, i, row);
      std::size_t expected = no_row;
      if (decoder.has_failed()) contradicting_row_.compare_exchange_strong(expected, row);
      if (!is_contradicted()) update_sink(*thread, batch, task);
      if (!retains_rows || is_contradicted()) decoder.drop_rows();
      range.size += batch.selection.rows.size();
      row += batch.values->rows();
    }
    if (is_contradicted() || !(retains_rows || sink_->is_order_dependent())) return;
    task.wait_for_turn();
    if (is_contradicted()) return;
    if (retains_rows) retain_rows(decoder, range, task.scheduler.estimated_row_count);
    if (sink_->is_order_dependent()) sink_->combine(*thread->sink_state, task.cancellation);
  }

  void update_sink(ThreadState& thread, const DecodedBatch& batch, MorselTask& task) {
    try {
      sink_->update(*thread.sink_state, batch, task.cancellation);
    } catch (const InputError&) {
      // An earlier morsel may yet show that these rows were decoded with a wrong type.
      task.wait_for_turn();
      if (!is_contradicted()) throw;
    }
  }

  // Called in row order. A lone thread's rows stay in its decoder.
  void retain_rows(BatchDecoder& decoder, RowRange range, std::size_t estimated_row_count) {
    // Growing step by step would copy each column some eight times. The share of rows that have a
    // target may change, so once any are dropped the columns just grow.
    const bool reserves = estimated_row_count > 0 && !std::exchange(has_reserved_, true) &&
                          !request_.columns.empty() && decoder.columns[0].dropped_rows() == 0;
    const std::size_t capacity = reserves ? estimated_row_count + estimated_row_count / 32 : 0;
    if (threads_.size() == 1) return decoder.reserve(capacity);
    ranges_.push_back(range);
    for (std::size_t i = 0; i < collected_.size(); ++i) {
      collected_[i].words.reserve(capacity);
      decoder.columns[i].move_rows_to(collected_[i]);
    }
  }

  // Puts the collected rows in the first thread's columns.
  void adopt_rows() {
    for (auto& thread : threads_) {
      if (!thread) thread = std::make_unique<ThreadState>(request_, binder_, *sink_);
    }
    const auto adopt = [&](std::size_t index, Cancellation& cancellation) {
      Vector<Column*> parts;
      for (const auto& thread : threads_) parts.push_back(&thread->decoder.columns[index]);
      Column::adopt_rows(parts, std::move(collected_[index]), ranges_, cancellation);
    };
    const bool is_large = collected_[0].words.size() * collected_.size() >= cells_worth_a_thread;
    run_tasks(collected_.size(), {context_.cancellation, is_large ? context_.workers : 0},
              std::cref(adopt));
  }

  void finalize() {
    BatchDecoder& decoder = threads_[0]->decoder;
    binder_.finalize(decoder);
    if (decoder.row_count == 0 && !request_.allows_no_rows && !binder_.get_source_columns().empty())
      throw EmptySourceError(request_.argument);
    for (const auto& thread : threads_) {
      if (!thread || sink_->is_order_dependent()) continue;
      sink_->combine(*thread->sink_state, context_.cancellation);
      thread->sink_state.reset();
    }
    if (!ranges_.empty() && !collected_.empty()) adopt_rows();
    ScanResult result{std::move(decoder.columns), decoder.row_count};
    threads_.clear();
    if (request_.count_column) result.columns.pop_back();
    if (sink_->retains_rows())
      finalize_labels(result.columns, *request_.source, context_.cancellation);
    sink_->finalize(std::move(result), context_);
  }

  const ScanRequest& request_;
  const SinkFactory& create_sink_;
  ExecutionContext context_;
  Binder binder_;
  bool is_first_pass_ = true;
  BoundPlan plan_;
  BatchSink* sink_ = nullptr;
  Vector<std::unique_ptr<ThreadState>> threads_;  // null until the thread takes a morsel
  std::atomic<std::size_t> contradicting_row_ = no_row;
  // The retained rows, if there are workers.
  Vector<CollectedRows> collected_;
  Vector<RowRange> ranges_;
  bool has_reserved_ = false;
};

}  // namespace

void execute(const ScanRequest& request, const SinkFactory& create_sink, ExecutionContext context) {
  Executor(request, create_sink, context).run();
}

}  // namespace covary
