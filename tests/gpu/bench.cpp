// Times the GPU kernels beside their peers, on random input. Unless a row says "host to host", it is device
// time only, and the input is already on the card.
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "bench/race.hpp"
#include "core/error.hpp"
#include "core/generator.hpp"
#include "core/matrix.hpp"
#include "cuda/device.hpp"
#include "gpu/cub_peer.hpp"
#include "kernels/conv/device.hpp"
#include "kernels/gemm/device.hpp"
#include "kernels/pool/device.hpp"
#include "kernels/spmv/device.hpp"
#include "kernels/vector/device.hpp"
#include "problems/spmv/structure.hpp"

namespace kplab::bench {
namespace {

using cuda::DeviceMatrix;

constexpr int rounds = 21;

/// Several launches in a row, so that the wait for the first is not counted against a short kernel.
Contender on_device(const std::function<void()>& work, int launches) {
  return [=] {
    const auto all = [&] {
      for (int i = 0; i < launches; ++i) work();
    };
    return cuda::device_seconds(all) / launches;
  };
}

template <class T>
struct Input {
  Input(Shape shape, Operand operand, const std::string& fill = "random") : host(shape) {
    Generator(Fill::parse(fill), 1, operand, shape.cols).generate(host.view());
    device.upload(host.view());
  }

  Matrix<T> host;
  DeviceMatrix<T> device;
};

void require_close(const std::string& what, double ours, double theirs, double tolerance) {
  if (std::abs(ours - theirs) <= tolerance * std::abs(theirs)) return;
  throw Error(ExitStatus::wrong_result, fmt::format("{} gave {}, and its peer {}", what, ours, theirs));
}

/// Two random matrices, and 16 evenly spread rows of their product in double.
class Product {
 public:
  Product(Index n, const std::string& fill)
      : n_(n), a_({n, n}, Operand::first, fill), b_({n, n}, Operand::second, fill), exact_(sampled_rows, n) {
    c_.resize({n, n});
    kplab::fill(exact_.view(), 0);
#pragma omp parallel for
    for (Index i = 0; i < sampled_rows; ++i) {
      for (Index p = 0; p < n; ++p) {
        for (Index j = 0; j < n; ++j) exact_(i, j) += double{a_.host(row_of(i), p)} * b_.host(p, j);
      }
    }
  }

  template <class Gemm>
  std::function<void()> by(Gemm gemm) {
    return [this, gemm] { gemm(a_.device.view(), b_.device.view(), c_.view()); };
  }

  /// The norm of the error over the norm of the product, on the sampled rows.
  double error_of(const std::function<void()>& multiply) {
    c_.fill_bytes(0xff);
    multiply();
    double error = 0;
    double norm = 0;
    Matrix<float> row(1, n_);
    for (Index i = 0; i < sampled_rows; ++i) {
      cuda::transfer(c_.view().row_band({row_of(i), row_of(i) + 1}), row.view());
      for (Index j = 0; j < n_; ++j) {
        error += std::pow(row(0, j) - exact_(i, j), 2);
        norm += std::pow(exact_(i, j), 2);
      }
    }
    return std::sqrt(error / norm);
  }

 private:
  static constexpr Index sampled_rows = 16;
  Index row_of(Index sample) const {
    return sample * (n_ - 1) / (sampled_rows - 1);
  }

  Index n_;
  Input<float> a_;
  Input<float> b_;
  DeviceMatrix<float> c_;
  Matrix<double> exact_;
};

/// Returns the rows of the table of every implementation's speed and error.
std::string bench_gemm(Index n, double split_target) {
  const cuda::Cublas cublas;
  cuda::SplitGemm split;
  const std::vector<std::string> names{"cublas", "cuda", "cuda-split", "cuda-tiled", "cuda-naive"};
  const auto steps = [&](Product& product) {
    return std::vector{product.by([&](auto a, auto b, auto c) { cublas.multiply(a, b, c); }),
                       product.by(cuda::gemm_registers), product.by(std::ref(split)),
                       product.by(cuda::gemm_tiled),
                       product.by([](auto a, auto b, auto c) { cuda::gemm_naive(a, b, c, 256); })};
  };
  Product with_signs(n, "random");
  Product positive(n, "positive");
  const auto work = steps(with_signs);

  auto seconds = race({on_device(work[0], 1), on_device(work[1], 1), on_device(work[2], 1)}, rounds);
  for (const double slow : race({on_device(work[3], 1), on_device(work[4], 1)}, 3)) seconds.push_back(slow);
  report(fmt::format("gemm {}, cuda-split", n), seconds[2], "cuBLAS fp32", seconds[0], split_target);
  report(fmt::format("gemm {}, cuda", n), seconds[1], "cuBLAS fp32", seconds[0], 0.9);

  std::string rows;
  const double peer_error = with_signs.error_of(work[0]);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const double error = with_signs.error_of(work[i]);
    const char* verdict = error <= 2 * peer_error ? ", met" : ", MISSED";
    rows += fmt::format("| {} | {} | {:.1f} | {:.2e} | {:.2f}{} | {:.2e} |\n", n, names[i],
                        2 * std::pow(n, 3) / seconds[i] / 1e12, error, error / peer_error,
                        names[i] == "cuda-split" ? verdict : "", positive.error_of(steps(positive)[i]));
  }
  return rows;
}

/// Returns the rows of the table of sizes. Each product is launched alone, so the cost of launching counts.
std::string bench_small_gemm() {
  const cuda::Cublas cublas;
  cuda::SplitGemm split;
  std::string rows;
  for (const Index n : {300, 500, 750, 900, 1000, 1100, 1300, 1500, 2000, 3000}) {
    Product product(n, "random");
    const auto ours = product.by(std::ref(split));
    const auto peer = product.by([&](auto a, auto b, auto c) { cublas.multiply(a, b, c); });
    const auto seconds = race({on_device(ours, 1), on_device(peer, 1)}, rounds);
    if (n == 1000) report("gemm 1000, cuda-split", seconds[0], "cuBLAS fp32", seconds[1], 0.9);
    rows += fmt::format("| {} | {} | {} | {:.2f} | {:.2f} |\n", n, format_seconds(seconds[0]),
                        format_seconds(seconds[1]), seconds[1] / seconds[0],
                        product.error_of(ours) / product.error_of(peer));
  }
  return rows;
}

/// On the host's clock. Both sides allocate and pin before the timing. Returns the row of the table of
/// copies.
std::string bench_host_gemm(Index n, std::optional<double> target = {}) {
  const Matrix<float> a = Input<float>({n, n}, Operand::first).host;
  const Matrix<float> b = Input<float>({n, n}, Operand::second).host;
  Matrix<float> c(n, n);
  cuda::SplitGemm split;
  const cuda::SplitPipeline pipeline;
  cuda::GemmArrays device;
  const Contender ours = timed([&] { pipeline(a.view(), b.view(), c.view(), device, split); });

  // The peer's rows have no padding, so that each copy is one piece.
  const cuda::Cublas cublas;
  cuda::GemmArrays plain;
  const auto unpadded = [&](DeviceMatrix<float>& m) { return FloatView{m.resize({1, n * n}).data, n, n, n}; };
  const FloatView plain_a = unpadded(plain.a);
  const FloatView plain_b = unpadded(plain.b);
  const FloatView plain_c = unpadded(plain.c);
  const auto start_copies_in = [&] {
    cuda::start_transfer(a.view(), plain_a, cuda::default_stream);
    cuda::start_transfer(b.view(), plain_b, cuda::default_stream);
  };
  const Contender peer = timed([&] {
    start_copies_in();
    cublas.multiply(plain_a, plain_b, plain_c);
    cuda::transfer(plain_c, c.view());
  });

  const double unpinned = race({ours}, 3)[0];
  std::vector<cuda::Pin> pins;
  const double pinning = timed([&] {
    for (const float* data : {a.data(), b.data(), std::as_const(c).data()})
      pins.push_back(cuda::pin(const_cast<float*>(data), n * n * sizeof(float)));
  })();
  if (std::count(pins.begin(), pins.end(), nullptr) > 0) throw MachineError("cannot pin the matrices");
  const auto seconds = race({ours, peer, on_device(start_copies_in, 1)}, rounds);

  const auto squares_after = [&](const Contender& multiply) {
    fill(c.view(), NAN);
    multiply();
    return std::inner_product(c.data(), c.data() + c.size(), c.data(), 0.0);
  };
  require_close("gemm from the host", squares_after(ours), squares_after(peer), 1e-5);
  if (target) {
    report(fmt::format("gemm {}, cuda-split, host to host", n), seconds[0], "pinned copies and cuBLAS fp32",
           seconds[1], *target);
  }
  return fmt::format("| {} | {} | {} | {:.2f} | {} | {} | {} |\n", n, format_seconds(seconds[0]),
                     format_seconds(seconds[1]), seconds[1] / seconds[0], format_seconds(seconds[2]),
                     format_seconds(pinning), format_seconds(unpinned));
}

/// Returns the rows of the table of the exam's versions.
std::string bench_sumsq() {
  constexpr Index n = Index{1} << 28;
  const Input<float> a({1, n}, Operand::first);
  DeviceMatrix<double> sums;
  DeviceMatrix<float> peer_sum;
  DeviceMatrix<std::byte> work_space;
  sums.resize({1, cuda::most_partial_sums});
  peer_sum.resize({1, 1});
  std::size_t bytes = 0;
  cub_sumsq(nullptr, bytes, a.device.data(), n, peer_sum.data());
  work_space.resize({1, static_cast<Index>(bytes)});

  const auto by = [&](auto version, int launches) {
    return on_device([&, version] { version(a.device.data(), n, sums.data()); }, launches);
  };
  const auto peer = [&] { cub_sumsq(work_space.data(), bytes, a.device.data(), n, peer_sum.data()); };
  const auto seconds = race({by(cuda::sumsq_shuffle, 10), on_device(peer, 10)}, rounds);
  double ours = 0;
  float theirs = 0;
  cuda::transfer(as_row(sums.data(), 1), as_row(&ours, 1));
  peer_sum.download(as_row(&theirs, 1));
  require_close("sumsq", ours, theirs, 1e-4);
  report("sumsq 2^28, cuda", seconds[0], "CUB", seconds[1], 0.97);

  const auto versions = race({by(cuda::sumsq_block, 1), by(cuda::sumsq_grid, 1), by(cuda::sumsq_shared, 1),
                              by(cuda::sumsq_tree, 1), by(cuda::sumsq_shuffle, 1)},
                             3);
  std::string row = "| GB/s at 2^28 |";
  for (const double version : versions) row += fmt::format(" {:.0f} |", n * sizeof(float) / version / 1e9);
  return row + "\n";
}

void bench_images() {
  constexpr Index n = 8192;
  const Input<float> image({n, n}, Operand::first);
  const Input<float> filter({3, 3}, Operand::second);
  DeviceMatrix<float> copied;
  DeviceMatrix<float> convolved;
  DeviceMatrix<float> pooled;
  copied.resize({n, n});
  convolved.resize({n - 2, n - 2});
  pooled.resize({n / 4, n / 4});
  const auto copy = [&] {
    cuda::check(
        cudaMemcpyAsync(copied.data(), image.device.data(), n * n * sizeof(float), cudaMemcpyDeviceToDevice),
        "cudaMemcpyAsync");
  };
  const auto convolve = [&] {
    cuda::convolve(image.device.view(), filter.device.view(), {1, 1}, convolved.view());
  };
  const auto pool = [&] { cuda::pool_max(image.device.view(), {4, 4}, {4, 4}, pooled.view()); };
  const auto seconds = race({on_device(copy, 10), on_device(convolve, 10), on_device(pool, 10)}, rounds);
  report("conv 3x3, 8192^2, cuda", seconds[1], "a device copy", seconds[0], 0.75);
  report("max pool 4x4, 8192^2, cuda", seconds[2], "a device copy", seconds[0], 1.4);
}

/// Every square filter up to 33 x 33, to show any cliff. Returns the rows of the table of filters.
std::string bench_filters() {
  constexpr Index n = 8192;
  const Input<float> image({n, n}, Operand::first);
  DeviceMatrix<float> out;
  out.resize({n, n});
  std::string rows;
  const auto measure = [&](Shape size, Index stride, bool listed) {
    const Input<float> filter(size, Operand::second);
    const FloatView result = out.resize({(n - size.rows) / stride + 1, (n - size.cols) / stride + 1});
    const auto convolve = [&] {
      cuda::convolve(image.device.view(), filter.device.view(), {stride, stride}, result);
    };
    const double seconds = race({on_device(convolve, 3)}, 7)[0];
    if (listed) {
      rows +=
          fmt::format("| {}x{} | {} | {} | {:.1f} |\n", size.rows, size.cols, stride, format_seconds(seconds),
                      2 * size.elements() * result.shape().elements() / seconds / 1e12);
    }
    return seconds;
  };

  // A size's peer is the size before it, with its time scaled up to the same number of weights.
  std::vector<double> seconds{0};
  for (Index side = 1; side <= 33; ++side)
    seconds.push_back(measure({side, side}, 1, side <= 11 || side % 8 == 7));
  const auto scaled = [&](Index from, Index to) { return seconds[from] * to * to / (from * from); };
  report("conv 9x9, 8192^2, cuda", seconds[9], "7x7, for as many weights", scaled(7, 9), 0.75);
  Index worst = 2;
  for (Index side = 3; side <= 33; ++side) {
    if (seconds[side] / scaled(side - 1, side) > seconds[worst] / scaled(worst - 1, worst)) worst = side;
  }
  report(fmt::format("conv {0}x{0}, the worst step up to 33x33", worst), seconds[worst],
         fmt::format("{0}x{0}, for as many weights", worst - 1), scaled(worst - 1, worst), 0.75);

  for (const Shape size : {Shape{63, 63}, Shape{1, 31}, Shape{31, 1}, Shape{5, 13}}) measure(size, 1, true);
  for (const Index stride : {2, 3, 4, 5}) measure({9, 9}, stride, true);
  return rows;
}

/// Returns the row of the table of formats.
std::string bench_spmv() {
  const spmv::Laplacian grid{4000};
  const Index n = grid.points();
  const CsrMatrix a = grid.make_rows({0, n});
  const Input<double> input({1, n}, Operand::first);
  DeviceMatrix<double> output;
  const View<const double> x{input.device.data(), n, 1, 1};
  const View<double> y{output.resize({1, n}).data, n, 1, 1};

  cuda::Cusparse cusparse;
  std::array<cuda::DeviceSparse, 4> copies;
  std::vector<Contender> contenders{on_device(copies[0].upload(cusparse, a.view(), x, y), 10)};
  for (const SparseFormat format : {SparseFormat::csr, SparseFormat::dia, SparseFormat::ell}) {
    const SparseMatrix converted(a.view(), {0, n}, format);
    contenders.push_back(on_device(copies[contenders.size()].upload(converted.view(), x, y), 10));
  }
  const auto seconds = race(contenders, rounds);
  report("spmv 4000^2 grid, cuda, best format", *std::min_element(seconds.begin() + 1, seconds.end()),
         "cuSPARSE CSR", seconds[0], 1.25);

  Matrix<double> result(1, n);
  std::vector<double> squares;
  std::string row = "| 4000^2 grid |";
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    output.fill_bytes(0xff);
    contenders[i]();
    output.download(result.view());
    squares.push_back(std::inner_product(result.data(), result.data() + n, result.data(), 0.0));
    require_close("spmv", squares.back(), squares.front(), 1e-10);
    row += " " + format_seconds(seconds[i]) + " |";
  }
  return row + "\n";
}

void bench_all() {
  fmt::print("{}\n\n", cuda::select_device(0).name);
  fmt::print("| Ours | Time | Peer | Time | Ratio | Target | |\n|---|---|---|---|---|---|---|\n");
  std::string gemm_rows = bench_gemm(4024, 2.3);
  gemm_rows += bench_gemm(8000, 3);
  const std::string size_rows = bench_small_gemm();
  std::string copy_rows = bench_host_gemm(2000);
  copy_rows += bench_host_gemm(3001);
  copy_rows += bench_host_gemm(4024, 1.3);
  copy_rows += bench_host_gemm(8000, 1.3);
  const std::string sumsq_row = bench_sumsq();
  bench_images();
  const std::string filter_rows = bench_filters();
  const std::string spmv_row = bench_spmv();
  fmt::print(
      "\n| n | gemm | TFLOP/s | Error, signed | Over cuBLAS's | Error, positive "
      "|\n|---|---|---|---|---|---|\n{}",
      gemm_rows);
  fmt::print("\n| n | cuda-split | cuBLAS fp32 | Ratio | Error over cuBLAS's |\n|---|---|---|---|---|\n{}",
             size_rows);
  fmt::print(
      "\n| n | Host to host | Peer | Ratio | Copying A and B alone | Pinning, once | Ours, not pinned |\n"
      "|---|---|---|---|---|---|---|\n{}",
      copy_rows);
  fmt::print("\n| Filter | Stride | Time | TFLOP/s |\n|---|---|---|---|\n{}", filter_rows);
  fmt::print(
      "\n| sumsq | cuda-block | cuda-grid | cuda-shared | cuda-tree | cuda |\n|---|---|---|---|---|---|\n{}",
      sumsq_row);
  fmt::print("\n| spmv | cusparse | cuda, CSR | cuda, DIA | cuda, ELL |\n|---|---|---|---|---|\n{}",
             spmv_row);
}

}  // namespace
}  // namespace kplab::bench

int main() {
  try {
    kplab::bench::bench_all();
    return 0;
  } catch (...) {
    const kplab::Error error = kplab::current_error();
    std::fprintf(stderr, "gpu_bench: %s\n", error.what());
    return static_cast<int>(error.status());
  }
}
