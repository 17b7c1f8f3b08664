#pragma once

#include "dist/distribution.hpp"
#include "dist/stencil.hpp"

namespace kplab {

/// The input that starts on the rank which computes `output`: its windows, up to where the next rank's begin.
Block owned_input(const Stencil& stencil, Block output);

/// conv and pool under `--data local`. With `overlap`, the rows that need no halo are computed while it
/// travels.
std::unique_ptr<Distribution> make_halo_exchange(const Stencil& stencil, bool overlap, Context& context);

}  // namespace kplab
