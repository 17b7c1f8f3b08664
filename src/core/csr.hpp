// Compressed sparse rows: the form in which a sparse matrix is read, made and sent.
#pragma once

#include <cstdint>
#include <vector>

#include "core/matrix.hpp"

namespace kplab {

/// A column's number. It is narrow because a sparse product's speed is set by the bytes that it reads.
using Column = std::int32_t;

/// Row i holds the entries `row_starts[i]` to `row_starts[i + 1] - 1`, in ascending order of column.
struct CsrView {
  Index rows = 0;
  Index cols = 0;
  const Index* row_starts = nullptr;
  const Column* columns = nullptr;
  const double* values = nullptr;

  Range row(Index i) const { return {row_starts[i], row_starts[i + 1]}; }
  Index entries() const { return row_starts[rows] - row_starts[0]; }
  /// A band shares the arrays of the whole, so its `row_starts` need not begin with 0.
  CsrView row_band(Range band) const { return {band.size(), cols, row_starts + band.begin, columns, values}; }
};

struct CsrMatrix {
  CsrMatrix() : CsrMatrix({0, 0}, 0) {}
  /// Room for `entries`. Only `row_starts[0]` is set.
  CsrMatrix(Shape shape, Index entries);

  static double bytes(Index rows, double entries) { return 8 * static_cast<double>(rows + 1) + 12 * entries; }
  CsrView view() const { return {shape.rows, shape.cols, row_starts.data(), columns.data(), values.data()}; }

  Shape shape;
  Matrix<Index> row_starts;
  Matrix<Column> columns;
  Matrix<double> values;
};

struct SparseEntry {
  Column row;
  Column col;
  double value;
};

/// From entries in any order. Those in the same place are summed, and explicit zeros are kept.
CsrMatrix to_csr(Shape shape, const std::vector<SparseEntry>& entries);
/// From the elements that are not zero.
CsrMatrix to_csr(View<const double> dense);

}  // namespace kplab
