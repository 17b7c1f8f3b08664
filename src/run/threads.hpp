#pragma once

#include "core/options.hpp"
#include "core/sink.hpp"
#include "mpi/cluster.hpp"

namespace kplab {

constexpr Index most_threads = 1024;

/// OMP_NUM_THREADS, or else the share of its host's cores that falls to the rank in that place.
Index default_threads(Index host_cores, Index host_ranks, Index place, Index usable_cores);

/// `--threads`, or else the default.
int choose_threads(const Options& options, const mpi::Cluster& cluster);

/// The most threads that OMP_THREAD_LIMIT and OMP_MAX_ACTIVE_LEVELS allow.
int thread_limit();
/// Frees the programs that kplab starts from those two. A check for races needs its threads.
void lift_thread_limit();

/// Starts OpenMP's threads, and returns their number, which a limit may make fewer than `wanted`.
int use_threads(int wanted);

/// Collective. Says so, and returns true, if some host has more threads than cores.
bool note_oversubscription(int threads, const mpi::Cluster& cluster, Sink& sink);

}  // namespace kplab
