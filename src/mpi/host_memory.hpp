#pragma once

#include <cstddef>
#include <memory>

#include "mpi/cluster.hpp"

namespace kplab::mpi {

/// Zeroed memory that all ranks of a host see. Collective over the whole cluster; each host gives its own
/// size.
///
/// MPI_Win_allocate_shared would do the same through /dev/shm, but that is often far smaller than the memory
/// (64 MB in a container), and overfilling it is a bus error instead of an error code.
std::shared_ptr<std::byte> allocate_host_memory(std::size_t bytes, const Cluster& cluster);

}  // namespace kplab::mpi
