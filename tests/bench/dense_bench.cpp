// gemm, conv and pool on one rank, beside OpenBLAS, memcpy and OpenCV.
#include <cblas.h>

#include <cstring>
#include <opencv2/imgproc.hpp>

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

void race_windows(const mpi::Cluster& cluster) {
  constexpr int n = 4096;
  PlannedJob conv("conv --threads 1", cluster);
  PlannedJob pool("pool --n 4096 --threads 1", cluster);
  Matrix<float> image = random_square(n, Operand::first);
  Matrix<float> filter = random_square(3, Operand::second);
  Matrix<float> output(n, n);
  cv::setNumThreads(1);
  const auto wrap = [](Matrix<float>& matrix) {
    return cv::Mat(static_cast<int>(matrix.rows()), static_cast<int>(matrix.cols()), CV_32F, matrix.data());
  };
  const auto seconds =
      race({timed([&] { std::memcpy(output.data(), image.data(), sizeof(float) * n * n); }), conv.contender(),
            timed([&] { cv::filter2D(wrap(image), wrap(output), -1, wrap(filter)); }), pool.contender()},
           31);
  conv.check();
  pool.check();
  report("conv 4096, 3x3, 1 thread", seconds[1], "`memcpy` of the image", seconds[0], 1 / 1.25);
  report("conv 4096, 3x3, 1 thread", seconds[1], "OpenCV `filter2D`", seconds[2], 1);
  report("max pool 4096, 4x4, 1 thread", seconds[3], "`memcpy` of the image", seconds[0], 1 / 0.9);
}

}  // namespace
}  // namespace kplab::bench

int main() {
  using namespace kplab;
  const mpi::Session session;
  const auto cluster = mpi::Cluster::discover(mpi::Comm::world());
  bench::race_windows(cluster);
  bench::race_gemm(1, cluster);
  bench::race_gemm(2, cluster);
  bench::race_large_strassen(cluster);
}
