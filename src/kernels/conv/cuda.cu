// A small filter does so little arithmetic that the goal is a copy's speed. A thread makes a patch of
// outputs, four wide, from 16-byte loads, and uses each image row for every output row that overlaps it.
// Other filters go to cuda_strips.cu. Long strides leave little to reuse, and get a thread for each output.

#include "cuda/kernel.cuh"
#include "kernels/conv/device.hpp"

namespace kplab::cuda {
namespace {

constexpr int threads = 128;
constexpr int patch_rows = 4;

/// With Size known to the compiler, the loops unroll and every array lives in registers.
template <int Size>
__global__ void __launch_bounds__(threads)
    convolve_patches(ConstFloatView image, ConstFloatView filter, FloatView out, TileGrid grid) {
  const Index row = grid.corner().row;
  const Index col = grid.corner().col + 4 * threadIdx.x;
  if (col >= out.cols) return;

  constexpr int quads = (Size + 3 + 3) / 4;
  Quad sums[patch_rows] = {};
#pragma unroll
  for (int r = 0; r < patch_rows + Size - 1; ++r) {
    // Past the image's edge, reread its end: those values feed only outputs that do not exist.
    const Index image_row = min(row + r, image.rows - 1);
    Quad pixels[quads];
#pragma unroll
    for (int q = 0; q < quads; ++q)
      pixels[q] = quad(at(image, image_row, min(col + 4 * q, image.stride - 4)));
#pragma unroll
    for (int i = 0; i < patch_rows; ++i) {
      if (r < i || r - i >= Size) continue;
#pragma unroll
      for (int v = 0; v < Size; ++v) {
        const float weight = at(filter, r - i, v);
        for (int j = 0; j < 4; ++j) sums[i][j] += weight * pixels[(j + v) / 4][(j + v) % 4];
      }
    }
  }
#pragma unroll
  for (int i = 0; i < patch_rows; ++i) {
    if (row + i < out.rows) quad(at(out, row + i, col)) = sums[i];
  }
}

__global__ void convolve_elements(ConstFloatView image, ConstFloatView filter, Shape stride, FloatView out,
                                  TileGrid grid) {
  const Index row = grid.corner().row;
  const Index col = grid.corner().col + threadIdx.x;
  if (col >= out.cols) return;
  float sum = 0;
  for (Index u = 0; u < filter.rows; ++u) {
    for (Index v = 0; v < filter.cols; ++v) {
      sum += at(filter, u, v) * at(image, row * stride.rows + u, col * stride.cols + v);
    }
  }
  at(out, row, col) = sum;
}

template <int Size>
bool try_patches(ConstFloatView image, ConstFloatView filter, Shape stride, FloatView out) {
  if (filter.shape() != Shape{Size, Size} || stride != Shape{1, 1}) return false;
  const TileGrid grid(out.shape(), {patch_rows, 4 * threads});
  convolve_patches<Size><<<grid.blocks, threads>>>(image, filter, out, grid);
  check_launch("convolve_patches");
  return true;
}

}  // namespace

void convolve(ConstFloatView image, ConstFloatView filter, Shape stride, FloatView out) {
  if (try_patches<3>(image, filter, stride, out) || try_patches<5>(image, filter, stride, out) ||
      try_patches<7>(image, filter, stride, out) || try_strips(image, filter, stride, out)) {
    return;
  }
  const TileGrid grid(out.shape(), {1, threads});
  convolve_elements<<<grid.blocks, threads>>>(image, filter, stride, out, grid);
  check_launch("convolve_elements");
}

}  // namespace kplab::cuda
