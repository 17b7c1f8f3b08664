#include "run/threads.hpp"

#include <fmt/core.h>
#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "core/host.hpp"
#include "core/partition.hpp"
#include "core/text.hpp"

namespace kplab {
namespace {

/// OMP_STACKSIZE is a number and B, K (the default), M or G.
void give_openmp_stack(pthread_attr_t& attributes) {
  for (const char* name : {"GOMP_STACKSIZE", "OMP_STACKSIZE"}) {
    const char* text = std::getenv(name);
    std::size_t size = 0;
    unsigned char unit = 'K';
    if (text == nullptr || std::sscanf(text, "%zu %c", &size, &unit) < 1) continue;
    const std::size_t power = std::string_view("BKMG").find(static_cast<char>(std::toupper(unit)));
    if (power != std::string_view::npos) pthread_attr_setstacksize(&attributes, size << (10 * power));
  }
}

/// OpenMP ends the process if it cannot start a thread, so this tries first. At a limit it takes half of what
/// there is, since MPI, the other ranks and the data need the rest.
int threads_that_can_start(int wanted) {
  if (wanted == 1) return 1;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  give_openmp_stack(attributes);
  static std::mutex gate;
  const auto wait_at_gate = [](void* nothing) {
    const std::lock_guard passing(gate);
    return nothing;
  };
  std::vector<pthread_t> threads;
  gate.lock();
  for (pthread_t thread{};
       std::ssize(threads) <= wanted && pthread_create(&thread, &attributes, wait_at_gate, nullptr) == 0;)
    threads.push_back(thread);
  gate.unlock();
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  const int started = static_cast<int>(threads.size());
  return started > wanted ? wanted : std::max(started / 2, 1);
}

}  // namespace

Index default_threads(Index host_cores, Index host_ranks, Index place, Index usable_cores) {
  if (const char* variable = std::getenv("OMP_NUM_THREADS")) {
    const Index wanted = parse_integer(trim(split(variable, ',').front())).value_or(0);
    if (wanted > 0) return std::min(wanted, most_threads);
  }
  return std::clamp(even_share({0, host_cores}, host_ranks, place).size(), Index{1}, usable_cores);
}

int choose_threads(const Options& options, const mpi::Cluster& cluster) {
  const Index usual = default_threads(cluster.my_host().cores, cluster.local.size(), cluster.local.rank(),
                                      static_cast<Index>(host::usable_cores().size()));
  return static_cast<int>(options.integer("threads", usual, 1, most_threads));
}

int thread_limit() {
  return omp_get_max_active_levels() == 0 ? 1 : omp_get_thread_limit();
}

void lift_thread_limit() {
  for (const char* name : {"OMP_THREAD_LIMIT", "OMP_MAX_ACTIVE_LEVELS"}) unsetenv(name);
}

int use_threads(int wanted) {
  // OpenBLAS's threads wait for each other, so it hangs if OpenMP gives it fewer than it asked for.
  omp_set_dynamic(0);
  omp_set_num_threads(threads_that_can_start(std::min(wanted, thread_limit())));
  // They take their stacks now, before the matrices take the memory.
  int started = 0;
#pragma omp parallel reduction(+ : started)
  ++started;
  return started;
}

bool note_oversubscription(int threads, const mpi::Cluster& cluster, Sink& sink) {
  const std::vector<int> threads_of_rank = cluster.world.all_gather(threads);
  for (const mpi::Host& host : cluster.hosts) {
    int total = 0;
    for (const int rank : host.ranks) total += threads_of_rank[rank];
    if (total > host.cores) {
      sink.note(fmt::format("{} runs {} on {}, so they take turns and the times show no true speed-up",
                            host.name, counted(total, "thread"), counted(host.cores, "core")));
      return true;
    }
  }
  return false;
}

}  // namespace kplab
