// PNG, through libpng, with no gamma correction and no scaling. libpng's error handler must not return, so
// ours throw.
#include <fmt/core.h>
#include <png.h>

#include <cstring>
#include <vector>

#include "core/error.hpp"
#include "io/formats.hpp"

namespace kplab::io {
namespace {

void ignore_warning(png_structp /*png*/, png_const_charp /*message*/) {}

struct Handles {
  explicit Handles(bool writing) : writing(writing) {
    const auto create = writing ? png_create_write_struct : png_create_read_struct;
    png = create(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    info = png_create_info_struct(png);
    if (info == nullptr) throw MachineError("libpng could not start; check that it is installed correctly");
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }
  Handles(const Handles&) = delete;
  Handles& operator=(const Handles&) = delete;
  ~Handles() {
    writing ? png_destroy_write_struct(&png, &info) : png_destroy_read_struct(&png, &info, nullptr);
  }

  bool writing;
  png_structp png;
  png_infop info;
};

/// Tag 274 of EXIF's first directory, from 1 (upright) to 8. It is 1 if that is missing or damaged.
int exif_orientation(std::string_view exif) {
  if (exif.starts_with("Exif")) exif.remove_prefix(std::min<std::size_t>(6, exif.size()));
  const auto number = [&](std::size_t at, std::size_t bytes) {
    std::size_t value = 0;
    for (std::size_t k = 0; k < bytes && at + bytes <= exif.size(); ++k)
      value = value << 8 | static_cast<unsigned char>(exif[exif[0] == 'M' ? at + k : at + bytes - 1 - k]);
    return value;
  };
  const std::size_t directory = number(4, 4);
  for (std::size_t k = 0; k < number(directory, 2); ++k) {
    const std::size_t entry = directory + 2 + 12 * k;
    const std::size_t value = number(entry + 8, 2);
    if (number(entry, 2) == 274 && value >= 1 && value <= 8) return static_cast<int>(value);
  }
  return 1;
}

/// How to turn a picture upright: first the flips, then the exchange of rows and columns.
struct Turn {
  explicit Turn(int orientation)
      : flips_rows(orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7),
        flips_cols(orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8),
        transposes(orientation >= 5) {}

  bool flips_rows, flips_cols, transposes;
};

/// One trip through a file's pixels.
class Decoder {
 public:
  explicit Decoder(const InputFile& file, int orientation = 1)
      : file_(file), unread_(file.bytes()), turn_(orientation) {
    png_set_error_fn(png_, this, fail, ignore_warning);
    png_set_read_fn(png_, this, supply);
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // Text and colour profiles.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_ALWAYS, reinterpret_cast<png_const_bytep>("eXIf"), 1);
    png_read_info(png_, info_);

    shape_.plane = {png_get_image_height(png_, info_), png_get_image_width(png_, info_)};
    shape_.channels = (png_get_color_type(png_, info_) & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1;
    shape_.picture_bits = png_get_bit_depth(png_, info_) == 16 ? 16 : 8;
    require_usable_shape(file, shape_);

    // libpng is about to allocate whole rows. Deflate never shrinks data more than this.
    constexpr double best_compression = 1032;
    const double bytes = static_cast<double>(png_get_rowbytes(png_, info_)) * shape_.plane.rows;
    if (bytes > best_compression * static_cast<double>(unread_.size())) {
      file.fail(
          fmt::format("it is truncated: it is too short for the {} x {} pixels that its header promises",
                      shape_.plane.cols, shape_.plane.rows));
    }
    if (shape_.plane.cols > widest_png) {
      file.fail(fmt::format("it is {} pixels wide; kplab reads up to {}", shape_.plane.cols, widest_png));
    }
    if (png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE) png_set_palette_to_rgb(png_);
    png_set_packing(png_);
    png_read_update_info(png_, info_);
  }

  ArrayShape shape() const { return shape_; }
  bool has_alpha() const { return png_get_channels(png_, info_) > shape_.channels; }

  /// Known after `decode`, since the EXIF data may follow the pixels.
  int orientation() const {
    png_unknown_chunkp exif = nullptr;
    if (png_get_unknown_chunks(png_, info_, &exif) == 0) return 1;
    return exif_orientation({reinterpret_cast<const char*>(exif->data), exif->size});
  }

  /// With no target, it only proves that every pixel is there.
  void decode(const Target* target) {
    std::vector<unsigned char> row(png_get_rowbytes(png_, info_));
    const bool interlaced = png_get_interlace_type(png_, info_) != PNG_INTERLACE_NONE;
    for (int pass = 0; pass < (interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); ++pass) {
      const Grid grid = interlaced ? Grid{PNG_PASS_START_ROW(pass), PNG_PASS_START_COL(pass),
                                          PNG_PASS_ROW_OFFSET(pass), PNG_PASS_COL_OFFSET(pass)}
                                   : Grid{};
      if (grid.first_col >= shape_.plane.cols) continue;
      for (Index i = grid.first_row; i < shape_.plane.rows; i += grid.row_step) {
        png_read_row(png_, row.data(), nullptr);
        if (target != nullptr) store(row.data(), i, grid, *target);
      }
    }
    png_read_end(png_, info_);
  }

 private:
  /// The pixels that one pass of an interlaced picture holds.
  struct Grid {
    Index first_row = 0;
    Index first_col = 0;
    Index row_step = 1;
    Index col_step = 1;
  };

  void store(const unsigned char* row, Index i, const Grid& grid, const Target& target) const {
    const Index stored_channels = png_get_channels(png_, info_);
    const auto [rows, cols] = shape_.plane;
    const Index y = turn_.flips_rows ? rows - 1 - i : i;
    for (Index channel = 0; channel < shape_.channels; ++channel) {
      Index sample = channel;
      for (Index j = grid.first_col; j < cols; j += grid.col_step, sample += stored_channels) {
        const Index x = turn_.flips_cols ? cols - 1 - j : j;
        const int value = sample_at(row, sample, shape_.picture_bits);
        turn_.transposes ? target.set(channel * cols + x, y, value)
                         : target.set(channel * rows + y, x, value);
      }
    }
  }

  static void supply(png_structp png, png_bytep to, std::size_t count) {
    auto& self = *static_cast<Decoder*>(png_get_io_ptr(png));
    if (count > self.unread_.size())
      self.file_.fail("it is truncated: the file ends before the picture does");
    std::memcpy(to, self.unread_.data(), count);
    self.unread_.remove_prefix(count);
  }

  static void fail(png_structp png, png_const_charp message) {
    static_cast<Decoder*>(png_get_error_ptr(png))
        ->file_.fail(fmt::format("it is a damaged PNG ({})", message));
  }

  const InputFile& file_;
  std::string_view unread_;
  Turn turn_;
  Handles handles_{false};
  png_structp png_ = handles_.png;
  png_infop info_ = handles_.info;
  ArrayShape shape_;
};

}  // namespace

OpenedArray open_png(const InputFile& file, Sink& sink) {
  Decoder trial(file);
  trial.decode(nullptr);
  if (trial.has_alpha()) sink.note(fmt::format("{}: its transparency is left out", file.name()));
  const int orientation = trial.orientation();
  if (orientation != 1)
    sink.note(fmt::format("{}: it is turned upright, as its EXIF orientation asks", file.name()));
  ArrayShape shape = trial.shape();
  if (Turn(orientation).transposes) std::swap(shape.plane.rows, shape.plane.cols);
  require_usable_shape(file, shape);
  return {shape, [=](const Target& target) { Decoder(file, orientation).decode(&target); }};
}

void write_png(AtomicFile& file, const Source& values, const ArrayShape& shape) {
  const Handles handles(true);
  const auto fail = [](png_structp /*png*/, png_const_charp message) {
    throw InputError(fmt::format("cannot write the picture ({}); use .npy", message));
  };
  const auto write = [](png_structp png, png_bytep bytes, std::size_t count) {
    static_cast<AtomicFile*>(png_get_io_ptr(png))->write({reinterpret_cast<const char*>(bytes), count});
  };
  png_set_error_fn(handles.png, nullptr, fail, ignore_warning);
  png_set_write_fn(handles.png, &file, write, [](png_structp /*png*/) {});
  png_set_IHDR(handles.png, handles.info, shape.plane.cols, shape.plane.rows, shape.picture_bits,
               shape.channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(handles.png, handles.info);
  for (Index i = 0; i < shape.plane.rows; ++i) {
    png_write_row(handles.png, reinterpret_cast<png_const_bytep>(pixel_row(values, shape, i).data()));
  }
  png_write_end(handles.png, nullptr);
}

}  // namespace kplab::io
