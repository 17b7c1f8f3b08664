#include "dist/distribution.hpp"

#include <cmath>

namespace kplab {

void require_room_for(const std::vector<Block>& blocks, const Context& context) {
  double elements = 0;
  for (const Block& block : blocks) elements += block.shape().elements();
  context.require_memory(elements * sizeof(float),
                         context.data == DataMode::root
                             ? "use a smaller size, or --data local on several hosts"
                             : "use a smaller size or more hosts");
}

void fill_with_nan(const Part& part) {
  fill(part.view, NAN);
}

void gather_shares(const std::vector<Share>& shares, const Part& mine, const Part& whole_result,
                   const mpi::Comm& world) {
  mpi::Requests requests;
  for (const Share& share : shares) {
    if (share.rank == 0) continue;
    if (world.is_root()) requests.add(world.start_receive(whole_result.at(share.where), share.rank));
    if (world.rank() == share.rank) requests.add(world.start_send(mine.at(share.where), 0));
  }
  requests.wait();
}

}  // namespace kplab
