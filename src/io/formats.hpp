// What each format's file provides. Values pass as double, so a format has one reader and one writer for
// both precisions.
#pragma once

#include <cmath>
#include <functional>
#include <string>

#include "io/array_file.hpp"
#include "io/atomic_file.hpp"
#include "io/float_losses.hpp"
#include "io/input_file.hpp"

namespace kplab::io {

/// A stacked array of float32 or float64.
template <class Float, class Double>
class Values {
 public:
  explicit Values(View<Float> floats) : floats_(floats), is_float_(true) {}
  explicit Values(View<Double> doubles) : doubles_(doubles) {}

  bool is_float() const { return is_float_; }
  double operator()(Index i, Index j) const { return is_float_ ? floats_(i, j) : doubles_(i, j); }

  /// False if a finite value would become infinite.
  bool set(Index i, Index j, double value) const {
    if (!is_float_) {
      doubles_(i, j) = value;
      return true;
    }
    losses_.see(value);
    floats_(i, j) = static_cast<float>(value);
    return !std::isinf(floats_(i, j)) || std::isinf(value);
  }

  const FloatLosses& losses() const { return losses_; }

 private:
  View<Float> floats_;
  View<Double> doubles_;
  bool is_float_ = false;
  mutable FloatLosses losses_;
};

using Target = Values<float, double>;
using Source = Values<const float, const double>;

/// Why `Target::set` failed.
std::string too_large_for_float(double value);
/// The fewest digits that read back as the same value.
std::string spell(const Source& values, Index i, Index j);

/// A file that has been checked against its header, and the step that will read its values.
struct OpenedArray {
  ArrayShape shape;
  std::function<void(const Target&)> read;
};

enum class Format { npy, png, pgm, matrix_market, delimited };

/// What a gzip file or an archive holds. Any other file stays as it is.
InputFile unpacked(const InputFile& packed, Sink& sink);
/// By the first bytes of a decoded file. Throws, by name, for a format that kplab does not read, and for one
/// that `table` says has a heading or labels but is no table.
Format detect_format(const InputFile& file, const TableOptions& table = {});
/// Throws unless the array has elements, and no side longer than `max_extent`.
void require_usable_shape(const InputFile& file, const ArrayShape& shape);

OpenedArray open_npy(const InputFile& file, Sink& sink);
OpenedArray open_png(const InputFile& file, Sink& sink);
OpenedArray open_pgm(const InputFile& file, Sink& sink);
OpenedArray open_matrix_market(const InputFile& file);
OpenedArray open_delimited(const InputFile& file, const TableOptions& options, Sink& sink);
/// Whichever of those suits the file.
std::unique_ptr<ArrayFile> open_array(const InputFile& file, Sink& sink, const TableOptions& table = {});

void write_npy(AtomicFile& file, const Source& values, const ArrayShape& shape);
void write_png(AtomicFile& file, const Source& values, const ArrayShape& shape);
void write_pgm(AtomicFile& file, const Source& values, const ArrayShape& shape);
void write_matrix_market(AtomicFile& file, const Source& values, const ArrayShape& shape);
void write_delimited(AtomicFile& file, const Source& values, const ArrayShape& shape);

// PNG and PGM store a row alike: pixel after pixel, channel after channel, and 16 bits high byte first.

/// As in libpng by default. A reader must hold a row before it can know that the file backs its header.
constexpr Index widest_png = 1'000'000;

/// Sample number `index` of a stored row.
inline int sample_at(const unsigned char* row, Index index, int bits) {
  return bits == 16 ? row[2 * index] << 8 | row[2 * index + 1] : row[index];
}

constexpr int brightest(int bits) {
  return (1 << bits) - 1;
}

/// Row `i` as it is stored: rounded, and clamped to the picture's depth, with NaN as 0.
std::string pixel_row(const Source& values, const ArrayShape& shape, Index i);

/// Says what `pixel_row` rounds and clamps, if anything.
void note_changed_pixels(const std::string& path, const Source& values, const ArrayShape& shape, Sink& sink);

}  // namespace kplab::io
