// Copying the matrices takes longer than cuda-split's product. But the card can copy in, compute and copy out
// at the same time, and a band of C needs only B and the same band of A:
//
//     copy in    [     B     ][ A0 ][ A1 ][ A2 ][ A3 ]
//     compute                 [B]   [0]   [1]   [2]   [3]
//     copy out                         [ C0 ][ C1 ][ C2 ][ C3 ]
//
// Each line is a stream, and events hold a step back until the one above it has finished. So the whole takes
// the time to copy A and B in, plus that of the last band's product and copy.

#include <vector>

#include "cuda/device.hpp"
#include "kernels/gemm/device.hpp"

namespace kplab::cuda {
namespace {

/// More bands leave less to do at the end, but a band with few rows cannot keep the card busy.
Index band_rows(Index rows) {
  constexpr Index most_bands = 8;
  constexpr Index fewest_rows = 1024;
  return std::max(fewest_rows, round_up(ceil_div(rows, most_bands), 256));
}

}  // namespace

bool SplitPipeline::suits(Shape a) {
  return a.cols >= SplitGemm::least_terms && a.rows > band_rows(a.rows);
}

SplitPipeline::Result SplitPipeline::operator()(ConstFloatView a, ConstFloatView b, FloatView c,
                                                GemmArrays& device, SplitGemm& split) const {
  const FloatView device_a = device.a.resize(a.shape());
  const FloatView device_b = device.b.resize(b.shape());
  const Event start;
  start.hold_back(copy_in_.get());
  const FloatView device_c = device.c.resize_as_nan(c.shape());

  struct Step {
    Event begin, end;
  };
  std::vector<Step> steps;
  const auto compute_after_copy = [&](const auto& work) {
    Event(copy_in_.get()).hold_back(default_stream);
    Event begin;
    work();
    steps.push_back({std::move(begin), Event()});
  };

  // Nothing here waits: the host only fills the three streams.
  start_transfer(b, device_b, copy_in_.get());
  compute_after_copy([&] { split.start(device_b); });
  const Index rows = band_rows(c.rows);
  for (Index first = 0; first < c.rows; first += rows) {
    const Range band{first, std::min(first + rows, c.rows)};
    start_transfer(a.row_band(band), device_a.row_band(band), copy_in_.get());
    compute_after_copy([&] { split.multiply(device_a.row_band(band), device_c.row_band(band)); });
    steps.back().end.hold_back(copy_out_.get());
    start_transfer(device_c.row_band(band), c.row_band(band), copy_out_.get());
  }

  PhaseSeconds seconds;
  seconds.collect = Event(copy_out_.get()).seconds_since(steps.back().end);
  for (const Step& step : steps) seconds.compute += step.end.seconds_since(step.begin);
  seconds.distribute = steps.back().end.seconds_since(start) - seconds.compute;

  const SplitGemm::Outcome outcome = split.finish();
  if (outcome != SplitGemm::Outcome::split) {
    seconds.compute += device_seconds([&] { gemm_registers(device_a, device_b, device_c); });
    seconds.collect += device_seconds([&] { device.c.download(c); });
  }
  return {outcome, seconds};
}

}  // namespace kplab::cuda
