#pragma once

#include "dist/distribution.hpp"
#include "dist/product.hpp"

namespace kplab {

/// The grid of ranks, rows by columns, that keeps the most ranks busy and then moves the least.
Shape summa_grid(Index m, Index n, int ranks);

/// k, cut so that each panel has one owner in every grid row and in every grid column.
std::vector<Range> summa_panels(Index k, Shape grid);

/// gemm under `--data local`. With `look_ahead`, the next panel travels while this one is multiplied.
std::unique_ptr<Distribution> make_summa(const Product& product, bool look_ahead, Context& context);

}  // namespace kplab
