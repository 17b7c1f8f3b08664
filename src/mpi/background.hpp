#pragma once

#include <atomic>
#include <functional>
#include <future>

namespace kplab::mpi {

/// Most MPI libraries move a message only while they are being called. This calls `poll` on a second thread
/// until it returns true, and sleeps between calls so that the kernel keeps the core. Until `finish` has
/// returned, no other thread may call MPI.
class Background {
 public:
  explicit Background(std::function<bool()> poll);
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background() { abandoned_ = true; }

  /// Waits until `poll` has returned true, and rethrows what it threw.
  void finish();
  /// Rethrows now if `poll` has thrown, for a thread that is waiting on something `poll` should bring.
  void rethrow_failure();

 private:
  std::atomic<bool> abandoned_ = false;
  std::atomic<bool> awaited_ = false;
  std::shared_future<void> thread_;
};

}  // namespace kplab::mpi
