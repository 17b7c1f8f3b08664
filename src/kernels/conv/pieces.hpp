// A filter of any size is cut into pieces whose columns fit in the registers; the output is the sum over the
// pieces. With a stride of 2 down, a piece takes every second row of the filter, and meets every second row
// of the image. Between those rows the stride is 1 again.
#pragma once

#include <vector>

#include "core/partition.hpp"
#include "kernels/conv/patch.hpp"

namespace kplab::conv {

struct Column {
  float weights[largest_piece.rows];
  /// How far in the patch the next column's pixels are from this one's.
  Index to_next;
};

struct Piece {
  /// The place of its first weight in the filter.
  Index top, left;
  Index height;
  /// Whether it is the first to meet its lowest rows of pixels, which then come from main memory.
  bool leads;
  std::vector<Column> columns;
};

inline std::vector<Piece> cut_into_pieces(ConstFloatView filter, Shape stride, Index tallest) {
  std::vector<Piece> pieces;
  for (Index first = 0; first < std::min(stride.rows, filter.rows); ++first) {
    const ConstFloatView taken{filter.row(first), ceil_div(filter.rows - first, stride.rows), filter.cols,
                               filter.stride * stride.rows};
    for (const Range rows : pieces_of_at_most({0, taken.rows}, tallest)) {
      for (const Range cols : pieces_of_at_most({0, taken.cols}, largest_piece.cols)) {
        std::vector<Column> columns(cols.size());
        for (Index v = 0; v < cols.size(); ++v) {
          for (Index u = 0; u < rows.size(); ++u)
            columns[v].weights[u] = taken(rows.begin + u, cols.begin + v);
          columns[v].to_next = place_in_patch(v + 1, stride.cols) - place_in_patch(v, stride.cols);
        }
        pieces.push_back({first + rows.begin * stride.rows, cols.begin, rows.size(), rows.end == taken.rows,
                          std::move(columns)});
      }
    }
  }
  return pieces;
}

}  // namespace kplab::conv
