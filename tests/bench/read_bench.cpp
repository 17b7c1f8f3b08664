// Reading a Matrix Market file into CSR, from the page cache. The entries are in random order, which is the
// hardest, and have 17 digits. Reading uses one thread, whatever `--threads` says.
#include <unistd.h>

#include <filesystem>

#include "core/generator.hpp"
#include "core/host.hpp"
#include "io/atomic_file.hpp"
#include "io/sparse_file.hpp"
#include "race.hpp"

namespace {

using namespace kplab;

class RandomFile {
 public:
  explicit RandomFile(Index entries)
      : path_(std::filesystem::temp_directory_path() / fmt::format("kplab-{}-{}.mtx", getpid(), entries)) {
    const Index side = entries / 10;
    io::AtomicFile file(path_);
    file.write(fmt::format("%%MatrixMarket matrix coordinate real general\n{0} {0} {1}\n", side, entries));
    for (Index k = 0; k < entries; ++k) {
      file.write(fmt::format("{} {} {:.16e}\n", random_word(1, k) % side + 1, random_word(2, k) % side + 1,
                             static_cast<double>(random_word(3, k)) * 0x1p-63 - 1));
    }
    file.commit();
  }
  RandomFile(const RandomFile&) = delete;
  RandomFile& operator=(const RandomFile&) = delete;
  ~RandomFile() { std::remove(path_.c_str()); }

  double bytes() const { return static_cast<double>(std::filesystem::file_size(path_)); }
  void read() const {
    SilentSink sink;
    io::open_sparse(io::InputFile::open(path_), sink).read();
  }

 private:
  std::string path_;
};

}  // namespace

int main() {
  const RandomFile small(700'000);
  const RandomFile large(2'750'000);

  // The peak only rises, so the small file goes first.
  const double idle_bytes = host::peak_memory_bytes();
  small.read();
  const double small_bytes = host::peak_memory_bytes() - idle_bytes;
  large.read();
  const double large_bytes = host::peak_memory_bytes() - idle_bytes;

  const auto seconds =
      bench::race({bench::timed([&] { small.read(); }), bench::timed([&] { large.read(); })}, 7);
  const double scale = large.bytes() / small.bytes();
  const std::string what = fmt::format("read {} of Matrix Market", format_bytes(large.bytes()));
  const std::string scaled = fmt::format("{:.2f} x a file of {}", scale, format_bytes(small.bytes()));
  constexpr double nearly_linear = 0.8;
  bench::report(what, seconds[1], "100 MB/s", large.bytes() / 100e6, 1);
  bench::report(what, seconds[1], scaled, scale * seconds[0], nearly_linear);
  const double ratio = scale * small_bytes / large_bytes;
  fmt::print("| {}, peak memory | {} | {} | {} | {:.2f} | {:.2f} | {} |\n", what, format_bytes(large_bytes),
             scaled, format_bytes(scale * small_bytes), ratio, nearly_linear,
             ratio >= nearly_linear ? "met" : "MISSED");
}
