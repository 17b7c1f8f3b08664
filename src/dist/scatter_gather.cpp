// The textbook schedule. Rank 0 sends each rank the inputs of its block, all compute, and rank 0 gathers the
// blocks. A barrier ends each phase, so no transfer hides behind computing and each phase has a clean time.
#include "dist/distribution.hpp"

namespace kplab {
namespace {

class ScatterGather final : public Distribution {
 public:
  ScatterGather(const Computation& computation, Context& context)
      : computation_(computation), world_(context.world), timeline_(context.timeline) {
    shares = computation.even_shares(world_.size());

    // Rank 0 works in place, on the whole matrices.
    std::vector<Block> held = inputs_of(world_.rank());
    held.push_back(shares[world_.rank()].where);
    if (world_.is_root()) {
      held.clear();
      for (const Shape shape : computation.input_shapes()) held.push_back(whole(shape));
      held.push_back(whole(computation.output_shape()));
    }
    require_room_for(held, context);
    world_.agree([&] {
      for (std::size_t i = 0; i + 1 < held.size(); ++i) inputs.push_back(allocate(held[i]));
      output = allocate(held.back());
    });
    given = world_.is_root() ? inputs : std::vector<Part>(inputs.size());
  }

  void poison() override {
    fill_with_nan(output);
    if (world_.is_root()) return;
    for (const Part& input : inputs) fill_with_nan(input);
  }

  void execute() override {
    distribute();
    if (const Block mine = shares[world_.rank()].where; !mine.empty()) {
      const auto scope = timeline_.scope(Phase::compute, "compute");
      computation_.compute(computation_.complete(mine), inputs, output);
    }
    const auto scope = timeline_.scope(Phase::collect, "collect");
    world_.barrier();
    gather_shares(shares, output, output, world_);
  }

 private:
  std::vector<Block> inputs_of(int rank) const {
    if (shares[rank].where.empty()) return std::vector<Block>(computation_.input_shapes().size());
    return computation_.inputs_of(computation_.complete(shares[rank].where));
  }

  void distribute() {
    const auto scope = timeline_.scope(Phase::distribute, "distribute");
    mpi::Requests requests;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const Block mine = inputs_of(world_.rank())[i];
      if (every_rank_needs_the_same(i)) {
        requests.add(world_.start_broadcast(inputs[i].at(mine)));
      } else if (!world_.is_root()) {
        requests.add(world_.start_receive(inputs[i].at(mine), 0));
      } else {
        for (int rank = 1; rank < world_.size(); ++rank) {
          requests.add(world_.start_send(inputs[i].at(inputs_of(rank)[i]), rank));
        }
      }
    }
    requests.wait();
    world_.barrier();
  }

  bool every_rank_needs_the_same(std::size_t input) const {
    for (int rank = 1; rank < world_.size(); ++rank) {
      if (inputs_of(rank)[input] != inputs_of(0)[input]) return false;
    }
    return true;
  }

  const Computation& computation_;
  const mpi::Comm& world_;
  Timeline& timeline_;
};

}  // namespace

std::unique_ptr<Distribution> make_scatter_gather(const Computation& computation, Context& context) {
  return std::make_unique<ScatterGather>(computation, context);
}

}  // namespace kplab
