#pragma once

#include <functional>
#include <string>

#include "core/csr.hpp"
#include "core/sink.hpp"
#include "io/array_file.hpp"
#include "io/input_file.hpp"

namespace kplab::io {

/// A sparse matrix whose size is known before any memory is set aside for it.
struct SparseFile {
  Shape shape;
  /// The most memory that `read` holds at once.
  double bytes_to_read = 0;
  /// Call it once.
  std::function<CsrMatrix()> read;
};

/// Opens a file of any format. A coordinate file keeps its explicit zeros; a dense one loses its zeros.
SparseFile open_sparse(const InputFile& file, Sink& sink, const TableOptions& table = {});

/// Writes a Matrix Market coordinate file, with the narrowest field and symmetry that describe the matrix.
void write_sparse(const std::string& path, const CsrView& a);

}  // namespace kplab::io
