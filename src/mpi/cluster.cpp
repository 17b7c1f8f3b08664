#include "mpi/cluster.hpp"

#include <sched.h>

#include <algorithm>
#include <bitset>

#include "core/host.hpp"

namespace kplab::mpi {
namespace {

int cores_of_host(const Comm& local) {
  std::bitset<CPU_SETSIZE> mine;
  for (const int core : host::usable_cores()) mine.set(core);
  std::bitset<CPU_SETSIZE> any;
  for (const auto& theirs : local.all_gather(mine)) any |= theirs;
  return std::min(static_cast<int>(any.count()), host::core_quota());
}

}  // namespace

Cluster Cluster::discover(const Comm& world) {
  return describe(world, world.split_by_host());
}

Cluster Cluster::describe(const Comm& world, const Comm& local) {
  struct Place {
    int leader;
    int cores;
  };
  Cluster cluster{world, local, {}, {}};
  const Place mine{cluster.local.broadcast(world.rank()), cores_of_host(cluster.local)};
  const std::vector<Place> places = world.all_gather(mine);
  const std::vector<std::string> names = world.all_gather(host::name());

  for (int rank = 0; rank < world.size(); ++rank) {
    const bool leads = places[rank].leader == rank;
    const int host =
        leads ? static_cast<int>(cluster.hosts.size()) : cluster.host_of_rank[places[rank].leader];
    if (leads) cluster.hosts.push_back({names[rank], {}, places[rank].cores});
    cluster.hosts[host].ranks.push_back(rank);
    cluster.host_of_rank.push_back(host);
  }
  return cluster;
}

}  // namespace kplab::mpi
