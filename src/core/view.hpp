#pragma once

#include <algorithm>
#include <type_traits>

#include "core/index.hpp"

namespace kplab {

/// A row-major window on memory that someone else owns. `stride` elements separate one row from the next.
template <class T>
struct View {
  T* data = nullptr;
  Index rows = 0;
  Index cols = 0;
  Index stride = 0;

  T* row(Index i) const { return data + i * stride; }
  T& operator()(Index i, Index j) const { return data[i * stride + j]; }

  Shape shape() const { return {rows, cols}; }
  Index size() const { return rows * cols; }
  bool empty() const { return rows <= 0 || cols <= 0; }
  bool contiguous() const { return stride == cols || rows <= 1; }

  View block(Block part) const {
    T* corner = part.empty() ? data : row(part.rows.begin) + part.cols.begin;
    return {corner, part.rows.size(), part.cols.size(), stride};
  }
  View row_band(Range part) const { return block({part, {0, cols}}); }
  View col_band(Range part) const { return block({{0, rows}, part}); }

  operator View<const T>() const requires(!std::is_const_v<T>) { return {data, rows, cols, stride}; }
};

using FloatView = View<float>;
using ConstFloatView = View<const float>;

/// `count` adjacent elements as a view of one row.
template <class T>
View<T> as_row(T* data, Index count) {
  return {data, 1, count, count};
}

template <class T>
void fill(View<T> target, std::type_identity_t<T> value) {
  if (target.empty()) return;
  for (Index i = 0; i < target.rows; ++i) std::fill_n(target.row(i), target.cols, value);
}

template <class T>
void copy(std::type_identity_t<View<const T>> source, View<T> target) {
  if (source.empty()) return;
  for (Index i = 0; i < source.rows; ++i) std::copy_n(source.row(i), source.cols, target.row(i));
}

}  // namespace kplab
