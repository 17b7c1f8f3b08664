// The three forms in which a kernel may be given a sparse matrix.
#pragma once

#include <array>
#include <cstring>
#include <variant>

#include "core/csr.hpp"

namespace kplab {

enum class SparseFormat { csr, dia, ell };

/// Diagonals, column-major: `values[d * rows + i]` is element (i, i + offsets[d]). Offsets ascend.
struct DiaView {
  Index rows = 0;
  Index cols = 0;
  Index diagonals = 0;
  const Index* offsets = nullptr;
  const double* values = nullptr;
};

/// What a diagonal holds where the matrix has no entry. A kernel must skip it, since 0 times an Inf or NaN in
/// x is NaN. An explicit zero is stored as +0, and does count.
constexpr double dia_padding = -0.0;

inline bool is_dia_padding(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits == std::uint64_t{1} << 63;
}

/// Rows padded to one width, column-major: row i's entry number s is at `s * rows + i` in both arrays.
struct EllView {
  Index rows = 0;
  Index cols = 0;
  Index width = 0;
  const Column* columns = nullptr;
  const double* values = nullptr;
};

/// The column of the slots after a row's last entry. Their value is 0.
constexpr Column ell_padding = -1;

/// A CsrView in here has `row_starts[0] == 0`.
using SparseView = std::variant<CsrView, DiaView, EllView>;

/// A matrix that owns its arrays, in any of the formats.
class SparseMatrix {
 public:
  struct Layout {
    SparseFormat format = SparseFormat::csr;
    Shape shape;
    /// CSR's entries, DIA's diagonals or ELL's width.
    Index count = 0;

    double slots() const;
    double bytes() const;
  };

  /// Uninitialised, for a rank to receive into.
  explicit SparseMatrix(Layout layout);
  /// Converts `a`, whose entries all lie in the columns `window`. Those are renumbered from 0.
  SparseMatrix(const CsrView& a, Range window, SparseFormat format);

  Layout layout() const { return layout_; }
  SparseView view() const;
  /// Each array as one row of bytes.
  std::array<View<std::byte>, 3> arrays();

 private:
  void fill_csr(const CsrView& a, Index first_col);
  void fill_dia(const CsrView& a, Index first_col, const std::vector<Index>& offsets);
  void fill_ell(const CsrView& a, Index first_col);

  Layout layout_;
  /// CSR's row starts or DIA's offsets.
  Matrix<Index> positions_;
  Matrix<Column> columns_;
  Matrix<double> values_;
};

/// Column minus row, for each diagonal that has an entry, ascending.
std::vector<Index> diagonal_offsets(const CsrView& a);
Index longest_row(const CsrView& a);

}  // namespace kplab
