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

SparseFile open_dense(const InputFile& file, Sink& sink) {
  const std::shared_ptr<ArrayFile> array = open_array(file, sink);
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

}  // namespace

SparseFile open_sparse(const InputFile& file, Sink& sink) {
  const InputFile text = file.decoded();
  if (detect_format(text) == Format::matrix_market) return open_entries(MatrixMarket(text));
  return open_dense(text, sink);
}

}  // namespace kplab::io
