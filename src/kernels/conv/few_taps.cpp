// A small filter has so little arithmetic that only memory counts. So nothing is copied: all the weights stay
// in registers, and the image is read and the result written once, row by row, a cache line at a time.
#include <array>

#include "core/simd.hpp"
#include "core/streaming.hpp"
#include "kernels/conv/patch.hpp"
#include "kernels/conv/ways.hpp"

namespace kplab::conv {
namespace {

constexpr Index line = floats_per_cache_line;

/// One filter entry, and how far its pixel is from the window's first.
struct Tap {
  float weight;
  Index offset;
};

/// One cache line of outputs.
template <int Lanes, class Taps>
void apply_taps(const Taps& taps, const float* pixels, float* target, bool streamed) {
  constexpr int vectors = line / Lanes;
  simd::Vector<float, Lanes> sums[vectors] = {};
#pragma GCC unroll 16
  for (const Tap& tap : taps) {
#pragma GCC unroll 4
    for (int v = 0; v < vectors; ++v)
      sums[v] += tap.weight * simd::load<Lanes>(pixels + tap.offset + v * Lanes);
  }
#pragma GCC unroll 4
  for (int v = 0; v < vectors; ++v) {
    if (streamed) {
      stream(target + v * Lanes, sums[v]);
    } else {
      simd::store(target + v * Lanes, sums[v]);
    }
  }
}

template <int Lanes, class Taps>
void convolve_row(const Taps& taps, const float* pixels, float* row, Index cols, bool streamed) {
  // Only the window's last row is not in the cache yet. It comes in two steps, since the first-level cache
  // can wait for only a few lines at a time.
  constexpr Index ahead_in_second_level = 1024;
  constexpr Index ahead_in_first_level = 128;
  const float* last_row = pixels + taps.back().offset;

  // The row's two ends share their cache lines with other rows, so they cannot be streamed.
  float edge[line];
  Index j = floats_to_next_line(row);
  apply_taps<Lanes>(taps, pixels, edge, false);
  std::copy_n(edge, j, row);
  for (; j + line <= cols; j += line) {
    __builtin_prefetch(last_row + j + ahead_in_second_level, 0, 2);
    __builtin_prefetch(last_row + j + ahead_in_first_level);
    apply_taps<Lanes>(taps, pixels + j, row + j, streamed);
  }
  apply_taps<Lanes>(taps, pixels + cols - line, edge, false);
  std::copy_n(edge + line - (cols - j), cols - j, row + j);
}

}  // namespace

void by_few_taps(ConstFloatView image, ConstFloatView filter, FloatView output, bool streamed) {
  simd::dispatch([&](auto lanes) {
    with_constant<few_taps>(filter.size(), [&](auto count) {
      // Column by column, as in `by_tiles`, so that both round alike.
      std::array<Tap, count> taps{};
#pragma GCC unroll 16
      for (int t = 0; t < decltype(count)::value; ++t) {
        const Index u = t % filter.rows;
        const Index v = t / filter.rows;
        taps[t] = {filter(u, v), u * image.stride + v};
      }
      for (Index i = 0; i < output.rows; ++i)
        convolve_row<decltype(lanes)::value>(taps, image.row(i), output.row(i), output.cols, streamed);
    });
  });
}

}  // namespace kplab::conv
