// y = a x on the GPU. Every pointer is to device memory, x and y have no padding, and y is not empty.
#pragma once

#include "core/sparse_formats.hpp"
#include "cuda/cusparse.hpp"
#include "cuda/memory.hpp"

namespace kplab::cuda {

/// `entries` is given because the host cannot read it from `a`.
void spmv_csr(const CsrView& a, Index entries, View<const double> x, View<double> y);
void spmv_dia(const DiaView& a, View<const double> x, View<double> y);
void spmv_ell(const EllView& a, View<const double> x, View<double> y);

/// A sparse matrix's arrays on the GPU. Each upload returns the product of that matrix, ready to launch on
/// this x and y until the next upload.
class DeviceSparse {
 public:
  std::function<void()> upload(const SparseView& a, View<const double> x, View<double> y);
  std::function<void()> upload(Cusparse& cusparse, const CsrView& a, View<const double> x, View<double> y);

 private:
  DeviceMatrix<Index> positions_;
  DeviceMatrix<int> narrow_row_starts_;
  DeviceMatrix<Column> columns_;
  DeviceMatrix<double> values_;
};

}  // namespace kplab::cuda
