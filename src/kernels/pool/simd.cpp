// Columns first. Combining the window's rows element by element is a plain vector loop over whole image rows.
// What remains is one row, already in the cache, in which neighbours are combined.
#include "core/simd.hpp"

#include <vector>

#include "kernels/pool/pool.hpp"

namespace kplab::pool {
namespace {

/// Reads the rows side by side, a short stretch at a time, so that the memory works on all of them at once.
template <class Combine>
void combine_rows(ConstFloatView rows, float* __restrict line, Combine combine) {
  constexpr Index stretch = 64;
  constexpr Index floats_ahead = 256;
  const auto combine_stretch = [&](Index first, Index count) {
    for (Index u = 0; u < rows.rows; ++u) {
      const float* row = &rows(u, first);
      for (Index x = 0; x < count; x += floats_per_cache_line) __builtin_prefetch(row + floats_ahead + x);
      if (u == 0) {
        std::copy_n(row, count, line + first);
        continue;
      }
#pragma omp simd
      for (Index x = 0; x < count; ++x) line[first + x] = combine(line[first + x], row[x]);
    }
  };
  Index first = 0;
  for (; first + stretch <= rows.cols; first += stretch) combine_stretch(first, stretch);
  if (first < rows.cols) combine_stretch(first, rows.cols - first);
}

/// For windows that tile the line. With the width known, the compiler separates the columns by shuffles.
template <int Width, class Combine>
void combine_tiled(const float* line, float* __restrict output, Index count, Combine combine) {
  for (Index j = 0; j < count; ++j) {
    float result = line[j * Width];
    for (int v = 1; v < Width; ++v) result = combine(result, line[j * Width + v]);
    output[j] = result;
  }
}

template <class Combine>
void pool_row(ConstFloatView rows, const Pooling& pooling, float* line, float* __restrict output, Index count,
              Combine combine) {
  combine_rows(rows, line, combine);
  const Index width = pooling.window.cols;
  const Index stride = pooling.stride.cols;
  if (width == stride && width == 2) return combine_tiled<2>(line, output, count, combine);
  if (width == stride && width == 4) return combine_tiled<4>(line, output, count, combine);
  for (Index j = 0; j < count; ++j) output[j] = line[j * stride];
  for (Index v = 1; v < width; ++v) {
    for (Index j = 0; j < count; ++j) output[j] = combine(output[j], line[j * stride + v]);
  }
}

}  // namespace

void simd(ConstFloatView image, const Pooling& pooling, FloatView output) {
  const auto area = static_cast<float>(pooling.window.elements());
#pragma omp parallel if (image.size() > (1 << 14))
  {
    std::vector<float> line(image.cols);
#pragma omp for schedule(static)
    for (Index i = 0; i < output.rows; ++i) {
      const ConstFloatView rows =
          image.row_band(Range{0, pooling.window.rows}.shifted(i * pooling.stride.rows));
      simd::dispatch([&, results = output.row(i), count = output.cols](auto /*lanes*/) {
        if (pooling.operation == Operation::max) {
          return pool_row(rows, pooling, line.data(), results, count,
                          [](float a, float b) { return larger(a, b); });
        }
        pool_row(rows, pooling, line.data(), results, count, [](float a, float b) { return a + b; });
        for (Index j = 0; j < count; ++j) results[j] /= area;
      });
    }
  }
}

}  // namespace kplab::pool
