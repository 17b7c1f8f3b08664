// What spmv's two distributions share.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/sparse_formats.hpp"
#include "dist/sparse_rows.hpp"

namespace kplab::dist {

/// y = A x on one rank. x has a row for each column of A, and y for each row; both are contiguous. It must
/// write all of y. Rows of x that no entry of A refers to may hold NaN.
using LocalSpmv = std::function<void(const SparseView& a, View<const double> x, View<double> y)>;

/// Rows that one call of the local kernel multiplies.
struct SparsePiece {
  /// Counted in the whole matrix.
  Range rows;
  SparseMatrix matrix;
};

/// A hash that shows whether a kernel changed its input.
class Fingerprint {
 public:
  /// The bytes of a contiguous view.
  template <class T>
  Fingerprint& add(View<T> data) {
    add_bytes(reinterpret_cast<const std::byte*>(data.data), data.size() * static_cast<Index>(sizeof(T)));
    return *this;
  }
  Fingerprint& add(std::vector<SparsePiece>& pieces);

  bool operator==(const Fingerprint&) const = default;

 private:
  void add_bytes(const std::byte* bytes, Index count);

  std::uint64_t hash_ = 0;
};

}  // namespace kplab::dist
