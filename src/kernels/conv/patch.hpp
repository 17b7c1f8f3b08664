// The pixels that a block of outputs needs are first copied into a patch, which stays in the first-level
// cache. The image's own rows would not: when they are a power of two apart, they compete for the same few
// places.
//
// With a stride of s, neighbouring outputs use pixels that are s apart. So a row is dealt into s hands, like
// cards, within which those pixels are adjacent again:
//
//     a b c d e f g h   ->   hand 0: a c e g     hand 1: b d f h
#pragma once

#include "core/simd.hpp"
#include "core/view.hpp"
#include "kernels/with_constant.hpp"

namespace kplab::conv {

/// A patch serves one block of outputs and one piece of the filter, of at most these sizes.
constexpr Shape largest_block{8, 128};
constexpr Shape largest_piece{12, 32};

/// From one row of a patch to the next. It is an odd number of cache lines, and as a constant it takes no
/// register.
constexpr Index pitch = largest_block.cols + largest_piece.cols + floats_per_cache_line;
constexpr Index hand_size = (largest_block.rows + largest_piece.rows - 1) * pitch;
constexpr int largest_shuffled_stride = 4;

/// A stride that is wider than the filter skips pixels, which need no hand unless shuffles deal them anyway.
constexpr Index hands_in_patch(Index stride, Index filter_cols) {
  return stride <= largest_shuffled_stride ? stride : std::min({stride, filter_cols, largest_piece.cols});
}

/// Where pixel `x` of the top row goes.
constexpr Index place_in_patch(Index x, Index stride) {
  return x % stride * hand_size + x / stride;
}

/// With the stride known, the compiler deals by shuffles. `rows` has at least Lanes * Stride columns.
template <int Lanes, int Stride>
void deal_by_vectors(ConstFloatView rows, Index cols, float* __restrict patch) {
  const Index rounds = rows.cols / Stride;
  for (Index u = 0; u < rows.rows; ++u, patch += pitch) {
    const float* row = rows.row(u);
    const auto deal_from = [&](Index first) {
      if constexpr (Stride == 1) return simd::store(patch + first, simd::load<Lanes>(row + first));
#pragma omp simd
      for (Index x = 0; x < Lanes; ++x) {
#pragma GCC unroll 4
        for (int hand = 0; hand < Stride; ++hand)
          patch[hand * hand_size + first + x] = row[(first + x) * Stride + hand];
      }
    };
    const Index wanted = ceil_div(cols, Stride);
    Index first = 0;
    for (const Index end = std::min(wanted, rounds - Lanes + 1); first < end; first += Lanes)
      deal_from(first);
    if (first >= wanted) continue;
    deal_from(rounds - Lanes);  // A step back, so as not to read past the end of the row.
    for (Index x = rounds * Stride; x < cols; ++x) patch[place_in_patch(x, Stride)] = row[x];
  }
}

/// Copies the pixels that `outputs` neighbouring windows, each `width` wide, cover at the left of `rows`.
template <int Lanes>
void fill_patch(ConstFloatView rows, Index outputs, Index width, Index stride, float* __restrict patch) {
  const Index cols = (outputs - 1) * stride + width;
  if (stride <= largest_shuffled_stride && rows.cols >= Lanes * stride) {
    return with_constant<largest_shuffled_stride>(
        stride, [&](auto known) { deal_by_vectors<Lanes, known>(rows, cols, patch); });
  }
  for (Index u = 0; u < rows.rows; ++u) {
    for (Index hand = 0; hand < std::min(stride, width); ++hand) {
      float* target = patch + hand * hand_size + u * pitch;
      for (Index x = hand; x < cols; x += stride) *target++ = rows(u, x);
    }
  }
}

}  // namespace kplab::conv
