#pragma once

#include <cstdlib>
#include <memory>

#include "core/view.hpp"

namespace kplab {

/// Memory for std::free, aligned to a cache line, and on huge pages when large. Throws std::bad_alloc.
void* allocate_aligned(Shape shape, std::size_t element_bytes);

/// A row-major matrix that owns its elements. They start uninitialised; a vector is one row or one column.
template <class T>
class Matrix {
 public:
  Matrix() = default;
  explicit Matrix(Shape shape) : shape_(shape), data_(static_cast<T*>(allocate_aligned(shape, sizeof(T)))) {}
  Matrix(Index rows, Index cols) : Matrix(Shape{rows, cols}) {}

  Shape shape() const { return shape_; }
  Index rows() const { return shape_.rows; }
  Index cols() const { return shape_.cols; }
  Index size() const { return shape_.rows * shape_.cols; }

  T* data() { return data_.get(); }
  const T* data() const { return data_.get(); }
  T& operator()(Index i, Index j) { return data()[i * cols() + j]; }
  const T& operator()(Index i, Index j) const { return data()[i * cols() + j]; }

  View<T> view() { return {data(), rows(), cols(), cols()}; }
  View<const T> view() const { return {data(), rows(), cols(), cols()}; }

 private:
  struct Free {
    void operator()(T* memory) const { std::free(memory); }
  };
  Shape shape_;
  std::unique_ptr<T, Free> data_;
};

}  // namespace kplab
