#pragma once

#include <cstdint>

namespace kplab {

/// Every size, count and position. Signed, so that a difference is never a huge positive number.
using Index = std::int64_t;

constexpr Index floats_per_cache_line = 16;

constexpr Index ceil_div(Index value, Index divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr Index round_up(Index value, Index multiple) {
  return ceil_div(value, multiple) * multiple;
}

/// The indices begin, ..., end - 1.
struct Range {
  Index begin = 0;
  Index end = 0;

  constexpr Index size() const { return end - begin; }
  constexpr bool empty() const { return end <= begin; }
  constexpr bool contains(Index i) const { return begin <= i && i < end; }
  constexpr Range shifted(Index by) const { return {begin + by, end + by}; }
  bool operator==(const Range&) const = default;
};

constexpr Range intersect(Range a, Range b) {
  const Index begin = a.begin > b.begin ? a.begin : b.begin;
  const Index end = a.end < b.end ? a.end : b.end;
  return {begin, end > begin ? end : begin};
}

struct Shape {
  Index rows = 0;
  Index cols = 0;

  /// A double, because a shape that the user typed may overflow any integer.
  constexpr double elements() const { return static_cast<double>(rows) * static_cast<double>(cols); }
  bool operator==(const Shape&) const = default;
};

/// A rectangle within a matrix.
struct Block {
  Range rows;
  Range cols;

  constexpr Shape shape() const { return {rows.size(), cols.size()}; }
  constexpr bool empty() const { return rows.empty() || cols.empty(); }
  constexpr bool contains(Index row, Index col) const { return rows.contains(row) && cols.contains(col); }
  bool operator==(const Block&) const = default;
};

constexpr Block whole(Shape shape) {
  return {{0, shape.rows}, {0, shape.cols}};
}

constexpr Block intersect(Block a, Block b) {
  return {intersect(a.rows, b.rows), intersect(a.cols, b.cols)};
}

}  // namespace kplab
