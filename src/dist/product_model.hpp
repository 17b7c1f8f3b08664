// The cost model of gemm under `--schedule overlap`: bytes over the link, operations over the cores.
#pragma once

#include "dist/pipeline_plan.hpp"

namespace kplab {

/// How C is divided. The far hosts get its bottom left corner, so they need only `far_rows` of A and
/// `far_cols` of B; a squarish corner is the most work for the fewest bytes. Host 0 computes the rest.
struct ProductSplit {
  Index far_rows = 0;
  Index far_cols = 0;
  /// The far rows that are multiplied panel by panel while B arrives. The others follow, strip by strip.
  Index head_rows = 0;
};

double predict_seconds(Index m, Index n, Index k, const ProductSplit& split, const Speeds& speeds);

/// The split with the least predicted time in which every rank has a row. Needs m >= the number of ranks.
ProductSplit best_split(Index m, Index n, Index k, const Speeds& speeds);

/// B travels in this many panels at least, and each far rank's other rows in this many strips at most.
constexpr Index fewest_panels = 16;
constexpr Index most_strips = 4;
/// A rank's last strip goes home in this many pieces, so that little is left to send when it ends.
constexpr Index last_strip_pieces = 4;

}  // namespace kplab
