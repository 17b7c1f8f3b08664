// What spmv's two distributions share.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/fingerprint.hpp"
#include "core/generator.hpp"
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
  /// The bits of a contiguous view, which is a whole number of 32-bit words.
  template <class T>
  Fingerprint& add(View<T> data) {
    const Index words = data.size() * static_cast<Index>(sizeof(T)) / 4;
    hash_ = random_word(hash_, fingerprint(as_row(reinterpret_cast<const float*>(data.data), words)));
    return *this;
  }
  Fingerprint& add(std::vector<SparsePiece>& pieces) {
    for (SparsePiece& piece : pieces) {
      for (const View<std::byte> array : piece.matrix.arrays()) add(array);
    }
    return *this;
  }

  bool operator==(const Fingerprint&) const = default;

 private:
  std::uint64_t hash_ = 0;
};

}  // namespace kplab::dist
