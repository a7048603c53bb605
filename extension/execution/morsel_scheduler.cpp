#include "execution/morsel_scheduler.hpp"

#include <chrono>
#include <thread>

namespace covary {

void MorselTask::wait_for_turn() const {
  MorselScheduler::Lock lock(scheduler.mutex_);
  scheduler.wait_for_prefix(lock, scheduler.finished_count_, *this);
}

MorselScheduler::MorselScheduler(std::size_t column_count, std::size_t morsel_row_count,
                                 const MorselCallback& callback, ExecutionContext context)
    : column_count_(column_count),
      morsel_row_count_(morsel_row_count),
      callback_(callback),
      context_(context),
      // Each worker needs two morsels in the queue while the calling thread consumes one.
      slots_(context.workers == 0 ? 1 : 3 * context.workers + 2) {}

MorselScheduler::~MorselScheduler() {
  const Lock lock(mutex_);
  is_closing_ = true;
  notify();
}

void MorselScheduler::notify() {
  ++change_count_;
  changed_.notify_all();
}

// Threads that wake each other after short sleeps tend to be put on one core, so it spins first.
void MorselScheduler::wait_for_change(Lock& lock, Cancellation& cancellation) {
  using namespace std::chrono_literals;
  const auto has_changed = [this, before = change_count_.load()] {
    return change_count_ != before;
  };
  lock.unlock();
  const auto deadline = std::chrono::steady_clock::now() + 1ms;
  while (!has_changed() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  if (!has_changed()) wait_until(has_changed, changed_, mutex_, cancellation);
  lock.lock();
}

void MorselScheduler::wait_for_prefix(Lock& lock, const std::size_t& prefix_count,
                                      const MorselTask& task) {
  for (;; wait_for_change(lock, task.cancellation)) {
    if (is_closing_ || halt_index_ < task.morsel_index) throw Abandoned();
    if (prefix_count >= task.morsel_index) return;
  }
}

void MorselScheduler::mark(Slot& slot, bool Slot::* flag, std::size_t& prefix_count) {
  slot.*flag = true;
  while (prefix_count < claimed_count_ && get_slot(prefix_count).*flag) ++prefix_count;
  notify();
}

MorselScheduler::Halt MorselScheduler::consume(MorselTask& task, Slot& slot) {
  Morsel& morsel = slot.morsel;
  task.cancellation.advance(morsel.row_count * column_count_);
  if (morsel.is_encoded && !morsel.encoded->decode(morsel)) return Halt::undecodable;
  {
    Lock lock(mutex_);
    mark(slot, &Slot::is_decoded, decoded_count_);
    wait_for_prefix(lock, decoded_count_, task);
  }
  return callback_(morsel, task) ? Halt::none : Halt::stopped;
}

void MorselScheduler::run_next(Lock& lock, std::size_t thread_index, Cancellation& cancellation) {
  MorselTask task{*this, claimed_count_++, thread_index, cancellation};
  Slot& slot = get_slot(task.morsel_index);
  lock.unlock();
  Halt halt = Halt::none;
  std::exception_ptr error;
  try {
    halt = consume(task, slot);
  } catch (const Abandoned&) {
    halt = Halt::none;
  } catch (const Interrupted&) {
    // A worker is interrupted only once the scheduler is closing.
    if (thread_index == 0) throw;
  } catch (...) {
    halt = Halt::failed;
    error = std::current_exception();
  }
  lock.lock();
  if (halt != Halt::none && task.morsel_index < halt_index_) {
    halt_index_ = task.morsel_index;
    halt_row_ = slot.morsel.first_row;
    halt_ = halt;
    error_ = error;
  }
  error = nullptr;  // so that it is freed under the lock, or by the calling thread
  mark(slot, &Slot::is_finished, finished_count_);
}

void MorselScheduler::run_worker(std::size_t thread_index) {
  Cancellation cancellation = workers_.cancellation();
  Cancellation never;  // the destructor's notification ends an idle wait
  for (Lock lock(mutex_); !is_closing_;) {
    has_queued_morsel() ? run_next(lock, thread_index, cancellation) : wait_for_change(lock, never);
  }
}

void MorselScheduler::start_workers() {
  has_workers_ = true;
  std::size_t index = 1;
  while (index <= context_.workers && workers_.start([this, index] { run_worker(index); })) ++index;
}

Morsel& MorselScheduler::acquire() {
  const std::size_t cell_count =
      std::max<std::size_t>(next_row_, estimated_row_count) * column_count_;
  if (!has_workers_ && context_.workers > 0 && next_row_ > 0 && cell_count >= cells_worth_a_thread)
    start_workers();
  Lock lock(mutex_);
  while (submitted_count_ - finished_count_ >= slots_.size()) {
    has_queued_morsel() ? run_next(lock, 0, context_.cancellation)
                        : wait_for_change(lock, context_.cancellation);
  }
  Slot& slot = get_slot(submitted_count_);
  slot.is_decoded = slot.is_finished = false;
  Morsel& morsel = slot.morsel;
  const std::size_t size = next_row_ < prefix_row_count
                               ? std::min(morsel_row_count_, prefix_row_count)
                               : morsel_row_count_;
  morsel.column_count = column_count_;
  morsel.first_row = next_row_;
  morsel.max_row_count = size - next_row_ % size;
  morsel.row_count = morsel.batch_count = 0;
  morsel.is_encoded = false;
  return morsel;
}

bool MorselScheduler::submit() {
  Lock lock(mutex_);
  next_row_ += get_slot(submitted_count_++).morsel.row_count;
  notify();
  if (!has_workers_ && has_queued_morsel()) run_next(lock, 0, context_.cancellation);
  return halt_ == Halt::none;
}

std::size_t MorselScheduler::drain() {
  Lock lock(mutex_);
  while (has_queued_morsel() || finished_count_ < claimed_count_) {
    has_queued_morsel() ? run_next(lock, 0, context_.cancellation)
                        : wait_for_change(lock, context_.cancellation);
  }
  if (halt_ == Halt::failed) std::rethrow_exception(error_);
  if (halt_ == Halt::undecodable) {
    next_row_ = halt_row_;
    submitted_count_ = claimed_count_ = decoded_count_ = finished_count_ =
        std::exchange(halt_index_, no_morsel);
    halt_ = Halt::none;
  }
  return next_row_;
}

}  // namespace covary
