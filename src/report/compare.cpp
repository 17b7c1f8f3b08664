#include "report/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/text.hpp"
#include "launch/launch.hpp"
#include "problems/table.hpp"
#include "report/programs.hpp"

namespace kplab::lab {
namespace {

bool is_one_of(const std::string& name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

bool changes_method(const std::string& name) {
  return is_one_of(name, {"block", "schedule", "data", "format", "simd", "hostfile", "files", "build"});
}

bool changes_problem(const std::string& name) {
  return !changes_method(name) && !is_one_of(name, {"", "n", "m", "k", "count", "impl", "threads", "repeat",
                                                    "json", "show", "output", "trace", "save-matrix"});
}

Settings read_command(const Record& run) {
  Settings asked;
  for (std::size_t i = 1; i < run.command.size() && run.command[i] != "--"; ++i) {
    const std::string& word = run.command[i];
    const std::size_t equals = word.find('=');
    if (!word.starts_with("--")) {
      if (!run.is_program()) asked[""] = word;
    } else if (equals != std::string::npos) {
      asked[word.substr(2, equals - 2)] = word.substr(equals + 1);
    } else if (!is_one_of(word, {"--json", "--show"}) && i + 1 < run.command.size()) {
      asked[word.substr(2)] = run.command[++i];
    }
  }
  if (run.data == "local") asked["data"] = run.data;
  if (!run.origin.hostfile.empty()) asked["hostfile"] = run.origin.hostfile;
  if (!run.origin.files.empty()) asked["files"] = run.origin.files.substr(0, 6);
  if (!run.origin.build.empty()) asked["build"] = run.origin.build.substr(0, 6);
  for (const auto& [name, value] :
       Settings{{"data", "root"}, {"fill", "random"}, {"seed", "1"}, {"schedule", "auto"}}) {
    if (asked.count(name) != 0 && asked[name] == value) asked.erase(name);
  }
  return asked;
}

/// `lab` ran this program for the sizes of the kernel's command that is in `details.beside`.
void seat_beside_kernel(Row& row) {
  row.command = words_in(text_of(field(row.details, "beside"))) + Words{"--impl", row.impl};
  row.kernel = row.command.front();
  row.asked = read_command(row);
  row.is_guest = true;
}

/// A sweep's run is given by its results, or if it has none by its last attempt. The same file may be given
/// twice, or a copy of it, so a result counts once.
Rows current_rows(const std::vector<Row>& all) {
  std::map<std::string, const Row*> best;
  for (const Row& row : all) {
    const Row*& kept = best[row.origin.id];
    if (kept == nullptr || !kept->measured()) kept = &row;
  }
  Rows current;
  std::set<std::string> seen;
  for (const Row& row : all) {
    const bool is_new =
        seen.insert(fmt::format("{} {} {}", row.origin.id, row.origin.date, row.timing.median)).second;
    if (row.origin.id.empty() || best[row.origin.id] == &row || (row.measured() && is_new))
      current.push_back(&row);
  }
  return current;
}

std::string machine_of(const Row& row) {
  std::set<std::string> facts;
  for (const auto& [name, value] : row.machine) {
    if (name != "simd" && !name.starts_with("gpu")) facts.insert(fmt::format("{}={}", name, text_of(value)));
  }
  return join({facts.begin(), facts.end()}, "\n");
}

/// The values of these options, to compare with another row's.
std::string values_of(const Row& row, std::initializer_list<const char*> names) {
  std::string all;
  for (const char* name : names) all.append(row.option(name)) += '\n';
  return all;
}

/// A run without a record knows only what was typed. A measured one that was given the same tells the rest.
void complete_unmeasured(std::vector<Row>& rows) {
  const auto sizes = [](const Row& row) {
    return values_of(row, {"n", "m", "k", "count", "a", "b", "input", "matrix", "kernel", "stride", "pad"});
  };
  const auto method = [](const Row& row) { return values_of(row, {"impl", "format"}); };
  const auto is_complete = [](const Row& row) { return row.measured() && !row.is_guest; };
  std::map<std::string, const Row*> by_sizes;
  std::map<std::string, const Row*> by_method;
  for (const Row& row : rows) {
    if (is_complete(row)) by_sizes[sizes(row)] = by_method[method(row)] = &row;
  }
  for (Row& row : rows) {
    if (is_complete(row)) continue;
    if (const Row* other = by_sizes[sizes(row)]) row.shape = other->shape;
    if (const Row* other = by_method[method(row)]) row.impl = other->impl;
  }
}

std::string size_of(const Row& row) {
  std::vector<std::string> sides;
  std::set<std::string> distinct;
  for (const auto& [name, value] : row.shape) {
    if (!is_one_of(name, {"m", "n", "k", "rows", "cols", "count"})) continue;
    sides.push_back(fmt::format("{}={}", name, text_of(value)));
    distinct.insert(text_of(value));
  }
  const bool is_grid = row.kernel == "spmv" && !row.option("n").empty();
  if (is_grid) return fmt::format("{0}×{0}", row.option("n"));
  return distinct.size() == 1 ? *distinct.begin() : join(sides, " ");
}

void label(Section& section) {
  std::vector<Row>& rows = section.rows;
  std::set<std::string> names;
  std::map<std::string, std::set<std::string>> versions;  // of the files behind each file name
  const auto file_names = [](const Row& row) {
    return values_of(row, {"impl", "a", "b", "x", "input", "filter", "matrix"});
  };
  std::set<std::string> builds{""};
  for (const Row& row : rows) {
    builds.insert(row.option("build"));
    for (const auto& setting : row.asked) names.insert(setting.first);
    versions[file_names(row)].insert(row.option("files"));
  }
  std::vector<std::string> shared;
  for (Row& row : rows) {
    row.size = size_of(row);
    row.method = row.impl.empty() ? row.option("impl") : row.impl;
    if (row.option("impl") == "auto" && row.method != "auto") row.method += " (auto)";
    if (versions[file_names(row)].size() > 1) row.method += fmt::format(" [{}]", row.option("files"));
    if (builds.size() > 2 && !row.option("build").empty())
      row.method += fmt::format(" [kplab {}]", row.option("build"));
  }
  names.erase("files");
  names.erase("build");
  for (const std::string& name : names) {
    if (!changes_method(name) && !changes_problem(name)) continue;
    const std::string first = rows.front().option(name);
    if (std::all_of(rows.begin(), rows.end(), [&](const Row& row) { return row.option(name) == first; })) {
      shared.insert(shared.end(), {fmt::format("--{}", name), first});
      continue;
    }
    for (Row& row : rows) {
      std::string& text = changes_method(name) ? row.method : row.variant;
      const std::string value = row.option(name);
      if (value.empty() || (name == "format" && value == row.impl)) continue;
      const bool speaks_for_itself = name == "schedule" || name == "hostfile";
      text = joined_label({text, speaks_for_itself ? value : fmt::format("{} {}", name, value)});
    }
  }
  section.shared_options = shell_line(shared);
}

/// Small problems first, and the implementations in the order of their kernel's help.
void sort_rows(Section& section) {
  const Kernel* kernel = find_kernel(section.kernel);
  const std::vector<Choice> choices = kernel == nullptr ? std::vector<Choice>{} : kernel->usage.choices;
  const auto key = [&](const Row& row) {
    const auto whole = [&](const char* name) { return parse_integer(row.option(name)).value_or(0); };
    const double side = number_of(row.shape.empty() ? Scalar{} : row.shape.front().second);
    const auto step =
        std::find_if(choices.begin(), choices.end(), [&](const Choice& c) { return c.name == row.impl; });
    return std::tuple(whole("n"), std::isnan(side) ? 0 : side, row.size, row.variant, step - choices.begin(),
                      whole("block"), row.method, row.ranks, row.threads);
  };
  sort_by(section.rows, key);
}

/// The runs of one problem that its other runs are compared with. A result is preferred, and then the latest.
class Baselines {
 public:
  void consider(const Row& row) {
    const auto keep = [&](const Row*& kept) { kept = kept == nullptr || row.ok() ? &row : kept; };
    if (row.workers() == 1) keep(single_[row.method]);
    if (row.ranks == 1) keep(one_rank_[series_of(row)]);
    if (row.ranks > 1) with_other_ranks_.insert(series_of(row));
    if (row.impl == "serial" && row.ranks == 1 && row.ok() && (serial == nullptr || serial->threads != 1))
      serial = &row;
  }

  /// One rank of one thread. Where that was never asked for, one rank with the same `--threads`.
  const Row* of(const Row& row) {
    if (const Row* single = single_[row.method]) return single;
    return with_other_ranks_.count(series_of(row)) != 0 ? one_rank_[series_of(row)] : nullptr;
  }

  const Row* serial = nullptr;

 private:
  static std::string series_of(const Row& row) { return row.method + "\n" + row.option("threads"); }

  std::map<std::string, const Row*> single_;
  std::map<std::string, const Row*> one_rank_;
  std::set<std::string> with_other_ranks_;
};

std::string problem_of(const Row& row) {
  if (row.is_program()) return row.problem;
  std::string key = row.variant;
  for (const auto& [name, value] : row.shape) {
    if (is_one_of(name, {"m", "n", "k", "rows", "cols", "nnz", "x_cols", "channels"}))
      key.append("\n").append(text_of(value));
  }
  return key;
}

/// Moves out the rows with `--block`, if they try several and other rows give none.
void split_by_block(Section section, std::vector<Section>& sections) {
  std::set<std::string> tried;
  for (const Row& row : section.rows) tried.insert(row.option("block"));
  tried.erase("");
  if (tried.size() < 2) return sections.push_back(std::move(section));
  Section rest{section.kernel, section.lesson, false, section.shared_options};
  Section blocks{section.kernel, section.lesson, true, section.shared_options};
  for (Row& row : section.rows) (row.option("block").empty() ? rest : blocks).rows.push_back(std::move(row));
  if (!rest.rows.empty()) sections.push_back(std::move(rest));
  sections.push_back(std::move(blocks));
}

}  // namespace

bool Row::on_gpu() const {
  return runs_on_gpu(kernel, impl);
}

std::string Row::option(const std::string& name) const {
  const auto found = asked.find(name);
  return found == asked.end() ? "" : found->second;
}

Rows Machine::rows() const {
  Rows all;
  for (const Section& section : sections) {
    for (const Row& row : section.rows) all.push_back(&row);
  }
  return all;
}

std::vector<std::pair<std::string, Rows>> grouped(const Rows& rows, const Label& label) {
  std::vector<std::pair<std::string, Rows>> groups;
  std::map<std::string, std::size_t> places;
  for (const Row* row : rows) {
    const auto [place, is_new] = places.try_emplace(label(*row), groups.size());
    if (is_new) groups.push_back({place->first, {}});
    groups[place->second].second.push_back(row);
  }
  return groups;
}

std::string joined_label(std::vector<std::string> parts) {
  std::erase(parts, "");
  return join(parts, ", ");
}

void add_speed_ups(Section& section) {
  std::map<std::string, Baselines> problems;
  for (const Row& row : section.rows) problems[problem_of(row)].consider(row);
  for (Row& row : section.rows) {
    if (!row.ok() || !(row.timing.median > 0) || is_one_of(row.kernel, {"mpi", "pingpong", "peak"})) continue;
    Baselines& baselines = problems[problem_of(row)];
    if (const Row* base = baselines.of(row); base != nullptr && base->ok()) {
      row.speed_up = base->timing.median / row.timing.median;
      row.ideal_speed_up = row.on_gpu() ? static_cast<double>(row.ranks) : row.workers() / base->workers();
      if (row.weak) row.speed_up *= row.ideal_speed_up;
    }
    if (const Row* serial = baselines.serial) {
      row.over_serial = serial->timing.median / row.timing.median;
      if (row.on_gpu()) row.over_serial_on_device = serial->timing.median / row.timing.phases.compute;
    }
  }
}

std::vector<Machine> compare(std::vector<Record> runs, const Language& say) {
  std::vector<Row> all;
  all.reserve(runs.size());
  for (Record& run : runs) {
    Settings asked = read_command(run);
    Row& row = all.emplace_back(Row{std::move(run), 0, std::move(asked)});
    if (row.is_program() && !text_of(field(row.details, "beside")).empty()) {
      seat_beside_kernel(row);
    } else if (row.by_hand()) {
      row.asked["threads"] = text_of(row.threads);
    } else if (row.origin.launch.empty()) {
      row.origin.launch = command_line({.words = row.command, .ranks = row.is_program() ? 1 : row.ranks});
    }
  }
  runs = std::vector<Record>();
  std::vector<Machine> machines;
  Index number = 0;
  for (const auto& [who, of_machine] : grouped(current_rows(all), machine_of)) {
    Machine& machine = machines.emplace_back(Machine{of_machine.front()->machine});
    const Label subject = [](const Row& row) { return row.kernel + " " + row.option(""); };
    for (const auto& [what, rows] : grouped(of_machine, subject)) {
      Section section{rows.front()->kernel, rows.front()->option("")};
      section.rows.reserve(rows.size());
      for (const Row* row : rows) section.rows.push_back(std::move(all[row - all.data()]));
      if (section.kernel == "program") {
        for (Section& part : arrange_programs(std::move(section))) {
          add_speed_ups(part);
          compare_outputs(part, say);
          machine.sections.push_back(std::move(part));
        }
        continue;
      }
      complete_unmeasured(section.rows);
      label(section);
      sort_rows(section);
      add_speed_ups(section);
      split_by_block(std::move(section), machine.sections);
    }
    // The roofline, which comes with `peak`, plots the runs of all the others.
    std::stable_partition(machine.sections.begin(), machine.sections.end(),
                          [](const Section& section) { return section.kernel != "peak"; });
    for (Section& section : machine.sections) {
      for (Row& row : section.rows) row.number = row.lacks_gpu() ? 0 : ++number;
    }
    add_doubts(machine, say);
  }
  return machines;
}

}  // namespace kplab::lab
