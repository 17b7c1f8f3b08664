#include "cuda/pinned.hpp"

#include "cuda/check.hpp"

namespace kplab::cuda {

Pin pin(void* memory, std::size_t bytes) {
  if (cudaHostRegister(memory, bytes, cudaHostRegisterDefault) == cudaSuccess)
    return {memory, cudaHostUnregister};
  // The runtime remembers the error, and would blame the next launch for it.
  static_cast<void>(cudaGetLastError());
  return {};
}

std::shared_ptr<void> allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocMapped), "cudaHostAlloc");
  return {memory, cudaFreeHost};
}

}  // namespace kplab::cuda
