#include "sweep/lab_plan.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/program_options/parsers.hpp>
#include <filesystem>
#include <regex>
#include <set>

#include "core/host.hpp"
#include "core/parse.hpp"
#include "io/input_file.hpp"
#include "launch/kernel_library.hpp"
#include "problems/table.hpp"
#include "sweep/command.hpp"
#include "sweep/program.hpp"

namespace kplab::lab {
namespace {

/// Empty if CUDA can run. A crash or a hang is left for the runs themselves to record.
std::string why_no_gpu(const std::string& hostfile) {
  const Launched trial = launch(
      {.words = {"gemm", "--n", "8", "--impl", "cuda-naive"}, .hostfile = hostfile, .limit_seconds = 60});
  const auto status = static_cast<ExitStatus>(trial.status);
  const bool refused = status == ExitStatus::bad_machine || status == ExitStatus::bad_input;
  return refused ? std::string(no_gpu) + trial.reason : "";
}

/// Whether it is written for `kplab gemm --impl` and the like, and so is no whole program.
bool is_kernel_file(const std::string& path) {
  if (!names_source(path)) return false;
  const io::InputFile file = io::InputFile::open(path).decoded();
  return file.bytes().find("kplab/kernel.hpp") != std::string_view::npos ||
         file.bytes().find("kplab::v1") != std::string_view::npos;
}

std::string stem_of(const std::string& path) {
  return std::filesystem::path(path.substr(0, path.find_last_not_of('/') + 1)).stem();
}

class LabPlanner {
 public:
  LabPlanner(const Experiment& experiment, const Options& lab, std::string folder, Sink& sink)
      : experiment_(experiment), lab_(lab), folder_(std::move(folder)), sink_(sink) {}

  void add_sweeps(const char* key, const Words& lines, const std::string& reason_to_skip) {
    for (std::size_t i = 0; i < lines.size(); ++i) {
      try {
        const Options sweep = options_of(lines[i]);
        std::vector<Trial> planned = names_program(sweep) ? plan_program(sweep, sink_) : plan_trials(sweep);
        for (Trial& trial : planned) trial.request.reason = reason_to_skip;
        add(planned);
        if (&lines == &experiment_.sweeps) sweeps_.push_back(sweep);
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}[{}]: {}", experiment_.path, key, i, error.what()));
      }
    }
  }

  /// Every sweep of a kernel that the file defines is made again with it.
  void add_own_kernel(const std::string& path) {
    const CompiledKernel compiled = cached_library(path, KernelBuild::fast, sink_);
    bool is_used = false;
    for (const Options& sweep : sweeps_) {
      if (names_program(sweep)) continue;
      const std::string function = "kplab_v1_" + find_kernel(sweep.positional.front())->usage.name;
      if (!compiled.mentions(function)) continue;
      Options own = compiled.mentions(function + "_mpi")
                        ? without(sweep, {"impl", "format", "block", "schedule", "data"})
                        : without(sweep, {"impl", "format", "block"});
      own.add("impl", path);
      add(plan_trials(own));
      is_used = true;
    }
    if (!is_used) throw InputError(fmt::format("{} defines no kernel that {} runs", path, experiment_.name));
  }

  void add_own_program(const std::string& path) {
    std::vector<Options> programs;
    std::copy_if(sweeps_.begin(), sweeps_.end(), std::back_inserter(programs), names_program);
    const auto built = std::make_shared<const Built>(build_program({{path}}, BuildFor::speed, sink_));
    if (programs.empty() || lab_.has("beside")) return add_beside_kernel(path, built);

    const auto has_other_name = [&](const Options& sweep) {
      return stem_of(sweep.positional.front()) != stem_of(path);
    };
    if (!std::all_of(programs.begin(), programs.end(), has_other_name))
      std::erase_if(programs, has_other_name);
    for (const Options& sweep : programs) {
      Options own = without(
          sweep, {"target", "cflags", built->uses_mpi ? "" : "ranks", lab_.has("time") ? "time" : ""});
      own.positional = {path};
      if (lab_.has("time")) own.add("time", lab_.text("time"));
      if (!lab_.arguments.empty()) own.arguments = lab_.arguments;
      add(plan_program(own, sink_, built));
    }
  }

  std::vector<Trial> trials;

 private:
  void add(const std::vector<Trial>& more) {
    for (Trial trial : more) {
      Origin& origin = trial.request.origin;
      origin.parent = parent_line(lab_);
      origin.lab = experiment_.name;
      origin.experiment = experiment_.words_for_records;
      if (ids_.insert(origin.id).second) trials.push_back(std::move(trial));
    }
  }

  /// The program gets the size, ranks and threads of each of the kernel's runs.
  void add_beside_kernel(const std::string& path, const std::shared_ptr<const Built>& built) {
    const std::string kernel = kernel_beside(path);
    const Words arguments = lab_.arguments.empty() ? Words{"{n}"} : lab_.arguments;
    if (join(arguments, " ").find("{n") == std::string::npos)
      throw InputError(fmt::format("the arguments after -- must tell {} the size, as in -- {{n}}", path));
    sink_.note(fmt::format("{} stands beside {}, with the arguments {}; --beside and -- change that", path,
                           kernel, join(arguments, " ")));
    for (const Options& sweep : sweeps_) {
      if (sized_kernel(sweep) != kernel) continue;
      Options problem =
          without(sweep, {"impl", "format", "block", "schedule", "data", "simd",
                          built->uses_mpi ? "" : "ranks", built->uses_threads ? "" : "threads"});
      if (!built->uses_threads) problem.add("threads", "1");
      for (const Trial& ours : plan_trials(problem)) {
        Options own;
        own.positional = {path};
        own.arguments = arguments;
        own.add("set", "n=" + text_of(field(ours.request.shape, "n")));
        own.add("ranks", text_of(ours.request.ranks));
        if (ours.request.threads > 0) own.add("threads", text_of(ours.request.threads));
        for (const char* name : {"hostfile", "time"}) {
          if (lab_.has(name)) own.add(name, lab_.text(name));
        }
        std::vector<Trial> planned = plan_program(own, sink_, built);
        planned.front().request.details.emplace_back("beside", join(ours.launch.words, " "));
        planned.front().series += "\n" + join(ours.launch.words, " ");
        identify(planned, lab_.text("hostfile"));
        add(planned);
      }
    }
  }

  /// Empty unless it is a sweep of a kernel, with `--n`.
  static std::string sized_kernel(const Options& sweep) {
    return sweep.has("n") ? find_kernel(sweep.positional.front())->usage.name : "";
  }

  /// `--beside`, or else the kernel whose name is part of the program's, or else the first.
  std::string kernel_beside(const std::string& path) const {
    Words names;
    for (const Options& sweep : sweeps_) {
      const std::string name = sized_kernel(sweep);
      if (!name.empty() && std::count(names.begin(), names.end(), name) == 0) names.push_back(name);
    }
    if (names.empty())
      throw InputError(fmt::format("{} runs no program and no kernel with --n that {} could stand beside",
                                   experiment_.name, path));
    std::stable_partition(names.begin(), names.end(), [&](const std::string& name) {
      return stem_of(path).find(name) != std::string::npos;
    });
    return lab_.choice("beside", names);
  }

  Options without(const Options& sweep, const std::set<std::string>& left_out) const {
    Options rest;
    rest.positional = sweep.positional;
    rest.arguments = sweep.arguments;
    std::set<std::string> done = left_out;
    for (const OptionSpec& spec : usage_.options) {
      if (!done.insert(spec.name).second) continue;
      for (const std::string& value : sweep.all(spec.name)) rest.add(spec.name, value);
    }
    return rest;
  }

  /// A file that lies beside the experiment's own is found from any folder.
  std::string located(const std::string& word, bool is_first) const {
    const std::filesystem::path home = std::filesystem::path(experiment_.path).parent_path();
    if (experiment_.words_for_records.empty() || home == ".") return word;
    Words pieces = split(word, ',');
    for (std::string& piece : pieces) {
      const bool may_be_file =
          is_first ? find_kernel(piece) == nullptr : piece.find_first_of("./") != std::string::npos;
      if (std::error_code absent; may_be_file && std::filesystem::exists(home / piece, absent))
        piece = home / piece;
    }
    return join(pieces, ",");
  }

  Options options_of(const std::string& line) const {
    static const std::regex full_or_quick(R"(\{([^{}|]{0,999})\|([^{}|]{0,999})\})");
    constexpr int most_cores = 8;
    Words words{"sweep"};
    // With no escape sign, so that a pattern keeps its backslashes.
    for (std::string word : boost::program_options::split_unix(line, " \t", "'\"", "")) {
      boost::replace_all(word, "{cores}", std::to_string(std::min(host::core_count(), most_cores)));
      boost::replace_all(word, "{pairs}", lab_.has("hostfile") ? "4" : "2");
      word = located(std::regex_replace(word, full_or_quick, lab_.has("quick") ? "$2" : "$1"),
                     words.size() == 1);
      words.push_back(boost::replace_all_copy(word, "{folder}", folder_));
    }
    Options options = parse_options(usage_, words);
    for (const char* name : {"output", "hostfile", "budget", "timeout", "lang"}) {
      if (options.has(name)) throw InputError(fmt::format("--{} is for the command line of kplab lab", name));
      if (lab_.has(name)) options.add(name, lab_.text(name));
    }
    return options;
  }

  const Experiment& experiment_;
  const Options& lab_;
  std::string folder_;
  Sink& sink_;
  Usage usage_ = sweep_usage();
  /// Those on the CPU, which a student's work can join.
  std::vector<Options> sweeps_;
  std::set<std::string> ids_;
};

}  // namespace

std::vector<Trial> plan_lab(const Experiment& experiment, const Options& lab, const std::string& folder,
                            Sink& sink) {
  LabPlanner planner(experiment, lab, folder, sink);
  planner.add_sweeps("sweeps", experiment.sweeps, "");
  bool has_program = false;
  for (const std::string& path : lab.all("impl")) {
    if (is_kernel_file(path)) {
      planner.add_own_kernel(path);
    } else {
      planner.add_own_program(path);
      has_program = true;
    }
  }
  if (!has_program && (lab.has("beside") || lab.has("time") || !lab.arguments.empty()))
    throw InputError("--beside, --time and what follows -- are for a whole program, which --impl names");
  if (!experiment.gpu_sweeps.empty())
    planner.add_sweeps("gpu_sweeps", experiment.gpu_sweeps, why_no_gpu(lab.text("hostfile")));
  return std::move(planner.trials);
}

}  // namespace kplab::lab
