// SUMMA. The ranks form a grid, and each keeps one block of A, of B and of C. For each panel of k, the owners
// broadcast their piece of A along their grid row and their piece of B down their grid column; every rank
// then adds the product of the two pieces to its block of C. No rank ever holds a whole matrix.
#include "dist/summa.hpp"

#include <array>
#include <set>

#include "mpi/background.hpp"

namespace kplab {
namespace {

/// Wide enough that reading and writing C once a panel costs little, narrow enough to add little memory.
constexpr Index widest_panel = 512;

int owner_of(Range panel, Index k, Index parts) {
  int part = 0;
  while (!even_share({0, k}, parts, part).contains(panel.begin)) ++part;
  return part;
}

class Summa final : public Distribution {
 public:
  Summa(const Product& product, bool look_ahead, Context& context)
      : product_(product),
        look_ahead_(look_ahead),
        timeline_(context.timeline),
        grid_(summa_grid(product.m, product.n, context.world.size())),
        my_row_(context.world.split(static_cast<int>(context.world.rank() / grid_.cols))),
        my_col_(context.world.split(static_cast<int>(context.world.rank() % grid_.cols))) {
    for (int rank = 0; rank < context.world.size(); ++rank) {
      shares.push_back({rank,
                        {even_share({0, product.m}, grid_.rows, rank / grid_.cols),
                         even_share({0, product.n}, grid_.cols, rank % grid_.cols)}});
    }
    mine_ = shares[context.world.rank()].where;
    const Block a{mine_.rows, even_share({0, product.k}, grid_.cols, my_row_.rank())};
    const Block b{even_share({0, product.k}, grid_.rows, my_col_.rank()), mine_.cols};
    const Range width{0, std::min(widest_panel, product.k)};
    const Block a_panel = grid_.cols > 1 ? Block{mine_.rows, width} : Block{};
    const Block b_panel = grid_.rows > 1 ? Block{width, mine_.cols} : Block{};

    require_room_for({a, b, mine_, a_panel, a_panel, b_panel, b_panel}, context);
    context.world.agree([&] {
      given = {allocate(a), allocate(b)};
      output = allocate(mine_);
      for (auto& buffers : buffers_) buffers = {allocate(a_panel), allocate(b_panel)};
    });
    panels_ = summa_panels(product.k, grid_);
    context.record.details.emplace_back("grid",
                                        std::to_string(grid_.rows) + "x" + std::to_string(grid_.cols));
  }

  void poison() override {
    fill_with_nan(output);
    for (const auto& buffers : buffers_) {
      for (const Part& buffer : buffers) fill_with_nan(buffer);
    }
  }

  void execute() override {
    Panel next = start_panel(0);
    for (std::size_t index = 0; index < panels_.size(); ++index) {
      Panel panel = std::move(next);
      {
        const auto scope = timeline_.scope(Phase::distribute, "wait for panel");
        panel.arrival.wait();
      }
      if (look_ahead_) {
        next = start_panel(index + 1);
        mpi::Background progress([&] { return next.arrival.done(); });
        multiply(index, panel);
        const auto scope = timeline_.scope(Phase::distribute, "wait for panel");
        progress.finish();
      } else {
        multiply(index, panel);
        next = start_panel(index + 1);
      }
    }
  }

 private:
  struct Panel {
    std::vector<Part> pieces;
    mpi::Requests arrival;
  };

  // Two sets of buffers take turns: one is multiplied while the other fills.
  Panel start_panel(std::size_t index) {
    Panel panel;
    if (index == panels_.size()) return panel;
    const auto scope = timeline_.scope(Phase::distribute, "broadcast panel");
    const std::vector<Block> blocks = product_.inputs_of({mine_, panels_[index]});
    for (const std::size_t input : {0, 1}) {
      const mpi::Comm& line = input == 0 ? my_row_ : my_col_;
      const int owner = owner_of(panels_[index], product_.k, line.size());
      const Shape shape = blocks[input].shape();
      FloatView piece{buffers_[index % 2][input].view.data, shape.rows, shape.cols, shape.cols};
      if (line.rank() == owner) {
        const FloatView own = given[input].at(blocks[input]);
        if (line.size() == 1 || own.contiguous()) {
          piece = own;
        } else {
          copy(own, piece);
        }
      }
      panel.arrival.add(line.start_broadcast(piece, owner));
      panel.pieces.push_back({blocks[input], piece});
    }
    return panel;
  }

  void multiply(std::size_t index, const Panel& panel) {
    if (mine_.empty()) return;
    const auto scope = timeline_.scope(Phase::compute, "multiply panel");
    product_.compute({mine_, panels_[index]}, panel.pieces, output);
  }

  const Product& product_;
  bool look_ahead_;
  Timeline& timeline_;
  Shape grid_;
  mpi::Comm my_row_;
  mpi::Comm my_col_;
  Block mine_;
  std::vector<Range> panels_;
  std::array<std::array<Part, 2>, 2> buffers_;
};

}  // namespace

Shape summa_grid(Index m, Index n, int ranks) {
  const auto merit = [&](Shape grid) {
    const Index busy = std::min(m, grid.rows) * std::min(n, grid.cols);
    return std::pair(busy, -(m * (grid.cols - 1) + n * (grid.rows - 1)));
  };
  Shape best{ranks, 1};
  for (Index cols = 2; cols <= ranks; ++cols) {
    if (ranks % cols == 0 && merit({ranks / cols, cols}) > merit(best)) best = {ranks / cols, cols};
  }
  return best;
}

std::vector<Range> summa_panels(Index k, Shape grid) {
  if (grid == Shape{1, 1}) return {{0, k}};
  std::set<Index> ends;
  for (const Index parts : {grid.rows, grid.cols}) {
    for (Index part = 0; part < parts; ++part) ends.insert(even_share({0, k}, parts, part).end);
  }
  std::vector<Range> panels;
  Index begin = 0;
  for (const Index end : ends) {
    for (const Range panel : pieces_of_at_most({begin, end}, widest_panel)) panels.push_back(panel);
    begin = end;
  }
  return panels;
}

std::unique_ptr<Distribution> make_summa(const Product& product, bool look_ahead, Context& context) {
  return std::make_unique<Summa>(product, look_ahead, context);
}

}  // namespace kplab
