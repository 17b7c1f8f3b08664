// conv and pool on one thread, beside memcpy, OpenCV, the core's peak, and their own easiest cases.
#include <cstring>
#include <opencv2/imgproc.hpp>

#include "bench/planned_job.hpp"
#include "core/matrix.hpp"
#include "mpi/session.hpp"

namespace kplab::bench {
namespace {

constexpr Shape usual_image{4096, 4096};
constexpr Shape odd_image{2001, 3001};
constexpr Shape small_image{511, 511};

std::string sides(Shape shape) {
  return fmt::format("{}x{}", shape.rows, shape.cols);
}

std::string command(const std::string& kernel, Shape image, Shape window, Index stride = 1) {
  return fmt::format("{} --threads 1 --m {} --n {} --kernel {} --stride {}", kernel, image.rows, image.cols,
                     sides(window), stride);
}

std::string title(const std::string& kernel, Shape image, Shape window, Index stride = 1) {
  return fmt::format("{} {}, {}, stride {}", kernel, sides(image), sides(window), stride);
}

std::shared_ptr<Matrix<float>> random_matrix(Shape shape, Operand operand) {
  auto matrix = std::make_shared<Matrix<float>>(shape);
  Generator({}, 1, operand, shape.cols).generate(matrix->view());
  return matrix;
}

Contender copying(Shape shape) {
  return timed(
      [image = random_matrix(shape, Operand::first), output = std::make_shared<Matrix<float>>(shape)] {
        std::memcpy(output->data(), image->data(), sizeof(float) * image->size());
      });
}

Contender opencv_filter(Shape shape, Shape window) {
  return timed([image = random_matrix(shape, Operand::first), filter = random_matrix(window, Operand::second),
                output = std::make_shared<Matrix<float>>(shape)] {
    const auto wrap = [](Matrix<float>& matrix) {
      return cv::Mat(static_cast<int>(matrix.rows()), static_cast<int>(matrix.cols()), CV_32F, matrix.data());
    };
    cv::filter2D(wrap(*image), wrap(*output), -1, wrap(*filter));
  });
}

void race_memory(const mpi::Cluster& cluster) {
  for (const Shape image : {usual_image, Shape{4001, 5003}}) {
    PlannedJob conv(command("conv", image, {3, 3}), cluster);
    const auto seconds = race({conv.contender(), copying(image), opencv_filter(image, {3, 3})}, 31);
    conv.check();
    report(title("conv", image, {3, 3}), seconds[0], "`memcpy` of the image", seconds[1], 0.8);
    report("the same", seconds[0], "OpenCV `filter2D`", seconds[2], 1);
  }
  PlannedJob pool(command("pool", usual_image, {4, 4}, 4), cluster);
  const auto seconds = race({pool.contender(), copying(usual_image)}, 31);
  pool.check();
  report(title("max pool", usual_image, {4, 4}, 4), seconds[0], "`memcpy` of the image", seconds[1], 1 / 0.9);
}

void race_filter(Shape image, Shape window, double share_of_peak, const mpi::Cluster& cluster) {
  PlannedJob conv(command("conv", image, window), cluster);
  PlannedJob peak("peak --threads 1", cluster);
  const auto seconds = race({conv.contender(), opencv_filter(image, window), peak.contender()}, 7);
  conv.check();
  peak.check();
  const Shape output{image.rows - window.rows + 1, image.cols - window.cols + 1};
  const double peak_flops_per_s = 1e9 * number_of(field(peak.record().details, "peak_gflops"));
  report(title("conv", image, window), seconds[0], "its operations at `kplab peak`",
         2 * output.elements() * window.elements() / peak_flops_per_s, share_of_peak);
  report("the same", seconds[0], "OpenCV `filter2D`", seconds[1], 1);
}

void race_stride(Shape image, Shape window, Index stride, const mpi::Cluster& cluster) {
  PlannedJob strided(command("conv", image, window, stride), cluster);
  PlannedJob plain(command("conv", image, window), cluster);
  const auto seconds = race({strided.contender(), plain.contender()}, 21);
  strided.check();
  report(title("conv", image, window, stride), seconds[0], "stride 1", seconds[1], 1);
}

void race_window(const std::string& operation, Shape image, Shape window, const mpi::Cluster& cluster) {
  PlannedJob large(command("pool --op " + operation, image, window), cluster);
  PlannedJob small(command("pool --op " + operation, image, {3, 3}), cluster);
  const auto seconds = race({large.contender(), small.contender()}, 21);
  large.check();
  report(title(operation + " pool", image, window), seconds[0], "a 3x3 window", seconds[1], 0.5);
}

}  // namespace
}  // namespace kplab::bench

int main() {
  using namespace kplab;
  using namespace bench;
  const mpi::Session session;
  const auto cluster = mpi::Cluster::discover(mpi::Comm::world());
  cv::setNumThreads(1);

  race_memory(cluster);
  for (const Index side : {7, 9, 11, 31})
    race_filter(usual_image, {side, side}, side < 11 ? 0.5 : 0.7, cluster);
  race_filter(odd_image, {13, 22}, 0.7, cluster);
  race_filter(small_image, {17, 17}, 0.7, cluster);
  race_stride(usual_image, {3, 3}, 2, cluster);
  race_stride(usual_image, {3, 3}, 3, cluster);
  race_stride(odd_image, {7, 7}, 2, cluster);
  for (const std::string operation : {"max", "avg"}) {
    race_window(operation, usual_image, {15, 15}, cluster);
    race_window(operation, odd_image, {31, 45}, cluster);
  }
}
