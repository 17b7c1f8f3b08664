// Dense arrays in any supported format. An array of several channels is held as one matrix, with each
// channel's plane below the one before.
#pragma once

#include <memory>
#include <string>

#include "core/sink.hpp"
#include "core/view.hpp"

namespace kplab::io {

struct ArrayShape {
  Shape plane;
  /// More than one for a colour picture, or for a 3-D array of rows x columns x channels.
  Index channels = 1;
  /// Stored with one dimension. `plane` is then a single column.
  bool is_vector = false;
  /// 16 if it came from a picture of that depth. A picture is written at this depth.
  int picture_bits = 8;

  Shape stacked() const { return {channels * plane.rows, plane.cols}; }
};

/// A file whose shape is known, and backed by enough bytes, before any memory is set aside for its values.
class ArrayFile {
 public:
  virtual ~ArrayFile() = default;
  virtual ArrayShape shape() const = 0;
  /// Fills a view of `shape().stacked()`. Call it once.
  virtual void read(View<float> target) = 0;
  virtual void read(View<double> target) = 0;
};

/// What the user says of a text table, where the file cannot tell.
struct TableOptions {
  /// How `--heading` and `--labels` name this file.
  std::string name = "FILE";
  bool has_heading = false;
  bool has_labels = false;
};

/// Throws an InputError that names the file, and the line where there are lines. `sink` must outlive the
/// result.
std::unique_ptr<ArrayFile> open_array(const std::string& path, Sink& sink, const TableOptions& table = {});

/// Throws if the format that `path` names cannot hold an array of this shape.
void require_format_holds(const std::string& path, const ArrayShape& shape);

/// Writes `values`, of `shape.stacked()`, whole or not at all, in the format that the extension names.
void write_array(const std::string& path, View<const float> values, const ArrayShape& shape, Sink& sink);
void write_array(const std::string& path, View<const double> values, const ArrayShape& shape, Sink& sink);

}  // namespace kplab::io
