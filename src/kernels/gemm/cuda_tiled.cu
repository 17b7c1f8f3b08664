// A block copies one tile of A and one of B into shared memory, and its threads multiply from there. Each
// element that comes from global memory is now used 32 times.

#include "cuda/kernel.cuh"
#include "kernels/gemm/device.hpp"

namespace kplab::cuda {
namespace {

constexpr int tile = 32;

__global__ void multiply_tiles(ConstFloatView a, ConstFloatView b, FloatView c, TileGrid grid) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const Index row = grid.corner().row + y;
  const Index col = grid.corner().col + x;

  float sum = 0;
  for (Index first = 0; first < a.cols; first += tile) {
    // A thread outside C cannot leave: the others need its loads, and wait for it at the barriers.
    a_tile[y][x] = row < a.rows && first + x < a.cols ? at(a, row, first + x) : 0;
    b_tile[y][x] = first + y < b.rows && col < b.cols ? at(b, first + y, col) : 0;
    __syncthreads();
    for (int p = 0; p < tile; ++p) sum += a_tile[y][p] * b_tile[p][x];
    __syncthreads();
  }
  if (row < c.rows && col < c.cols) at(c, row, col) = sum;
}

}  // namespace

void gemm_tiled(ConstFloatView a, ConstFloatView b, FloatView c) {
  const TileGrid grid(c.shape(), {tile, tile});
  multiply_tiles<<<grid.blocks, dim3(tile, tile)>>>(a, b, c, grid);
  check_launch("gemm_tiled");
}

}  // namespace kplab::cuda
