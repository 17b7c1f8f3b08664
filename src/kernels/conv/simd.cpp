// Vector registers. Neighbouring outputs use neighbouring pixels, so one instruction applies a weight to a
// whole vector of them. Each thread takes a band of rows, in one of two ways: few_taps.cpp for a small
// filter, which waits for memory, and tiles.cpp for any other.
#include <omp.h>

#include "core/partition.hpp"
#include "core/streaming.hpp"
#include "kernels/conv/conv.hpp"
#include "kernels/conv/ways.hpp"

namespace kplab::conv {

void simd(ConstFloatView image, ConstFloatView filter, Shape stride, FloatView output) {
  if (output.empty()) return;
  const bool streamed = worth_streaming(output.size());
  const bool small = filter.size() <= few_taps && stride.rows == stride.cols && stride.cols <= 2 &&
                     output.cols >= floats_per_cache_line;
#pragma omp parallel if (output.shape().elements() * filter.shape().elements() > (1 << 17))
  {
    const Range mine = even_share({0, output.rows}, omp_get_num_threads(), omp_get_thread_num());
    if (!mine.empty()) {
      const ConstFloatView pixels = image.row_band({mine.begin * stride.rows, image.rows});
      if (small) {
        by_few_taps(pixels, filter, stride.cols, output.row_band(mine), streamed);
      } else {
        by_tiles(pixels, filter, stride, output.row_band(mine), streamed);
      }
    }
    finish_streaming();
  }
}

}  // namespace kplab::conv
