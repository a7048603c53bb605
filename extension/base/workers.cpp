#include "base/workers.hpp"

#include <system_error>

namespace covary {

Workers::~Workers() {
  is_cancelled_ = true;
  for (std::thread& thread : threads_) thread.join();
}

bool Workers::start(const std::function<void()>& task) {
  try {
    threads_.emplace_back([task] {
      prepare_to_throw();
      task();
    });
    return true;
  } catch (const std::system_error&) {
    return false;
  }
}

Cancellation Workers::cancellation() {
  return {[](void* flag) { return static_cast<std::atomic<bool>*>(flag)->load(); }, &is_cancelled_};
}

void run_tasks(std::size_t count, ExecutionContext context,
               const std::function<void(std::size_t, Cancellation&)>& task) {
  auto& [cancellation, workers] = context;
  std::mutex mutex;
  std::condition_variable task_ended;
  std::size_t next = 0;
  std::size_t running = 0;
  std::size_t end = count;  // or the first task that has failed
  std::exception_ptr failure;
  bool is_interrupted = false;

  const auto take_tasks = [&](Cancellation& own) {
    for (std::unique_lock lock(mutex); next < end && !is_interrupted;) {
      const std::size_t index = next++;
      ++running;
      lock.unlock();
      std::exception_ptr error;
      bool has_stopped = false;
      try {
        own.check();
        task(index, own);
      } catch (const Interrupted&) {
        has_stopped = true;
      } catch (...) {
        error = std::current_exception();
      }
      lock.lock();
      is_interrupted = is_interrupted || has_stopped;
      if (error && index < end) std::tie(end, failure) = std::pair(index, error);
      error = nullptr;  // so that it is freed under the lock, or by the caller
      --running;
      task_ended.notify_one();
    }
  };
  Workers helpers;
  for (std::size_t i = 0; i < workers && i + 1 < count; ++i) {
    const bool has_started = helpers.start([&] {
      Cancellation own = helpers.cancellation();
      take_tasks(own);
    });
    if (!has_started) break;
  }
  take_tasks(cancellation);
  wait_until([&] { return running == 0 || is_interrupted; }, task_ended, mutex, cancellation);
  const std::scoped_lock lock(mutex);
  if (is_interrupted) throw Interrupted();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace covary
