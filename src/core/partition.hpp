#pragma once

#include <vector>

#include "core/index.hpp"

namespace kplab {

/// Part `index` of `range` cut into `parts` pieces whose sizes differ by at most one, larger ones first.
constexpr Range even_share(Range range, Index parts, Index index) {
  const Index base = range.size() / parts;
  const Index leftover = range.size() % parts;
  const Index begin = range.begin + index * base + (index < leftover ? index : leftover);
  return {begin, begin + base + (index < leftover ? 1 : 0)};
}

/// `range` cut in proportion to `weights`. Each piece gets at least one index while there are enough.
std::vector<Range> weighted_shares(Range range, const std::vector<double>& weights);

/// `range` cut into the fewest even pieces of at most `largest` indices.
std::vector<Range> pieces_of_at_most(Range range, Index largest);

/// Tile `index` of `block` cut among `parts` workers: bands along its longer side, which differ by at most
/// one row or column. If that side is too short the other is cut as well, so nobody idles while elements
/// remain.
Block even_tile(Block block, Index parts, Index index);

}  // namespace kplab
