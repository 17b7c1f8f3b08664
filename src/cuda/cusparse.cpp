#include "cuda/cusparse.hpp"

#include <cusparse.h>
#include <fmt/core.h>

#include "core/error.hpp"
#include "cuda/library.hpp"
#include "cuda/memory.hpp"

// A macro, because only the preprocessor can turn a function's name into both its type and its symbol.
#define KPLAB_CUSPARSE(function) library.find<decltype(function)>(#function)
#define KPLAB_CUSPARSE_CALL(function, ...) require(KPLAB_CUSPARSE(function)(__VA_ARGS__), #function)

namespace kplab::cuda {

struct Cusparse::Api {
  Api() {
    cusparseHandle_t made = nullptr;
    KPLAB_CUSPARSE_CALL(cusparseCreate, &made);
    handle.reset(made, KPLAB_CUSPARSE(cusparseDestroy));
  }

  void require(cusparseStatus_t status, const char* call) const {
    if (status == CUSPARSE_STATUS_SUCCESS) return;
    if (status == CUSPARSE_STATUS_ALLOC_FAILED) check(cudaErrorMemoryAllocation, call);
    throw MachineError(fmt::format("cuSPARSE failed in {}: {}; try --impl cuda", call,
                                   KPLAB_CUSPARSE(cusparseGetErrorString)(status)));
  }

  void describe(const DeviceCsr& a) {
    cusparseConstSpMatDescr_t made = nullptr;
    KPLAB_CUSPARSE_CALL(cusparseCreateConstCsr, &made, a.shape.rows, a.shape.cols, a.entries, a.row_starts,
                        a.columns, a.values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                        CUDA_R_64F);
    matrix.reset(made, KPLAB_CUSPARSE(cusparseDestroySpMat));
  }

  std::shared_ptr<cusparseDnVecDescr> vector(View<const double> v) const {
    cusparseDnVecDescr_t made = nullptr;
    KPLAB_CUSPARSE_CALL(cusparseCreateDnVec, &made, v.rows, const_cast<double*>(v.data), CUDA_R_64F);
    return {made, KPLAB_CUSPARSE(cusparseDestroyDnVec)};
  }

  std::shared_ptr<cusparseDnMatDescr> dense(View<const double> v) const {
    cusparseDnMatDescr_t made = nullptr;
    KPLAB_CUSPARSE_CALL(cusparseCreateDnMat, &made, v.rows, v.cols, v.stride, const_cast<double*>(v.data),
                        CUDA_R_64F, CUSPARSE_ORDER_ROW);
    return {made, KPLAB_CUSPARSE(cusparseDestroyDnMat)};
  }

  std::function<void()> plan_one_column(View<const double> x, View<double> y) {
    const auto in = vector(x);
    const auto out = vector(y);
    std::size_t bytes = 0;
    KPLAB_CUSPARSE_CALL(cusparseSpMV_bufferSize, handle.get(), plain, &one, matrix.get(), in.get(), &zero,
                        out.get(), CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes);
    work_space.resize({1, static_cast<Index>(bytes)});
#if CUDART_VERSION >= 12040
    KPLAB_CUSPARSE_CALL(cusparseSpMV_preprocess, handle.get(), plain, &one, matrix.get(), in.get(), &zero,
                        out.get(), CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, work_space.data());
#endif
    return [this, in, out] {
      KPLAB_CUSPARSE_CALL(cusparseSpMV, handle.get(), plain, &one, matrix.get(), in.get(), &zero, out.get(),
                          CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, work_space.data());
    };
  }

  std::function<void()> plan_many_columns(View<const double> x, View<double> y) {
    const auto in = dense(x);
    const auto out = dense(y);
    std::size_t bytes = 0;
    KPLAB_CUSPARSE_CALL(cusparseSpMM_bufferSize, handle.get(), plain, plain, &one, matrix.get(), in.get(),
                        &zero, out.get(), CUDA_R_64F, CUSPARSE_SPMM_ALG_DEFAULT, &bytes);
    work_space.resize({1, static_cast<Index>(bytes)});
    return [this, in, out] {
      KPLAB_CUSPARSE_CALL(cusparseSpMM, handle.get(), plain, plain, &one, matrix.get(), in.get(), &zero,
                          out.get(), CUDA_R_64F, CUSPARSE_SPMM_ALG_DEFAULT, work_space.data());
    };
  }

  static constexpr cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
  static constexpr double one = 1;
  static constexpr double zero = 0;

  Library library{"cusparse", CUSPARSE_VER_MAJOR};
  std::shared_ptr<cusparseContext> handle;
  std::shared_ptr<const cusparseSpMatDescr> matrix;
  DeviceMatrix<std::byte> work_space;
};

Cusparse::Cusparse() : api_(std::make_unique<Api>()) {}

Cusparse::~Cusparse() = default;

std::function<void()> Cusparse::plan(const DeviceCsr& a, View<const double> x, View<double> y) {
  api_->describe(a);
  return x.cols == 1 ? api_->plan_one_column(x, y) : api_->plan_many_columns(x, y);
}

}  // namespace kplab::cuda
