#include "run/gpu.hpp"

#include <fmt/core.h>

#include "core/matrix.hpp"
#include "kernels/gemm/device.hpp"
#include "problems/gemm/command.hpp"

namespace kplab::gemm {
namespace {

using DeviceGemm = std::function<void(ConstFloatView a, ConstFloatView b, FloatView c)>;

void add_to_host(const cuda::DeviceMatrix<float>& product, FloatView c) {
  Matrix<float> term(c.shape());
  product.download(term.view());
#pragma omp parallel for schedule(static)
  for (Index i = 0; i < c.rows; ++i) {
    for (Index j = 0; j < c.cols; ++j) c(i, j) += term(i, j);
  }
}

LocalGemm with_copies(
    Gpu gpu, const DeviceGemm& multiply,
    const std::shared_ptr<cuda::GemmArrays>& device = std::make_shared<cuda::GemmArrays>()) {
  return [gpu, multiply, device](ConstFloatView a, ConstFloatView b, FloatView c, Update update) {
    if (c.empty() || a.cols == 0) {
      if (update == Update::overwrite) fill(c, 0);
      return;
    }
    gpu.run({.copy_in =
                 [&] {
                   device->a.upload(a);
                   device->b.upload(b);
                   device->c.resize_as_nan(c.shape());
                 },
             .compute = [&] { multiply(device->a.view(), device->b.view(), device->c.view()); },
             .copy_out =
                 [&] { update == Update::overwrite ? device->c.download(c) : add_to_host(device->c, c); }});
  };
}

std::string why_not_split(cuda::SplitGemm::Outcome outcome) {
  using Outcome = cuda::SplitGemm::Outcome;
  if (outcome == Outcome::not_finite) return "the input holds NaN or Inf";
  if (outcome == Outcome::wide_range) return "a row of A or a column of B spans too wide a range for fp16";
  return fmt::format("splitting needs sums of at least {} terms", cuda::SplitGemm::least_terms);
}

}  // namespace

LocalGemm make_cuda_naive(Context& context) {
  const int block = threads_per_block(context.options);
  const Gpu gpu(context);
  context.record.details.emplace_back("block", Index{block});
  return with_copies(gpu, [block](auto a, auto b, auto c) { cuda::gemm_naive(a, b, c, block); });
}

LocalGemm make_cuda_tiled(Context& context) {
  return with_copies(Gpu(context), cuda::gemm_tiled);
}

LocalGemm make_cuda(Context& context) {
  return with_copies(Gpu(context), cuda::gemm_registers);
}

LocalGemm make_cublas(Context& context) {
  const Gpu gpu(context);
  return with_copies(gpu, [cublas = std::make_shared<cuda::Cublas>()](auto a, auto b, auto c) {
    cublas->multiply(a, b, c);
  });
}

LocalGemm make_cuda_split(Context& context) {
  const Gpu gpu(context);
  const auto split = std::make_shared<cuda::SplitGemm>();
  const auto pipeline = std::make_shared<cuda::SplitPipeline>();
  const auto device = std::make_shared<cuda::GemmArrays>();
  const auto report = [&context](cuda::SplitGemm::Outcome outcome) {
    if (outcome == cuda::SplitGemm::Outcome::split) return;
    context.fallback = "cuda-split fell back to plain fp32: " + why_not_split(outcome);
  };
  const LocalGemm in_turn = with_copies(
      gpu, [=](auto a, auto b, auto c) { report((*split)(a, b, c)); }, device);
  return [=](ConstFloatView a, ConstFloatView b, FloatView c, Update update) {
    // A product that is added to C cannot be copied straight into it.
    if (update != Update::overwrite || !cuda::SplitPipeline::suits(a.shape()) || c.empty())
      return in_turn(a, b, c, update);
    const auto [outcome, seconds] = (*pipeline)(a, b, c, *device, *split);
    timeline().add_device_time(seconds);
    report(outcome);
  };
}

}  // namespace kplab::gemm
