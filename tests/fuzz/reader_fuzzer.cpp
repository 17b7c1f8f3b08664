// A libFuzzer target for each reader. Whatever the bytes, it must either refuse them with
// an InputError or write every element of the shape that it announced.
#include <png.h>
#include <zlib.h>

#include <cerrno>
#include <cstdint>
#include <cstring>

#include "core/error.hpp"
#include "io/formats.hpp"
#include "io/sparse_file.hpp"

namespace {

using namespace kplab;

/// A tiny coordinate file or picture may rightly describe a huge array.
constexpr double most_elements = 1 << 16;

void require(bool condition) {
  if (!condition) __builtin_trap();
}

void read_dense(const io::InputFile& file, Sink& sink, const io::TableOptions& table) {
  const auto array = io::open_array(file, sink, table);
  const Shape shape = array->shape().stacked();
  require(shape.rows > 0 && shape.cols > 0);
  if (shape.elements() > most_elements) return;
  // Two reads over different backgrounds agree only if every element is written.
  Matrix<float> first(shape);
  Matrix<float> second(shape);
  fill(first.view(), 1);
  fill(second.view(), 2);
  array->read(first.view());
  io::open_array(file, sink, table)->read(second.view());
  require(std::memcmp(first.data(), second.data(), first.size() * sizeof(float)) == 0);
}

void read_sparse(const io::InputFile& file, Sink& sink, const io::TableOptions& table) {
  const io::SparseFile sparse = io::open_sparse(file, sink, table);
  if (sparse.bytes_to_read > 20 * most_elements) return;
  const CsrMatrix matrix = sparse.read();
  const CsrView a = matrix.view();
  for (Index i = 0; i < a.rows; ++i) {
    require(a.row(i).size() >= 0);
    Column previous = -1;
    for (Index k = a.row(i).begin; k < a.row(i).end; previous = a.columns[k++]) {
      require(previous < a.columns[k] && a.columns[k] < a.cols);
    }
  }
}

/// The reader that the program's name asks for, as in `build-fuzz/png_fuzzer`. A packed file may hold any.
std::optional<io::Format> fuzzed_format() {
  const std::string_view program = program_invocation_short_name;
  if (program == "packed_fuzzer") return std::nullopt;
  if (program == "npy_fuzzer") return io::Format::npy;
  if (program == "png_fuzzer") return io::Format::png;
  if (program == "pgm_fuzzer") return io::Format::pgm;
  if (program == "mtx_fuzzer") return io::Format::matrix_market;
  require(program == "text_fuzzer");
  return io::Format::delimited;
}

/// Without this, nearly every change to a PNG would stop at a checksum.
void repair_png_checksums(std::string& bytes) {
  constexpr std::size_t signature_bytes = 8;
  constexpr std::size_t word = 4;
  for (std::size_t at = signature_bytes; at + 3 * word <= bytes.size();) {
    auto* chunk = reinterpret_cast<unsigned char*>(bytes.data() + at);
    const std::size_t length = png_get_uint_32(chunk);
    if (length > bytes.size() - at - 3 * word) return;
    png_save_uint_32(chunk + 2 * word + length, crc32(0, chunk + word, word + length));
    at += 3 * word + length;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string bytes(reinterpret_cast<const char*>(data), size);
  if (fuzzed_format() == io::Format::png) repair_png_checksums(bytes);
  const auto file = io::InputFile::from_bytes("fuzz", bytes);
  SilentSink sink;
  const bool is_text = fuzzed_format() == io::Format::delimited;
  const io::TableOptions table{"a", is_text && size % 5 < 2, is_text && size % 3 == 0};
  for (const auto read : {read_dense, read_sparse}) {
    try {
      if (!fuzzed_format() || io::detect_format(file.decoded()) == fuzzed_format()) read(file, sink, table);
    } catch (const InputError& error) {
      require(std::string_view(error.what()).starts_with(file.name()));
    }
  }
  return 0;
}
