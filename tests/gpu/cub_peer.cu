#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>

#include "cuda/check.hpp"
#include "gpu/cub_peer.hpp"

namespace kplab::bench {
namespace {

struct Square {
  __host__ __device__ float operator()(float x) const { return x * x; }
};

}  // namespace

void cub_sumsq(void* work_space, std::size_t& work_bytes, const float* a, Index n, float* sum) {
  const auto squares = thrust::make_transform_iterator(a, Square{});
  cuda::check(cub::DeviceReduce::Sum(work_space, work_bytes, squares, sum, cuda::narrow(n)),
              "cub::DeviceReduce");
}

}  // namespace kplab::bench
