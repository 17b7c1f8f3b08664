#include "problems/pool/command.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "problems/own/rows.hpp"

namespace kplab::pool {
namespace {

void note_dropped_edges(const Stencil& stencil, Sink& sink) {
  const Block used = stencil.windows_of(whole(stencil.output_plane()));
  const Index rows = stencil.image.rows - used.rows.end;
  const Index cols = stencil.image.cols - used.cols.end;
  if (rows > 0 || cols > 0) {
    sink.note(fmt::format("dropped the last {} and {}, which fill no window", counted(rows, "row"),
                          counted(cols, "column")));
  }
}

std::unique_ptr<Job> plan(Context& context) {
  const auto implementation = own::is_wanted(context)
                                  ? own::pool_row(context)
                                  : choose_implementation(implementations(), "simd", context);
  const std::string operation = context.options.choice("op", {"max", "avg"});
  Stencil stencil;
  stencil.window = context.options.extent("kernel", {4, 4});
  stencil.stride = context.options.extent("stride", stencil.window);
  stencil.flops_per_term = 1;
  const DenseInput image = window::open_image(context, 1024);
  window::fit_to_image(stencil, image);
  note_dropped_edges(stencil, context.sink);

  const Pooling pooling{stencil.window, stencil.stride, operation == "max" ? Operation::max : Operation::avg};
  stencil.local = [local = make_local(implementation, context), pooling](
                      ConstFloatView band, FloatView output) { local(band, pooling, output); };
  auto job = window::make_job(stencil, image, reference(pooling), error_limit(pooling),
                              implementation.overlap, context);
  context.record.shape.emplace_back("op", operation);
  return job;
}

}  // namespace

window::Reference reference(const Pooling& pooling) {
  return [pooling](ConstFloatView rows, window::ExactRow& exact) {
    for (std::size_t j = 0; j < exact.values.size(); ++j) {
      const ConstFloatView window =
          rows.col_band(Range{0, pooling.window.cols}.shifted(static_cast<Index>(j) * pooling.stride.cols));
      double largest = window(0, 0);
      double sum = 0;
      double size = 0;
      for (Index u = 0; u < window.rows; ++u) {
        for (Index v = 0; v < window.cols; ++v) {
          largest = std::max<double>(largest, window(u, v));
          sum += window(u, v);
          size += std::abs(window(u, v));
        }
      }
      if (pooling.operation == Operation::max) {
        exact.values[j] = std::isnan(size) ? NAN : largest;  // A sum of magnitudes is NaN only if a term is.
        exact.magnitudes[j] = std::abs(largest);
      } else {
        const double area = pooling.window.elements();
        exact.values[j] = sum / area;
        exact.magnitudes[j] = size / area;  // Never beyond float32, so no overflow is excused.
      }
    }
  };
}

double error_limit(const Pooling& pooling) {
  // A plain float32 sum of millions of terms can lose every digit, and such a mean must not pass.
  constexpr Index most_terms = 4096;
  if (pooling.operation == Operation::max) return 0;
  return float_limit(std::min(pooling.window.rows * pooling.window.cols, most_terms));
}

std::vector<Implementation<LocalPool>> implementations() {
  return {
      {"direct", "one pass over each window", always(direct)},
      {"simd", "rows combined by vector instructions, then columns", always(simd)},
      {"cuda", "a thread for each window", KPLAB_ON_GPU(make_cuda, Overlap::never)},
  };
}

Kernel kernel() {
  using Kind = OptionSpec::Kind;
  return {{.name = "pool",
           .alias = "pooling",
           .summary = "Take the maximum or the mean of each window of an image, in float32.",
           .example = "mpiexec -n 2 kplab pool --n 1024 --kernel 4 --op max",
           .options = with_shared_options({
               {"n", Kind::number, "N", "columns of the image, and the default for --m (default 1024)"},
               {"m", Kind::number, "M", "rows of the image"},
               {"input", Kind::text, "FILE", "read the image; colour goes channel by channel"},
               {"kernel", Kind::word, "SIZE", "size of the window: 4 (default) or 2x3"},
               {"stride", Kind::word, "STEP", "step between windows (default: the window's size)"},
               {"op", Kind::word, "NAME", "max (default) or avg"},
               {"impl", Kind::word, "NAME", "one of those below (default auto), or your own FILE.cpp"},
           }),
           .choices_title = "Implementations",
           .choices = implementation_choices(implementations(), "the fastest: simd")},
          plan};
}

}  // namespace kplab::pool
