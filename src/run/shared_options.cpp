#include <algorithm>

#include "run/job.hpp"

namespace kplab {
namespace {

using Kind = OptionSpec::Kind;

std::vector<OptionSpec> shared_options() {
  return {
      {"fill", Kind::text, "FILL", "generated input: random in (-1, 1) (default), positive, ones, X or X,Y"},
      {"seed", Kind::number, "S", "seed of the generated input (default 1)"},
      {"heading", Kind::text, "OPTIONS",
       "the text files whose first row is a heading, by their options: a,b"},
      {"labels", Kind::text, "OPTIONS", "the text files whose first column holds labels, named likewise"},
      {"repeat", Kind::number, "R", "timed runs (default: one if slow, several if fast)"},
      {"threads", Kind::number, "T", "threads a rank (default: OMP_NUM_THREADS, or its share of the cores)"},
      {"data", Kind::word, "WHERE", "root (default): from and to rank 0; local: each rank keeps its part"},
      {"schedule", Kind::word, "NAME", "auto (default), phases, or overlap: transfer while computing"},
      {"simd", Kind::word, "LEVEL", "auto (default), neon, sse2, avx2, avx512 or emulated512"},
      {"output", Kind::text, "FILE", "write the result, in the format that the extension names"},
      {"json", Kind::flag, "", "print the record as one line of JSON instead of the summary"},
      {"trace", Kind::text, "FILE.json", "write each rank's timeline, for Perfetto"},
  };
}

}  // namespace

std::vector<OptionSpec> with_shared_options(std::vector<OptionSpec> own,
                                            const std::vector<std::string>& shared) {
  for (const OptionSpec& spec : shared_options()) {
    const bool always = spec.name == "json" || spec.name == "trace";
    if (always || std::find(shared.begin(), shared.end(), spec.name) != shared.end()) own.push_back(spec);
  }
  return own;
}

std::vector<OptionSpec> with_shared_options(std::vector<OptionSpec> own) {
  for (const OptionSpec& spec : shared_options()) own.push_back(spec);
  return own;
}

}  // namespace kplab
