// Shares the morsels of one scan among the calling thread and its workers.
//
// The calling thread alone produces morsels, since only it may call the host, and it consumes some
// too. Morsel boundaries depend on row indexes, never on the number of threads. A morsel is
// consumed only once it and all earlier ones have been decoded, so the consumed rows are always a
// prefix of the source, after which another reader can resume.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>

#include "base/workers.hpp"
#include "execution/morsel.hpp"

namespace covary {

class MorselScheduler;

// The consumption of one morsel.
struct MorselTask {
  // Returns once all earlier morsels have been consumed.
  void wait_for_turn() const;

  MorselScheduler& scheduler;
  std::size_t morsel_index;
  std::size_t thread_index;  // 0 is the calling thread, which always takes the first morsel
  Cancellation& cancellation;
};

// The scan stops once it returns false, though later morsels may already have begun.
using MorselCallback = std::function<bool(const Morsel&, MorselTask&)>;

class MorselScheduler {
 public:
  // A morsel ends at this row, whatever their size, so that a source can change readers there.
  static constexpr std::size_t prefix_row_count = 2048;

  // `morsel_row_count` is a power of two.
  MorselScheduler(std::size_t column_count, std::size_t morsel_row_count,
                  const MorselCallback& callback, ExecutionContext context);
  MorselScheduler(const MorselScheduler&) = delete;
  MorselScheduler& operator=(const MorselScheduler&) = delete;
  ~MorselScheduler();

  // These three are for the calling thread.
  // Returns the next morsel, for the source to fill. The last one is unchanged until this call.
  Morsel& acquire();
  // Returns false if the source must call drain() before it submits any more.
  bool submit();
  // Waits for the submitted morsels, and throws the first one's error. Any from the first that
  // could not be decoded are discarded. Returns the number of rows consumed.
  std::size_t drain();

  // After drain(): whether the callback has ended the scan.
  bool is_stopped() const { return halt_ == Halt::stopped; }

  std::atomic<std::size_t> estimated_row_count = 0;  // if the source knows it

 private:
  friend MorselTask;

  enum class Halt : std::uint8_t { none, undecodable, stopped, failed };
  // Unwinds a task that follows the morsel at which the scan has halted.
  struct Abandoned : std::exception {};
  struct Slot {
    Morsel morsel;
    bool is_decoded = false;
    bool is_finished = false;
  };
  using Lock = std::unique_lock<std::mutex>;
  static constexpr std::size_t no_morsel = std::numeric_limits<std::size_t>::max();

  Slot& get_slot(std::size_t index) { return slots_[has_workers_ ? index % slots_.size() : 0]; }
  bool has_queued_morsel() const {
    return claimed_count_ < std::min(submitted_count_, halt_index_);
  }
  void start_workers();
  void run_worker(std::size_t thread_index);
  // Claims the next morsel and runs it. The lock is released meanwhile.
  void run_next(Lock& lock, std::size_t thread_index, Cancellation& cancellation);
  Halt consume(MorselTask& task, Slot& slot);
  // Sets a slot's flag, and extends the count of leading morsels that have it.
  void mark(Slot& slot, bool Slot::* flag, std::size_t& prefix_count);
  void notify();
  void wait_for_change(Lock& lock, Cancellation& cancellation);
  // Waits until `prefix_count` reaches the task's morsel.
  void wait_for_prefix(Lock& lock, const std::size_t& prefix_count, const MorselTask& task);

  std::size_t column_count_;
  std::size_t morsel_row_count_;
  const MorselCallback& callback_;
  ExecutionContext context_;
  Vector<Slot> slots_;
  std::size_t next_row_ = 0;
  bool has_workers_ = false;

  std::mutex mutex_;  // guards the slots' flags, and all that follows
  std::condition_variable changed_;
  std::atomic<std::size_t> change_count_ = 0;
  std::size_t submitted_count_ = 0;
  std::size_t claimed_count_ = 0;
  std::size_t decoded_count_ = 0;
  std::size_t finished_count_ = 0;
  // The first morsel in row order that has ended the scan, and why.
  std::size_t halt_index_ = no_morsel;
  std::size_t halt_row_ = 0;
  Halt halt_ = Halt::none;
  std::exception_ptr error_;
  bool is_closing_ = false;
  Workers workers_;  // last, so that they are joined first
};

}  // namespace covary
