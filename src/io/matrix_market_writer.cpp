#include <fmt/core.h>

#include "io/formats.hpp"
#include "io/sparse_file.hpp"

namespace kplab::io {
namespace {

template <class Test>
bool every_entry(const CsrView& a, const Test& test) {
  for (Index i = 0; i < a.rows; ++i) {
    for (Index k = a.row(i).begin; k < a.row(i).end; ++k) {
      if (!test(i, a.columns[k], a.values[k])) return false;
    }
  }
  return true;
}

/// Whether the transpose is `sign` times the matrix, with its entries in the same places.
bool mirrors(const CsrView& a, double sign) {
  return a.rows == a.cols && every_entry(a, [&](Index i, Index j, double value) {
           if (i == j) return sign > 0;
           const Column* end = a.columns + a.row(j).end;
           const Column* mirror = std::lower_bound(a.columns + a.row(j).begin, end, i);
           return mirror != end && *mirror == i && a.values[mirror - a.columns] == sign * value;
         });
}

}  // namespace

void write_matrix_market(AtomicFile& file, const Source& values, const ArrayShape& shape) {
  file.write(
      fmt::format("%%MatrixMarket matrix array real general\n{} {}\n", shape.plane.rows, shape.plane.cols));
  for (Index j = 0; j < shape.plane.cols; ++j) {
    for (Index i = 0; i < shape.plane.rows; ++i) file.write(spell(values, i, j) + '\n');
  }
}

void write_sparse(const std::string& path, const CsrView& a) {
  const bool pattern =
      a.entries() > 0 && every_entry(a, [](Index, Index, double value) { return value == 1; });
  const bool integer = every_entry(
      a, [](Index, Index, double value) { return std::abs(value) < 0x1p31 && value == std::floor(value); });
  const char* field = integer ? "integer" : "real";
  std::string_view symmetry = "general";
  if (mirrors(a, -1)) symmetry = "skew-symmetric";
  if (mirrors(a, 1)) symmetry = "symmetric";

  const auto for_each_stored = [&](const auto& visit) {
    every_entry(a, [&](Index i, Index j, double value) {
      if (symmetry == "general" || j <= i) visit(i + 1, j + 1, value);
      return true;
    });
  };
  Index stored = 0;
  for_each_stored([&](Index, Index, double) { ++stored; });

  AtomicFile file(path);
  file.write(fmt::format("%%MatrixMarket matrix coordinate {} {}\n{} {} {}\n", pattern ? "pattern" : field,
                         symmetry, a.rows, a.cols, stored));
  for_each_stored([&](Index row, Index col, double value) {
    file.write(pattern ? fmt::format("{} {}\n", row, col) : fmt::format("{} {} {}\n", row, col, value));
  });
  file.commit();
}

}  // namespace kplab::io
