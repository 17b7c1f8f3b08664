// 1000000! against GMP's own factorial, without turning either into digits.
#include "kernels/integer/arithmetic.hpp"
#include "race.hpp"
#include "run/threads.hpp"

int main() {
  using namespace kplab;
  constexpr Index n = 1'000'000;
  for (const int threads : {1, 2}) {
    use_threads(threads);
    mpz_class ours;
    mpz_class theirs;
    const auto seconds = bench::race({bench::timed([&] {
                                        ours = integer::range_product({1, n + 1});
                                      }),
                                      bench::timed([&] { mpz_fac_ui(theirs.get_mpz_t(), n); })},
                                     11);
    if (ours != theirs) {
      fmt::print(stderr, "kplab's factorial differs from GMP's\n");
      return 1;
    }
    bench::report("1000000!, " + counted(threads, "thread"), seconds[0], "GMP mpz_fac_ui", seconds[1], 0.5);
  }
}
