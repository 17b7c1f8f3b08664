#include "kernels/vector/implementations.hpp"

namespace kplab::vector {

std::vector<Implementation<Local>> implementations(Operation /*operation*/) {
  return {
      {"serial", "one loop on one thread", always(serial)},
      {"simd", "many running sums in vector registers, on every thread", always(vectorised)},
  };
}

}  // namespace kplab::vector
