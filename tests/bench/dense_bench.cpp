// gemm on one rank, beside OpenBLAS.
#include <cblas.h>

#include "bench/planned_job.hpp"
#include "core/matrix.hpp"
#include "mpi/session.hpp"

namespace kplab::bench {
namespace {

Matrix<float> random_square(Index n, Operand operand) {
  Matrix<float> matrix(n, n);
  Generator({}, 1, operand, n).generate(matrix.view());
  return matrix;
}

Contender bare_sgemm(int n) {
  const auto a = std::make_shared<Matrix<float>>(random_square(n, Operand::first));
  const auto b = std::make_shared<Matrix<float>>(random_square(n, Operand::second));
  const auto c = std::make_shared<Matrix<float>>(n, n);
  return timed([=] {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a->data(), n, b->data(), n, 0,
                c->data(), n);
  });
}

void race_gemm(int threads, const mpi::Cluster& cluster) {
  const std::string command = fmt::format("gemm --threads {}", threads);
  PlannedJob automatic(command, cluster);
  PlannedJob strassen(command + " --impl strassen", cluster);
  const auto seconds = race(
      {bare_sgemm(4024), automatic.contender(), timed([&] { automatic.check(); }), strassen.contender()}, 9);
  strassen.check();
  const std::string on = ", " + counted(threads, "thread");
  report("gemm 4024, `auto` (`" + automatic.record().impl + "`), end to end" + on, seconds[1],
         "`cblas_sgemm`", seconds[0], 0.97);
  report("its check" + on, seconds[2], "`cblas_sgemm`", seconds[0], 4);
  report("gemm 4024, `strassen`" + on, seconds[3], "`cblas_sgemm`", seconds[0], 1.05);
}

void race_large_strassen(const mpi::Cluster& cluster) {
  PlannedJob strassen("gemm --n 8000 --threads 1 --impl strassen", cluster);
  const auto seconds = race({bare_sgemm(8000), strassen.contender()}, 3);
  strassen.check();
  report("gemm 8000, `strassen`, 1 thread", seconds[1], "`cblas_sgemm`", seconds[0], 1.12);
}

}  // namespace
}  // namespace kplab::bench

int main() {
  using namespace kplab;
  const mpi::Session session;
  const auto cluster = mpi::Cluster::discover(mpi::Comm::world());
  bench::race_gemm(1, cluster);
  bench::race_gemm(2, cluster);
  bench::race_large_strassen(cluster);
}
