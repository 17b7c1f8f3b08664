// What the .cu files share: finding a thread's place, and reaching into views.
#pragma once

#include "core/view.hpp"
#include "cuda/check.hpp"

namespace kplab::cuda {

constexpr int warp_size = 32;
constexpr unsigned whole_warp = 0xffffffff;

/// Every grid here is one-dimensional, because CUDA allows only 65535 blocks along the other two.
inline unsigned blocks_for(Index items, Index items_per_block) {
  return narrow(ceil_div(items, items_per_block));
}

__device__ inline Index thread_in_grid() {
  return Index{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ inline Index threads_in_grid() {
  return Index{gridDim.x} * blockDim.x;
}

struct Place {
  Index row;
  Index col;
};

/// Where element number `index` lies in a matrix of `cols` columns. Division is slow, so one column skips it.
__device__ inline Place place_of(Index index, Index cols) {
  return cols == 1 ? Place{index, 0} : Place{index / cols, index % cols};
}

/// One block for each tile of a matrix, numbered row by row.
struct TileGrid {
  TileGrid(Shape matrix, Shape tile)
      : tile(tile),
        across(blocks_for(matrix.cols, tile.cols)),
        blocks(narrow(ceil_div(matrix.rows, tile.rows) * across)) {}

  __device__ Place corner() const {
    return {blockIdx.x / across * tile.rows, blockIdx.x % across * tile.cols};
  }

  Shape tile;
  unsigned across;
  unsigned blocks;
};

template <class T>
__device__ T& at(View<T> view, Index row, Index col) {
  return view.data[row * view.stride + col];
}

/// Four adjacent floats, moved by one instruction. The first must lie on a 16-byte boundary.
struct alignas(16) Quad {
  float value[4];

  __device__ float& operator[](int i) { return value[i]; }
  __device__ float operator[](int i) const { return value[i]; }
};

__device__ inline Quad& quad(float& first) {
  return reinterpret_cast<Quad&>(first);
}

__device__ inline const Quad& quad(const float& first) {
  return reinterpret_cast<const Quad&>(first);
}

}  // namespace kplab::cuda
