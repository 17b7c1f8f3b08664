#pragma once

#include <string>
#include <vector>

#include "mpi/comm.hpp"

namespace kplab::mpi {

struct Host {
  std::string name;
  /// World ranks, ascending. The first is the host's leader.
  std::vector<int> ranks;
  /// The cores that at least one of its ranks may use, within the quota.
  int cores = 1;
};

/// Which rank runs where. Every rank holds the same table, and rank 0 is on host 0.
struct Cluster {
  /// Collective.
  static Cluster discover(const Comm& world);
  /// The same, with `local` taken for this rank's host.
  static Cluster describe(const Comm& world, const Comm& local);

  const Host& my_host() const { return hosts[host_of_rank[world.rank()]]; }

  Comm world;
  /// The ranks on this rank's host.
  Comm local;
  std::vector<Host> hosts;
  std::vector<int> host_of_rank;
};

}  // namespace kplab::mpi
