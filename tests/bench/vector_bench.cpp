// dot and sumsq of 2^26 elements against OpenBLAS's sdot on the same memory.
#include <cblas.h>

#include <cmath>

#include "core/generator.hpp"
#include "core/matrix.hpp"
#include "kernels/vector/local.hpp"
#include "race.hpp"
#include "run/threads.hpp"

int main() {
  using namespace kplab;
  constexpr int n = 1 << 26;
  Matrix<float> a(1, n);
  Matrix<float> b(1, n);
  Generator({Fill::Kind::positive}, 1, Operand::first, n).generate(a.view());
  Generator({Fill::Kind::positive}, 1, Operand::second, n).generate(b.view());

  for (const int threads : {1, 2}) {
    use_threads(threads);
    for (const auto operation : {vector::Operation::dot, vector::Operation::sumsq}) {
      const bool dot = operation == vector::Operation::dot;
      double ours = 0;
      double theirs = 0;
      const auto seconds = bench::race(
          {bench::timed([&] {
             ours = vector::vectorised(operation, {a.data(), b.data(), nullptr, n});
           }),
           bench::timed([&] { theirs = cblas_sdot(n, a.data(), 1, dot ? b.data() : a.data(), 1); })},
          21);
      if (std::abs(ours - theirs) > 0.05 * ours) {  // sdot sums in float32.
        fmt::print(stderr, "kplab got {} and OpenBLAS {}\n", ours, theirs);
        return 1;
      }
      bench::report(fmt::format("{} 2^26, {}", dot ? "dot" : "sumsq", counted(threads, "thread")), seconds[0],
                    "OpenBLAS sdot", seconds[1], 0.9);
    }
  }
}
