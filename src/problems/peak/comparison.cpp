#include "problems/peak/comparison.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "core/caches.hpp"
#include "core/text.hpp"
#include "kernels/conv/conv.hpp"
#include "kernels/gemm/gemm.hpp"
#include "problems/conv/command.hpp"
#include "problems/gemm/sample.hpp"

namespace kplab::peak {
namespace {

/// kplab's kernel, and OpenBLAS's.
using Pair = std::array<std::function<void()>, 2>;

/// The two take turns for about a third of a second, and each one's best turn counts.
std::vector<Scalar> compared_row(const std::string& work, double flops, const Pair& kernels,
                                 double peak_gflops) {
  const int calls_in_a_turn = static_cast<int>(std::ceil(1e7 / flops));
  std::array<double, 2> gflops{};
  const double start = MPI_Wtime();
  for (int turn = 0; turn < 2 || MPI_Wtime() - start < 0.3; ++turn) {
    for (const int i : {0, 1}) {
      const double before = MPI_Wtime();
      for (int call = 0; call < calls_in_a_turn; ++call) kernels[i]();
      gflops[i] = std::max(gflops[i], calls_in_a_turn * flops / (MPI_Wtime() - before) / 1e9);
    }
  }
  return {work, gflops[0], gflops[1], std::round(100 * gflops[0] / gflops[1]) / 100,
          static_cast<Index>(std::lround(100 * gflops[0] / peak_gflops))};
}

Verdict compare_gemm(Index m, Index n, Index k, double peak_gflops, Table& table) {
  gemm::Sample sample(m, n, k);
  table.rows.push_back(compared_row(
      fmt::format("gemm {}x{}x{}", m, n, k), sample.flops(),
      {[&] { sample.multiply(gemm::simd); }, [&] { sample.multiply(gemm::blas); }}, peak_gflops));
  Verdict verdict = sample.check(gemm::simd);
  verdict.merge(sample.check(gemm::blas));
  return verdict;
}

/// OpenBLAS's part is `im2col`.
Verdict compare_conv(Index taps, double peak_gflops, Table& table) {
  constexpr Index side = 1024;
  Stencil stencil;
  stencil.image = {side, side};
  stencil.window = {taps, taps};
  Matrix<float> image(stencil.image);
  Matrix<float> filter(stencil.window);
  Generator({}, 1, Operand::first, side).generate(image.view());
  Generator({}, 1, Operand::second, taps).generate(filter.view());
  std::array outputs{Matrix<float>(stencil.output_shape()), Matrix<float>(stencil.output_shape())};
  for (Matrix<float>& output : outputs) fill(output.view(), NAN);
  const Block all = whole(stencil.output_shape());
  table.rows.push_back(
      compared_row(fmt::format("conv {}, {}x{}", side, taps, taps), stencil.flops(stencil.complete(all)),
                   {[&] { conv::simd(image.view(), filter.view(), stencil.stride, outputs[0].view()); },
                    [&] { conv::im2col(image.view(), filter.view(), stencil.stride, outputs[1].view()); }},
                   peak_gflops));

  const window::Reference exactly = conv::reference(filter.view(), 1);
  const InputReader reader(Part{whole(stencil.image), image.view()});
  Verdict verdict;
  for (const Matrix<float>& output : outputs)
    verdict.merge(
        window::check(stencil, exactly, float_limit(filter.size()), reader, output.view(), {0, all}));
  return verdict;
}

void describe_for_owners(Record& record) {
  for (const auto& [name, value] : record.machine) {
    if (name != "host" && name != "mpi")
      record.lines.push_back(fmt::format("{:<9} {}", name, text_of(value)));
  }
  record.lines.push_back(fmt::format("{:<9} {} KiB and {} KiB a core{}", "caches",
                                     caches().first_level_bytes >> 10, caches().second_level_bytes >> 10,
                                     caches().known ? "" : " (assumed: Linux does not say)"));
}

}  // namespace

Verdict compare_kernels(double peak_gflops, Context& context) {
  describe_for_owners(context.record);
  Table table{"kernels", {"work", "simd_gflops", "blas_gflops", "ratio", "percent_of_peak"}};
  Verdict verdict;
  for (const Index side : {64, 128, 500, 1024, 2000})
    verdict.merge(compare_gemm(side, side, side, peak_gflops, table));
  for (const Index thin : {1, 16}) {
    verdict.merge(compare_gemm(4096, thin, 4096, peak_gflops, table));
    verdict.merge(compare_gemm(thin, 4096, 4096, peak_gflops, table));
  }
  verdict.merge(compare_gemm(4096, 4096, 16, peak_gflops, table));
  verdict.merge(compare_gemm(64, 64, 65536, peak_gflops, table));
  for (const Index taps : {3, 7, 15}) verdict.merge(compare_conv(taps, peak_gflops, table));
  context.record.tables.push_back(table);
  return verdict;
}

}  // namespace kplab::peak
