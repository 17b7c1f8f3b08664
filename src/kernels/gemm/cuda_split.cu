// Tensor cores multiply fp16 many times faster than the plain units multiply fp32, but fp16 has 11 bits to
// fp32's 24. So write each element as high + low / 2^11, two fp16 numbers, and add up three products:
//
//     A B = Ahigh Bhigh + (Ahigh Blow + Alow Bhigh) / 2^11
//
// The fourth is as small as fp32's rounding. The method is Ootomo and Yokota's (arXiv 2203.03341). fp16's
// range is narrow too, so each row of A and each column of B is first scaled by a power of two, which is
// exact. docs/gpu.md derives the error bound.
//
// cuBLAS makes the products, except small ones: see cuda_split_fused.cu. cuda_pipeline.cu hides the copies.

#include <cuda_fp16.h>

#include "cuda/reduce.cuh"
#include "kernels/gemm/split.cuh"

namespace kplab::cuda {
namespace {

using Line = SplitGemm::Line;
using Outcome = SplitGemm::Outcome;

constexpr int threads = 256;
constexpr Shape strip{strip_rows, 4 * threads};

/// NaN counts as infinite, because a maximum would drop it.
__device__ float magnitude(float x) {
  return isnan(x) ? INFINITY : fabsf(x);
}

/// Four elements of a row, with zeros for those outside the matrix.
__device__ Quad load_or_zero(ConstFloatView matrix, Index row, Index col) {
  if (row >= matrix.rows || col >= matrix.cols) return {};
  Quad x = quad(at(matrix, row, col));
  for (int e = 1; e < 4; ++e) x[e] = col + e < matrix.cols ? x[e] : 0;
  return x;
}

struct alignas(8) FourHalves {
  __half value[4];
};

struct Parts {
  FourHalves high;
  FourHalves low;

  /// Splits x 2^exponent into place `e`, and returns whether that was lossy.
  __device__ bool set(int e, float x, int exponent) {
    const float scaled = ldexpf(x, exponent);
    high.value[e] = __float2half_rn(scaled);
    low.value[e] = __float2half_rn((scaled - __half2float(high.value[e])) * low_scale);
    return x != 0 && fabsf(scaled) < least_exact;
  }
};

__device__ FourHalves& four_halves(HalfBits& first) {
  return reinterpret_cast<FourHalves&>(first);
}

/// A block for each row. Its second reading of the row comes from the cache.
__global__ void split_rows(ConstFloatView a, View<HalfBits> high, View<HalfBits> low, Line* rows) {
  const Index row = blockIdx.x;
  float largest = 0;
  for (Index col = 4 * threadIdx.x; col < a.cols; col += 4 * threads) {
    const Quad x = load_or_zero(a, row, col);
    for (int e = 0; e < 4; ++e) largest = fmaxf(largest, magnitude(x[e]));
  }
  largest = reduce_block<threads>(largest, [](float x, float y) { return fmaxf(x, y); });

  const int exponent = scale_exponent(largest);
  bool lossy = false;
  for (Index col = 4 * threadIdx.x; col < high.cols; col += 4 * threads) {
    const Quad x = load_or_zero(a, row, col);
    Parts parts;
    for (int e = 0; e < 4; ++e) lossy |= parts.set(e, x[e], exponent);
    four_halves(at(high, row, col)) = parts.high;
    four_halves(at(low, row, col)) = parts.low;
  }
  lossy = __syncthreads_or(lossy);
  if (threadIdx.x == 0) rows[row] = {largest, lossy};
}

/// A thread for each column of a tile. Tall tiles keep the atomics few.
__global__ void measure_columns(ConstFloatView b, Line* cols, TileGrid grid) {
  const Index col = grid.corner().col + threadIdx.x;
  if (col >= b.cols) return;
  const Index end = min(grid.corner().row + grid.tile.rows, b.rows);
  float largest = 0;
#pragma unroll 16
  for (Index row = grid.corner().row; row < end; ++row) largest = fmaxf(largest, magnitude(at(b, row, col)));
  // There is no atomic maximum of floats, but those that are not negative sort as their bits do.
  atomicMax(reinterpret_cast<int*>(&cols[col].largest), __float_as_int(largest));
}

__global__ void split_columns(ConstFloatView b, View<HalfBits> high, View<HalfBits> low, Line* cols,
                              TileGrid grid) {
  const Index col = grid.corner().col + 4 * threadIdx.x;
  if (col >= b.cols) return;
  const Index first = grid.corner().row;
  Quad x[strip_rows];
  for (int i = 0; i < strip_rows; ++i) x[i] = load_or_zero(b, first + i, col);
  int exponent[4];
  for (int e = 0; e < 4; ++e) exponent[e] = scale_exponent(cols[col + e].largest);

#pragma unroll
  for (int i = 0; i < strip_rows; ++i) {
    Parts parts;
    for (int e = 0; e < 4; ++e) {
      if (parts.set(e, x[i][e], exponent[e])) cols[col + e].lossy = 1;
    }
    four_halves(at(high, first + i, col)) = parts.high;
    four_halves(at(low, first + i, col)) = parts.low;
  }
}

__global__ void unscale(FloatView c, Scales scales, TileGrid grid) {
  const Place corner{grid.corner().row, grid.corner().col + 4 * threadIdx.x};
  if (corner.col >= c.cols) return;
  Quad x[strip_rows];
  for (int i = 0; i < strip_rows; ++i)
    x[i] = corner.row + i < c.rows ? quad(at(c, corner.row + i, corner.col)) : Quad{};
  store_unscaled(x, c, corner, scales);
}

}  // namespace

// The parts are stored as [Ahigh Alow] and [Blow; Bhigh], so that both corrections are one product.

void SplitGemm::start(ConstFloatView b) {
  const Index k = round_up(b.rows, term_alignment);
  const View<HalfBits> b_parts = b_parts_.resize({2 * k, b.cols});
  Line* cols = cols_.resize({1, round_up(b.cols, 4)}).data;
  cols_.fill_bytes(0);
  *doubts_ = {};

  const TileGrid tall_tiles(b.shape(), {32, threads});
  measure_columns<<<tall_tiles.blocks, threads>>>(b, cols, tall_tiles);
  check_launch("measure_columns");
  const TileGrid strips({k, b.cols}, strip);
  split_columns<<<strips.blocks, threads>>>(b, b_parts.row_band({k, 2 * k}), b_parts.row_band({0, k}), cols,
                                            strips);
  check_launch("split_columns");
}

void SplitGemm::multiply(ConstFloatView a, FloatView c) {
  const Index k = round_up(a.cols, term_alignment);
  const View<HalfBits> a_parts = a_parts_.resize({a.rows, 2 * k});
  const View<HalfBits> a_high = a_parts.col_band({0, k});
  const View<HalfBits> a_low = a_parts.col_band({k, 2 * k});
  const View<HalfBits> b_parts = b_parts_.view();
  const View<HalfBits> b_high = b_parts.row_band({k, 2 * k});
  split_rows<<<narrow(a.rows), threads>>>(a, a_high, a_low, rows_.resize({1, a.rows}).data);
  check_launch("split_rows");

  const Scales scales{rows_.data(), cols_.data(), doubts_.get()};
  if (prefers_fused(c.shape(), k))
    return multiply_fused({a_high, a_low, b_high, b_parts.row_band({0, k})}, c, scales);

  // cuBLAS is twice as slow unless the columns are a multiple of 8, so it gets the rows' padding too.
  const Range cols{0, std::min(round_up(c.cols, 8), c.stride)};
  cublas_.multiply(1 / low_scale, a_parts, b_parts.col_band(cols), 0, c.col_band(cols));
  // Tensor cores round their running sums toward zero, so the error grows with every term instead of
  // cancelling. Short runs, added to C with proper rounding, keep it at fp32's level.
  const Index run = std::min<Index>(round_up(k / 4, term_alignment), 1024);
  for (Index first = 0; first < k; first += run) {
    const Range terms{first, std::min(first + run, k)};
    cublas_.multiply(1, a_high.col_band(terms), b_high.block({terms, cols}), 1, c.col_band(cols));
  }
  const TileGrid strips(c.shape(), strip);
  unscale<<<strips.blocks, threads>>>(c, scales, strips);
  check_launch("unscale");
}

Outcome SplitGemm::finish() {
  check(cudaStreamSynchronize(default_stream), "a kernel");
  if (doubts_->not_finite) return Outcome::not_finite;
  return doubts_->wide_range ? Outcome::wide_range : Outcome::split;
}

Outcome SplitGemm::operator()(ConstFloatView a, ConstFloatView b, FloatView c) {
  Outcome outcome = Outcome::few_terms;
  if (a.cols >= least_terms) {
    start(b);
    multiply(a, c);
    outcome = finish();
  }
  if (outcome != Outcome::split) gemm_registers(a, b, c);
  return outcome;
}

}  // namespace kplab::cuda
