#include "cuda/check.hpp"

#include <fmt/core.h>

#include <limits>

#include "core/error.hpp"

namespace kplab::cuda {

void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  // The runtime remembers the error, and would blame the next launch for it.
  static_cast<void>(cudaGetLastError());
  if (status == cudaErrorMemoryAllocation) {
    throw InputError(
        fmt::format("the problem is too big for the GPU's free memory ({}): use a smaller size", call));
  }
  const bool other_card =
      status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion;
  throw MachineError(fmt::format("CUDA failed in {}: {}; {}", call, cudaGetErrorString(status),
                                 other_card ? "rebuild with CMAKE_CUDA_ARCHITECTURES set for this card"
                                            : "check the card with nvidia-smi"));
}

int narrow(Index size) {
  constexpr int most = std::numeric_limits<int>::max();
  if (size > most) {
    throw InputError(fmt::format(
        "the problem is too big for the GPU: it needs a count of {}, and CUDA's limit is {}", size, most));
  }
  return static_cast<int>(size);
}

}  // namespace kplab::cuda
