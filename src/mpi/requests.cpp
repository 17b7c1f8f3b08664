#include "mpi/requests.hpp"

#include <chrono>
#include <limits>
#include <thread>

#include "mpi/status.hpp"

namespace kplab::mpi {
namespace {

constexpr double shared_core_spin_seconds = 20e-6;
constexpr double idle_spin_seconds = 1e-3;
constexpr std::chrono::microseconds shortest_nap{30};
constexpr std::chrono::microseconds longest_nap{1000};

bool cores_are_shared = true;

}  // namespace

void set_cores_are_shared(bool shared) {
  cores_are_shared = shared;
}

bool Requests::done() {
  if (handles_.empty()) return true;
  int finished = 0;
  KPLAB_MPI(MPI_Testall, static_cast<int>(handles_.size()), handles_.data(), &finished, MPI_STATUSES_IGNORE);
  if (finished != 0) handles_.clear();
  return finished != 0;
}

void Requests::wait() {
  wait_spinning_for(cores_are_shared ? shared_core_spin_seconds : std::numeric_limits<double>::infinity());
}

void Requests::wait_idly() {
  wait_spinning_for(cores_are_shared ? shared_core_spin_seconds : idle_spin_seconds);
}

void Requests::wait_spinning_for(double seconds) {
  constexpr int polls_between_naps = 8;
  const double start = MPI_Wtime();
  for (long polls = 1; !done(); ++polls) {
    if (polls % polls_between_naps != 0) continue;
    const double waited = MPI_Wtime() - start;
    if (waited > seconds) std::this_thread::sleep_for(waited > 0.2 ? longest_nap : shortest_nap);
  }
}

}  // namespace kplab::mpi
