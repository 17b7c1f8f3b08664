#include "core/partition.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kplab {

std::vector<Range> weighted_shares(Range range, const std::vector<double>& weights) {
  const auto parts = static_cast<Index>(weights.size());
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<Range> shares;
  double so_far = 0;
  Index begin = range.begin;
  for (Index part = 0; part < parts; ++part) {
    if (range.size() <= parts || !(total > 0)) {
      shares.push_back(even_share(range, parts, part));
      continue;
    }
    so_far += weights[part];
    const Index ideal_end = range.begin + std::llround(so_far / total * static_cast<double>(range.size()));
    const Index end = std::clamp(ideal_end, begin + 1, range.end - (parts - 1 - part));
    shares.push_back({begin, end});
    begin = end;
  }
  return shares;
}

std::vector<Range> pieces_of_at_most(Range range, Index largest) {
  const Index count = ceil_div(range.size(), largest);
  std::vector<Range> pieces;
  for (Index i = 0; i < count; ++i) pieces.push_back(even_share(range, count, i));
  return pieces;
}

Block even_tile(Block block, Index parts, Index index) {
  if (block.empty()) return {};
  if (block.cols.size() > block.rows.size()) {
    const Block transposed = even_tile({block.cols, block.rows}, parts, index);
    return {transposed.cols, transposed.rows};
  }
  if (block.rows.size() >= parts) return {even_share(block.rows, parts, index), block.cols};

  // Fewer rows than workers: each row gets a team, which divides its columns.
  for (Index row = 0;; ++row) {
    const Range team = even_share({0, parts}, block.rows.size(), row);
    if (team.contains(index)) {
      return {Range{row, row + 1}.shifted(block.rows.begin),
              even_share(block.cols, team.size(), index - team.begin)};
    }
  }
}

}  // namespace kplab
