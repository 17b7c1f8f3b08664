#include "run/distribution.hpp"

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

std::vector<Part> Distribution::allocate(const std::vector<Block>& blocks, const Context& context) {
  require_room_for(blocks, context);
  std::vector<Part> parts;
  context.world.agree([&] {
    for (const Block block : blocks) {
      const FloatView view = storage_.emplace_back(block.shape()).view();
      if (context.pin && !view.empty()) pins_.push_back(context.pin(view.data, view.size() * sizeof(float)));
      parts.push_back({block, view});
    }
  });
  return parts;
}

void Distribution::fill_with_nan() {
  for (const Part& part : received) fill(part.view, NAN);
  if (output.view.data != nullptr) fill(output.view, NAN);
}

}  // namespace kplab
