#include "io/sparse_file.hpp"

#include <fmt/core.h>

#include "io/formats.hpp"
#include "io/matrix_market.hpp"

namespace kplab::io {
namespace {

SparseFile open_entries(const MatrixMarket& matrix) {
  const auto entries = static_cast<double>(matrix.most_entries());
  return {matrix.shape(), CsrMatrix::bytes(matrix.shape().rows, entries) + sizeof(SparseEntry) * entries,
          [matrix] {
            std::vector<SparseEntry> list;
            list.reserve(matrix.most_entries());
            matrix.for_each_entry([&](const SparseEntry& entry, Index /*line*/) {
              if (matrix.is_coordinate() || entry.value != 0) list.push_back(entry);
            });
            return to_csr(matrix.shape(), list);
          }};
}

SparseFile open_dense(const InputFile& file, Sink& sink, const TableOptions& table) {
  const std::shared_ptr<ArrayFile> array = open_array(file, sink, table);
  if (array->shape().channels > 1) {
    file.fail(fmt::format("it has {} channels, but a matrix has one", array->shape().channels));
  }
  const Shape shape = array->shape().plane;
  return {shape, CsrMatrix::bytes(shape.rows, shape.elements()) + sizeof(double) * shape.elements(), [=] {
            Matrix<double> dense(shape);
            array->read(dense.view());
            return to_csr(dense.view());
          }};
}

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

SparseFile open_sparse(const InputFile& file, Sink& sink, const TableOptions& table) {
  const InputFile text = unpacked(file, sink).decoded();
  if (detect_format(text, table) == Format::matrix_market) return open_entries(MatrixMarket(text));
  return open_dense(text, sink, table);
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
