#include "core/sparse_formats.hpp"

namespace kplab {
namespace {

Index position_count(const SparseMatrix::Layout& layout) {
  if (layout.format == SparseFormat::csr) return layout.shape.rows + 1;
  return layout.format == SparseFormat::dia ? layout.count : 0;
}

Shape value_shape(const SparseMatrix::Layout& layout) {
  return {layout.count, layout.format == SparseFormat::csr ? 1 : layout.shape.rows};
}

template <class T>
View<std::byte> bytes_of(Matrix<T>& array) {
  return as_row(reinterpret_cast<std::byte*>(array.data()), array.size() * static_cast<Index>(sizeof(T)));
}

}  // namespace

double SparseMatrix::Layout::slots() const {
  return value_shape(*this).elements();
}

double SparseMatrix::Layout::bytes() const {
  const double slot_bytes = sizeof(double) + (format == SparseFormat::dia ? 0 : sizeof(Column));
  return slot_bytes * slots() + sizeof(Index) * static_cast<double>(position_count(*this));
}

SparseMatrix::SparseMatrix(Layout layout)
    : layout_(layout),
      positions_(1, position_count(layout)),
      columns_(layout.format == SparseFormat::dia ? Shape{} : value_shape(layout)),
      values_(value_shape(layout)) {}

SparseMatrix::SparseMatrix(const CsrView& a, Range window, SparseFormat format) {
  const Shape shape{a.rows, window.size()};
  if (format == SparseFormat::csr) {
    *this = SparseMatrix({format, shape, a.entries()});
    fill_csr(a, window.begin);
  } else if (format == SparseFormat::dia) {
    const std::vector<Index> offsets = diagonal_offsets(a);
    *this = SparseMatrix({format, shape, static_cast<Index>(offsets.size())});
    fill_dia(a, window.begin, offsets);
  } else {
    *this = SparseMatrix({format, shape, longest_row(a)});
    fill_ell(a, window.begin);
  }
}

void SparseMatrix::fill_csr(const CsrView& a, Index first_col) {
  const Index first = a.row_starts[0];
  for (Index i = 0; i <= a.rows; ++i) positions_(0, i) = a.row_starts[i] - first;
  for (Index k = 0; k < layout_.count; ++k) {
    columns_.data()[k] = static_cast<Column>(a.columns[first + k] - first_col);
    values_.data()[k] = a.values[first + k];
  }
}

void SparseMatrix::fill_dia(const CsrView& a, Index first_col, const std::vector<Index>& offsets) {
  for (Index d = 0; d < layout_.count; ++d) positions_(0, d) = offsets[d] - first_col;
  std::fill_n(values_.data(), values_.size(), dia_padding);
  for (Index i = 0; i < a.rows; ++i) {
    Index d = 0;
    for (Index k = a.row(i).begin; k < a.row(i).end; ++k) {
      while (offsets[d] != a.columns[k] - i) ++d;
      values_(d, i) = is_dia_padding(a.values[k]) ? 0.0 : a.values[k];
    }
  }
}

void SparseMatrix::fill_ell(const CsrView& a, Index first_col) {
  for (Index i = 0; i < a.rows; ++i) {
    for (Index slot = 0; slot < layout_.count; ++slot) {
      const Index k = a.row(i).begin + slot;
      const bool used = k < a.row(i).end;
      columns_(slot, i) = used ? static_cast<Column>(a.columns[k] - first_col) : ell_padding;
      values_(slot, i) = used ? a.values[k] : 0;
    }
  }
}

SparseView SparseMatrix::view() const {
  const auto [rows, cols] = layout_.shape;
  if (layout_.format == SparseFormat::csr) {
    return CsrView{rows, cols, positions_.data(), columns_.data(), values_.data()};
  }
  if (layout_.format == SparseFormat::dia) {
    return DiaView{rows, cols, layout_.count, positions_.data(), values_.data()};
  }
  return EllView{rows, cols, layout_.count, columns_.data(), values_.data()};
}

std::array<View<std::byte>, 3> SparseMatrix::arrays() {
  return {bytes_of(positions_), bytes_of(columns_), bytes_of(values_)};
}

std::vector<Index> diagonal_offsets(const CsrView& a) {
  Index lowest = a.cols;
  Index highest = -a.rows;
  for (Index i = 0; i < a.rows; ++i) {
    if (a.row(i).empty()) continue;
    lowest = std::min(lowest, a.columns[a.row(i).begin] - i);
    highest = std::max(highest, a.columns[a.row(i).end - 1] - i);
  }
  std::vector<bool> seen(std::max<Index>(0, highest - lowest + 1));
  std::vector<Index> offsets;
  for (Index i = 0; i < a.rows; ++i) {
    for (Index k = a.row(i).begin; k < a.row(i).end; ++k) {
      const Index offset = a.columns[k] - i;
      if (seen[offset - lowest]) continue;
      seen[offset - lowest] = true;
      offsets.push_back(offset);
    }
  }
  std::sort(offsets.begin(), offsets.end());
  return offsets;
}

Index longest_row(const CsrView& a) {
  Index longest = 0;
  for (Index i = 0; i < a.rows; ++i) longest = std::max(longest, a.row(i).size());
  return longest;
}

}  // namespace kplab
