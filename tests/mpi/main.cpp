// Every rank runs every test. Rank 0 reports, and the others speak only of their own failures.
#include <gtest/gtest.h>

#include <cstdio>

#include "mpi/session.hpp"
#include "support/kernel_runs.hpp"

namespace {

const kplab::mpi::Cluster* the_cluster = nullptr;

class FailurePrinter : public testing::EmptyTestEventListener {
  void OnTestPartResult(const testing::TestPartResult& result) override {
    if (!result.failed()) return;
    std::printf("rank %d: %s:%d: %s\n", the_cluster->world.rank(),
                result.file_name() != nullptr ? result.file_name() : "", result.line_number(),
                result.message());
    std::fflush(stdout);
  }
};

}  // namespace

const kplab::mpi::Cluster& kplab::test::cluster() {
  return *the_cluster;
}

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const kplab::mpi::Session session;
  const auto cluster = kplab::mpi::Cluster::discover(kplab::mpi::Comm::world());
  the_cluster = &cluster;
  if (!cluster.world.is_root()) {
    auto& listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new FailurePrinter);
  }
  return static_cast<int>(cluster.world.max(RUN_ALL_TESTS()));
}
