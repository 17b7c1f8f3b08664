// Each rank makes its own band of the image. Its last windows reach into the bands below; those few rows,
// the halo, are all that ever crosses the network.
#include "dist/halo.hpp"

#include "mpi/background.hpp"

namespace kplab {
namespace {

class HaloExchange final : public Distribution {
 public:
  HaloExchange(const Stencil& stencil, bool overlap, Context& context)
      : stencil_(stencil), overlap_(overlap), world_(context.world), timeline_(context.timeline) {
    shares = stencil.even_shares(world_.size());
    mine_ = shares[world_.rank()].where;
    require_room_for({stencil.windows_of(mine_), mine_}, context);
    world_.agree([&] {
      band_ = allocate(stencil.windows_of(mine_));
      output = allocate(mine_);
    });
    const Block owned = owned_input(stencil, mine_);
    given = {{owned, band_.at(owned)}};

    for (const auto& [rank, where] : shares) {
      if (rank == world_.rank()) continue;
      const Block wanted = intersect(band_.where, owned_input(stencil, where));
      const Block offered = intersect(owned, stencil.windows_of(where));
      if (!wanted.empty()) incoming_.push_back({rank, wanted});
      if (!offered.empty()) outgoing_.push_back({rank, offered});
    }
  }

  void poison() override {
    fill_with_nan(output);
    for (const Share& halo : incoming_) fill_with_nan({halo.where, band_.at(halo.where)});
  }

  void execute() override {
    mpi::Requests exchange;
    for (const auto& [rank, where] : incoming_) exchange.add(world_.start_receive(band_.at(where), rank));
    for (const auto& [rank, where] : outgoing_) exchange.add(world_.start_send(band_.at(where), rank));

    const Index first_with_halo = overlap_ ? first_row_with_halo() : mine_.rows.begin;
    if (overlap_ && !exchange.done()) {
      mpi::Background progress([&] { return exchange.done(); });
      compute({mine_.rows.begin, first_with_halo});
      const auto scope = timeline_.scope(Phase::distribute, "wait for halo");
      progress.finish();
    } else {
      compute({mine_.rows.begin, first_with_halo});
      const auto scope = timeline_.scope(Phase::distribute, "exchange halo");
      exchange.wait();
    }
    compute({first_with_halo, mine_.rows.end});
  }

 private:
  Index first_row_with_halo() const {
    Index row = mine_.rows.end;
    while (row > mine_.rows.begin && !given[0].holds(stencil_.windows_of({{row - 1, row}, mine_.cols})))
      --row;
    return row;
  }

  void compute(Range rows) {
    const Block block{rows, mine_.cols};
    if (block.empty()) return;
    const auto scope = timeline_.scope(Phase::compute, "compute");
    stencil_.compute(stencil_.complete(block), {band_}, output);
  }

  const Stencil& stencil_;
  bool overlap_;
  const mpi::Comm& world_;
  Timeline& timeline_;
  Block mine_;
  Part band_;
  std::vector<Share> incoming_;
  std::vector<Share> outgoing_;
};

}  // namespace

Block owned_input(const Stencil& stencil, Block output) {
  Block owned = stencil.windows_of(output);
  if (output.rows.end < stencil.output_shape().rows) {
    owned.rows.end = std::min(owned.rows.end, output.rows.end * stencil.stride.rows);
  }
  if (output.cols.end < stencil.output_shape().cols) {
    owned.cols.end = std::min(owned.cols.end, output.cols.end * stencil.stride.cols);
  }
  return owned;
}

std::unique_ptr<Distribution> make_halo_exchange(const Stencil& stencil, bool overlap, Context& context) {
  return std::make_unique<HaloExchange>(stencil, overlap, context);
}

}  // namespace kplab
