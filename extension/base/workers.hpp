// Threads that help with one piece of work, and end with it. They never call the host, except to
// allocate.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "base/execution_context.hpp"

namespace covary {

class Workers {
 public:
  Workers() = default;
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  // Cancels them, and waits.
  ~Workers();

  // Returns false if the system has no thread to give. `task` must not throw.
  bool start(const std::function<void()>& task);
  // For use on a worker.
  Cancellation cancellation();

 private:
  std::atomic<bool> is_cancelled_ = false;
  Vector<std::thread> threads_;
};

// For the calling thread, which must go on asking the host whether to stop.
template <class Condition>
void wait_until(Condition holds, std::condition_variable& changed, std::mutex& mutex,
                Cancellation& cancellation) {
  for (;; cancellation.check()) {
    std::unique_lock lock(mutex);
    if (changed.wait_for(lock, std::chrono::milliseconds(20), holds)) return;
  }
}

// Runs the tasks from 0 to count - 1, on the calling thread and up to `workers` more. It fails as a
// plain loop would, with the error of the first task that has one.
void run_tasks(std::size_t count, ExecutionContext context,
               const std::function<void(std::size_t, Cancellation&)>& task);

}  // namespace covary
