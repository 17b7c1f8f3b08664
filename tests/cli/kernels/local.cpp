// Right local kernels, as a student might write them. test_own_kernel.py edits faults into them.
#include <kplab/kernel.hpp>

using namespace kplab::v1;

void kplab::v1::gemm(Input a, Input b, Output c) {
#pragma omp parallel for if (c.rows > 64)
  for (Index i = 0; i < c.rows; ++i) {
    for (Index j = 0; j < c.cols; ++j) c(i, j) = 0;
    for (Index t = 0; t < a.cols; ++t) {
      for (Index j = 0; j < c.cols; ++j) c(i, j) += a(i, t) * b(t, j);
    }
  }
  // end of gemm
}

void kplab::v1::conv(Input image, Input filter, Size stride, Output output) {
  const Index taps = filter.rows * filter.cols;
  auto* patch = new float[taps]();
  for (Index y = 0; y < output.rows; ++y) {
    for (Index x = 0; x < output.cols; ++x) {
      const float* corner = &image(y * stride.rows, x * stride.cols);
      for (Index t = 0; t < taps; ++t) patch[t] = corner[t / filter.cols * image.stride + t % filter.cols];
      float sum = 0;
      for (Index t = 0; t < taps; ++t) sum += patch[t] * filter(t / filter.cols, t % filter.cols);
      output(y, x) = sum;
    }
  }
  delete[] patch;
}

void kplab::v1::pool(Input image, Size window, Size stride, Pooling op, Output output) {
  for (Index i = 0; i < output.rows; ++i) {
    for (Index j = 0; j < output.cols; ++j) {
      float largest = image(i * stride.rows, j * stride.cols);
      float total = 0;
      for (Index u = 0; u < window.rows; ++u) {
        for (Index v = 0; v < window.cols; ++v) {
          const float value = image(i * stride.rows + u, j * stride.cols + v);
          if (value > largest || __builtin_isnan(value) != 0) largest = value;
          total += value;
        }
      }
      output(i, j) = op == Pooling::max ? largest : total / static_cast<float>(window.rows * window.cols);
    }
  }
}

void kplab::v1::spmv(Csr a, const double* x, double* y) {
  for (Index i = 0; i < a.rows; ++i) {
    double sum = 0;
    for (Index e = a.row_starts[i]; e < a.row_starts[i + 1]; ++e) sum += a.values[e] * x[a.columns[e]];
    y[i] = sum;
  }
}
