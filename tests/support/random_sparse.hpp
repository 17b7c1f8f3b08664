#pragma once

#include <tuple>
#include <vector>

#include "core/csr.hpp"
#include "support/random_input.hpp"

namespace kplab::test {

/// Signed entries in no order, with duplicates and explicit zeros.
inline std::vector<SparseEntry> random_entries(Random& random, Shape shape, Index count) {
  const Matrix<double> values = random.matrix<double>(1, count);
  std::vector<SparseEntry> entries(count);
  for (Index k = 0; k < count; ++k) {
    entries[k] = {static_cast<Column>(random.between(0, shape.rows - 1)),
                  static_cast<Column>(random.between(0, shape.cols - 1)), k % 11 == 10 ? 0 : values(0, k)};
  }
  return entries;
}

using EntryList = std::vector<std::tuple<Index, Index, double>>;

inline EntryList listed(const CsrView& a) {
  EntryList list;
  for (Index i = 0; i < a.rows; ++i) {
    for (Index k = a.row(i).begin; k < a.row(i).end; ++k) list.emplace_back(i, a.columns[k], a.values[k]);
  }
  return list;
}

}  // namespace kplab::test
