// gemm 4024 on two one-thread ranks, beside ScaLAPACK. Run it on one host, and on two.
#include <array>
#include <cmath>

#include "bench/planned_job.hpp"
#include "core/matrix.hpp"
#include "core/simd.hpp"
#include "mpi/session.hpp"

extern "C" {  // ScaLAPACK installs no header.
void Cblacs_get(int context, int what, int* value);
void Cblacs_gridinit(int* context, const char* order, int rows, int cols);
void Cblacs_gridinfo(int context, int* rows, int* cols, int* my_row, int* my_col);
int numroc_(const int* n, const int* block, const int* me, const int* first, const int* count);
void Cpsgemr2d(int m, int n, float* a, int ia, int ja, int* desc_a, float* b, int ib, int jb, int* desc_b,
               int context);
void psgemm_(const char*, const char*, const int* m, const int* n, const int* k, const float* alpha,
             const float* a, const int* ia, const int* ja, const int* desc_a, const float* b, const int* ib,
             const int* jb, const int* desc_b, const float* beta, float* c, const int* ic, const int* jc,
             const int* desc_c);
}

namespace kplab::bench {
namespace {

constexpr int n = 4024;
constexpr int rounds = 9;

/// A, B and C, block-cyclic on a grid of one row. ScaLAPACK is column-major.
struct Layout {
  Layout(int ranks, int block) {
    int context = 0;
    Cblacs_get(-1, 0, &context);
    Cblacs_gridinit(&context, "Row", 1, ranks);
    int rows = 0, cols = 0, my_row = -1, my_col = -1;
    if (context >= 0) Cblacs_gridinfo(context, &rows, &cols, &my_row, &my_col);
    const int first = 0;
    for (auto& matrix : matrices)
      matrix = Matrix<float>(my_col < 0 ? 0 : numroc_(&n, &block, &my_col, &first, &ranks), n);
    descriptor = {1, context, n, n, block, block, 0, 0, n};
  }
  std::array<int, 9> descriptor{};
  std::array<Matrix<float>, 3> matrices;
};

class Scalapack {
 public:
  Scalapack() {
    Generator({}, 1, Operand::first, n).generate(root_.matrices[0].view());
    Generator({}, 1, Operand::second, n).generate(root_.matrices[1].view());
  }

  void from_and_to_root() {
    for (const int input : {0, 1}) move(root_, spread_, input);
    multiply();
    move(spread_, root_, 2);
  }

  void multiply() {
    const int first = 1;
    const float one = 1, zero = 0;
    auto& [a, b, c] = spread_.matrices;
    const int* layout = spread_.descriptor.data();
    psgemm_("N", "N", &n, &n, &n, &one, a.data(), &first, &first, layout, b.data(), &first, &first, layout,
            &zero, c.data(), &first, &first, layout);
  }

  /// One element that the other rank computed, to show that the peer did the work.
  void spot_check() const {
    const auto& [a, b, c] = root_.matrices;
    if (c.size() == 0) return;
    double exact = 0;
    for (Index k = 0; k < n; ++k) exact += static_cast<double>(a(k, 7)) * b(300, k);
    if (!(std::abs(c(300, 7) - exact) < 0.01))
      throw Error(ExitStatus::wrong_result, "ScaLAPACK's product is wrong");
  }

 private:
  void move(Layout& from, Layout& to, int matrix) {
    Cpsgemr2d(n, n, from.matrices[matrix].data(), 1, 1, from.descriptor.data(), to.matrices[matrix].data(), 1,
              1, to.descriptor.data(), spread_.descriptor[1]);
  }

  Layout spread_{2, 256};
  Layout root_{1, n};
};

void race_on_one_host(const mpi::Cluster& cluster, Scalapack& peer, const Contender& redistributing) {
  PlannedJob root("gemm --threads 1", cluster);
  PlannedJob local("gemm --threads 1 --data local", cluster);
  const Contender alone = [&] { return PlannedJob::slowest_rank(cluster.world, [&] { peer.multiply(); }); };
  const auto seconds = race({redistributing, root.contender(), alone, local.contender()}, rounds);
  root.check();
  local.check();
  if (!cluster.world.is_root()) return;
  report("gemm 4024, two ranks on one host", seconds[1], "ScaLAPACK with its redistribution", seconds[0],
         1.3);
  report("the same, `--data local`", seconds[3], "`psgemm` alone", seconds[2], 1.05);
}

/// The least time on two hosts, from the time on one. docs/schedules.md derives it.
double link_limit_seconds(double one_host) {
  constexpr double floats_per_s = 1e9 / 32 * 1448 / 1514;  // What TCP can carry of a gigabit.
  const double ratio = one_host * floats_per_s / n / n;
  return std::max(one_host / 2, 2 * one_host / (1 + std::sqrt(1 + ratio * ratio)));
}

/// `options` apply to one host and to two alike.
void race_one_host_against_two(const mpi::Cluster& cluster, const std::string& what,
                               const std::string& options, double target, const Contender& redistributing) {
  const mpi::Comm& world = cluster.world;
  const mpi::Cluster by_itself = mpi::Cluster::discover(world.split(world.rank()));
  PlannedJob one("gemm --threads 1" + options, by_itself);
  PlannedJob two("gemm --threads 1" + options, cluster);
  PlannedJob phases("gemm --threads 1 --schedule phases" + options, cluster);
  const Contender one_host = [&] { return world.max(world.is_root() ? one.run() : 0); };
  std::vector<Contender> contenders{two.contender(), one_host, phases.contender()};
  if (redistributing) contenders.push_back(redistributing);
  const auto seconds = race(contenders, rounds);
  two.check();
  if (!world.is_root()) return;
  report(fmt::format("{}, {:.0f} GFLOP/s a core", what, 2e-9 * n * n * n / seconds[1]), seconds[0],
         "kplab on one such host", seconds[1], target);
  if (options.empty())
    report("the same", seconds[0], "the link's limit", link_limit_seconds(seconds[1]), 1 / 1.1);
  report("the same", seconds[0], "`--schedule phases`", seconds[2], 1);
  if (redistributing) report("the same", seconds[0], "ScaLAPACK with its redistribution", seconds[3], 2.2);
  for (const auto& [name, value] : two.record().details) {
    if (name == "predicted_seconds") {
      fmt::print(stderr, "The cost model predicted {}.\n", format_seconds(std::get<double>(value)));
    }
  }
}

void race_on_two_hosts(const mpi::Cluster& cluster, const Contender& redistributing) {
  race_one_host_against_two(cluster, "gemm 4024, two one-core hosts, 1 Gbit/s", "", 1, redistributing);
  // The faster the core, the less a second host can add. Narrower vectors show the same link with slower
  // cores.
  if (simd::active_level() == simd::Level::avx512) {
    race_one_host_against_two(cluster, "the same hosts, `--simd avx2`", " --simd avx2", 1.35, {});
  }
  if (simd::name(simd::Level::baseline) == "sse2")  // The nearest to a board.
    race_one_host_against_two(cluster, "the same hosts, `--simd sse2`", " --simd sse2", 1.8, {});
}

}  // namespace
}  // namespace kplab::bench

int main() {
  using namespace kplab;
  const mpi::Session session;
  const auto cluster = mpi::Cluster::discover(mpi::Comm::world());
  bench::Scalapack peer;
  const bench::Contender redistributing = [&] {
    return bench::PlannedJob::slowest_rank(cluster.world, [&] { peer.from_and_to_root(); });
  };
  if (cluster.hosts.size() == 1) {
    bench::race_on_one_host(cluster, peer, redistributing);
  } else {
    bench::race_on_two_hosts(cluster, redistributing);
  }
  peer.spot_check();
}
