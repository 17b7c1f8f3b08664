// Figures that cannot be true. They come from a machine that was doing something else as well.
#include <algorithm>
#include <cmath>

#include "report/compare.hpp"
#include "report/numbers.hpp"

namespace kplab::lab {
namespace {

/// More threads can raise a roof at most in proportion, so every run of `peak` limits every other run.
std::string above_a_roof(const Row& row, const Row& peak, const Language& say) {
  constexpr double noise = 1.05;
  // `peak` reads and writes, and other mixes can be somewhat faster. Less data than it uses may be cached.
  constexpr double other_mix = 1.5;
  constexpr double uncached_bytes = 512e6;
  const double growth = std::max(1.0, row.workers() / peak.workers());
  const double most_gflops = growth * number_of(field(peak.details, "peak_gflops"));
  const double most_gbytes = growth * number_of(field(peak.details, "memory_gbytes_per_s"));
  const double gflops = row.flops / row.timing.phases.compute / 1e9;
  if (std::isfinite(gflops) && gflops > noise * most_gflops) {
    return say(
        "it computed at {} GFLOP/s, above the roof of {} that run #{} allows (only a method with fewer "
        "operations, such as Strassen's, can)",
        "计算速度为 {} GFLOP/s，高于上限 {}（由运行 #{} 得出；只有 Strassen 等减少运算量的方法才可能如此）",
        significant(gflops), significant(most_gflops), peak.number);
  }
  if (row.least_memory_traffic_bytes > uncached_bytes && row.gbytes_per_s() > other_mix * most_gbytes) {
    return say("it read memory at {} GB/s, above the roof of {} that run #{} allows",
               "访存速度为 {} GB/s，高于上限 {}（由运行 #{} 得出）", significant(row.gbytes_per_s()),
               significant(most_gbytes), peak.number);
  }
  return "";
}

/// The first message of a pair that took clearly longer than a larger one.
std::string slower_than_a_larger_message(const Table& messages, const Language& say) {
  constexpr double noise = 1.25;
  constexpr double noise_microseconds = 0.5;
  const auto cell = [&](const std::vector<Scalar>& cells, const char* name) {
    const auto column = std::find(messages.columns.begin(), messages.columns.end(), name);
    return column == messages.columns.end() ? Scalar{} : cells[column - messages.columns.begin()];
  };
  for (const auto& small : messages.rows) {
    for (const auto& large : messages.rows) {
      const double small_time = number_of(cell(small, "microseconds"));
      const double large_time = number_of(cell(large, "microseconds"));
      if (cell(small, "pair") == cell(large, "pair") &&
          number_of(cell(small, "bytes")) < number_of(cell(large, "bytes")) &&
          small_time > std::max(noise * large_time, large_time + noise_microseconds)) {
        return say("a message of {} B took {} µs, and one of {} B only {} µs ({})",
                   "{} B 的消息用时 {} µs，而 {} B 的消息只用 {} µs（{}）", text_of(cell(small, "bytes")),
                   significant(small_time), text_of(cell(large, "bytes")), significant(large_time),
                   text_of(cell(small, "pair")));
      }
    }
  }
  return "";
}

}  // namespace

void add_doubts(Machine& machine, const Language& say) {
  const auto setting = [](const Row& row) { return row.option("hostfile") + "\n" + row.option("simd"); };
  // Of the runs of `peak` that repeat each other, only the lowest roofs matter.
  std::map<std::string, std::map<std::pair<double, std::string>, const Row*>> peaks;
  for (const Row* row : machine.rows()) {
    if (row->kernel != "peak" || !row->ok()) continue;
    for (const char* roof : {"peak_gflops", "memory_gbytes_per_s"}) {
      const Row*& lowest = peaks[setting(*row)].try_emplace({row->workers(), roof}, row).first->second;
      if (number_of(field(row->details, roof)) < number_of(field(lowest->details, roof))) lowest = row;
    }
  }
  for (Section& section : machine.sections) {
    for (Row& row : section.rows) {
      if (!row.ok() || row.on_gpu()) continue;
      for (const auto& peak : peaks[setting(row)]) {
        if (row.doubt.empty()) row.doubt = above_a_roof(row, *peak.second, say);
      }
      for (const Table& table : row.tables) {
        if (table.name == "messages") row.doubt = slower_than_a_larger_message(table, say);
      }
    }
  }
}

}  // namespace kplab::lab
