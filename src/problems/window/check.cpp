#include "core/partition.hpp"
#include "problems/window/window.hpp"

namespace kplab::window {

Verdict check(const Stencil& stencil, const Reference& reference, double limit, const InputReader& image,
              ConstFloatView result, const Share& share) {
  constexpr Index parts_for_threads = 64;
  constexpr Index widest_piece = 2048;
  const Index plane_rows = stencil.output_plane().rows;
  const std::vector<Range> pieces = pieces_of_at_most(share.where.cols, widest_piece);
  std::vector<Verdict> verdicts(parts_for_threads, Verdict{limit});

#pragma omp parallel for schedule(dynamic) if (result.size() > (1 << 16))
  for (Index part = 0; part < parts_for_threads; ++part) {
    Verdict verdict{limit};
    std::vector<float> scratch;
    ExactRow exact;
    const Range rows = even_share(share.where.rows, parts_for_threads, part);
    for (Index row = rows.begin; row < rows.end; ++row) {
      // Worked out afresh, so that a fault in the schedules' geometry cannot cancel out.
      const Index top =
          row / plane_rows * stencil.padded_plane().rows + row % plane_rows * stencil.stride.rows;
      for (const Range cols : pieces) {
        const Index left = cols.begin * stencil.stride.cols;
        const Index width = (cols.size() - 1) * stencil.stride.cols + stencil.window.cols;
        exact.values.assign(cols.size(), 0);
        exact.magnitudes.assign(cols.size(), 0);
        reference(image.read({{top, top + stencil.window.rows}, {left, left + width}}, scratch), exact);

        const float* computed = &result(row - share.where.rows.begin, cols.begin - share.where.cols.begin);
        for (Index j = 0; j < cols.size(); ++j) {
          if (verdict.is_first_failure(float_error(computed[j], exact.values[j], exact.magnitudes[j]))) {
            verdict.failure =
                wrong_element(row % plane_rows, cols.begin + j, share.rank, computed[j], exact.values[j]);
            if (stencil.channels > 1)
              verdict.failure += " (channel " + std::to_string(row / plane_rows) + ")";
          }
        }
      }
    }
    verdicts[part] = verdict;
  }

  Verdict merged;
  for (const Verdict& verdict : verdicts) merged.merge(verdict);
  return merged;
}

}  // namespace kplab::window
