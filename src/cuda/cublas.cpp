#include "cuda/cublas.hpp"

#include <cublas_v2.h>
#include <fmt/core.h>

#include "core/error.hpp"
#include "cuda/check.hpp"
#include "cuda/library.hpp"

namespace kplab::cuda {

struct Cublas::Api {
  // Spelled out because the header overloads cublasGemmEx.
  using GemmEx = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                                const void*, const void*, cudaDataType, int, const void*, cudaDataType, int,
                                const void*, void*, cudaDataType, int, cublasComputeType_t, cublasGemmAlgo_t);

  template <class Function, class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    const cublasStatus_t status = library.find<Function>(name)(arguments...);
    if (status == CUBLAS_STATUS_SUCCESS) return;
    if (status == CUBLAS_STATUS_ALLOC_FAILED) check(cudaErrorMemoryAllocation, name);
    const auto describe = library.find<decltype(cublasGetStatusString)>("cublasGetStatusString");
    throw MachineError(fmt::format("cuBLAS failed in {}: {}; try --impl cuda", name, describe(status)));
  }

  Library library{"cublas", CUBLAS_VER_MAJOR};
  decltype(&cublasDestroy_v2) destroy = library.find<decltype(cublasDestroy_v2)>("cublasDestroy_v2");
  cublasHandle_t handle = nullptr;
};

Cublas::Cublas() : api_(std::make_unique<Api>()) {
  api_->call<decltype(cublasCreate_v2)>("cublasCreate_v2", &api_->handle);
}

Cublas::~Cublas() {
  api_->destroy(api_->handle);
}

// cuBLAS is column-major, so it sees each of our matrices transposed. Hence b comes first: c' = b' a'.

void Cublas::multiply(ConstFloatView a, ConstFloatView b, FloatView c) const {
  const float one = 1;
  const float zero = 0;
  api_->call<decltype(cublasSgemm_v2)>("cublasSgemm_v2", api_->handle, CUBLAS_OP_N, CUBLAS_OP_N,
                                       narrow(c.cols), narrow(c.rows), narrow(a.cols), &one, b.data,
                                       narrow(b.stride), a.data, narrow(a.stride), &zero, c.data,
                                       narrow(c.stride));
}

void Cublas::multiply(float alpha, View<const HalfBits> a, View<const HalfBits> b, float beta,
                      FloatView c) const {
  api_->call<Api::GemmEx>("cublasGemmEx", api_->handle, CUBLAS_OP_N, CUBLAS_OP_N, narrow(c.cols),
                          narrow(c.rows), narrow(a.cols), &alpha, b.data, CUDA_R_16F, narrow(b.stride),
                          a.data, CUDA_R_16F, narrow(a.stride), &beta, c.data, CUDA_R_32F, narrow(c.stride),
                          CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

}  // namespace kplab::cuda
