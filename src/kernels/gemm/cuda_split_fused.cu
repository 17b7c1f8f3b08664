// A small product takes the tensor cores less time than the host needs to call cuBLAS five times. So this one
// kernel does all the rest of cuda-split: it loads the high and low parts of a tile once, makes the three
// products from them, and undoes the scaling on the way out.
//
// Tensor cores are driven by a whole warp. It holds a 16 x 16 matrix, a fragment, spread over its registers.

#include <mma.h>

#include "cuda/async_copy.cuh"
#include "kernels/gemm/split.cuh"

namespace kplab::cuda {
namespace {

/// A block of 2 x 2 warps makes a square tile of C.
constexpr int tile_side = 64;
constexpr int threads = 4 * warp_size;

// Cards older than compute capability 7.0 have no tensor cores.
#if __CUDA_ARCH__ >= 700
namespace wmma = nvcuda::wmma;

/// A warp makes 2 x 2 fragments of C, `depth` terms at a time.
constexpr int depth = 32;
constexpr int side = 16;
constexpr int warp_side = 2 * side;

/// The padding spreads a fragment's rows over the banks.
struct alignas(32) Stage {
  __half a_high[tile_side][depth + 8];
  __half a_low[tile_side][depth + 8];
  __half b_high[depth][tile_side + 8];
  __half b_low[depth][tile_side + 8];
};

/// The block starts to copy a tile, 16 bytes at a time. Whatever lies outside the matrix is zero.
template <int Rows, int PaddedCols>
__device__ void start_tile(__half (&tile)[Rows][PaddedCols], View<const HalfBits> matrix, Place corner) {
  constexpr int across = PaddedCols / 8 - 1;
  static_assert(Rows * across % threads == 0);
  const int col = threadIdx.x % across * 8;
#pragma unroll
  for (int first = 0; first < Rows; first += threads / across) {
    const int row = first + threadIdx.x / across;
    start_copy(reinterpret_cast<Quad*>(&tile[row][col]),
               reinterpret_cast<const Quad*>(&at(matrix, corner.row + row, corner.col + col)),
               corner.row + row < matrix.rows && corner.col + col < matrix.cols);
  }
}

/// One warp's square of C.
class WarpSums {
 public:
  __device__ WarpSums() {
    for (int f = 0; f < 4; ++f) {
      wmma::fill_fragment(sums_[f], 0);
      wmma::fill_fragment(corrections_[f], 0);
    }
  }

  /// Adds a stage's terms. The square starts at (row, col) of the block's tile.
  __device__ void add(const Stage& stage, int row, int col) {
    Sum run[4];
    for (int f = 0; f < 4; ++f) wmma::fill_fragment(run[f], 0);
#pragma unroll
    for (int p = 0; p < depth; p += side) {
      Factor<wmma::matrix_a> a_high[2], a_low[2];
      Factor<wmma::matrix_b> b_high[2], b_low[2];
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        wmma::load_matrix_sync(a_high[i], &stage.a_high[row + i * side][p], depth + 8);
        wmma::load_matrix_sync(a_low[i], &stage.a_low[row + i * side][p], depth + 8);
        wmma::load_matrix_sync(b_high[i], &stage.b_high[p][col + i * side], tile_side + 8);
        wmma::load_matrix_sync(b_low[i], &stage.b_low[p][col + i * side], tile_side + 8);
      }
#pragma unroll
      for (int f = 0; f < 4; ++f) {
        wmma::mma_sync(corrections_[f], a_high[f / 2], b_low[f % 2], corrections_[f]);
        wmma::mma_sync(run[f], a_high[f / 2], b_high[f % 2], run[f]);
        wmma::mma_sync(corrections_[f], a_low[f / 2], b_high[f % 2], corrections_[f]);
      }
    }
    // Tensor cores round toward zero, so they sum only a short run. This addition rounds properly.
    for (int f = 0; f < 4; ++f) {
      for (int e = 0; e < Sum::num_elements; ++e) sums_[f].x[e] += run[f].x[e];
    }
  }

  /// Which thread holds which element of a fragment is not defined, so the sums leave through shared memory.
  __device__ void store(float (&square)[warp_side][warp_side]) {
#pragma unroll
    for (int f = 0; f < 4; ++f) {
      for (int e = 0; e < Sum::num_elements; ++e) sums_[f].x[e] += corrections_[f].x[e] / low_scale;
      wmma::store_matrix_sync(&square[f / 2 * side][f % 2 * side], sums_[f], warp_side, wmma::mem_row_major);
    }
    __syncwarp();
  }

 private:
  template <class Use>
  using Factor = wmma::fragment<Use, side, side, side, __half, wmma::row_major>;
  using Sum = wmma::fragment<wmma::accumulator, side, side, side, float>;

  Sum sums_[4];
  Sum corrections_[4];
};
#endif

__global__ void __launch_bounds__(threads, 4)
    multiply_parts(SplitFactors factors, FloatView c, Scales scales, TileGrid grid) {
#if __CUDA_ARCH__ >= 700
  __shared__ union {
    Stage ring[2];                                             // one stage is read while the other fills
    float squares[threads / warp_size][warp_side][warp_side];  // afterwards
  } shared;
  const Place corner = grid.corner();
  const auto start_step = [&](int step) {
    Stage& stage = shared.ring[step % 2];
    start_tile(stage.a_high, factors.a_high, {corner.row, step * depth});
    start_tile(stage.a_low, factors.a_low, {corner.row, step * depth});
    start_tile(stage.b_high, factors.b_high, {step * depth, corner.col});
    start_tile(stage.b_low, factors.b_low, {step * depth, corner.col});
    end_batch();
  };

  const int warp = threadIdx.x / warp_size;
  const int row = warp / 2 * warp_side;
  const int col = warp % 2 * warp_side;
  const int steps = static_cast<int>(factors.a_high.cols / depth);
  WarpSums sums;
  start_step(0);
  for (int step = 0; step < steps; ++step) {
    // Past this barrier, this step's stage is whole, and nobody still reads the other.
    await_batches<0>();
    if (step + 1 < steps) start_step(step + 1);
    sums.add(shared.ring[step % 2], row, col);
  }
  __syncthreads();

  sums.store(shared.squares[warp]);
  const int strip_row = threadIdx.x % warp_size / 8 * strip_rows;
  const int strip_col = threadIdx.x % 8 * 4;
  Quad x[strip_rows];
  for (int i = 0; i < strip_rows; ++i) x[i] = quad(shared.squares[warp][strip_row + i][strip_col]);
  store_unscaled(x, c, {corner.row + row + strip_row, corner.col + col + strip_col}, scales);
#endif
}

bool built_for_tensor_cores() {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, multiply_parts), "cudaFuncGetAttributes");
  return attributes.ptxVersion >= 70;
}

}  // namespace

bool prefers_fused(Shape c, Index terms) {
  static const bool possible = built_for_tensor_cores();
  // cuBLAS is faster for each term. This kernel saves launches, worth about 10^9 multiply-adds on an H200,
  // and passes over C, worth about 512 terms. But one block takes all of a tile's terms, so they must not be
  // many.
  return possible && terms <= 4096 && c.elements() * static_cast<double>(terms - 512) <= 1e9;
}

void multiply_fused(const SplitFactors& factors, FloatView c, Scales scales) {
  const TileGrid grid(c.shape(), {tile_side, tile_side});
  multiply_parts<<<grid.blocks, threads>>>(factors, c, scales, grid);
  check_launch("multiply_parts");
}

}  // namespace kplab::cuda
