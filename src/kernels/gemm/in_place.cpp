// Fewer copies. A copy helps only if it is read many times, and in a small or thin product it is not. So the
// tiles read a where it lies, and b too if it is small or c has few rows. They also come in several sizes,
// because here much of c is edge.
#include <array>

#include "core/caches.hpp"
#include "kernels/gemm/shapes.hpp"
#include "kernels/gemm/tile.hpp"
#include "kernels/gemm/workspace.hpp"

namespace kplab::gemm {
namespace {

// Rows that lie a power of two apart compete for one set of the first-level cache, which has room for 8 lines
// on x86 and for 4 on Arm. So these tiles have fewer rows than the packed one.
constexpr int most_rows = on_arm ? 4 : 6;
constexpr Index widest_tile = 64;
constexpr int most_vectors(int lanes) {
  return lanes == 16 || on_arm ? 4 : 2;
}

/// Neighbouring strips of columns, each `vectors` wide. The last may be cut short by the edge.
struct Strips {
  Range cols;
  int vectors = 0;
};

/// Strips as wide as a tile can be, then two narrower ones at most. A single vector makes a slow tile, so
/// five are cut into three and two.
std::array<Strips, 3> cut_into_strips(Index cols, int lanes) {
  const int most = most_vectors(lanes);
  const int vectors = static_cast<int>(cols + lanes - 1) / lanes;
  const int left = vectors % most;
  const bool borrow = most == 4 && left == 1 && vectors > 1;
  const Index second = (vectors - left - (borrow ? most : 0)) * lanes;
  const Index third = borrow ? second + 3 * lanes : second;
  return {{{{0, std::min(second, cols)}, most}, {{second, third}, 3}, {{third, cols}, borrow ? 2 : left}}};
}

/// What one call of `multiply_block` works on.
struct Operands {
  ConstFloatView a;
  ConstFloatView b;
  FloatView c;
  /// Room for a copy of b, strip after strip, or null to read it in place.
  float* b_copy;
  bool overwrite;
  bool a_is_in_cache;
  bool c_is_in_cache;
};

void copy_strips(ConstFloatView b, Strips strips, float* copy) {
  simd::dispatch([=](auto lanes) {
    constexpr Index rows_at_once = 8;
    const Index width = strips.vectors * lanes;
    for (Index first = 0; first < b.rows; first += rows_at_once) {
      const Index last = std::min(first + rows_at_once, b.rows);
      for (Index j = strips.cols.begin; j < strips.cols.end; j += width) {
        for (Index col = 0; col < width; col += lanes) {
          const int count = static_cast<int>(std::min<Index>(b.cols - j - col, lanes));
          for (Index k = first; k < last; ++k) {
            __builtin_prefetch(&b(k + rows_at_once, j + col), 0, 2);
            simd::store(copy + j * b.rows + k * width + col, load_first<lanes>(&b(k, j + col), count));
          }
        }
      }
    }
  });
}

/// The tile of c whose corner is (i, j).
template <int Lanes, int Rows, int Vectors>
void multiply_tile(const Operands& m, Index i, Index j) {
  Tile<Lanes, Rows, Vectors> tile;
  const FloatView c{&m.c(i, j), Rows, std::min<Index>(tile.cols, m.c.cols - j), m.c.stride};
#pragma GCC unroll 1
  for (int row = m.c_is_in_cache ? Rows : 0; row < Rows; ++row) {
    for (int col = 0; col < tile.cols; col += floats_per_cache_line) __builtin_prefetch(&c(row, col + 64), 1);
  }

  const ConstFloatView a{m.a.row(i), Rows, m.a.cols, m.a.stride};
  const bool copied = m.b_copy != nullptr;
  const float* b = copied ? m.b_copy + j * a.cols : &m.b(0, j);
  const Index b_stride = copied ? tile.cols : m.b.stride;
  // At the right edge a whole vector runs on into b's next row. That is harmless, as those lanes are never
  // stored, except in the last rows, where it would leave b.
  const int overrun = static_cast<int>(tile.cols - c.cols);
  const Index unsafe_rows = copied || overrun == 0 ? 0 : overrun <= b_stride ? 1 : Lanes;
  constexpr int steps = on_arm ? 4 : 1;
  const Index safe_depth = (a.cols - unsafe_rows) / steps * steps;
  // While the first tile of these rows reads a line of a, the cache fetches that of the next rows.
  const bool fetch_a = j == 0 && !m.a_is_in_cache;
  Index k = 0;
  while (k < safe_depth) {
#pragma GCC unroll 1
    for (int row = fetch_a ? 0 : Rows; row < Rows; ++row) __builtin_prefetch(&a(Rows + row, k), 0, 2);
    const Index end = fetch_a ? std::min(k + floats_per_cache_line, safe_depth) : safe_depth;
#pragma GCC unroll 1
    for (; k < end; k += steps, b += steps * b_stride)
      tile.template add<steps>(&a(0, k), a.stride, b, b_stride);
  }
#pragma GCC unroll 1
  for (; k < a.cols; ++k, b += b_stride)
    tile.template add<1>(&a(0, k), a.stride, b, b_stride, Lanes - overrun);
  tile.store(c, 1, m.overwrite);
}

/// Each size of tile gets a function of its own. In one large function the compiler runs out of registers.
template <int Rows, int Vectors>
void multiply_strips(const Operands& m, Range rows, Range cols) {
  for (Index j = cols.begin; j < cols.end;) {
    j += simd::dispatch([&m, rows, j](auto lanes) {
      if constexpr (Vectors <= most_vectors(lanes)) {
        for (Index i = rows.begin; i < rows.end; i += Rows) multiply_tile<lanes, Rows, Vectors>(m, i, j);
      }
      return Vectors * lanes;
    });
  }
}

void multiply_block(const Operands& m) {
  const auto all_strips = simd::dispatch([&](auto lanes) { return cut_into_strips(m.c.cols, lanes); });
  for (const Strips& strips : all_strips) {
    if (m.b_copy != nullptr && !strips.cols.empty()) copy_strips(m.b, strips, m.b_copy);
  }
  for (Index i = 0; i < m.c.rows;) {
    // Two tiles of 4 rows are faster than one of 6 and one of 2.
    const Index rows_left = m.c.rows - i;
    with_constant<most_rows>(rows_left == 7 || rows_left == 8 ? 4 : rows_left, [&](auto size) {
      constexpr int rows = decltype(size)::value;
      // c is written along its rows. If they are short, one call takes many tiles.
      const Index tiles = m.c.cols <= 2 * widest_tile ? std::clamp<Index>((rows_left - 3) / rows, 1, 8) : 1;
      const Range band{i, i + tiles * rows};
      for (const Strips& strips : all_strips) {
        with_constant<4>(strips.vectors, [&](auto vectors) {
          multiply_strips<rows, decltype(vectors)::value>(m, band, strips.cols);
        });
      }
      i = band.end;
    });
  }
}

/// The length of even pieces of at most about `largest`, as a multiple of `unit`.
Index even_piece(Index length, Index largest, Index unit) {
  return round_up(length <= largest ? length : ceil_div(length, ceil_div(length, largest)), unit);
}

}  // namespace

void in_place(ConstFloatView a, ConstFloatView b, FloatView c, Update update) {
  constexpr Index few_rows = 16;
  const Index first_level = floats_in(caches().first_level_bytes);
  const Index half_second_level = floats_in(caches().second_level_bytes) / 2;
  const bool b_is_in_cache = b.rows * b.stride <= first_level * 5 / 4;
  const bool copy_b = c.rows > few_rows && !b_is_in_cache;

  // Memory is fastest in long runs. A large b that is not copied is therefore read along a few rows at a
  // time, and then it is the block of c that must stay in the second-level cache.
  const Index cols = round_up(c.cols, widest_tile);
  Index deepest = 512;
  if (copy_b) {
    deepest = std::clamp<Index>(half_second_level / cols, 256, deepest);
  } else if (b.rows * b.stride > 2 * half_second_level && cols > widest_tile) {
    deepest = std::max<Index>(first_level / 2 / cols, c.rows <= 4 ? 8 : 16);
  }
  const Index depth = even_piece(a.cols, deepest, 4);
  const Index widest = copy_b ? half_second_level / depth : b_is_in_cache ? cols : half_second_level / c.rows;
  const Index width = even_piece(c.cols, std::max(widest, widest_tile), widest_tile);

  thread_local Workspace workspace;
  float* const b_copy = copy_b ? workspace.reserve(depth * width) : nullptr;
  for (Index j = 0; j < c.cols; j += width) {
    const Range block{j, std::min(j + width, c.cols)};
    for (Index k = 0; k < a.cols; k += depth) {
      const Range panel{k, std::min(k + depth, a.cols)};
      multiply_block({a.col_band(panel), b.block({panel, block}), c.col_band(block), b_copy,
                      k == 0 && update == Update::overwrite, a.size() <= half_second_level,
                      c.size() <= half_second_level});
    }
  }
}

}  // namespace kplab::gemm
