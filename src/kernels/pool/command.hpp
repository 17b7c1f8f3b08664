#pragma once

#include "kernels/implementation.hpp"
#include "kernels/pool/pool.hpp"
#include "kernels/window/window.hpp"

namespace kplab::pool {

using LocalPool = std::function<void(ConstFloatView image, const Pooling& pooling, FloatView output)>;

std::vector<Implementation<LocalPool>> implementations();

window::Reference reference(const Pooling& pooling);

Kernel kernel();

}  // namespace kplab::pool
