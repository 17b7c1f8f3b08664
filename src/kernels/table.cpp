#include "kernels/table.hpp"

#include "kernels/conv/command.hpp"
#include "kernels/gemm/command.hpp"
#include "kernels/integer/job.hpp"
#include "kernels/lessons/job.hpp"
#include "kernels/peak/job.hpp"
#include "kernels/pool/command.hpp"
#include "kernels/spmv/job.hpp"
#include "kernels/vector/job.hpp"

namespace kplab {

const std::vector<Kernel>& kernels() {
  static const std::vector<Kernel> table{
      // clang-format off
      gemm::kernel(),
      conv::kernel(),
      pool::kernel(),
      spmv::spmv_kernel(),
      vector::vecadd_kernel(),
      vector::dot_kernel(),
      vector::sumsq_kernel(),
      integer::sum_kernel(),
      integer::factorial_kernel(),
      lessons::mpi_kernel(),
      lessons::pingpong_kernel(),
      peak::kernel(),
      // clang-format on
  };
  return table;
}

const Kernel* find_kernel(const std::string& name) {
  for (const Kernel& kernel : kernels()) {
    if (name == kernel.usage.name || (!name.empty() && name == kernel.usage.alias)) return &kernel;
  }
  return nullptr;
}

}  // namespace kplab
