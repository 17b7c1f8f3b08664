// A thread for each output. Pooling only reads, so its speed is that of its loads: where the windows' rows
// are whole, aligned groups of four, each load takes 16 bytes.

#include "cuda/kernel.cuh"
#include "kernels/pool/device.hpp"

namespace kplab::cuda {
namespace {

constexpr int threads = 256;

struct Maximum {
  float largest = -INFINITY;

  /// Not fmaxf, which would drop a NaN.
  __device__ void take(float x) { largest = x > largest || isnan(x) ? x : largest; }
  __device__ float result(Index /*count*/) const { return largest; }
};

struct Average {
  /// A float sum can overflow although the mean cannot, and a long one loses its digits.
  double sum = 0;

  __device__ void take(float x) { sum += x; }
  __device__ float result(Index count) const { return static_cast<float>(sum / static_cast<double>(count)); }
};

template <class Pool, bool ByQuads>
__global__ void pool_windows(ConstFloatView image, Shape window, Shape stride, FloatView out, TileGrid grid) {
  const Index row = grid.corner().row;
  const Index col = grid.corner().col + threadIdx.x;
  if (col >= out.cols) return;
  Pool pool;
#pragma unroll 1
  for (Index v = 0; v < window.cols; v += ByQuads ? 4 : 1) {
    // Down the window, so that the loads that are under way together fetch different cache lines.
#pragma unroll 4
    for (Index u = 0; u < window.rows; ++u) {
      const float& pixel = at(image, row * stride.rows + u, col * stride.cols + v);
      if constexpr (ByQuads) {
        const Quad pixels = quad(pixel);
        for (const float x : pixels.value) pool.take(x);
      } else {
        pool.take(pixel);
      }
    }
  }
  at(out, row, col) = pool.result(window.rows * window.cols);
}

template <class Pool>
void launch(ConstFloatView image, Shape window, Shape stride, FloatView out) {
  const bool by_quads = window.cols % 4 == 0 && stride.cols % 4 == 0;
  const auto kernel = by_quads ? pool_windows<Pool, true> : pool_windows<Pool, false>;
  const TileGrid grid(out.shape(), {1, threads});
  kernel<<<grid.blocks, threads>>>(image, window, stride, out, grid);
  check_launch("pool_windows");
}

}  // namespace

void pool_max(ConstFloatView image, Shape window, Shape stride, FloatView out) {
  launch<Maximum>(image, window, stride, out);
}

void pool_average(ConstFloatView image, Shape window, Shape stride, FloatView out) {
  launch<Average>(image, window, stride, out);
}

}  // namespace kplab::cuda
