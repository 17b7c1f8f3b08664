// A small filter has so little arithmetic that only memory counts. So nothing is copied: all the weights stay
// in registers, and the image is read and the result written once, row by row, a cache line at a time.
#include <algorithm>
#include <utility>

#include "core/simd.hpp"
#include "core/streaming.hpp"
#include "kernels/conv/ways.hpp"
#include "kernels/with_constant.hpp"

namespace kplab::conv {
namespace {

constexpr Index line = floats_per_cache_line;

template <int Rows, int Cols>
struct Taps {
  float weights[Rows][Cols];
  Index pitch;  // of the image
};

/// Lanes of `low` and `high`, which are numbered as one row.
template <int... Place, class Vector>
Vector pick(const Vector& low, const Vector& high) {
#ifdef __clang__
  return __builtin_shufflevector(low, high, Place...);
#else
  return __builtin_shuffle(low, high, simd::Vector<int, sizeof...(Place)>{Place...});
#endif
}

/// Which output a lane computes. AVX2 shuffles fast only within each half of a vector, so at stride 2 the
/// middle pairs change places until the sums are done.
constexpr int output_of(int lane, int lanes, int stride) {
  return lanes == 8 && stride == 2 && lane >= 2 && lane < 6 ? lane ^ 6 : lane;
}

template <int Stride, class Vector, int... Lane>
Vector in_order(const Vector& sums, std::integer_sequence<int, Lane...> /*all*/) {
  return pick<output_of(Lane, sizeof...(Lane), Stride)...>(sums, sums);
}

/// The pixels under one column of the filter, for a vector of outputs. It reads nothing past the last window.
template <int Column, int Cols, int Stride, int... Lane>
auto load_pixels(const float* row, std::integer_sequence<int, Lane...> all) {
  constexpr int lanes = sizeof...(Lane);
  if constexpr (Column >= Stride && lanes == line) {
    // So wide a load nearly always spans two cache lines, which is slow. Slide an earlier column instead.
    const float next = row[Column + Stride * (lanes - 1)];
    return pick<(Lane + 1)...>(load_pixels<Column - Stride, Cols, Stride>(row, all),
                               simd::Vector<float, lanes>{(static_cast<void>(Lane), next)...});
  } else if constexpr (Stride == 1) {
    return simd::load<lanes>(row + Column);
  } else {
    // An even column and the odd one after it share their two loads.
    constexpr int even = Column / 2 * 2;
    constexpr int overlap = even + 1 < Cols ? 0 : 1;
    constexpr auto place = [](int output) {
      return 2 * output + Column % 2 + (2 * output < lanes ? 0 : overlap);
    };
    return pick<place(output_of(Lane, lanes, Stride))...>(simd::load<lanes>(row + even),
                                                          simd::load<lanes>(row + even + lanes - overlap));
  }
}

/// One cache line of outputs.
template <int Lanes, int Stride, int Rows, int Cols>
void apply_taps(const Taps<Rows, Cols>& taps, const float* pixels, float* target, bool streamed) {
  constexpr int vectors = line / Lanes;
  simd::Vector<float, Lanes> sums[vectors] = {};
  // Column by column, as in `by_tiles`, so that both round alike.
#pragma GCC unroll 16
  for (int count = 1; count <= Cols; ++count) {
    with_constant<Cols>(count, [&](auto constant) {
      constexpr int column = decltype(constant)::value - 1;
#pragma GCC unroll 16
      for (int u = 0; u < Rows; ++u) {
#pragma GCC unroll 4
        for (int v = 0; v < vectors; ++v) {
          sums[v] += taps.weights[u][column] *
                     load_pixels<column, Cols, Stride>(pixels + u * taps.pitch + v * Lanes * Stride,
                                                       std::make_integer_sequence<int, Lanes>{});
        }
      }
    });
  }
#pragma GCC unroll 4
  for (int v = 0; v < vectors; ++v) {
    sums[v] = in_order<Stride>(sums[v], std::make_integer_sequence<int, Lanes>{});
    if (streamed) {
      stream(target + v * Lanes, sums[v]);
    } else {
      simd::store(target + v * Lanes, sums[v]);
    }
  }
}

/// `new_rows` are the window's rows that the last row of outputs did not read.
template <int Lanes, int Stride, int Rows, int Cols>
void convolve_row(const Taps<Rows, Cols>& taps, const float* pixels, ConstFloatView new_rows, float* row,
                  Index cols, bool streamed) {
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

template <int Lanes, int Stride, int Rows, int Cols>
void convolve_rows(ConstFloatView image, ConstFloatView filter, FloatView output, bool streamed) {
  Taps<Rows, Cols> taps{{}, image.stride};
  for (int u = 0; u < Rows; ++u) {
    for (int v = 0; v < Cols; ++v) taps.weights[u][v] = filter(u, v);
  }
  for (Index i = 0; i < output.rows; ++i) {
    const Index top = i * Stride;
    const ConstFloatView new_rows = image.row_band({top + std::max(Rows - Stride, 0), top + Rows});
    convolve_row<Lanes, Stride>(taps, image.row(top), new_rows, output.row(i), output.cols, streamed);
  }
}

}  // namespace

void by_few_taps(ConstFloatView image, ConstFloatView filter, Index stride, FloatView output, bool streamed) {
  with_constant<2>(stride, [&](auto step) {
    with_constant<few_taps>(filter.rows, [&](auto rows) {
      with_constant<few_taps / decltype(rows)::value>(filter.cols, [&](auto cols) {
        simd::dispatch([&](auto lanes) {
          convolve_rows<decltype(lanes)::value, decltype(step)::value, decltype(rows)::value,
                        decltype(cols)::value>(image, filter, output, streamed);
        });
      });
    });
  });
}

}  // namespace kplab::conv
