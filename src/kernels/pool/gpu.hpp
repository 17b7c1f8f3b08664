// Local kernels that copy their input to the GPU, compute there, and copy the result back.
#pragma once

#include "kernels/pool/command.hpp"

namespace kplab::pool {

LocalPool make_cuda(Context& context);

}  // namespace kplab::pool
