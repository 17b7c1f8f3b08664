#include "core/fingerprint.hpp"

#include "core/generator.hpp"
#include "core/simd.hpp"

namespace kplab {

std::uint64_t fingerprint(ConstFloatView values) {
  if (values.empty()) return 0;
  std::uint64_t hash = 0;
#pragma omp parallel for reduction(+ : hash) if (values.size() > (1 << 20))
  for (Index i = 0; i < values.rows; ++i) {
    const std::uint64_t row_hash = simd::dispatch([row = values.row(i), cols = values.cols](auto /*lanes*/) {
      std::uint64_t sum = 0;
      for (Index j = 0; j < cols; ++j) {
        std::uint32_t bits = 0;
        __builtin_memcpy(&bits, row + j, sizeof bits);
        const std::uint32_t odd_weight = static_cast<std::uint32_t>(j) * 0x9e3779b2U + 1;
        sum += static_cast<std::uint64_t>(bits) * odd_weight;
      }
      return sum;
    });
    hash += random_word(row_hash, i);
  }
  return hash;
}

}  // namespace kplab
