// A student's file as a row of gemm's, conv's or pool's table of implementations. Each is collective.
#pragma once

#include "kernels/conv/command.hpp"
#include "kernels/gemm/command.hpp"
#include "kernels/own/library.hpp"
#include "kernels/pool/command.hpp"

namespace kplab::own {

Implementation<LocalGemm> gemm_row(Context& context);
Implementation<conv::LocalConv> conv_row(Context& context);
Implementation<pool::LocalPool> pool_row(Context& context);

}  // namespace kplab::own
