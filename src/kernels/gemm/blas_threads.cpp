#include "kernels/gemm/blas_threads.hpp"

#include <cblas.h>
#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "core/error.hpp"
#include "core/host.hpp"

namespace kplab::gemm {
namespace {

/// As many as it was built for. If memory allowed only a few as it loaded, it keeps to those.
int most_blas_threads() {
  const int at_load = openblas_get_num_threads();
  const int cores = host::core_count();
  if (at_load < cores && !host::can_reserve(blas_buffer_bytes * 3 * cores)) return at_load;
  const char* built_for = std::strstr(openblas_get_config(), "MAX_THREADS=");
  return built_for == nullptr ? omp_get_thread_limit() : std::atoi(std::strchr(built_for, '=') + 1);
}

}  // namespace

void fit_threads_to_blas() {
  static std::atomic<int> fitted = 0;
  const bool in_region = omp_get_level() > 0;
  const int wanted = in_region ? omp_get_num_threads() : omp_get_max_threads();
  if (wanted == fitted) return;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (wanted == fitted) return;

  static const int most = most_blas_threads();
  int threads = in_region ? wanted : std::min(wanted, most);
  while (threads > fitted && !host::can_reserve(threads * blas_buffer_bytes)) --threads;
  if (threads == 0 || (in_region && threads < wanted)) {
    const std::string message = fmt::format(
        "ulimit -v or -d leaves too little memory for OpenBLAS, which reserves 134 MB for each thread; "
        "raise it, or use {}",
        threads == 0 ? "another --impl" : fmt::format("--threads {}", threads));
    if (!in_region) throw MachineError(message);
    fmt::print(stderr, "kplab: {}\n", message);
    std::_Exit(static_cast<int>(ExitStatus::bad_machine));
  }
  omp_set_num_threads(threads);
  // Its OpenMP build follows OpenMP by itself.
  if (openblas_get_parallel() != OPENBLAS_OPENMP) openblas_set_num_threads(in_region ? 1 : threads);
  fitted = threads;
}

}  // namespace kplab::gemm
