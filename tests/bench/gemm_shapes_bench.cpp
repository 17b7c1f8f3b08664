// gemm's `auto` on one thread, shape by shape, beside the faster of OpenBLAS and MKL. MKL_LIBRARY names
// libmkl_rt.so. It is loaded at run time, because both libraries define the same names.
// Arguments, M N K again and again, replace the usual shapes.
#include <cblas.h>
#include <dlfcn.h>
#include <link.h>

#include <array>
#include <cmath>
#include <filesystem>

#include "bench/planned_job.hpp"
#include "kernels/gemm/gemm.hpp"
#include "mpi/session.hpp"
#include "problems/gemm/sample.hpp"

namespace kplab::bench {
namespace {

struct Peer {
  std::string name;
  LocalGemm multiply;
};

/// MKL loads a library of kernels for the processor, such as libmkl_avx512. On AMD's it takes libmkl_def.
std::string loaded_mkl_kernels() {
  std::string found;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* result) {
        const std::string name =
            split(std::filesystem::path(library->dlpi_name).filename().string(), '.').front();
        // It comes last but for the vector functions, which gemm does not use.
        if (name.starts_with("libmkl_") && !name.starts_with("libmkl_vml"))
          *static_cast<std::string*>(result) = name;
        return 0;
      },
      &found);
  return found;
}

Peer load_mkl(const char* path) {
  setenv("MKL_THREADING_LAYER", "sequential", 1);
  void* library = dlopen(path, RTLD_NOW | RTLD_DEEPBIND);
  if (library == nullptr) throw MachineError(dlerror());
  const auto sgemm = reinterpret_cast<decltype(&cblas_sgemm)>(dlsym(library, "cblas_sgemm"));
  const LocalGemm multiply = [sgemm](ConstFloatView a, ConstFloatView b, FloatView c, Update /*overwrite*/) {
    sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, c.rows, c.cols, a.cols, 1, a.data, a.stride, b.data,
          b.stride, 0, c.data, c.stride);
  };
  gemm::Sample(200, 200, 200).multiply(multiply);
  std::array<char, 200> text{};
  reinterpret_cast<void (*)(char*, int)>(dlsym(library, "MKL_Get_Version_String"))(text.data(),
                                                                                   text.size() - 1);
  const std::string about = text.data();  // "... Version 2025.3-Product Build ..."
  const std::string version = split(about.substr(about.find_first_of("0123456789")), '-').front();
  return {fmt::format("MKL {} (`{}`)", version, loaded_mkl_kernels()), multiply};
}

std::vector<Peer> find_peers() {
  std::vector<Peer> peers{{text_of(field(describe_machine(), "blas")), gemm::blas}};
  const char* mkl = std::getenv("MKL_LIBRARY");
  if (mkl != nullptr && *mkl != '\0') peers.push_back(load_mkl(mkl));
  fmt::print(stderr, "gemm's peers are {} and {}.\n", peers[0].name,
             peers.size() > 1 ? peers[1].name : "no MKL, since MKL_LIBRARY is not set");
  return peers;
}

void race_shape(Index m, Index n, Index k, const std::vector<Peer>& peers, const mpi::Cluster& cluster) {
  const std::string impl =
      PlannedJob(fmt::format("gemm --threads 1 --m {} --n {} --k {}", m, n, k), cluster).record().impl;
  std::vector<LocalGemm> kernels{impl == "simd" ? gemm::simd : gemm::blas};
  for (const Peer& peer : peers) kernels.push_back(peer.multiply);

  gemm::Sample sample(m, n, k);
  const int calls = static_cast<int>(std::ceil(3e7 / sample.flops()));
  std::vector<Contender> contenders;
  for (const LocalGemm& kernel : kernels) {
    const Verdict verdict = sample.check(kernel);
    if (!verdict.passed()) throw Error(ExitStatus::wrong_result, verdict.failure);
    contenders.push_back(timed([&] {
      for (int call = 0; call < calls; ++call) sample.multiply(kernel);
    }));
  }
  const std::vector<double> seconds = race(contenders, sample.flops() > 1e10 ? 7 : 31);
  const auto faster = std::min_element(seconds.begin() + 1, seconds.end());
  report(fmt::format("gemm {}×{}×{}, `auto` (`{}`)", m, n, k, impl), seconds[0] / calls,
         peers[faster - seconds.begin() - 1].name, *faster / calls,
         m == n && n == k && n >= 1024 ? 1.05 : 0.9);
}

}  // namespace
}  // namespace kplab::bench

int main(int argc, char** argv) {
  using namespace kplab;
  const mpi::Session session;
  const auto cluster = mpi::Cluster::discover(mpi::Comm::world());
  const auto peers = bench::find_peers();
  for (int i = 1; i + 2 < argc; i += 3)
    bench::race_shape(std::stol(argv[i]), std::stol(argv[i + 1]), std::stol(argv[i + 2]), peers, cluster);
  if (argc > 1) return 0;
  for (const Index side : {64, 65, 100, 128, 250, 500, 1024, 2000, 4024})
    bench::race_shape(side, side, side, peers, cluster);
  for (const Index thin : {1, 5, 16, 64}) {
    bench::race_shape(4096, thin, 4096, peers, cluster);
    bench::race_shape(thin, 4096, 4096, peers, cluster);
    bench::race_shape(4096, 4096, thin, peers, cluster);
  }
  bench::race_shape(64, 64, 65536, peers, cluster);
  bench::race_shape(65536, 64, 64, peers, cluster);
  bench::race_shape(64, 65536, 64, peers, cluster);
  // As little work as 64 cubed, or little more, in the thinnest shapes.
  for (const auto& [m, n, k] : std::vector<std::array<Index, 3>>{{1, 512, 512},
                                                                 {512, 1, 512},
                                                                 {512, 512, 1},
                                                                 {2, 512, 512},
                                                                 {100000, 4, 4},
                                                                 {4, 100000, 4},
                                                                 {4, 4, 100000}})
    bench::race_shape(m, n, k, peers, cluster);
}
