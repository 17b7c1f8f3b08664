// Tensor cores multiply fp16 many times faster than the plain units multiply fp32, but fp16 has 11 bits to
// fp32's 24. So write each element as high + low / 2^11, two fp16 numbers, and add up three products:
//
//     A B = Ahigh Bhigh + (Ahigh Blow + Alow Bhigh) / 2^11
//
// The fourth is as small as fp32's rounding. The method is Ootomo and Yokota's (arXiv 2203.03341). fp16's
// range is narrow too, so each row of A and each column of B is first scaled by a power of two, which is
// exact. docs/gpu.md derives the error bound.

#include <cuda_fp16.h>

#include "cuda/kernel.cuh"
#include "cuda/reduce.cuh"
#include "kernels/gemm/device.hpp"

namespace kplab::cuda {
namespace {

using Line = SplitGemm::Line;
using Outcome = SplitGemm::Outcome;

/// Scaling brings a line's largest element into [2^14, 2^15), just under fp16's greatest value.
constexpr int top_exponent = 14;
constexpr float low_scale = 0x1p11f;
/// A scaled element below this meets fp16's subnormals, which costs up to 2^-19 in each term that it is in...
constexpr float least_exact = 0x1p-13f;
/// ...and that is under 1/32 of the check's allowance for a term, once the scaled result is this large.
constexpr float least_trusted = 0x1p10f;

constexpr int threads = 256;
/// A thread of the passes over B and C takes four columns of this many rows.
constexpr int strip_rows = 8;
constexpr Shape strip{strip_rows, 4 * threads};

/// NaN counts as infinite, because a maximum would drop it.
__device__ float magnitude(float x) {
  return isnan(x) ? INFINITY : fabsf(x);
}

__device__ int scale_exponent(float largest) {
  return largest == 0 || isinf(largest) ? 0 : top_exponent - ilogbf(largest);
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
#pragma unroll 8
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

/// Undoes the scaling, and reports any element that cannot be trusted.
__global__ void unscale(FloatView c, const Line* rows, const Line* cols, Outcome* outcome, TileGrid grid) {
  const Index col = grid.corner().col + 4 * threadIdx.x;
  if (col >= c.cols) return;
  const Index first = grid.corner().row;
  Quad x[strip_rows];
  for (int i = 0; i < strip_rows; ++i) x[i] = first + i < c.rows ? quad(at(c, first + i, col)) : Quad{};
  Line col_lines[4];
  for (int e = 0; e < 4; ++e) col_lines[e] = cols[col + e];

  Outcome worst = Outcome::split;
#pragma unroll
  for (int i = 0; i < strip_rows; ++i) {
    if (first + i >= c.rows) break;
    const Line row_line = rows[first + i];
    for (int e = 0; e < 4; ++e) {
      const bool lossy = row_line.lossy || col_lines[e].lossy;
      const bool exactly_zero = row_line.largest == 0 || col_lines[e].largest == 0;
      if (lossy && !exactly_zero && fabsf(x[i][e]) < least_trusted) worst = Outcome::wide_range;
      if (isinf(row_line.largest) || isinf(col_lines[e].largest)) worst = Outcome::not_finite;
      x[i][e] = ldexpf(x[i][e], -scale_exponent(row_line.largest) - scale_exponent(col_lines[e].largest));
    }
    quad(at(c, first + i, col)) = x[i];
  }
  if (worst != Outcome::split) atomicMax(reinterpret_cast<int*>(outcome), static_cast<int>(worst));
}

}  // namespace

Outcome SplitGemm::try_split(ConstFloatView a, ConstFloatView b, FloatView c) {
  // Zeros pad k, so that every part starts on a cache line.
  constexpr Index alignment = 64;
  const Index k = round_up(a.cols, alignment);
  // Stored as [Ahigh Alow] and [Blow; Bhigh], both corrections are one product.
  const View<HalfBits> a_parts = a_parts_.resize({a.rows, 2 * k});
  const View<HalfBits> b_parts = b_parts_.resize({2 * k, b.cols});
  const View<HalfBits> a_high = a_parts.col_band({0, k});
  const View<HalfBits> b_high = b_parts.row_band({k, 2 * k});
  Line* rows = lines_.resize({1, c.rows + round_up(c.cols, 4)}).data;
  Line* cols = rows + c.rows;
  lines_.fill_bytes(0);
  outcome_.resize({1, 1});
  outcome_.fill_bytes(0);

  split_rows<<<narrow(a.rows), threads>>>(a, a_high, a_parts.col_band({k, 2 * k}), rows);
  check_launch("split_rows");
  const TileGrid tall_tiles(b.shape(), {64, threads});
  measure_columns<<<tall_tiles.blocks, threads>>>(b, cols, tall_tiles);
  check_launch("measure_columns");
  const TileGrid b_strips(b_high.shape(), strip);
  split_columns<<<b_strips.blocks, threads>>>(b, b_high, b_parts.row_band({0, k}), cols, b_strips);
  check_launch("split_columns");

  cublas_.multiply(1 / low_scale, a_parts, b_parts, 0, c);
  // Tensor cores round their running sums toward zero, so the error grows with every term instead of
  // cancelling. Short runs, added to C with proper rounding, keep it at fp32's level.
  const Index run = std::min<Index>(round_up(k / 4, alignment), 1024);
  for (Index first = 0; first < k; first += run) {
    const Range terms{first, std::min(first + run, k)};
    cublas_.multiply(1, a_high.col_band(terms), b_high.row_band(terms), 1, c);
  }

  const TileGrid c_strips(c.shape(), strip);
  unscale<<<c_strips.blocks, threads>>>(c, rows, cols, outcome_.data(), c_strips);
  check_launch("unscale");
  Outcome outcome{};
  outcome_.download(as_row(&outcome, 1));
  return outcome;
}

Outcome SplitGemm::operator()(ConstFloatView a, ConstFloatView b, FloatView c) {
  const Outcome outcome = a.cols < least_terms ? Outcome::few_terms : try_split(a, b, c);
  if (outcome != Outcome::split) gemm_registers(a, b, c);
  return outcome;
}

}  // namespace kplab::cuda
