#include "problems/gemm/sample.hpp"

#include <cmath>

#include "core/generator.hpp"
#include "problems/gemm/check.hpp"

namespace kplab::gemm {

Sample::Sample(Index m, Index n, Index k) : a_(m, k), b_(k, n), c_(m, n) {
  Generator({}, 1, Operand::first, k).generate(a_.view());
  Generator({}, 1, Operand::second, n).generate(b_.view());
  fill(c_.view(), NAN);
}

Verdict Sample::check(const LocalGemm& kernel) {
  fill(c_.view(), NAN);
  multiply(kernel);
  const auto reader = [](Matrix<float>& input) {
    return InputReader(Part{whole(input.shape()), input.view()});
  };
  return gemm::check(reader(a_), reader(b_), c_.view(), {0, whole(c_.shape())}, a_.cols());
}

}  // namespace kplab::gemm
