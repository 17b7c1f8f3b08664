#include "kernels/pool/command.hpp"

namespace kplab::pool {

std::vector<Implementation<LocalPool>> implementations() {
  return {
      {"direct", "one pass over each window", always(direct)},
      {"simd", "rows combined by vector instructions, then columns", always(simd)},
  };
}

}  // namespace kplab::pool
