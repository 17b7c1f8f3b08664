// A small filter has so little arithmetic that only memory counts. So nothing is copied: all the weights stay
// in registers, and the image is read and the result written once, row by row, a cache line at a time.
#include <array>
#include <utility>

#include "core/simd.hpp"
#include "core/streaming.hpp"
#include "kernels/conv/ways.hpp"
#include "kernels/with_constant.hpp"

namespace kplab::conv {
namespace {

constexpr Index line = floats_per_cache_line;

/// One filter entry, and how far its pixel is from the window's first.
struct Tap {
  float weight;
  Index offset;
};

/// A vector of pixels that are `Stride` apart, 1 or 2. It reads nothing past the last of them.
template <int Stride, int... Lane>
auto load_pixels(const float* first, std::integer_sequence<int, Lane...> /*lanes*/) {
  constexpr int lanes = sizeof...(Lane);
  const auto low = simd::load<lanes>(first);
  const auto high = simd::load<lanes>(first + (Stride - 1) * (lanes - 1));
  if constexpr (Stride == 1) return low;
#ifdef __clang__
  return __builtin_shufflevector(low, high, (2 * Lane + (2 * Lane < lanes ? 0 : 1))...);
#else
  return __builtin_shuffle(low, high, simd::Vector<int, lanes>{2 * Lane + (2 * Lane < lanes ? 0 : 1)...});
#endif
}

/// One cache line of outputs.
template <int Lanes, int Stride, class Taps>
void apply_taps(const Taps& taps, const float* pixels, float* target, bool streamed) {
  constexpr int vectors = line / Lanes;
  simd::Vector<float, Lanes> sums[vectors] = {};
#pragma GCC unroll 16
  for (const Tap& tap : taps) {
#pragma GCC unroll 4
    for (int v = 0; v < vectors; ++v)
      sums[v] += tap.weight * load_pixels<Stride>(pixels + tap.offset + v * Lanes * Stride,
                                                  std::make_integer_sequence<int, Lanes>{});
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

/// `new_rows` are the window's rows that the last row of outputs did not read.
template <int Lanes, int Stride, class Taps>
void convolve_row(const Taps& taps, const float* pixels, ConstFloatView new_rows, float* row, Index cols,
                  bool streamed) {
  // They come in two steps, since the first-level cache can wait for only a few lines at a time.
  constexpr Index ahead_in_second_level = 1024;
  constexpr Index ahead_in_first_level = 128;

  // The row's two ends share their cache lines with other rows, so they cannot be streamed.
  float edge[line];
  Index j = floats_to_next_line(row);
  apply_taps<Lanes, Stride>(taps, pixels, edge, false);
  std::copy_n(edge, j, row);
  for (; j + line <= cols; j += line) {
#pragma GCC unroll 4
    for (int n = 0; n < Stride * Stride; ++n) {
      const float* place = new_rows.row(n / Stride) + j * Stride + n % Stride * line;
      __builtin_prefetch(place + ahead_in_second_level, 0, 2);
      __builtin_prefetch(place + ahead_in_first_level);
    }
    apply_taps<Lanes, Stride>(taps, pixels + j * Stride, row + j, streamed);
  }
  apply_taps<Lanes, Stride>(taps, pixels + (cols - line) * Stride, edge, false);
  std::copy_n(edge + line - (cols - j), cols - j, row + j);
}

}  // namespace

void by_few_taps(ConstFloatView image, ConstFloatView filter, Index stride, FloatView output, bool streamed) {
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
      for (Index i = 0; i < output.rows; ++i) {
        const Index top = i * stride;
        const ConstFloatView new_rows =
            image.row_band({top + std::max<Index>(filter.rows - stride, 0), top + filter.rows});
        with_constant<2>(stride, [&](auto step) {
          convolve_row<decltype(lanes)::value, step>(taps, image.row(top), new_rows, output.row(i),
                                                     output.cols, streamed);
        });
      }
    });
  });
}

}  // namespace kplab::conv
