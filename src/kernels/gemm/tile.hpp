// A small tile of c that stays in vector registers while k runs. Each value that is loaded from a or b then
// feeds many fused multiply-adds, and c is touched only at the end.
#pragma once

#include "core/simd.hpp"
#include "core/view.hpp"
#include "kernels/gemm/neon.hpp"
#include "kernels/with_constant.hpp"

namespace kplab::gemm {

#ifdef __aarch64__
constexpr bool on_arm = true;
#else
constexpr bool on_arm = false;
#endif

/// The first `count` lanes from memory, and zeros in the others. It reads nothing past them.
template <int Lanes>
simd::Vector<float, Lanes> load_first(const float* source, int count) {
  if (count == Lanes) return simd::load<Lanes>(source);
  float values[Lanes];
#pragma omp simd simdlen(Lanes)
  for (int lane = 0; lane < Lanes; ++lane) values[lane] = lane < count ? source[lane] : 0.0F;
  return simd::load<Lanes>(values);
}

template <int Lanes>
void store_first(float* target, int count, const simd::Vector<float, Lanes>& vector) {
  if (count == Lanes) return simd::store(target, vector);
  float values[Lanes];
  simd::store(values, vector);
  if constexpr (Lanes == 8) {
    // AVX2's masked store is very slow on AMD's processors. Store pieces of 4, 2 and 1.
#pragma GCC unroll 3
    for (int piece = 4; piece > 0; piece /= 2) {
      const int first = count & -2 * piece;
      if ((count & piece) != 0) __builtin_memcpy(target + first, values + first, piece * sizeof(float));
    }
  } else {
#pragma omp simd simdlen(Lanes)
    for (int lane = 0; lane < Lanes; ++lane) {
      if (lane < count) target[lane] = values[lane];
    }
  }
}

template <int Lanes, int Rows, int Vectors>
class Tile {
 public:
  static constexpr int cols = Vectors * Lanes;

  /// Adds the product of `Steps` columns of a and as many rows of b. Meanwhile the cache fetches what lies
  /// `Ahead` elements further on in b, if that is not 0. Of the last vector in a row of b, only `last_lanes`
  /// are read.
  template <int Steps, int Ahead = 0>
  void add(const float* a, Index a_stride, const float* b, Index b_stride, int last_lanes = Lanes) {
#ifdef __aarch64__
    if constexpr (Lanes == 4 && Steps == 4) return add_by_lane<Ahead>(sums_, a, a_stride, b, b_stride);
#endif
#pragma GCC unroll 4
    for (int step = 0; step < Steps; ++step, b += b_stride) {
      Vector b_row[Vectors];
#pragma GCC unroll 4
      for (int v = 0; v < Vectors; ++v) {
        b_row[v] = load_first<Lanes>(b + v * Lanes, v < Vectors - 1 ? Lanes : last_lanes);
        if (Ahead > 0 && (step * cols + v * Lanes) % floats_per_cache_line == 0)
          __builtin_prefetch(b + v * Lanes + Ahead);
      }
#pragma GCC unroll 8
      for (int i = 0; i < Rows; ++i) {
        const float factor = a[i * a_stride + step];
#pragma GCC unroll 4
        for (int v = 0; v < Vectors; ++v) sums_[i][v] += factor * b_row[v];
      }
    }
  }

  /// c (+)= sign * sums. At an edge c is smaller than the tile, and the other sums are dropped.
  void store(FloatView c, float sign, bool overwrite) const {
    const bool at_edge = c.rows != Rows || c.cols != cols;
    float whole_tile[Rows * cols];
    float* row = at_edge ? whole_tile : c.data;
#pragma GCC unroll 8
    for (int i = 0; i < Rows; ++i, row += at_edge ? cols : c.stride) {
#pragma GCC unroll 4
      for (int v = 0; v < Vectors; ++v) {
        const Vector sum = sign * sums_[i][v];
        simd::store(row + v * Lanes, overwrite || at_edge ? sum : sum + simd::load<Lanes>(row + v * Lanes));
      }
    }
    if (at_edge) store_edge(whole_tile, c, overwrite);
  }

 private:
  using Vector = simd::Vector<float, Lanes>;

  static void store_edge(const float* whole_tile, FloatView c, bool overwrite) {
    for (Index j = 0; j < c.cols; j += Lanes) {
      const int lanes = static_cast<int>(std::min<Index>(c.cols - j, Lanes));
#pragma GCC unroll 1
      for (Index i = 0; i < c.rows; ++i) {
        const Vector sum = simd::load<Lanes>(whole_tile + i * cols + j);
        store_first<Lanes>(&c(i, j), lanes, overwrite ? sum : sum + load_first<Lanes>(&c(i, j), lanes));
      }
    }
  }

  Vector sums_[Rows][Vectors] = {};
};

}  // namespace kplab::gemm
