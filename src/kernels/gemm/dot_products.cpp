// Vectors along k. A tile's vectors lie along the rows of c, so with one column 15 lanes of 16 would idle.
// Here b is transposed, each element of c is the dot product of two rows, and its lanes are added up at the
// end.
#include "core/caches.hpp"
#include "core/partition.hpp"
#include "kernels/gemm/shapes.hpp"
#include "kernels/gemm/tile.hpp"
#include "kernels/gemm/workspace.hpp"

namespace kplab::gemm {
namespace {

constexpr int tile_rows = 4;
constexpr int most_cols(int lanes) {
  return lanes == 16 || on_arm ? 5 : 2;
}

using Four = simd::Vector<float, 4>;

/// Adds the halves of a vector, until four lanes are left.
template <int Lanes>
Four fold(const simd::Vector<float, Lanes>& vector) {
  if constexpr (Lanes == 4) {
    return vector;
  } else {
    simd::Vector<float, Lanes / 2> halves[2];
    simd::store(halves, vector);
    return fold<Lanes / 2>(halves[0] + halves[1]);
  }
}

/// The sums of neighbouring lanes: x's two, then y's two.
Four add_pairs(Four x, Four y) {
  return Four{x[0], x[2], y[0], y[2]} + Four{x[1], x[3], y[1], y[3]};
}

/// `columns` holds b's columns as rows. Meanwhile the cache fetches the rows of a that are `soon_needed`.
template <int Lanes, int Rows, int Cols>
void multiply_tile(ConstFloatView a, ConstFloatView columns, FloatView c, bool overwrite, Range soon_needed) {
  using Vector = simd::Vector<float, Lanes>;
  Vector sums[Rows][Cols] = {};
  const auto step = [&](const float* a_first, Index a_stride, const float* column_first,
                        Index column_stride) {
    Vector a_rows[Rows];
#pragma GCC unroll 8
    for (int i = 0; i < Rows; ++i) a_rows[i] = simd::load<Lanes>(a_first + i * a_stride);
#pragma GCC unroll 8
    for (int j = 0; j < Cols; ++j) {
      const Vector column = simd::load<Lanes>(column_first + j * column_stride);
#pragma GCC unroll 8
      for (int i = 0; i < Rows; ++i) sums[i][j] += a_rows[i] * column;
    }
  };
  const Index whole_vectors = a.cols / Lanes * Lanes;
  Index k = 0;
  while (k < whole_vectors) {
#pragma GCC unroll 1
    for (Index i = soon_needed.begin; i < soon_needed.end; ++i) __builtin_prefetch(&a(i, k), 0, 2);
    const Index end =
        soon_needed.empty() ? whole_vectors : std::min(k + floats_per_cache_line, whole_vectors);
#pragma GCC unroll 1
    for (; k < end; k += Lanes) step(&a(0, k), a.stride, &columns(0, k), columns.stride);
  }
  if (k < a.cols) {
    float ends[(Rows + Cols) * Lanes];  // What is left of each row, filled up with zeros.
#pragma GCC unroll 1
    for (int i = 0; i < Rows + Cols; ++i) {
      const float* end = i < Rows ? &a(i, k) : &columns(i - Rows, k);
      simd::store(ends + i * Lanes, load_first<Lanes>(end, static_cast<int>(a.cols - k)));
    }
    step(ends, Lanes, ends + Rows * Lanes, Lanes);
  }

#pragma GCC unroll 8
  for (int j = 0; j < Cols; ++j) {
    const auto folded = [&](int i) { return fold<Lanes>(sums[i % Rows][j]); };
    const Four totals = add_pairs(add_pairs(folded(0), folded(1)), add_pairs(folded(2), folded(3)));
#pragma GCC unroll 4
    for (int i = 0; i < Rows; ++i) c(i, j) = overwrite ? totals[i] : totals[i] + c(i, j);
  }
}

/// c's rows are a multiple of `Rows`.
template <int Rows>
void multiply_rows(ConstFloatView a, ConstFloatView columns, FloatView c, bool overwrite) {
  const Index tiles = simd::dispatch([&](auto lanes) { return ceil_div(c.cols, most_cols(lanes)); });
  // A band of a stays in the first-level cache for all its tiles, and the first of them fetch the next band.
  // A single tile reads a without a pause, and needs no such help.
  const Index band_rows = tiles == 1 ? c.rows : Rows * ceil_div(512, a.cols);
  const Index share = tiles == 1 ? 0 : ceil_div(Rows, tiles);
  for (Index first = 0; first < c.rows; first += band_rows) {
    const Index last = std::min(first + band_rows, c.rows);
    for (Index tile = 0; tile < tiles; ++tile) {
      const Range cols = even_share({0, c.cols}, tiles, tile);
      const Range soon_needed =
          intersect(Range{0, Rows}, {tile * share, (tile + 1) * share}).shifted(band_rows);
      with_constant<most_cols(16)>(cols.size(), [&](auto count) {
        simd::dispatch([=](auto lanes) {
          constexpr int Cols = decltype(count)::value;
          if constexpr (Cols <= most_cols(lanes)) {
            for (Index i = first; i < last; i += Rows) {
              multiply_tile<lanes, Rows, Cols>(
                  {a.row(i), Rows, a.cols, a.stride}, {columns.row(cols.begin), Cols, a.cols, columns.stride},
                  {&c(i, cols.begin), Rows, Cols, c.stride}, overwrite, soon_needed);
            }
          }
        });
      });
    }
  }
}

/// b's rows have no gaps between them. With their length known, the compiler can use shuffles.
void transpose_by_shuffles(ConstFloatView b, FloatView columns) {
  with_constant<most_shuffled_cols>(b.cols, [&](auto count) {
    simd::dispatch([=](auto /*lanes*/) {
      constexpr int Cols = decltype(count)::value;
#pragma omp simd
      for (Index k = 0; k < b.rows; ++k) {
#pragma GCC unroll 4
        for (int j = 0; j < Cols; ++j) columns(j, k) = b.data[k * Cols + j];
      }
    });
  });
}

ConstFloatView transposed(ConstFloatView b) {
  if (b.cols == 1 && b.stride == 1) return as_row(b.data, b.rows);
  // An odd number of lines spreads the rows over the cache's sets.
  const Index stride = round_up(b.rows, floats_per_cache_line) | floats_per_cache_line;
  thread_local Workspace workspace;
  const FloatView columns{workspace.reserve(b.cols * stride), b.cols, b.rows, stride};
  if (b.cols <= most_shuffled_cols && b.stride == b.cols) {
    transpose_by_shuffles(b, columns);
    return columns;
  }
  for (Index first = 0; first < b.rows; first += floats_per_cache_line) {
    const Index last = std::min(first + floats_per_cache_line, b.rows);
    for (Index j = 0; j < b.cols; ++j) {
      for (Index k = first; k < last; ++k) columns(j, k) = b(k, j);
    }
  }
  return columns;
}

}  // namespace

void dot_products(ConstFloatView a, ConstFloatView b, FloatView c, Update update) {
  // The columns stay in the second-level cache. Longer sums than these would only lose accuracy.
  const Index depth =
      std::clamp<Index>(floats_in(caches().second_level_bytes) / 2 / c.cols / 256 * 256, 256, 4096);
  const Range tiled{0, c.rows / tile_rows * tile_rows};
  const Range rest{tiled.end, c.rows};
  for (Index k = 0; k < a.cols; k += depth) {
    const Range panel{k, std::min(k + depth, a.cols)};
    const ConstFloatView columns = transposed(b.row_band(panel));
    const bool overwrite = k == 0 && update == Update::overwrite;
    multiply_rows<tile_rows>(a.block({tiled, panel}), columns, c.row_band(tiled), overwrite);
    if (!rest.empty()) multiply_rows<1>(a.block({rest, panel}), columns, c.row_band(rest), overwrite);
  }
}

}  // namespace kplab::gemm
