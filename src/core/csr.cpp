#include "core/csr.hpp"

#include <numeric>

namespace kplab {
namespace {

void sort_by_column(Column* columns, double* values, Index count, std::vector<SparseEntry>& scratch) {
  if (std::is_sorted(columns, columns + count)) return;
  scratch.resize(count);
  // `row` holds the old position, so that duplicates are always summed in the file's order.
  for (Index k = 0; k < count; ++k) scratch[k] = {static_cast<Column>(k), columns[k], values[k]};
  std::sort(scratch.begin(), scratch.end(), [](const SparseEntry& a, const SparseEntry& b) {
    return a.col != b.col ? a.col < b.col : a.row < b.row;
  });
  for (Index k = 0; k < count; ++k) {
    columns[k] = scratch[k].col;
    values[k] = scratch[k].value;
  }
}

void sort_rows_and_sum_duplicates(CsrMatrix& matrix) {
  Index* starts = matrix.row_starts.data();
  Column* columns = matrix.columns.data();
  double* values = matrix.values.data();
  std::vector<SparseEntry> scratch;
  Index kept = 0;
  for (Index i = 0; i < matrix.shape.rows; ++i) {
    const Range row{starts[i], starts[i + 1]};
    sort_by_column(columns + row.begin, values + row.begin, row.size(), scratch);
    starts[i] = kept;
    for (Index k = row.begin; k < row.end; ++k) {
      if (k > row.begin && columns[k] == columns[kept - 1]) {
        values[kept - 1] += values[k];
      } else {
        columns[kept] = columns[k];
        values[kept++] = values[k];
      }
    }
  }
  starts[matrix.shape.rows] = kept;
}

}  // namespace

CsrMatrix::CsrMatrix(Shape shape, Index entries)
    : shape(shape), row_starts(1, shape.rows + 1), columns(1, entries), values(1, entries) {
  row_starts.data()[0] = 0;
}

CsrMatrix to_csr(Shape shape, const std::vector<SparseEntry>& entries) {
  CsrMatrix matrix(shape, static_cast<Index>(entries.size()));
  // A counting sort. `next[i]` moves from row i's start to its end, which is the start of row i + 1.
  Index* next = matrix.row_starts.data() + 1;
  std::fill_n(next, shape.rows, 0);
  for (const SparseEntry& entry : entries) {
    if (entry.row + 1 < shape.rows) ++next[entry.row + 1];
  }
  std::partial_sum(next, next + shape.rows, next);
  for (const SparseEntry& entry : entries) {
    // Entries in random order would each wait for two cache misses.
    constexpr Index ahead = 16;
    if (&entries.back() - &entry > 2 * ahead) {
      __builtin_prefetch(next + (&entry)[2 * ahead].row);
      __builtin_prefetch(matrix.columns.data() + next[(&entry)[ahead].row], 1);
      __builtin_prefetch(matrix.values.data() + next[(&entry)[ahead].row], 1);
    }
    const Index k = next[entry.row]++;
    matrix.columns.data()[k] = entry.col;
    matrix.values.data()[k] = entry.value;
  }
  sort_rows_and_sum_duplicates(matrix);
  return matrix;
}

CsrMatrix to_csr(View<const double> dense) {
  Index zeros = 0;
  for (Index i = 0; i < dense.rows; ++i) zeros += std::count(dense.row(i), dense.row(i) + dense.cols, 0.0);
  CsrMatrix matrix(dense.shape(), dense.size() - zeros);
  Index k = 0;
  for (Index i = 0; i < dense.rows; ++i) {
    for (Index j = 0; j < dense.cols; ++j) {
      if (dense(i, j) == 0) continue;
      matrix.columns.data()[k] = static_cast<Column>(j);
      matrix.values.data()[k++] = dense(i, j);
    }
    matrix.row_starts.data()[i + 1] = k;
  }
  return matrix;
}

}  // namespace kplab
