// Down the windows: their rows are combined into one line.
//
// Windows that overlap share that work (the method of van Herk, Gil and Werman). Cut a group of them below
// the first one's last row. Each part above the cut is the next one's and a row more, and each part below it
// is the previous one's and a row more. So a window of any height takes three operations a column:
//
//     window 0   a b c d |
//     window 1     b c d | e
//     window 2       c d | e f
//     window 3         d | e f g
//
// Subtracting the row that leaves would be simpler, but a NaN or a huge value would never leave the sum.
#pragma once

#include "kernels/pool/operations.hpp"

namespace kplab::pool {

/// The columns that are taken at a time, unless the window is wide.
constexpr Index usual_panel = 512;
constexpr Index stretch = 2 * floats_per_cache_line;

/// Not inlined, because a loop of unknown length is slow to compile for every vector width.
template <class Op, class... Rows>
[[gnu::noinline]] void read_ends(typename Op::Value* target, Index count, const Rows*... rows) {
  combine_lines<Op>(target, count, rows...);
}

/// `combine_lines`, a stretch at a time. Meanwhile the cache fetches what lies `ahead` floats on from each
/// row.
template <class Op, class... Rows>
void read_rows(typename Op::Value* target, Index count, Index ahead, const Rows*... rows) {
  Index x = 0;
  for (; x + stretch <= count; x += stretch) {
    for (Index next = x + ahead; next < x + ahead + stretch; next += floats_per_cache_line) {
      (__builtin_prefetch(rows + next, 0, 2), ...);
    }
    combine_lines<Op>(target + x, stretch, (rows + x)...);
  }
  if (x < count) read_ends<Op>(target + x, count - x, (rows + x)...);
}

/// Up to four rows are read side by side, so that the memory works on all of them at once.
template <class Op>
void combine_rows(ConstFloatView rows, typename Op::Value* line) {
  const auto read = [&](const auto*... lines) { read_rows<Op>(line, rows.cols, usual_panel, lines...); };
  Index u = (rows.rows - 1) % 4 + 1;
  if (u == 1) read(rows.row(0));
  if (u == 2) read(rows.row(0), rows.row(1));
  if (u == 3) read(rows.row(0), rows.row(1), rows.row(2));
  if (u == 4) read(rows.row(0), rows.row(1), rows.row(2), rows.row(3));
  for (; u < rows.rows; u += 4) read(line, rows.row(u), rows.row(u + 1), rows.row(u + 2), rows.row(u + 3));
}

/// Calls `use(i, line)` for `count` windows of `height` rows, which start `stride` apart and all hold the
/// first one's last row. Its work space is `count` rows of `lines`.
template <class Op, class Use>
void combine_down(ConstFloatView image, Index height, Index stride, Index count,
                  View<typename Op::Value> lines, const Use& use) {
  using Value = typename Op::Value;
  // Sets `target` to `start` and the `stride` rows from `top` on.
  const auto extend = [&](const Value* start, Index top, Index rows_ahead, Value* target) {
    for (Index u = top; u < top + stride; ++u)
      read_rows<Op>(target, image.cols, rows_ahead * image.stride, u == top ? start : target, image.row(u));
  };

  combine_rows<Op>(image.row_band({(count - 1) * stride, height}), lines.row(count - 1));
  for (Index i = count - 2; i >= 0; --i) extend(lines.row(i + 1), i * stride, -2 * stride, lines.row(i));

  Value* below = lines.row(0);  // It is free once the first window is done.
  for (Index i = 0; i < count; ++i) {
    if (i == 1) std::fill_n(below, image.cols, Op::none);
    if (i > 0) {
      extend(below, height + (i - 1) * stride, 2 * stride, below);
      combine_lines<Op>(lines.row(i), round_up(image.cols, stretch), lines.row(i), below);
    }
    use(i, lines.row(i));
  }
}

}  // namespace kplab::pool
