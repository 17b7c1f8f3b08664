#pragma once

#include <functional>
#include <memory>

#include "core/view.hpp"

namespace kplab::cuda {

/// A sparse matrix in compressed rows, on the GPU.
struct DeviceCsr {
  Shape shape;
  Index entries = 0;
  const int* row_starts = nullptr;
  const int* columns = nullptr;
  const double* values = nullptr;
};

class Cusparse {
 public:
  Cusparse();
  ~Cusparse();

  /// Lets cuSPARSE study y = a x, and returns the launch, which is good until the next plan. x and y are on
  /// the GPU and have no padding.
  std::function<void()> plan(const DeviceCsr& a, View<const double> x, View<double> y);

 private:
  struct Api;
  std::unique_ptr<Api> api_;
};

}  // namespace kplab::cuda
