// Whole commands, judged by the harness's own check. These also run on several ranks that share a card.
#include "problems/gemm/command.hpp"

#include "core/error.hpp"
#include "cuda/device.hpp"
#include "cuda/memory.hpp"
#include "gpu/support.hpp"
#include "problems/vector/job.hpp"

namespace kplab::test {
namespace {

Record expect_passes(const std::string& command) {
  SCOPED_TRACE(command);
  Record record = run(command);
  EXPECT_EQ(record.check.failure, "");
  EXPECT_TRUE(record.timing.on_device);
  EXPECT_EQ(detail(record, "gpu"), Scalar(cuda::select_device(cluster().local.rank()).name));
  return record;
}

void expect_passes_wherever_the_data_is(const std::string& command) {
  expect_passes(command + " --data root");
  expect_passes(command + " --data local");
}

TEST(GpuCommand, Gemm) {
  for (const std::string& name : gpu_names(gemm::implementations())) {
    expect_passes("gemm --n 1 --impl " + name);
    expect_passes("gemm --m 17 --n 31 --k 1025 --fill positive --impl " + name);
    expect_passes_wherever_the_data_is("gemm --m 43 --n 37 --k 611 --impl " + name);
  }
}

TEST(GpuCommand, NaiveGemmTakesAnyBlock) {
  for (const Index block : {8, 33, 1024}) {
    const Record record = expect_passes("gemm --n 61 --impl cuda-naive --block " + std::to_string(block));
    EXPECT_EQ(detail(record, "block"), Scalar(block));
  }
}

TEST(GpuCommand, AFallbackIsRecorded) {
  EXPECT_EQ(detail(expect_passes("gemm --n 9 --k 300 --impl cuda-split"), "fallback"), Scalar());
  EXPECT_NE(detail(expect_passes("gemm --n 9 --k 30 --impl cuda-split"), "fallback"), Scalar());
}

TEST(GpuCommand, ConvAndPool) {
  for (const char* options : {"conv", "conv --kernel 5 --pad 2", "conv --kernel 2x9 --stride 3x2 --pad 1",
                              "pool", "pool --fill -3", "pool --op avg --kernel 3x5 --stride 2"}) {
    expect_passes_wherever_the_data_is(std::string(options) + " --m 67 --n 1031 --impl cuda");
  }
  expect_passes("conv --n 3 --impl cuda");
  expect_passes("pool --m 280003 --n 5 --impl cuda");
}

TEST(GpuCommand, Spmv) {
  for (const char* method :
       {"cuda", "cuda --format csr", "cuda --format dia", "cuda --format ell", "cusparse"}) {
    expect_passes(std::string("spmv --n 1 --impl ") + method);
    expect_passes_wherever_the_data_is(std::string("spmv --n 53 --impl ") + method);
  }
}

TEST(GpuCommand, Vectors) {
  std::vector<std::string> commands{"dot --impl cuda", "vecadd --impl cuda"};
  for (const std::string& name : gpu_names(vector::implementations(vector::Operation::sumsq))) {
    commands.push_back("sumsq --impl " + name);
  }
  for (const std::string& command : commands) {
    for (const char* n : {"1", "255", "2500003"}) expect_passes(command + " --n " + n);
    expect_passes_wherever_the_data_is(command + " --n 200002");
  }
  EXPECT_EQ(expect_passes("vecadd --n 100 --fill 1,2 --impl cuda").value, Scalar(300.0));
  EXPECT_EQ(expect_passes("dot --n 100 --fill 1,2 --impl cuda").value, Scalar(200.0));
  EXPECT_EQ(expect_passes("sumsq --n 16777219 --fill ones --impl cuda").value, Scalar(16777219.0));
}

TEST(GpuCommand, CopiesAndKernelAreTimedApart) {
  for (const char* command : {"gemm --n 300 --impl cuda", "gemm --m 3301 --n 300 --impl cuda-split"}) {
    const Timing timing = expect_passes(command).timing;
    EXPECT_GT(timing.phases.distribute, 0);
    EXPECT_GT(timing.phases.compute, 0);
    EXPECT_GT(timing.phases.collect, 0);
    EXPECT_LE(timing.phases.distribute + timing.phases.compute + timing.phases.collect, timing.median);
  }
}

// Only pinned memory lets the copies really run beside the product, so only here would a missing wait show.
TEST(GpuCommand, SplitInBandsFromPinnedMemory) {
  expect_passes_wherever_the_data_is("gemm --m 7001 --n 1203 --k 517 --impl cuda-split");
}

TEST(GpuMemory, AGpuKernelsBuffersArePinned) {
  const auto is_pinned = [](const Part& part) {
    cudaPointerAttributes attributes{};
    cuda::check(cudaPointerGetAttributes(&attributes, part.view.data), "cudaPointerGetAttributes");
    return attributes.type == cudaMemoryTypeHost;
  };
  for (const std::string name : {"cuda", "serial"}) {
    Surroundings around;
    around.make(gemm::implementations(), name);
    Distribution buffers;
    for (const Part& part :
         buffers.allocate({whole({3, 5}), whole({3, 5}), whole({1001, 1003})}, around.context))
      EXPECT_EQ(is_pinned(part), name == "cuda");
  }
}

TEST(GpuMemory, AProblemTooBigForTheCardIsBadInput) {
  cuda::select_device(0);
  std::size_t available = 0;
  std::size_t total = 0;
  cuda::check(cudaMemGetInfo(&available, &total), "cudaMemGetInfo");
  cuda::DeviceMatrix<float> matrix;
  EXPECT_THROW(matrix.resize({static_cast<Index>(total), 1}), InputError);
  EXPECT_THROW(matrix.resize({max_extent, max_extent}), InputError);
  EXPECT_THROW(cuda::check(cudaErrorMemoryAllocation, "cudaMalloc"), InputError);
  EXPECT_THROW(cuda::check(cudaErrorIllegalAddress, "a kernel"), MachineError);
  EXPECT_NE(matrix.resize({3, 3}).data, nullptr);
}

}  // namespace
}  // namespace kplab::test
