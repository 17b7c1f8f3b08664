#include "sweep/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "core/host.hpp"
#include "core/text.hpp"
#include "io/input_file.hpp"
#include "launch/kernel_library.hpp"
#include "problems/table.hpp"
#include "program/options.hpp"
#include "run/threads.hpp"

namespace kplab::lab {
namespace {

using Kind = OptionSpec::Kind;

bool is_file(const std::string& path) {
  std::error_code absent;
  return std::filesystem::is_regular_file(path, absent);
}

/// Of a student's kernel, and of the headers that it includes.
std::string source_digest(const std::string& path) {
  if (!is_file(path)) return "";
  const ScratchFolder scratch;
  // A file that does not compile lists no headers, and its run will say why.
  run_tool({.words = cxx_compiler() + words_in("-std=gnu++20 -fopenmp -MM -MG -MF") +
                     Words{scratch / "rule", "-xc++", as_file(path)}});
  return digest_of_build(cxx_compiler(), prerequisites(scratch / "rule") + Words{path}, "");
}

bool can_vary(const OptionSpec& spec) {
  return spec.name != "output" && spec.name != "json" && spec.name != "trace" && spec.name != "save-matrix";
}

InputError too_many() {
  return InputError(fmt::format("a sweep makes at most {} runs; shorten the lists", most_trials));
}

const Kernel& kernel_to_sweep(const Options& options) {
  const Kernel* kernel = find_kernel(options.positional.front());
  if (kernel == nullptr) {
    std::vector<std::string> names;
    for (const Kernel& known : kernels()) names.push_back(known.usage.name);
    throw InputError(fmt::format("sweep takes one of {}, or a program's file or folder, not '{}'",
                                 join(names, ", "), options.positional.front()));
  }
  const Usage& usage = kernel->usage;
  const auto refuse_for_kernel = [&](const std::string& what) {
    throw InputError(
        fmt::format("{0} is for a program, but {1} is kplab's own kernel; yours is ./{1}", what, usage.name));
  };
  for (const OptionSpec& spec : program_options()) {
    if (options.has(spec.name)) refuse_for_kernel("--" + spec.name);
  }
  if (options.has("set")) refuse_for_kernel("--set");
  if (!options.arguments.empty()) refuse_for_kernel("what follows --");
  for (const OptionSpec& spec : sweepable_options()) {
    const auto same = [&](const OptionSpec& own) { return own.name == spec.name; };
    if (options.has(spec.name) && std::none_of(usage.options.begin(), usage.options.end(), same)) {
      throw InputError(fmt::format("{0} has no option --{1}; see 'kplab {0} --help'", usage.name, spec.name));
    }
  }
  if (usage.positional.empty() && options.positional.size() > 1) {
    throw InputError(fmt::format("unexpected word '{}'; write a list with commas and no spaces, as in 1,2,4",
                                 options.positional[1]));
  }
  if (!usage.positional.empty() && options.positional.size() == 1) {
    throw InputError(
        fmt::format("sweep {0} needs {1}; see 'kplab {0} --help'", usage.name, usage.positional));
  }
  return *kernel;
}

/// `--n` stands for each side of the problem that has no option of its own.
double work_of(const std::string& kernel, const Fields& sizes) {
  const int sides = kernel == "gemm" ? 3 : kernel == "conv" || kernel == "pool" || kernel == "spmv" ? 2 : 1;
  double work = 1;
  for (const auto& [name, size] : sizes) {
    work *= std::pow(number_of(size), name == "n" ? sides + 1 - static_cast<int>(sizes.size()) : 1);
  }
  return std::max(work, 1.0);
}

/// Everything outside the command line that makes a run another run.
std::string surroundings(const std::string& hostfile) {
  const char* threads = std::getenv("OMP_NUM_THREADS");
  return join({host::name(), host::cpu_model(), std::to_string(host::core_count()),
               std::to_string(thread_limit()), threads == nullptr ? "" : threads, file_digest(hostfile)},
              "\n");
}

void set_option(const OptionSpec& spec, const std::string& value, Trial& trial) {
  Record& request = trial.request;
  const Index whole = parse_integer(value).value_or(0);
  if (spec.name == "n" || spec.name == "m" || spec.name == "k") {
    request.shape.emplace_back(spec.name, whole);
  } else {
    trial.series += fmt::format("\n{}={}", spec.name, value);
  }
  if (spec.name == "ranks") {
    Options one;
    one.add("ranks", value);
    trial.launch.ranks = request.ranks = one.integer("ranks", 1, 1, most_ranks);
    return;
  }
  if (!spec.name.empty()) trial.launch.words.push_back(fmt::format("--{}", spec.name));
  if (spec.kind != Kind::flag) trial.launch.words.push_back(value);
  if (spec.name == "threads") request.threads = whole;
  if (spec.name == "repeat") trial.repeat = whole;
  if (spec.name == "impl") request.impl = value;
}

/// Replaces each trial by one for each value of the option. A lesson is an option without a name.
void vary(std::vector<Trial>& trials, const OptionSpec& spec, const std::vector<std::string>& lists) {
  const Words values = values_of(spec, lists);
  require_few_trials(trials.size() * values.size());
  Words digests;
  for (const std::string& value : values) {
    const bool names_file = spec.kind == Kind::text && spec.name != "fill";
    digests.push_back(spec.name == "impl" && names_source(value) ? source_digest(value)
                      : spec.name != "impl" && names_file        ? file_digest(value)
                                                                 : "");
  }
  std::vector<Trial> varied;
  for (const Trial& trial : trials) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      set_option(spec, values[i], varied.emplace_back(trial));
      std::string& files = varied.back().request.origin.files;
      if (!digests[i].empty()) files = digest(files.append(digests[i]));
    }
  }
  trials = std::move(varied);
}

}  // namespace

std::string file_digest(const std::string& path) {
  return is_file(path) ? digest(io::InputFile::open(path).bytes()) : "";
}

std::string parent_line(const Options& options) {
  constexpr std::size_t most_letters = 2000;
  const std::string line = command_line({.words = options.command});
  return line.size() > most_letters ? line.substr(0, most_letters) + "..." : line;
}

void require_few_trials(std::size_t count) {
  if (count > most_trials) throw too_many();
}

std::vector<OptionSpec> sweepable_options() {
  std::vector<OptionSpec> all;
  for (const Kernel& kernel : kernels()) {
    for (const OptionSpec& spec : kernel.usage.options) {
      if (!can_vary(spec)) continue;
      const auto same = [&](const OptionSpec& other) { return other.name == spec.name; };
      const auto known = std::find_if(all.begin(), all.end(), same);
      if (known != all.end()) {
        known->help.append(", ").append(kernel.usage.name);
      } else {
        const bool is_list = spec.kind == Kind::number || spec.kind == Kind::word;
        all.push_back(
            {spec.name, spec.kind, is_list ? "LIST" : spec.value_name, "as for " + kernel.usage.name});
      }
    }
  }
  return all;
}

std::vector<std::string> expand_list(const OptionSpec& spec, const std::string& list) {
  const bool is_source_file = spec.name == "impl" && is_file(list);
  if (spec.kind == Kind::flag || is_source_file || (spec.kind == Kind::text && spec.name != "impl"))
    return {list};

  std::vector<std::string> values;
  for (const std::string& piece : split(list, ',')) {
    const std::string item(trim(piece));
    if (item.empty()) throw InputError(fmt::format("the list '{}' has an empty item", list));
    if (spec.kind != Kind::number) {
      values.push_back(item);
      continue;
    }
    const std::vector<std::string> ends = split(item, '-');
    const auto first = parse_integer(ends.front());
    const auto last = parse_integer(ends.back());
    if (ends.size() > 2 || !first || !last || *first > *last) {
      throw InputError(fmt::format(
          "--{} takes whole numbers and rising ranges, such as 1,2,4 or 1-4, not '{}'", spec.name, list));
    }
    if (*last - *first >= most_trials - static_cast<Index>(values.size())) throw too_many();
    for (Index step = 0; step <= *last - *first; ++step) values.push_back(std::to_string(*first + step));
  }
  return values;
}

Words values_of(const OptionSpec& spec, const Words& lists) {
  Words values;
  std::set<std::string> seen;
  for (const std::string& list : lists) {
    for (const std::string& value : expand_list(spec, list)) {
      if (seen.insert(value).second) values.push_back(value);
      require_few_trials(values.size());
    }
  }
  return values;
}

void identify(std::vector<Trial>& trials, const std::string& hostfile) {
  static const std::string build = file_digest("/proc/self/exe");
  const std::string around = surroundings(hostfile) + build;
  for (Trial& trial : trials) {
    Record& request = trial.request;
    request.command = trial.launch.words;
    request.origin.launch = command_line(trial.launch);
    request.origin.hostfile = hostfile;
    request.origin.build = build;

    // Sorted, so that the id outlives a change in the order of a kernel's options.
    Words settings = split(trial.series, '\n');
    for (const auto& [name, size] : request.shape)
      settings.push_back(fmt::format("{}={}", name, text_of(size)));
    std::sort(settings.begin(), settings.end());
    request.origin.id = digest(fmt::format("{}{}{}", around, join(settings, "\n"), request.origin.files));
  }
}

std::vector<Trial> plan_trials(const Options& options) {
  const Usage& usage = kernel_to_sweep(options).usage;
  const std::string hostfile = options.text("hostfile");
  std::vector<Trial> trials{
      {.launch = {.words = {usage.name}, .hostfile = hostfile}, .request = {}, .series = usage.name}};
  if (!usage.positional.empty())
    vary(trials, {"", Kind::word, "", ""}, {options.positional.begin() + 1, options.positional.end()});
  for (const OptionSpec& spec : usage.options) {
    if (can_vary(spec) && options.has(spec.name)) vary(trials, spec, options.all(spec.name));
  }
  vary(trials, {"ranks", Kind::number, "", ""},
       options.has("ranks") ? options.all("ranks") : std::vector<std::string>{"1"});

  for (Trial& trial : trials) {
    trial.name = fmt::format("{} on {}", shell_line(trial.launch.words), counted(trial.launch.ranks, "rank"));
    trial.request.kernel = usage.name;
    trial.work = work_of(usage.name, trial.request.shape);
  }
  identify(trials, hostfile);
  return trials;
}

}  // namespace kplab::lab
