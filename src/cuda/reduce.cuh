#pragma once

#include "cuda/kernel.cuh"

namespace kplab::cuda {

/// Combines the values of each `Lanes` adjacent threads of a warp, register to register. All get the result.
template <int Lanes = warp_size, class T, class Combine>
__device__ T reduce_lanes(T value, Combine combine) {
  for (int distance = Lanes / 2; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(whole_warp, value, distance));
  }
  return value;
}

/// Combines the values of a whole block of `Threads`. All get the result. Call it once in a kernel.
template <int Threads, class T, class Combine>
__device__ T reduce_block(T value, Combine combine) {
  constexpr int warps = Threads / warp_size;
  __shared__ T of_warp[warps];
  value = reduce_lanes(value, combine);
  if (threadIdx.x % warp_size == 0) of_warp[threadIdx.x / warp_size] = value;
  __syncthreads();
  return reduce_lanes<warps>(of_warp[threadIdx.x % warps], combine);
}

struct Add {
  __device__ double operator()(double x, double y) const { return x + y; }
};

}  // namespace kplab::cuda
