#include "report/compose.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "report/programs.hpp"
#include "report/shorten.hpp"

namespace kplab::lab {
namespace {

using Kind = Part::Kind;

constexpr std::size_t most_rows_a_report = 5000;
constexpr std::size_t most_machines = 100;
constexpr std::size_t most_charts_a_kind = 8;
constexpr Index most_figures = 150;

/// Texts in the order in which they come, each once.
struct Distinct {
  void add(const std::string& text) {
    if (!text.empty() && seen.insert(text).second) all.push_back(text);
  }

  std::vector<std::string> all;
  std::set<std::string> seen;
};

/// A long list loses its middle.
std::string listed(std::vector<std::string> names) {
  constexpr std::ptrdiff_t at_each_end = 16;
  if (std::ssize(names) > 2 * at_each_end) {
    names.erase(names.begin() + at_each_end + 1, names.end() - at_each_end);
    names[at_each_end] = "…";
  }
  return join(names, ", ");
}

std::string title_of(const Section& section, const Language& say) {
  if (section.kernel == "program") {
    return section.lesson == "weak"
               ? say("Weak scaling: the problem grows with the ranks", "弱扩展：问题规模随进程数增长")
               : say("Strong scaling: the problem stays the same", "强扩展：问题规模不变");
  }
  static const std::map<std::string, Phrase> titles{
      {"gemm", {"Matrix product", "矩阵乘法"}},
      {"conv", {"Convolution", "卷积"}},
      {"pool", {"Pooling", "池化"}},
      {"spmv", {"Sparse matrix times vector", "稀疏矩阵向量乘"}},
      {"vecadd", {"Vector sum", "向量加法"}},
      {"dot", {"Dot product", "向量点积"}},
      {"sumsq", {"Sum of squares", "平方和"}},
      {"sum", {"1 + 2 + … + n", "1 + 2 + … + n"}},
      {"factorial", {"Factorial", "阶乘"}},
      {"pingpong", {"Latency and bandwidth", "延迟与带宽"}},
      {"peak", {"The machine's limits", "机器的性能上限"}},
      {"mpi send", {"Send and receive", "点对点通信"}},
      {"mpi bcast", {"Broadcast", "广播"}},
      {"mpi reduce", {"Reduce", "归约"}},
      {"mpi allreduce", {"Allreduce", "全归约"}},
      {"mpi datatype", {"Many messages against one", "多条消息与单条消息的比较"}},
      {"mpi pack", {"Pack and Unpack", "打包与解包"}}};
  std::string command =
      section.lesson.empty() ? section.kernel : fmt::format("{} {}", section.kernel, section.lesson);
  if (titles.count(command) == 0) return command;
  const std::string by_block = section.by_block ? say(" by threads per block", "：每块线程数的影响") : "";
  return fmt::format("{}{} ({})", say(titles.at(command)), by_block, command);
}

std::string reason_of(const Record& run, const Language& say) {
  if (run.reason == over_budget) return say(run.reason, "预计会超出时间预算");
  if (run.reason == cut_by_budget) return say(run.reason, "运行结束前时间预算已用完");
  if (run.reason.starts_with(no_gpu))
    return say(run.reason, "没有可用的 GPU：" + run.reason.substr(no_gpu.size()));
  return run.reason;
}

class Composer {
 public:
  Composer(Language language, Sink& sink) : document{language}, say_(language), sink_(sink) {}

  void add_machine(const Machine& machine, const std::string& heading) {
    const auto described = [&](const char* key) { return text_of(field(machine.description, key)); };
    Distinct hosts;
    Distinct gpus;
    Distinct days;
    hosts.add(described("host"));
    for (const Row* row : machine.rows()) {
      for (const RankFigures& rank : row->per_rank) hosts.add(rank.host);
      for (const Fields* fields : {&row->machine, &row->details}) gpus.add(text_of(field(*fields, "gpu")));
      days.add(split(row->origin.date, 'T').front());
    }
    std::sort(days.all.begin(), days.all.end());
    const std::string whose = hosts.all.size() > 1 ? say_(" on the first host", "（第一台主机）") : "";
    std::vector<Column> columns(2);
    for (const auto& [name, value] : std::vector<std::pair<Phrase, std::string>>{
             {{"Hosts", "主机"}, listed(hosts.all)},
             {{"Processor", "处理器"}, joined_label({described("cpu"), described("simd")})},
             {{"Usable cores", "可用核心数"}, described("cores") + whose},
             {{"GPU", "GPU"}, listed(gpus.all)},
             {{"MPI", "MPI"}, described("mpi")},
             {{"BLAS", "BLAS"}, described("blas")},
             {{"Compiler", "编译器"}, described("compiler")},
             {{"kplab", "kplab"}, described("kplab")},
             {{"Measured on", "测量日期"}, listed(days.all)}}) {
      if (value.empty()) continue;
      columns[0].cells.push_back(say_(name));
      columns[1].cells.push_back(value);
    }
    if (columns[0].cells.empty()) return;  // Timings by hand name no machine.
    document.add(Kind::heading, heading);
    document.parts.push_back({Kind::table, {}, columns});
  }

  /// Runs that lacked a GPU are named here alone: they would fill the tables with empty rows.
  void add_missing(const Machine& machine) {
    std::map<std::string, Distinct> missing;
    for (const Row* row : machine.rows()) {
      if (row->ok()) continue;
      const std::string why = outcome(*row, say_) + say_(": ", "：") + reason_of(*row, say_);
      missing[why].add(row->lacks_gpu() ? fmt::format("{} {}", row->kernel, row->option("impl"))
                                        : fmt::format("#{}", row->number));
    }
    if (missing.empty()) return;
    document.add(Kind::subheading, say_("What is missing", "缺少的结果"));
    Part list{Kind::list};
    for (const auto& [why, which] : missing)
      list.lines.push_back(fmt::format("{} — {}", join(which.all, ", "), why));
    document.parts.push_back(list);
  }

  void add_results(Machine& machine) {
    for (Section& section : machine.sections) std::erase_if(section.rows, std::mem_fn(&Row::lacks_gpu));
    std::erase_if(machine.sections, [](const Section& section) { return section.rows.empty(); });
    const Chart roofline = roofline_of(machine, say_);
    for (const Section& section : machine.sections) {
      document.add(Kind::subheading, title_of(section, say_));
      if (!section.shortening.empty()) document.add(Kind::warning, section.shortening);
      add_run_table(section, document);
      for (const Row& row : section.rows) {
        if (row.ok() && !row.check.passed())
          document.add(Kind::warning, say_("Run #{}: {}.", "运行 #{}：{}。", row.number, row.check.failure));
      }
      add_doubts_of(section);
      add_own_tables(section, document);
      add_figures(section.kernel,
                  section.kernel == "peak" ? std::vector{roofline} : charts_of(section, say_));
      if (section.kernel == "program") {
        add_findings(section, document);
      } else {
        add_own_text(section, document);
      }
    }
  }

  void add_commands(const std::vector<Machine>& machines) {
    Distinct parents;
    Part launches{Kind::code};
    for (const Machine& machine : machines) {
      for (const Row* row : machine.rows()) {
        parents.add(row->origin.parent);
        if (!row->by_hand())
          launches.lines.push_back(fmt::format("{}  # {}", row->origin.launch, row->number));
      }
    }
    if (launches.lines.empty()) return;
    document.add(Kind::heading, say_("Commands", "运行命令"));
    if (!parents.all.empty()) document.parts.push_back({Kind::code, parents.all});
    document.add(Kind::caption, say_("Each run by itself, with its number:", "各次运行的命令及其编号："));
    document.parts.push_back(launches);
  }

  Document document;

 private:
  void add_doubts_of(const Section& section) {
    Part list{Kind::list};
    for (const Row& row : section.rows) {
      if (!row.doubt.empty())
        list.lines.push_back(say_("Run #{}: {}.", "运行 #{}：{}。", row.number, row.doubt));
    }
    if (list.lines.empty()) return;
    document.add(
        Kind::warning,
        say_("These figures cannot be true, so the machine was probably busy. Close other programs, and "
             "measure again with another --output.",
             "以下数据不可能成立，测量时机器很可能正忙。请关闭其他程序，换一个 --output 重新测量。"));
    document.parts.push_back(list);
  }

  /// If gnuplot fails, the report says so once and goes on without charts.
  void add_figures(const std::string& kernel, const std::vector<Chart>& charts) {
    std::map<std::string, std::vector<const Chart*>> kinds;
    for (const Chart& chart : charts) kinds[chart.name].push_back(&chart);
    std::set<const Chart*> chosen;
    for (const auto& kind : kinds) {
      for (const Chart* chart : spread_of(kind.second, most_charts_a_kind)) chosen.insert(chart);
    }
    Part part{Kind::figures};
    Index left_out = 0;
    try {
      for (const Chart& chart : charts) {
        if (chosen.count(&chart) == 0 || figures_ == most_figures) {
          left_out += chart.series.empty() ? 0 : 1;
          continue;
        }
        const std::string svg = can_draw_ ? draw(chart, fmt::format("figure{}-", figures_ + 1)) : "";
        if (svg.empty()) continue;
        // A kernel's name comes from the records file, and a figure's name becomes a file's.
        const bool is_plain = kernel.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
        std::string name = is_plain ? fmt::format("{}-{}", kernel, chart.name) : chart.name;
        if (const Index uses = ++uses_of_name_[name]; uses > 1) name += fmt::format("-{}", uses);
        part.figures.push_back({name, say_("Figure {}. ", "图 {}　", ++figures_), chart.caption, svg});
      }
    } catch (const MachineError& error) {
      can_draw_ = false;
      const std::string english = fmt::format(
          "the charts are left out, because {}; install the package "
          "gnuplot-nox (Debian, Ubuntu) or gnuplot (openEuler)",
          error.what());
      const char* chinese =
          "未能绘制图表（{1}）。请安装软件包 gnuplot-nox（Debian、Ubuntu）或 gnuplot（openEuler）。";
      sink_.note(english);
      document.add(Kind::warning, say_("Note: {0}.", chinese, english, error.what()));
    }
    if (!part.figures.empty()) document.parts.push_back(part);
    if (left_out > 0 && can_draw_) {
      document.add(Kind::small_print, say_("More charts are left out here; a report on fewer runs has them.",
                                           "此处还有图表未列出；减少记录数量即可看到。"));
    }
  }

  Language say_;
  Sink& sink_;
  bool can_draw_ = true;
  Index figures_ = 0;
  std::map<std::string, Index> uses_of_name_;
};

void add_headed(const std::string& heading, const std::vector<Part>& parts, Document& document) {
  if (parts.empty()) return;
  document.add(Kind::heading, heading);
  document.add(parts);
}

void add_opening(const Extras& extras, Document& document) {
  const Language& say = document.say;
  const Notes& notes = extras.notes;
  document.title = extras.experiment ? say("Lab report: ", "实验报告：") + extras.experiment->title
                                     : say("Lab report", "实验报告");
  const auto or_blank = [](const std::string& text) { return text.empty() ? std::string(22, '_') : text; };
  if (extras.experiment || !notes.name.empty() || !notes.number.empty()) {
    document.add(Kind::paragraph, say("Name: {}, student number: {}", "姓名：{}　学号：{}",
                                      or_blank(notes.name), or_blank(notes.number)));
  }
  if (extras.experiment && !extras.experiment->aim.empty())
    add_headed(say("Aim", "实验目的"), {{Kind::paragraph, {extras.experiment->aim}}}, document);
  add_headed(say("Method", "实验方法"), notes.method, document);
}

/// The experiment's questions, and the student's answers or else room for them.
void add_analysis(const Extras& extras, Document& document) {
  const Language& say = document.say;
  const std::vector<Part>& answers = extras.notes.analysis;
  if (!extras.experiment && answers.empty()) return;
  document.add(Kind::heading, answers.empty() ? say("Your analysis", "结果分析（请自行完成）")
                                              : say("Analysis", "结果分析"));
  if (extras.experiment && !extras.experiment->questions.empty())
    document.parts.push_back({Kind::list, extras.experiment->questions});
  document.add(answers.empty() ? std::vector{Part{Kind::writing_space}} : answers);
}

void leave_out_surplus(std::vector<Machine>& machines, Document& document) {
  if (machines.size() <= most_machines) return;
  Rows rest;
  for (std::size_t i = most_machines; i < machines.size(); ++i) {
    for (const Row* row : machines[i].rows()) rest.push_back(row);
  }
  document.add(
      Kind::warning,
      document.say("Only the first {} are shown. A report as FILE.csv has the others' runs too ({}).",
                   "只列出前 {} 台。FILE.csv 形式的报告也包含其余的运行（{}）。", most_machines,
                   count_outcomes(rest, document.say)));
  machines.resize(most_machines);
}

/// Many long tables get fewer rows each.
std::size_t rows_a_table(const std::vector<Machine>& machines) {
  constexpr std::size_t fewest_rows = 30;
  std::size_t most = most_rows_a_table;
  for (; most / 2 >= fewest_rows; most /= 2) {
    std::size_t rows = 0;
    for (const Machine& machine : machines) {
      for (const Section& section : machine.sections) rows += std::min(section.rows.size(), most);
    }
    if (rows <= most_rows_a_report) break;
  }
  return most;
}

}  // namespace

Document compose(std::vector<Machine> machines, const Extras& extras, Language say, Sink& sink) {
  Composer composer(say, sink);
  Document& document = composer.document;
  add_opening(extras, document);
  for (const std::string& problem : extras.problems) document.add(Kind::warning, problem);
  if (machines.size() > 1) {
    document.add(Kind::warning,
                 say("These records come from {} different machines or builds. Each has its own "
                     "tables, and no speed-up compares one with another.",
                     "这些记录来自 {} 台不同的机器（或不同的构建）。各自单独列表，加速比不跨机器计算。",
                     machines.size()));
  }
  leave_out_surplus(machines, document);
  const std::size_t most_rows = rows_a_table(machines);
  for (std::size_t i = 0; i < machines.size(); ++i) {
    const std::string which = machines.size() > 1 ? fmt::format(" {}", i + 1) : "";
    composer.add_machine(machines[i], say("Machine", "实验环境") + which);
    document.add(Kind::heading, say("Results", "实验结果") + which);
    for (Section& section : machines[i].sections) shorten(section, most_rows, say);
    composer.add_missing(machines[i]);
    composer.add_results(machines[i]);
  }
  add_analysis(extras, document);
  add_headed(say("Conclusion", "结论"), extras.notes.conclusion, document);
  add_headed(say("Source code", "源程序"), extras.listings, document);
  composer.add_commands(machines);
  return std::move(document);
}

}  // namespace kplab::lab
