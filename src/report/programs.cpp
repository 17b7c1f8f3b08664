#include "report/programs.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "launch/launch.hpp"
#include "program/outputs.hpp"
#include "report/numbers.hpp"

namespace kplab::lab {
namespace {

using Kind = Part::Kind;

/// The first number among the values of `--set`, or else among the arguments. 0 if there is none.
double leading_size(const Row& row) {
  for (std::string word : split(row.size, ' ')) {
    word = split(word, '=').back();
    if (const double value = std::strtod(word.c_str(), nullptr); value > 0) return value;
  }
  return 0;
}

void describe_input(Row& row) {
  const auto dashes = std::find(row.command.begin(), row.command.end(), "--");
  const std::string typed = dashes == row.command.end() ? "" : shell_line({dashes + 1, row.command.end()});
  const Scalar series = field(row.details, "arguments");
  row.weak = text_of(field(row.details, "scaling")) == "weak";
  row.problem = std::holds_alternative<std::string>(series) ? text_of(series) : typed;
  Words sizes;
  for (const auto& [name, value] : row.shape) sizes.push_back(fmt::format("{}={}", name, text_of(value)));
  row.size = row.weak ? typed : sizes.empty() ? row.problem : join(sizes, " ");
  if (row.per_rank.empty() || !row.measured()) return;
  row.timing.phases.compute = row.waiting_seconds = 0;
  for (const RankFigures& rank : row.per_rank) {
    row.timing.phases.compute += rank.compute_seconds / static_cast<double>(row.per_rank.size());
    row.waiting_seconds += rank.waiting_seconds / static_cast<double>(row.per_rank.size());
  }
}

/// A row is labelled with what sets it apart from the other runs of the same program.
void add_labels(std::vector<Row>& rows) {
  for (Row& row : rows) row.method = row.impl;
  for (const std::string name : {"target", "cflags", "hostfile", "with", "time", "files", "build"}) {
    std::map<std::string, std::set<std::string>> values;
    for (const Row& row : rows) {
      // A plain run has no digests, and that sets it apart from nothing.
      if (!row.option(name).empty() || (name != "files" && name != "build"))
        values[row.method].insert(row.option(name));
    }
    for (Row& row : rows) {
      if (values[row.method].size() < 2 || row.option(name).empty()) continue;
      row.method += name == "files"   ? fmt::format(" [{}]", row.option(name))
                    : name == "build" ? fmt::format(" [kplab {}]", row.option(name))
                                      : fmt::format(", {} {}", name, row.option(name));
    }
  }
  std::map<std::pair<std::string, std::string>, std::set<std::string>> problems;
  for (const Row& row : rows) {
    if (!row.weak) problems[{row.impl, row.size}].insert(row.problem);
  }
  for (Row& row : rows) {
    if (!row.weak && problems[{row.impl, row.size}].size() > 1) row.variant = row.problem;
  }
}

/// Runs that were made one by one are a weak series if each has both more threads and a larger size than the
/// one before.
void recognise_weak_series(std::vector<Row>& rows) {
  std::map<std::string, std::vector<Row*>> programs;
  for (Row& row : rows) {
    if (!row.weak) programs[row.method].push_back(&row);
  }
  for (auto& [method, series] : programs) {
    std::sort(series.begin(), series.end(),
              [](const Row* a, const Row* b) { return a->workers() < b->workers(); });
    const auto does_not_grow = [](const Row* a, const Row* b) {
      return a->workers() == b->workers() || leading_size(*a) >= leading_size(*b);
    };
    if (series.size() < 2 || std::adjacent_find(series.begin(), series.end(), does_not_grow) != series.end())
      continue;
    for (Row* row : series) {
      row->weak = true;
      row->problem = "";
    }
  }
}

void add_calls(const Rows& rows, Document& document) {
  constexpr std::size_t most_calls = 5;
  const Language& say = document.say;
  std::vector<Column> columns{{"#", true},
                              {say("Call", "调用")},
                              {say("Line", "位置")},
                              {say("Count", "次数"), true},
                              {say("Bytes", "字节数"), true},
                              {say("Time (ms)", "时间 (ms)"), true}};
  for (const Row* row : rows) {
    for (std::size_t i = 0; i < std::min(row->calls.size(), most_calls); ++i) {
      const CallFigures& call = row->calls[i];
      const Words cells{text_of(row->number),
                        call.name,
                        call.line > 0 ? fmt::format("{}:{}", call.file, call.line) : "",
                        text_of(call.count),
                        text_of(call.bytes),
                        significant(call.seconds * 1e3)};
      for (std::size_t column = 0; column < cells.size(); ++column)
        columns[column].cells.push_back(cells[column]);
    }
  }
  if (columns.front().cells.empty()) return;
  document.add_table(say("The costliest MPI calls of each series' largest run, summed over its ranks.",
                         "各组中进程最多的一次运行里最耗时的 MPI 调用（各进程之和）。"),
                     columns);
}

}  // namespace

std::vector<Section> arrange_programs(Section section) {
  std::vector<Row>& rows = section.rows;
  for (Row& row : rows) describe_input(row);
  add_labels(rows);
  recognise_weak_series(rows);
  std::map<std::string, std::size_t> order;  // Programs come as the files have them.
  for (const Row& row : rows) order.try_emplace(row.method, order.size());
  const auto key = [&](const Row& row) {
    return std::tuple(order[row.method], row.weak ? 0 : leading_size(row), row.problem, row.ranks,
                      row.threads);
  };
  sort_by(rows, key);

  std::vector<Section> sections{{section.kernel, "strong"}, {section.kernel, "weak"}};
  for (Row& row : rows) sections[row.weak ? 1 : 0].rows.push_back(std::move(row));
  std::erase_if(sections, [](const Section& part) { return part.rows.empty(); });
  return sections;
}

void compare_outputs(Section& section, const Language& say) {
  std::map<std::pair<std::string, std::string>, const Row*> baselines;
  for (Row& row : section.rows) {
    if (!row.ok() || row.weak) continue;
    // The rows are sorted, so the first has the fewest ranks and threads.
    const Row* baseline = baselines.try_emplace({row.method, row.problem}, &row).first->second;
    if (baseline == &row) continue;
    const OutputComparison outputs = compare_numbers(*baseline, row, say);
    row.output_compared = outputs.compared;
    row.check.failure = outputs.difference;
  }
}

void add_findings(const Section& section, Document& document) {
  const Language& say = document.say;
  Rows all;
  for (const Row& row : section.rows) all.push_back(&row);
  Rows largest;
  for (auto [name, rows] : grouped(all, [](const Row& row) {
         return joined_label({row.method, row.problem});
       })) {
    std::erase_if(rows, [](const Row* row) { return !row->ok(); });
    if (!rows.empty()) largest.push_back(rows.back());
  }
  add_calls(largest, document);

  std::set<std::string> shown;
  for (const Row* row : all) {
    // The notes of a series say much the same at every count, and most clearly at the largest.
    const bool with_notes = std::count(largest.begin(), largest.end(), row) != 0;
    Words texts;
    for (const Finding& finding : row->findings) {
      if (finding.kind == "different-output" || (finding.severity == "note" && !with_notes)) continue;
      if (shown.insert(finding.text).second) texts.push_back(finding.text);
    }
    for (const std::string& remark : row->lines) {
      if (shown.insert(remark).second) texts.push_back(remark);
    }
    if (texts.empty()) continue;
    document.add(Kind::caption,
                 say("What kplab found in run #{}:", "kplab 在运行 #{} 中的发现：", row->number));
    document.add(Kind::code, join(texts, "\n\n"));
  }
}

}  // namespace kplab::lab
