// Make it a matrix product. Copy each window into a column of a patch matrix; the filter, as one row, times
// that matrix is the output, and BLAS does the arithmetic. The copy is as many times larger than the image as
// the filter has taps, so it is made a piece at a time, small enough to stay in the cache.
#include <vector>

#include "kernels/conv/conv.hpp"
#include "kernels/gemm/gemm.hpp"

namespace kplab::conv {

void im2col(ConstFloatView image, ConstFloatView filter, Shape stride, FloatView output) {
  constexpr Index most_patch_elements = 1 << 15;
  const Index taps = filter.size();
  const Index width = std::clamp<Index>(most_patch_elements / taps, 1, output.cols);
  std::vector<float> weights(taps);
  copy(filter, FloatView{weights.data(), filter.rows, filter.cols, filter.cols});

#pragma omp parallel
  {
    std::vector<float> storage(taps * width);
#pragma omp for schedule(static)
    for (Index i = 0; i < output.rows; ++i) {
      for (Index first = 0; first < output.cols; first += width) {
        const FloatView patches{storage.data(), taps, std::min(width, output.cols - first), width};
        for (Index tap = 0; tap < taps; ++tap) {
          const float* source =
              &image(i * stride.rows + tap / filter.cols, first * stride.cols + tap % filter.cols);
          for (Index j = 0; j < patches.cols; ++j) patches(tap, j) = source[j * stride.cols];
        }
        gemm::blas(as_row(weights.data(), taps), patches, as_row(&output(i, first), patches.cols),
                   Update::overwrite);
      }
    }
  }
}

}  // namespace kplab::conv
