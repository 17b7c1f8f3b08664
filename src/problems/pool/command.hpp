#pragma once

#include "kernels/pool/pool.hpp"
#include "problems/implementation.hpp"
#include "problems/window/window.hpp"

namespace kplab::pool {

using LocalPool = std::function<void(ConstFloatView image, const Pooling& pooling, FloatView output)>;

std::vector<Implementation<LocalPool>> implementations();

/// Copies its input to the GPU, computes there, and copies the result back.
LocalPool make_cuda(Context& context);

window::Reference reference(const Pooling& pooling);
double error_limit(const Pooling& pooling);

Kernel kernel();

}  // namespace kplab::pool
