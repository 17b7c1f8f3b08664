#pragma once

#include "core/options.hpp"
#include "core/sink.hpp"
#include "mpi/cluster.hpp"

namespace kplab {

/// `--threads`, else OMP_NUM_THREADS, else this rank's share of its host's cores.
int choose_threads(const Options& options, const mpi::Cluster& cluster);

/// Applies to OpenMP and to OpenBLAS.
void use_threads(int threads);

/// Collective. Says so, and returns true, if some host has more threads than cores.
bool note_oversubscription(int threads, const mpi::Cluster& cluster, Sink& sink);

}  // namespace kplab
