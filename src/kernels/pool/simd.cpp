// First down, then across: the rows of a window are combined into one line, and then neighbours in that line.
// The image is taken in panels, narrow enough for their lines to stay in the cache.
#include "core/simd.hpp"

#include <omp.h>

#include "core/matrix.hpp"
#include "core/partition.hpp"
#include "kernels/pool/across.hpp"
#include "kernels/pool/down.hpp"

namespace kplab::pool {
namespace {

/// How many windows, one below another, share their work. The limit bounds the memory for their lines.
Index windows_in_group(const Pooling& pooling) {
  constexpr Index most = 256;
  const Index overlapping = ceil_div(pooling.window.rows, pooling.stride.rows);
  return overlapping <= 3 ? 1 : std::min(overlapping, most);  // Sharing itself takes three operations.
}

/// Neighbouring panels both read the columns where their windows overlap, so wide windows need wide panels.
Index windows_in_panel(const Pooling& pooling) {
  const Index cols = std::max(usual_panel, 4 * pooling.window.cols);
  return round_up(ceil_div(cols, pooling.stride.cols), floats_per_cache_line);
}

/// Makes the outputs from the runs where windows start. Returns whether they are all finite.
template <class Op>
bool finish_row(const typename Op::Value* runs, const Pooling& pooling, float* __restrict output,
                Index count) {
  const auto area = static_cast<typename Op::Value>(pooling.window.elements());
  const auto pick = [&](Index stride) {
    int not_finite = 0;
    for (Index j = 0; j < count; ++j) {
      output[j] = Op::finish(runs[j * stride], area);
      not_finite |= static_cast<int>(!std::isfinite(output[j]));
    }
    return not_finite == 0;
  };
  // With the stride known, the compiler picks by shuffles.
  const Index stride = pooling.stride.cols;
  return stride == 1 ? pick(1) : stride == 2 ? pick(2) : stride == 4 ? pick(4) : pick(stride);
}

/// `image` may go on below the windows of `output`.
template <class Op>
void pool_band(ConstFloatView image, const Pooling& pooling, FloatView output) {
  constexpr bool may_overflow = std::is_same_v<Op, Average<float>>;
  const Shape window = pooling.window;
  const Shape stride = pooling.stride;
  const Index group = std::min(windows_in_group(pooling), output.rows);
  const Index panel = std::min(windows_in_panel(pooling), output.cols);
  const auto cols_under = [&](Index windows) { return (windows - 1) * stride.cols + window.cols; };
  Matrix<typename Op::Value> lines(group + 1, round_up(cols_under(panel), stretch) + floats_per_cache_line);
  fill(lines.view(), 0);
  auto* const runs = lines.view().row(group);

  for (Index top = 0; top < output.rows; top += group) {
    const ConstFloatView below = image.row_band({top * stride.rows, image.rows});
    const FloatView results = output.row_band({top, std::min(top + group, output.rows)});
    const bool overflowed = simd::dispatch([&](auto /*lanes*/) {
      bool finite = true;
      for (Index left = 0; left < output.cols; left += panel) {
        const Index count = std::min(panel, output.cols - left);
        const Index length = cols_under(count);
        const Range cols = Range{0, round_up(length, stretch)}.shifted(left * stride.cols);
        const auto use = [&](Index i, const auto* line) {
          // In a group the writes jump from row to row, which the processor cannot foresee.
          for (Index j = 0; i + 1 < results.rows && j < count; j += floats_per_cache_line)
            __builtin_prefetch(&results(i + 1, left + j), 1, 2);
          const auto* combined = combine_across<Op>(line, length, window.cols, runs);
          finite &= finish_row<Op>(combined, pooling, &results(i, left), count);
        };
        combine_down<Op>(below.col_band(intersect(cols, {0, image.cols})), window.rows, stride.rows,
                         results.rows, lines.view(), use);
      }
      return may_overflow && !finite;
    });
    // A sum can overflow although its mean cannot. If Inf or NaN is the right answer, double gives it too.
    if (overflowed) pool_band<Average<double>>(below, pooling, results);
  }
}

}  // namespace

void simd(ConstFloatView image, const Pooling& pooling, FloatView output) {
  // float is twice as fast as double. But a column is added up one row after another, and each row can cost
  // half a unit in the last place.
  constexpr Index most_rows_in_float = 256;
  const auto pool = pooling.operation == Operation::max         ? pool_band<Maximum>
                    : pooling.window.rows <= most_rows_in_float ? pool_band<Average<float>>
                                                                : pool_band<Average<double>>;
#pragma omp parallel if (image.size() > (1 << 14))
  {
    const Range mine = even_share({0, output.rows}, omp_get_num_threads(), omp_get_thread_num());
    const FloatView band = output.row_band(mine);
    if (!band.empty()) pool(image.row_band({mine.begin * pooling.stride.rows, image.rows}), pooling, band);
  }
}

}  // namespace kplab::pool
