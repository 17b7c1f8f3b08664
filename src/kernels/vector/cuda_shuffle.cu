// A sum can go no faster than memory, so keep memory busy: enough blocks to fill every multiprocessor, and 16
// bytes in each load. Warps add their sums by shuffles, and a second launch adds the blocks' sums in a fixed
// order, so that every run gives the same bits.

#include "cuda/device.hpp"
#include "cuda/reduce.cuh"
#include "kernels/vector/device.hpp"

namespace kplab::cuda {
namespace {

constexpr int threads = 512;
constexpr int blocks_per_multiprocessor = 4;

// Each of these sums the first `count` of the four terms that start at element i.

struct Squares {
  const float* a;

  __device__ double operator()(Index i, int count) const {
    const Quad x = quad(a[i]);
    double sum = 0;
    for (int e = 0; e < 4; ++e) sum += e < count ? double{x[e]} * x[e] : 0;
    return sum;
  }
};

struct Products {
  const float* a;
  const float* b;

  __device__ double operator()(Index i, int count) const {
    const Quad x = quad(a[i]);
    const Quad y = quad(b[i]);
    double sum = 0;
    for (int e = 0; e < 4; ++e) sum += e < count ? double{x[e]} * y[e] : 0;
    return sum;
  }
};

struct StoredSums {
  const float* a;
  const float* b;
  float* c;

  __device__ double operator()(Index i, int count) const {
    Quad x = quad(a[i]);
    const Quad y = quad(b[i]);
    double sum = 0;
    for (int e = 0; e < 4; ++e) {
      x[e] += y[e];
      sum += e < count ? x[e] : 0;
    }
    quad(c[i]) = x;
    return sum;
  }
};

template <class Terms>
__global__ void __launch_bounds__(threads) sum_terms(Terms terms, Index n, double* sums) {
  const Index step = 4 * threads_in_grid();
  Index i = 4 * thread_in_grid();
  double sum = 0;
  // Two loads are under way before the first is needed.
  for (; i + step + 4 <= n; i += 2 * step) sum += terms(i, 4) + terms(i + step, 4);
  for (; i < n; i += step) sum += terms(i, static_cast<int>(min(n - i, Index{4})));
  sum = reduce_block<threads>(sum, Add{});
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

__global__ void sum_blocks(double* sums, unsigned blocks) {
  double sum = 0;
  for (unsigned i = threadIdx.x; i < blocks; i += threads) sum += sums[i];
  sum = reduce_block<threads>(sum, Add{});
  if (threadIdx.x == 0) sums[0] = sum;
}

template <class Terms>
Index launch(Terms terms, Index n, double* sums) {
  const Index full_card = Index{multiprocessors()} * blocks_per_multiprocessor;
  const unsigned blocks = narrow(std::min({ceil_div(n, 4 * threads), full_card, most_partial_sums}));
  sum_terms<<<blocks, threads>>>(terms, n, sums);
  check_launch("sum_terms");
  sum_blocks<<<1, threads>>>(sums, blocks);
  check_launch("sum_blocks");
  return 1;
}

}  // namespace

Index sumsq_shuffle(const float* a, Index n, double* sums) {
  return launch(Squares{a}, n, sums);
}

Index dot_shuffle(const float* a, const float* b, Index n, double* sums) {
  return launch(Products{a, b}, n, sums);
}

Index vecadd_shuffle(const float* a, const float* b, float* c, Index n, double* sums) {
  return launch(StoredSums{a, b, c}, n, sums);
}

}  // namespace kplab::cuda
