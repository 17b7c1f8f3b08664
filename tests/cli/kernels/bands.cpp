// Right MPI kernels, which follow local.cpp in one file. Every rank gets all of the input, and computes a
// band of the result's rows.
#include <kplab/kernel.hpp>

using namespace kplab::v1;

namespace {

/// Rank 0's array, on every rank.
template <class T>
struct Shared {
  Shared(const T* on_root, Index count, MPI_Comm comm) : data(new T[count]) {
    if (on_root != nullptr) __builtin_memcpy(data, on_root, count * sizeof(T));
    MPI_Bcast(data, static_cast<int>(count * sizeof(T)), MPI_BYTE, 0, comm);
  }
  ~Shared() { delete[] data; }
  T* data;
};

Index first_row(Index rows, int rank, int ranks) {
  return rows * rank / ranks;
}

template <class T, class Compute>
void in_bands(MPI_Comm comm, Matrix<T> result, const Compute& compute) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  const auto bytes_before = [&](int r) {
    return static_cast<int>(first_row(result.rows, r, ranks) * result.cols * sizeof(T));
  };
  int counts[16];
  int offsets[16];
  for (int r = 0; r < ranks; ++r) {
    offsets[r] = bytes_before(r);
    counts[r] = bytes_before(r + 1) - offsets[r];
  }
  const Index first = first_row(result.rows, rank, ranks);
  const Index rows = first_row(result.rows, rank + 1, ranks) - first;
  T* band = new T[rows * result.cols]();
  if (rows > 0) compute(first, Matrix<T>{band, rows, result.cols, result.cols});
  MPI_Gatherv(band, counts[rank], MPI_BYTE, result.data, counts, offsets, MPI_BYTE, 0, comm);
  delete[] band;
}

Input rows_from(Index first, const Shared<float>& values, Input shape) {
  return {values.data + first * shape.cols, shape.rows - first, shape.cols, shape.stride};
}

}  // namespace

void kplab::v1::gemm_mpi(MPI_Comm comm, Input a, Input b, Output c) {
  const Shared all_a(a.data, a.rows * a.cols, comm);
  const Shared all_b(b.data, b.rows * b.cols, comm);
  in_bands(comm, c,
           [&](Index first, Output band) { gemm(rows_from(first, all_a, a), rows_from(0, all_b, b), band); });
}

void kplab::v1::conv_mpi(MPI_Comm comm, Input image, Input filter, Size stride, Output output) {
  const Shared all(image.data, image.rows * image.cols, comm);
  in_bands(comm, output, [&](Index first, Output band) {
    conv(rows_from(first * stride.rows, all, image), filter, stride, band);
  });
}

void kplab::v1::pool_mpi(MPI_Comm comm, Input image, Size window, Size stride, Pooling op, Output output) {
  const Shared all(image.data, image.rows * image.cols, comm);
  in_bands(comm, output, [&](Index first, Output band) {
    pool(rows_from(first * stride.rows, all, image), window, stride, op, band);
  });
}

void kplab::v1::spmv_mpi(MPI_Comm comm, Csr a, const double* x, double* y) {
  const Shared starts(a.row_starts, a.rows + 1, comm);
  const Shared columns(a.columns, starts.data[a.rows], comm);
  const Shared values(a.values, starts.data[a.rows], comm);
  const Shared all_x(x, a.cols, comm);
  in_bands(comm, Matrix<double>{y, a.rows, 1, 1}, [&](Index first, Matrix<double> band) {
    spmv({band.rows, a.cols, starts.data + first, columns.data, values.data}, all_x.data, band.data);
  });
}
