// Vector registers. Neighbouring outputs use neighbouring pixels, so one instruction applies a tap to a whole
// vector of them, and the sums stay in registers until the last tap. A small filter then costs little more
// than reading the image and writing the result.
#include "core/simd.hpp"

#include <array>
#include <vector>

#include "core/streaming.hpp"
#include "kernels/conv/conv.hpp"

namespace kplab::conv {
namespace {

/// One filter entry, and the pixels that it meets for outputs 0, 1, 2, ... of a row.
struct Tap {
  const float* pixels;
  float weight;
};

/// Vectors * Lanes outputs, from column j on. Several independent sums hide the latency of the multiply-add.
template <int Lanes, int Vectors, bool Streamed = false, class Taps>
void apply_taps(const Taps& taps, Index j, float* row) {
  simd::Vector<float, Lanes> sum[Vectors] = {};
  for (const Tap& tap : taps) {
#pragma GCC unroll 8
    for (int v = 0; v < Vectors; ++v) sum[v] += tap.weight * simd::load<Lanes>(tap.pixels + j + v * Lanes);
  }
#pragma GCC unroll 8
  for (int v = 0; v < Vectors; ++v) {
    if constexpr (Streamed) {
      stream(row + j + v * Lanes, sum[v]);
    } else {
      simd::store(row + j + v * Lanes, sum[v]);
    }
  }
}

/// The few columns at either end of a row.
void convolve_edge(const std::vector<Tap>& taps, float* row, Range cols) {
  Index j = cols.begin;
  for (; j + 4 <= cols.end; j += 4) apply_taps<4, 1>(taps, j, row);
  for (; j < cols.end; ++j) apply_taps<1, 1>(taps, j, row);
}

/// Whole cache lines of a row.
template <int Lanes, bool Streamed, class Taps>
void convolve_lines(const Taps& taps, float* row, Range cols) {
  constexpr int vectors = 4;
  constexpr Index floats_ahead = 512;
  Index j = cols.begin;
  for (; j + vectors * Lanes <= cols.end; j += vectors * Lanes) {
    // Only the last row of the window is not in the cache yet.
    for (Index line = 0; line < vectors * Lanes; line += floats_per_cache_line) {
      __builtin_prefetch(taps.back().pixels + j + floats_ahead + line);
    }
    apply_taps<Lanes, vectors, Streamed>(taps, j, row);
  }
  for (; j < cols.end; j += Lanes) apply_taps<Lanes, 1, Streamed>(taps, j, row);
}

template <int Lanes>
void convolve_row(const std::vector<Tap>& taps, float* row, Index cols, bool streamed) {
  const Index first = std::min(cols, floats_to_next_line(row));
  const Range lines{first, cols - (cols - first) % floats_per_cache_line};
  convolve_edge(taps, row, {0, lines.begin});
  if (!streamed) {
    convolve_lines<Lanes, false>(taps, row, lines);
  } else if (std::array<Tap, 9> usual{}; taps.size() == usual.size()) {
    // With their number known, the taps of a 3x3 filter stay in registers.
    std::copy(taps.begin(), taps.end(), usual.begin());
    convolve_lines<Lanes, true>(usual, row, lines);
  } else {
    convolve_lines<Lanes, true>(taps, row, lines);
  }
  convolve_edge(taps, row, {lines.end, cols});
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
  const bool streamed = worth_streaming(output.size());
#pragma omp parallel if (output.size() > (1 << 12))
  {
    std::vector<float> dealt;
    std::vector<Tap> taps;
#pragma omp for schedule(static) nowait
    for (Index i = 0; i < output.rows; ++i) {
      list_taps(image.row_band(Range{0, filter.rows}.shifted(i * stride.rows)), filter, stride.cols, dealt,
                taps);
      simd::dispatch([&](auto lanes) { convolve_row<lanes>(taps, output.row(i), output.cols, streamed); });
    }
    finish_streaming();
  }
}

}  // namespace kplab::conv
