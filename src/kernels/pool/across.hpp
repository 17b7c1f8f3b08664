// Across the windows: neighbours in a line are combined. Two runs of 3 elements make a run of 6, or with one
// more a run of 7; two of those make a run of 14 or 15. So a window takes one vector loop for each binary
// digit of its width. A sum that is made in this way, by halves, also keeps its digits, however long it is.
#pragma once

#include <bit>
#include <cstdint>

#include "kernels/pool/operations.hpp"

namespace kplab::pool {

/// Returns an array whose element x combines line[x], ..., line[x + width - 1]. It is `line` or `runs`. Both
/// have room for a cache line beyond `length`, so that the loops need no scalar ending.
template <class Op, class Value>
const Value* combine_across(const Value* line, Index length, Index width, Value* runs) {
  const auto starts = [length](Index run) { return round_up(length - run + 1, floats_per_cache_line); };
  const Value* halves = line;
  if (Op::may_repeat && width > 3) {
    // Halves that overlap need no odd element.
    for (Index half = 1; half < width; half *= 2, halves = runs) {
      const Index run = std::min(2 * half, width);
      combine_lines<Op>(runs, starts(run), halves, halves + run - half);
    }
    return runs;
  }
  const int digits = 64 - std::countl_zero(static_cast<std::uint64_t>(width));
  for (int dropped = digits - 2; dropped >= 0; --dropped, halves = runs) {
    const Index run = width >> dropped;
    if (run % 2 == 0) {
      combine_lines<Op>(runs, starts(run), halves, halves + run / 2);
    } else {
      combine_lines<Op>(runs, starts(run), halves, halves + run / 2, line + run - 1);
    }
  }
  return halves;
}

}  // namespace kplab::pool
