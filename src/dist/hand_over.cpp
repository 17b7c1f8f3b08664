// No schedule at all. Rank 0 holds everything, and every rank calls a kernel that moves the data itself.
#include "dist/distribution.hpp"

namespace kplab {
namespace {

class HandOver final : public Distribution {
 public:
  HandOver(const Computation& computation, Context& context)
      : computation_(computation), timeline_(context.timeline), is_root_(context.world.is_root()) {
    shares = {{0, whole(computation.output_shape())}};
    std::vector<Block> blocks;
    for (const Shape shape : computation.input_shapes()) blocks.push_back(whole(shape));
    blocks.push_back(shares.front().where);
    require_room_for(is_root_ ? blocks : std::vector<Block>{}, context);
    context.world.agree([&] {
      for (const Block& block : blocks) {
        // The other ranks get the shape without the memory.
        inputs.push_back(is_root_ ? allocate(block)
                                  : Part{block, {nullptr, block.rows.end, block.cols.end, 0}});
      }
    });
    output = inputs.back();
    inputs.pop_back();
    given = is_root_ ? inputs : std::vector<Part>(inputs.size());
  }

  void poison() override {
    if (is_root_) fill_with_nan(output);
  }

  void execute() override {
    const auto scope = timeline_.scope(Phase::compute, "own kernel");
    computation_.compute_whole(inputs, output);
  }

 private:
  const Computation& computation_;
  Timeline& timeline_;
  bool is_root_;
};

}  // namespace

std::unique_ptr<Distribution> make_hand_over(const Computation& computation, Context& context) {
  return std::make_unique<HandOver>(computation, context);
}

}  // namespace kplab
