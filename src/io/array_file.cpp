#include "io/array_file.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "core/error.hpp"
#include "io/formats.hpp"

namespace kplab::io {
namespace {

class AnyArrayFile final : public ArrayFile {
 public:
  AnyArrayFile(std::string name, OpenedArray opened, Sink& sink)
      : name_(std::move(name)), opened_(std::move(opened)), sink_(sink) {}

  ArrayShape shape() const override { return opened_.shape; }
  void read(View<float> target) override { read_once(Target(target)); }
  void read(View<double> target) override { read_once(Target(target)); }

 private:
  /// Dropping the reader unmaps the file, whose pages would count as this process's memory.
  void read_once(const Target& target) {
    std::exchange(opened_.read, nullptr)(target);
    target.losses().note(name_, sink_);
  }

  std::string name_;
  OpenedArray opened_;
  Sink& sink_;
};

OpenedArray open_by_format(const InputFile& file, Sink& sink, const TableOptions& table) {
  const Format format = detect_format(file, table);
  if (format == Format::npy) return open_npy(file, sink);
  if (format == Format::png) return open_png(file, sink);
  if (format == Format::pgm) return open_pgm(file, sink);
  if (format == Format::matrix_market) return open_matrix_market(file);
  return open_delimited(file, table, sink);
}

struct Writer {
  std::string_view extension;
  void (*write)(AtomicFile&, const Source&, const ArrayShape&);
};

constexpr std::array<Writer, 5> writers{{{".npy", write_npy},
                                         {".mtx", write_matrix_market},
                                         {".csv", write_delimited},
                                         {".pgm", write_pgm},
                                         {".png", write_png}}};

const Writer& writer_for(const std::string& path) {
  for (const Writer& writer : writers) {
    if (writer.extension == extension_of(path)) return writer;
  }
  throw InputError(fmt::format("cannot write {}: its name must end in .npy, .mtx, .csv, .pgm or .png", path));
}

bool is_picture(const Writer& writer) {
  return writer.extension == ".pgm" || writer.extension == ".png";
}

void write_values(const std::string& path, const Source& values, const ArrayShape& shape, Sink& sink) {
  require_format_holds(path, shape);
  const Writer& writer = writer_for(path);
  AtomicFile file(path);
  writer.write(file, values, shape);
  file.commit();
  if (is_picture(writer)) note_changed_pixels(path, values, shape, sink);
}

}  // namespace

std::unique_ptr<ArrayFile> open_array(const InputFile& file, Sink& sink, const TableOptions& table) {
  return std::make_unique<AnyArrayFile>(file.name(),
                                        open_by_format(unpacked(file, sink).decoded(), sink, table), sink);
}

std::unique_ptr<ArrayFile> open_array(const std::string& path, Sink& sink, const TableOptions& table) {
  return open_array(InputFile::open(path), sink, table);
}

void require_format_holds(const std::string& path, const ArrayShape& shape) {
  const Writer& writer = writer_for(path);
  const bool colour = shape.channels == 3;
  if (shape.channels > 1 && writer.extension != ".npy" && !(colour && writer.extension == ".png")) {
    throw InputError(fmt::format("cannot write {}: a {} file cannot hold {} channels; use .npy{}", path,
                                 writer.extension, shape.channels, colour ? " or .png" : ""));
  }
  if (writer.extension == ".png" && shape.plane.cols > widest_png) {
    throw InputError(
        fmt::format("cannot write {}: a PNG may be up to {} pixels wide; use .npy", path, widest_png));
  }
  if (is_picture(writer) && shape.plane.elements() == 0) {
    throw InputError(fmt::format("cannot write {}: a picture needs at least one pixel; use .npy", path));
  }
}

void write_array(const std::string& path, View<const float> values, const ArrayShape& shape, Sink& sink) {
  write_values(path, Source(values), shape, sink);
}

void write_array(const std::string& path, View<const double> values, const ArrayShape& shape, Sink& sink) {
  write_values(path, Source(values), shape, sink);
}

}  // namespace kplab::io
