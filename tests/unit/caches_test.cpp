#include "core/caches.hpp"

#include <gtest/gtest.h>

#include <filesystem>

#include "io/atomic_file.hpp"
#include "launch/folders.hpp"

namespace kplab::test {
namespace {

/// An empty `size` is left out, as on boards whose device tree gives none.
void describe_cache(const std::string& folder, const std::string& level, const std::string& type,
                    const std::string& size, const std::string& cpus) {
  std::filesystem::create_directories(folder);
  io::write_file(folder + "/level", level + "\n");
  io::write_file(folder + "/type", type + "\n");
  io::write_file(folder + "/shared_cpu_list", cpus + "\n");
  if (!size.empty()) io::write_file(folder + "/size", size + "\n");
}

TEST(Caches, CoresShareACacheButThreadsOfOneCoreCountOnce) {
  const lab::ScratchFolder cpu;
  describe_cache(cpu / "cache/index0", "1", "Data", "48K", "0,8");
  describe_cache(cpu / "cache/index1", "1", "Instruction", "64K", "0,8");
  describe_cache(cpu / "cache/index2", "2", "Unified", "2048K", "0-3,8-11");
  std::filesystem::create_directories(cpu / "topology");
  io::write_file(cpu / "topology/thread_siblings_list", "0,8\n");
  const Caches found = read_caches(cpu.path());
  EXPECT_TRUE(found.known);
  EXPECT_EQ(found.first_level_bytes, 48 << 10);
  EXPECT_EQ(found.second_level_bytes, 512 << 10);
}

TEST(Caches, WhatLinuxDoesNotSayIsAssumed) {
  const lab::ScratchFolder cpu;
  EXPECT_FALSE(read_caches(cpu.path()).known);
  describe_cache(cpu / "cache/index0", "1", "Data", "64K", "0");
  describe_cache(cpu / "cache/index2", "2", "Unified", "", "0-3");
  const Caches found = read_caches(cpu.path());
  EXPECT_FALSE(found.known);
  EXPECT_EQ(found.first_level_bytes, 64 << 10);
  EXPECT_EQ(found.second_level_bytes, 256 << 10);
}

}  // namespace
}  // namespace kplab::test
