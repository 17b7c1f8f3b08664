#pragma once

#include "run/job.hpp"

namespace kplab {

/// Plans, times and checks one kernel, and writes the files that the options ask for. Collective.
/// The check and the times are the same on every rank; the rest of the record is complete on rank 0.
Record run_kernel(const Kernel& kernel, const Options& options, const mpi::Cluster& cluster, Sink& sink);

}  // namespace kplab
