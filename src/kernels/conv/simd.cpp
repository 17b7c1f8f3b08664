// Vector registers. Neighbouring outputs use neighbouring pixels, so one instruction applies a tap to a whole
// vector of them, and the sums stay in registers until the last tap. A small filter then costs little more
// than reading the image and writing the result.
#include "core/simd.hpp"

#include <vector>

#include "kernels/conv/conv.hpp"

namespace kplab::conv {
namespace {

/// One filter entry, and the pixels that it meets for outputs 0, 1, 2, ... of a row.
struct Tap {
  const float* pixels;
  float weight;
};

/// Vectors * Lanes outputs. Several independent sums hide the latency of the multiply-add.
template <int Lanes, int Vectors>
void apply_taps(const std::vector<Tap>& taps, Index j, float* output) {
  simd::Vector<float, Lanes> sum[Vectors] = {};
  for (const Tap& tap : taps) {
#pragma GCC unroll 8
    for (int v = 0; v < Vectors; ++v) sum[v] += tap.weight * simd::load<Lanes>(tap.pixels + j + v * Lanes);
  }
#pragma GCC unroll 8
  for (int v = 0; v < Vectors; ++v) simd::store(output + j + v * Lanes, sum[v]);
}

template <int Lanes>
void convolve_row(const std::vector<Tap>& taps, float* output, Index cols) {
  constexpr int vectors = 4;
  constexpr Index floats_ahead = 512;
  constexpr Index floats_per_cache_line = 16;
  Index j = 0;
  for (; j + vectors * Lanes <= cols; j += vectors * Lanes) {
    // Only the last row of the window, and the output, are not in the cache yet.
    for (Index line = 0; line < vectors * Lanes; line += floats_per_cache_line) {
      __builtin_prefetch(taps.back().pixels + j + floats_ahead + line);
      __builtin_prefetch(output + j + floats_ahead + line, 1);
    }
    apply_taps<Lanes, vectors>(taps, j, output);
  }
  for (; j + Lanes <= cols; j += Lanes) apply_taps<Lanes, 1>(taps, j, output);
  if (j < cols && cols >= Lanes)
    return apply_taps<Lanes, 1>(taps, cols - Lanes, output);  // overlaps the last
  for (; j < cols; ++j) apply_taps<1, 1>(taps, j, output);
}

/// Lists the taps of one output row. With a stride of s, the pixels of a tap are s apart, so each image row
/// is first dealt into s hands, like cards, within which they are adjacent again.
void list_taps(ConstFloatView rows, ConstFloatView filter, Index stride, std::vector<float>& dealt,
               std::vector<Tap>& taps) {
  const Index hands = std::min(stride, filter.cols);
  const Index hand_size = ceil_div(rows.cols, stride);
  if (stride > 1) dealt.resize(rows.rows * hands * hand_size);
  taps.clear();
  for (Index u = 0; u < filter.rows; ++u) {
    const auto hand = [&](Index h) { return dealt.data() + (u * hands + h) * hand_size; };
    for (Index h = 0; stride > 1 && h < hands; ++h) {
      float* target = hand(h);
      for (Index x = h; x < rows.cols; x += stride) *target++ = rows(u, x);
    }
    for (Index v = 0; v < filter.cols; ++v) {
      taps.push_back({stride == 1 ? &rows(u, v) : hand(v % stride) + v / stride, filter(u, v)});
    }
  }
}

}  // namespace

void simd(ConstFloatView image, ConstFloatView filter, Shape stride, FloatView output) {
#pragma omp parallel if (output.size() > (1 << 12))
  {
    std::vector<float> dealt;
    std::vector<Tap> taps;
#pragma omp for schedule(static)
    for (Index i = 0; i < output.rows; ++i) {
      list_taps(image.row_band(Range{0, filter.rows}.shifted(i * stride.rows)), filter, stride.cols, dealt,
                taps);
      simd::dispatch([&](auto lanes) { convolve_row<lanes>(taps, output.row(i), output.cols); });
    }
  }
}

}  // namespace kplab::conv
