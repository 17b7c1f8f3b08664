#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/generator.hpp"
#include "core/options.hpp"
#include "core/sink.hpp"
#include "mpi/cluster.hpp"
#include "run/record.hpp"
#include "watch/timeline.hpp"

namespace kplab {

enum class DataMode { root, local };
/// `own` is no choice of `--schedule`: a student's MPI kernel moves the data itself.
enum class Schedule { automatic, phases, overlap, own };

/// Whether an implementation runs under `--schedule overlap`, which cuts its work into many small pieces.
enum class Overlap { by_default, on_request, never };

/// What a job may use while it plans, runs and checks. The options that all kernels share are already read.
struct Context {
  /// Reads the shared options, and sets this rank's threads and SIMD level. Collective.
  Context(const Options& options, const mpi::Cluster& cluster, Sink& sink);

  /// A generated operand of `cols` columns, from `--fill` and `--seed`.
  Generator generator(Operand operand, Index cols) const { return {fill, seed, operand, cols}; }

  /// Refuses `--data local` if any of these options names an input file.
  void forbid_files_when_local(const std::vector<std::string>& file_options) const;

  /// Settles `--schedule` for an input of that many values, and records it. True for `overlap`.
  bool choose_overlap(Overlap implementation, double input_values);

  /// Collective. Refuses the run if some host cannot hold what its ranks are about to allocate.
  void require_memory(double bytes_on_this_rank, const std::string& advice) const;

  const Options& options;
  const mpi::Cluster& cluster;
  const mpi::Comm& world;
  /// Silent on every rank but 0.
  Sink& sink;

  Fill fill;
  std::uint64_t seed;
  DataMode data;
  Schedule schedule;
  int threads = 1;
  bool oversubscribed = false;

  Timeline& timeline = kplab::timeline();
  /// Set by a local kernel that could not use its own method on this rank's part. The harness reports it.
  std::string fallback;
  /// Set by a GPU kernel. It pins a buffer, for as long as its result lives, so that copies are fast.
  std::function<std::shared_ptr<void>(void* memory, std::size_t bytes)> pin;
  /// What a local kernel threw during this run.
  std::exception_ptr kernel_error;
  /// The record under construction. Rank 0's is the one that is printed.
  Record record;
};

}  // namespace kplab
