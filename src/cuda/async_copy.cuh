// Copies from global to shared memory that run while the thread computes. Cards older than compute capability
// 8.0 lack them, and copy at once.
#pragma once

#include "cuda/kernel.cuh"

namespace kplab::cuda {

/// Starts to copy a float or a Quad. Unless `inside`, it writes zeros and does not touch `source`.
template <class T>
__device__ void start_copy(T* target, const T* source, bool inside) {
#if __CUDA_ARCH__ >= 800
  const auto shared = static_cast<unsigned>(__cvta_generic_to_shared(target));
  const int bytes = inside ? sizeof(T) : 0;
  if constexpr (sizeof(T) == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared), "l"(source), "r"(bytes));
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(shared), "l"(source), "r"(bytes));
  }
#else
  *target = inside ? *source : T{};
#endif
}

/// Closes a batch: the copies that this thread has started since the last one.
__device__ inline void end_batch() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;");
#endif
}

/// Waits until all but the newest `Pending` batches of every thread in the block have arrived.
template <int Pending>
__device__ void await_batches() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
#endif
  __syncthreads();
}

}  // namespace kplab::cuda
