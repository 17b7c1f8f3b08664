#pragma once

#include <functional>

#include "core/csr.hpp"
#include "io/input_file.hpp"
#include "io/scanning.hpp"

namespace kplab::io {

/// A Matrix Market file whose header has been read, and whose entries have been counted against it.
class MatrixMarket {
 public:
  explicit MatrixMarket(InputFile file);

  Shape shape() const { return shape_; }
  bool is_coordinate() const { return is_coordinate_; }
  /// With the mirror images that a symmetric file leaves out.
  Index most_entries() const { return symmetry_ == Symmetry::general ? stored_ : 2 * stored_; }

  /// Calls `visit(entry, line)` for each entry and mirror image. Rows and columns count from 0.
  void for_each_entry(const std::function<void(const SparseEntry&, Index)>& visit) const;

 private:
  enum class Field { real, integer, pattern };
  enum class Symmetry { general, symmetric, skew };

  void read_banner();
  void read_sizes();
  void count_entries() const;
  void refuse_both_triangles() const;
  void for_each_stored(const std::function<void(const SparseEntry&, Index)>& visit) const;
  Column take_index(std::string_view& rest, const char* what, Index count, Index line) const;
  double take_value(std::string_view& rest, Index line) const;
  Column first_stored_row(Column col) const;
  const char* entry_form() const;

  InputFile file_;
  /// Stays on the size line.
  Lines lines_;
  bool is_coordinate_ = true;
  Field field_ = Field::real;
  Symmetry symmetry_ = Symmetry::general;
  Shape shape_;
  Index stored_ = 0;
};

}  // namespace kplab::io
