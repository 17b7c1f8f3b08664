#pragma once

#include <cstdint>
#include <memory>

#include "core/view.hpp"

namespace kplab::cuda {

/// The bits of a 16-bit float, which only the GPU interprets.
using HalfBits = std::uint16_t;

/// cuBLAS's matrix products, on row-major views of device memory.
class Cublas {
 public:
  Cublas();
  ~Cublas();

  /// c = a b in plain fp32.
  void multiply(ConstFloatView a, ConstFloatView b, FloatView c) const;
  /// c = alpha a b + beta c on the tensor cores, which multiply fp16 exactly and add in fp32.
  void multiply(float alpha, View<const HalfBits> a, View<const HalfBits> b, float beta, FloatView c) const;

 private:
  struct Api;
  std::unique_ptr<Api> api_;
};

}  // namespace kplab::cuda
