#include "report/shorten.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "core/text.hpp"
#include "report/compose.hpp"

namespace kplab::lab {
namespace {

Rows addresses_of(const std::vector<Row>& rows) {
  Rows all;
  for (const Row& row : rows) all.push_back(&row);
  return all;
}

/// A program that printed other numbers than its baseline has the status `ok`, but must be seen.
std::string standing_of(const Row& row) {
  return row.ok() && !row.check.passed() ? "differs" : row.status;
}

std::string input_of(const Row& row) {
  return row.weak ? row.method + "\n" + row.problem : join({row.size, row.variant, row.problem}, "\n");
}

/// The run with the middle time, and the spread of them all.
Row merged_repeats(Rows repeats) {
  const auto time = [](const Row* row) { return std::isnan(row->timing.median) ? 0 : row->timing.median; };
  std::stable_sort(repeats.begin(), repeats.end(),
                   [&](const Row* a, const Row* b) { return time(a) < time(b); });
  Row row = *repeats[(repeats.size() - 1) / 2];
  row.timing.runs = 0;
  for (const Row* repeat : repeats) {
    row.timing.min = std::fmin(row.timing.min, repeat->timing.min);
    row.timing.max = std::fmax(row.timing.max, repeat->timing.max);
    row.timing.runs += std::clamp<Index>(repeat->timing.runs, 0, max_extent);
  }
  return row;
}

/// Whole inputs where they fit, so that a run keeps those that it is compared with.
Rows chosen_from(const Rows& rows, std::size_t most) {
  if (rows.size() <= most) return rows;
  const auto inputs = grouped(rows, input_of);
  Rows chosen;
  for (std::size_t count = std::max<std::size_t>(most * inputs.size() / rows.size(), 2);;
       count = count * 3 / 4) {
    chosen.clear();
    for (const auto& input : spread_of(inputs, count))
      chosen.insert(chosen.end(), input.second.begin(), input.second.end());
    if (chosen.size() <= most || count <= 2) return spread_of(chosen, most);
  }
}

}  // namespace

std::string count_outcomes(const Rows& rows, const Language& say) {
  std::vector<std::string> counts;
  for (const auto& [name, alike] : grouped(rows, [&](const Row& row) { return outcome(row, say); }))
    counts.push_back(fmt::format("{} {}", alike.size(), name));
  return join(counts, say(", ", "，"));
}

void shorten(Section& section, std::size_t most_rows, const Language& say) {
  const std::size_t runs = section.rows.size();
  if (runs <= most_rows) return;
  const Rows all = addresses_of(section.rows);
  section.shortening =
      say("There are {} runs ({}).", "共有 {} 次运行（{}）。", runs, count_outcomes(all, say));

  const Label what_ran = [](const Row& row) {
    return fmt::format("{}\n{}\n{}\n{} {} {} {}", input_of(row), row.size, row.method, row.ranks, row.threads,
                       row.option("threads"), standing_of(row));
  };
  std::vector<Row> merged;
  const auto repeats = grouped(all, what_ran);
  merged.reserve(repeats.size());
  for (const auto& group : repeats) merged.push_back(merged_repeats(group.second));
  section.rows = std::move(merged);
  if (section.rows.size() < runs) {
    add_speed_ups(section);
    section.shortening += say(" Repeats of a run are one row: the middle one, with the spread of them all.",
                              "重复的运行合为一行：取时间居中的一次，最小–最大值涵盖全部重复。");
  }
  if (section.rows.size() > most_rows) {
    std::set<const Row*> chosen;
    for (const auto& [standing, rows] : grouped(addresses_of(section.rows), standing_of)) {
      for (const Row* row : chosen_from(rows, standing == "ok" ? most_rows : most_rows / 10))
        chosen.insert(row);
    }
    std::vector<Row> shown;
    shown.reserve(chosen.size());
    for (const Row* row : chosen) shown.push_back(*row);
    section.shortening +=
        say(" The table and the charts show {} of the {} rows, evenly spread within each outcome.",
            "表和图只显示 {1} 行中的 {0} 行，在每种结果中均匀选取。", shown.size(), section.rows.size());
    section.rows = std::move(shown);
  }
  section.shortening += say(" A report as FILE.csv has every run.", "FILE.csv 形式的报告包含全部运行。");
}

}  // namespace kplab::lab
