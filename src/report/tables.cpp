#include <set>

#include "core/text.hpp"
#include "report/compose.hpp"
#include "report/numbers.hpp"
#include "report/shorten.hpp"

namespace kplab::lab {
namespace {

using Kind = Part::Kind;

std::string column_title(const std::string& key, const Language& say) {
  static const std::map<std::string, Phrase> titles{{"op", {"Operation", "归约操作"}},
                                                    {"result", {"Result", "结果"}},
                                                    {"method", {"Method", "方法"}},
                                                    {"stuck_ranks", {"Ranks that wait", "等待的进程数"}},
                                                    {"outcome", {"Outcome", "结果"}},
                                                    {"messages", {"Messages", "消息数"}},
                                                    {"bytes", {"Bytes", "字节数"}},
                                                    {"pair", {"Pair", "通信双方"}},
                                                    {"rank", {"Rank", "进程"}},
                                                    {"microseconds", {"Time (µs)", "时间 (µs)"}},
                                                    {"latency_microseconds", {"Latency (µs)", "延迟 (µs)"}},
                                                    {"mbytes_per_s", {"Bandwidth (MB/s)", "带宽 (MB/s)"}},
                                                    {"work_milliseconds", {"Work (ms)", "计算 (ms)"}},
                                                    {"wait_milliseconds", {"Wait (ms)", "等待 (ms)"}}};
  return say.look_up(key, titles);
}

std::string shown_value(const Scalar& value, const Language& say) {
  constexpr std::size_t at_each_end = 12;
  std::string text = text_of(value, 10);
  if (text.size() <= 3 * at_each_end) return text;
  return fmt::format("{}…{} ({} {})", text.substr(0, at_each_end), text.substr(text.size() - at_each_end),
                     text.size(), say("digits", "位"));
}

/// Builds a table column by column, and leaves out a column that has nothing in it.
class RunTable {
 public:
  RunTable(const Section& section, const Language& say) : rows_(section.rows), say_(say) {}

  bool any(const std::function<bool(const Row&)>& test) const {
    return std::any_of(rows_.begin(), rows_.end(), test);
  }

  /// Whether the column is shown.
  bool add(const std::string& title, bool is_number, const Label& cell) {
    Column column{title, is_number};
    for (const Row& row : rows_) column.cells.push_back(cell(row));
    if (join(column.cells, "").empty()) return false;
    columns.push_back(std::move(column));
    return true;
  }
  bool add_figure(const std::string& title, const std::function<double(const Row&)>& figure) {
    return add(title, true, [&](const Row& row) { return significant(figure(row)); });
  }
  void explain(const char* english, const char* chinese) { explanations.push_back(say_(english, chinese)); }

  bool is_program() const { return rows_.front().is_program(); }

  void add_what_ran(bool is_lesson) {
    add("#", true, [](const Row& row) { return std::to_string(row.number); });
    add(is_lesson ? say_("Count", "元素个数") : say_("Size", "规模"), true, &Row::size);
    add(say_("Input", "输入"), false, &Row::variant);
    if (!is_lesson)
      add(is_program() ? say_("Program", "程序") : say_("Implementation", "实现"), false, &Row::method);
    add(is_lesson ? say_("Ranks", "进程数") : say_("Ranks × threads", "进程数 × 线程数"), true,
        [&](const Row& row) {
          if (is_lesson) return std::to_string(row.ranks);
          if (row.threads == 0) return fmt::format("{} × –", row.ranks);
          return fmt::format("{}{} × {}", row.oversubscribed ? "† " : "", row.ranks, row.threads);
        });
    if (any([](const Row& row) { return row.host_names().size() > 1; })) {
      add(say_("Hosts", "主机数"), true,
          [](const Row& row) { return row.per_rank.empty() ? "" : std::to_string(row.host_names().size()); });
    }
    if (!any(&Row::oversubscribed)) return;
    if (is_lesson)
      return explain("There were more ranks than cores, so they took turns.",
                     "进程数多于核心数，各进程轮流运行。");
    explain("† More threads than cores: they took turns, so the time shows no true speed-up.",
            "† 线程总数多于核心数：各线程轮流运行，其时间不能反映真实的加速比。");
  }

  void add_times() {
    double least = unknown;
    double most = 0;
    for (const Row& row : rows_) {
      least = std::fmin(least, row.timing.median);
      most = std::fmax(most, row.timing.median);
    }
    const TimeUnit unit = time_unit(least, most);
    const auto shown = [&](double seconds) { return significant(seconds / unit.seconds); };
    if (add(say_("Time ({})", "时间 ({})", unit.name), true,
            [&](const Row& row) { return shown(row.timing.median); }))
      explain_time();
    add(say_("Min–max (runs)", "最小–最大 (次数)"), true, [&](const Row& row) -> std::string {
      if (row.timing.runs <= 1) return row.timing.runs == 1 ? "(1)" : "";
      return fmt::format("{}–{} ({})", shown(row.timing.min), shown(row.timing.max), row.timing.runs);
    });
    const Label on_device = [&](const Row& row) {
      return row.on_gpu() ? shown(row.timing.phases.compute) : "";
    };
    if (add(say_("Kernel alone ({})", "仅核函数 ({})", unit.name), true, on_device))
      explain("“Kernel alone” leaves out the copies to and from the GPU.",
              "“仅核函数”不含主机与 GPU 之间的拷贝。");
  }

  void add_speed_ups() {
    const auto has_other_workers = [&, &first = rows_.front()](const Row& row) {
      return row.ok() && row.method == first.method &&
             (row.ranks != first.ranks || row.option("threads") != first.option("threads"));
    };
    if (any([](const Row& row) { return row.ideal_speed_up != 1 && !std::isnan(row.speed_up); })) {
      add_figure(say_("Speed-up", "加速比"), &Row::speed_up);
      if (any(&Row::weak)) {
        explain(
            "The problem grows with the threads, so the ideal time stays level. The efficiency is the first "
            "time over this one, and the speed-up is the scaled one: the efficiency times the growth in "
            "threads.",
            "问题规模随线程总数增长，理想情况下时间不变。效率为基准时间除以本次时间；加速比为扩展加速比，即效"
            "率乘以线程总数的倍数。");
      } else if (any([](const Row& row) { return !row.on_gpu() && row.ideal_speed_up < row.workers(); })) {
        explain("Speed-up is against the same implementation on one rank, which here had several threads.",
                "加速比以同一实现的单进程（此处为多线程）运行为基准。");
      } else {
        explain("Speed-up is against the same implementation on one rank of one thread.",
                "加速比以同一实现的单进程单线程运行为基准。");
      }
      if (add(say_("Efficiency", "效率"), true, [](const Row& row) { return percent(row.efficiency()); }) &&
          !any(&Row::weak))
        explain("Efficiency is the speed-up over the growth in threads.", "效率为加速比除以线程总数的倍数。");
    } else if (any(has_other_workers)) {
      explain("No speed-up is shown, because its baseline, one rank of one thread, was not measured.",
              "未测得基准（单进程单线程），因此不给出加速比。");
    }
    const auto is_serial = [](const Row& row) { return row.impl == "serial"; };
    if (!any(is_serial) || !any(std::not_fn(is_serial))) return;
    if (add_figure(say_("Speed-up over serial", "相对串行 加速比"), &Row::over_serial))
      explain("A speed-up is blank where its baseline was not measured.", "基准未测得时，加速比留空。");
    add_figure(say_("The same, kernel alone", "同左，仅核函数"), &Row::over_serial_on_device);
  }

  void add_program_figures() {
    const Label serial = [](const Row& row) { return percent(row.serial_fraction(), 1); };
    if (add(say_("Serial fraction", "串行比例"), true, serial)) {
      explain(
          "The serial fraction is the share of serial work for which Amdahl's law gives this speed-up (Karp "
          "and Flatt). If it grows with the ranks, the cause is their messages and waiting.",
          "串行比例是按 Amdahl 定律由加速比反推出的串行部分占比（Karp-Flatt "
          "指标）。若它随进程数增大，原因在于通信和等待。");
    }
    const Label waiting = [](const Row& row) {
      return percent(row.waiting_seconds / (row.waiting_seconds + row.timing.phases.compute));
    };
    if (any([](const Row& row) { return row.waiting_seconds > 0; })) {
      add(say_("Waiting", "等待"), true, waiting);
      explain("Waiting is the share of the ranks' time that was spent in MPI calls.",
              "等待为各进程花在 MPI 调用中的时间占比。");
    }
    const Label output = [&](const Row& row) {
      if (!row.ok()) return outcome(row, say_);
      return !row.output_compared ? ""
             : row.check.passed() ? say_("same", "一致")
                                  : say_("DIFFERS", "不一致");
    };
    if (add(say_("Output", "输出"), false, output) && any(&Row::output_compared)) {
      explain("Output compares the numbers that a run printed with those of the first run of its series.",
              "“输出”比较本次运行与同组第一次运行所打印的数值。");
    }
  }

  void add_checks() {
    if (!any([](const Row& row) { return row.check.limit > 0; })) return;
    add(say_("Largest error", "最大误差"), true,
        [](const Row& row) { return row.is_guest ? "" : scientific(row.check.error); });
    explain(
        "An error is taken against double precision, relative to the sum of the sizes of that element's "
        "terms, over the elements that the check recomputed; on positive input it is the relative error.",
        "误差以双精度结果为参照，除以该元素各项绝对值之和，在校验所重算的元素上统计；"
        "输入为正数时即为相对误差。");
    if (any([](const Row& row) { return row.option("fill") == "positive"; }))
      add(say_("Mean error", "平均误差"), true,
          [](const Row& row) { return row.is_guest ? "" : scientific(row.mean_error()); });
  }

  std::vector<Column> columns;
  std::vector<std::string> explanations;

 private:
  void explain_time() {
    if (!is_program())
      return explain("Time is the median, and includes moving the data.", "时间取中位数，包含数据传输。");
    if (any(&Row::by_hand)) return explain("These times were taken by hand.", "这些时间为手工记录。");
    if (any([](const Row& row) { return !row.option("time").empty(); }))
      explain("With --time, Time is the median of what the program printed.",
              "使用 --time 时，时间为程序所打印时间的中位数。");
    if (any([](const Row& row) { return row.option("time").empty(); }))
      explain("Without --time, Time is the median of the whole run.",
              "未使用 --time 时，时间为整次运行时间的中位数。");
  }

  const std::vector<Row>& rows_;
  const Language& say_;
};

/// The tables of that name from all rows, one under another.
std::vector<Column> merged_table(const Section& section, const Table& model, const Language& say) {
  std::vector<Column> columns;
  for (const std::string& key : model.columns) columns.push_back({column_title(key, say)});
  Column numbers{"#", true};
  for (const Row& row : section.rows) {
    for (const Table& table : row.tables) {
      if (table.name != model.name || table.columns != model.columns) continue;
      for (const std::vector<Scalar>& cells : table.rows) {
        numbers.cells.push_back(std::to_string(row.number));
        for (std::size_t i = 0; i < cells.size(); ++i) {
          const auto* real = std::get_if<double>(&cells[i]);
          columns[i].cells.push_back(real != nullptr ? significant(*real) : text_of(cells[i]));
          columns[i].is_number = !std::holds_alternative<std::string>(cells[i]);
        }
      }
    }
  }
  if (section.rows.size() > 1) columns.insert(columns.begin(), numbers);
  return columns;
}

}  // namespace

std::string outcome(const Record& run, const Language& say) {
  static const std::map<std::string, Phrase> words{{"ok", {"passed", "通过"}},
                                                   {"wrong", {"WRONG", "结果错误"}},
                                                   {"failed", {"failed", "运行失败"}},
                                                   {"timeout", {"timed out", "超时"}},
                                                   {"skipped", {"skipped", "已跳过"}}};
  return say.look_up(run.status, words);
}

void add_run_table(const Section& section, Document& document) {
  const Language& say = document.say;
  const bool is_lesson = section.kernel == "mpi" || section.kernel == "pingpong";
  const auto detail = [](const char* name) {
    return [name](const Row& row) { return significant(number_of(field(row.details, name))); };
  };
  RunTable table(section, say);
  table.add_what_ran(is_lesson);
  table.add(say("Value", "结果"), true, [&](const Row& row) { return shown_value(row.value, say); });
  if (section.kernel == "peak") {
    table.add(say("Peak (GFLOP/s)", "峰值 (GFLOP/s)"), true, detail("peak_gflops"));
    table.add(say("Memory (GB/s)", "内存带宽 (GB/s)"), true, detail("memory_gbytes_per_s"));
  } else if (table.is_program()) {
    table.add_times();
    table.add_speed_ups();
    table.add_program_figures();
  } else if (!is_lesson) {
    table.add_times();
    table.add_speed_ups();
    if (section.kernel != "sum" && section.kernel != "factorial")  // They use no floats.
      table.add_figure("GFLOP/s", [](const Row& row) { return row.gflops() > 0 ? row.gflops() : unknown; });
    table.add_checks();
  }
  if (!table.is_program())
    table.add(say("Check", "校验"), false, [&](const Row& row) {
      return row.is_guest && row.ok() ? say("none", "未校验") : outcome(row, say);
    });
  if (table.any(&Row::is_guest)) {
    table.explain(
        "A whole program makes its own input, so its result is not checked. Its time is the whole run's, or "
        "with --time what it printed.",
        "完整程序自行生成输入，因此其结果未经校验；其时间为整次运行的时间，使用 --time "
        "时则为程序打印的时间。");
  }
  const std::string& shared = section.shared_options;
  const std::string with = shared.empty() ? "" : say(", all with {}", "（均使用 {}）", shared);
  std::set<std::string> names;
  for (const Row& row : section.rows) names.insert(row.is_program() ? row.impl : row.kernel);
  document.add_table(
      say("The runs of {}{}.", "{} 的各次运行{}。", join({names.begin(), names.end()}, ", "), with),
      table.columns);

  // A sentence is said once, under the first table that needs it.
  std::erase_if(table.explanations, [&](const std::string& sentence) {
    return !sentence.starts_with("†") &&
           std::any_of(document.parts.begin(), document.parts.end(), [&](const Part& part) {
             return part.kind == Kind::small_print && part.lines.front().find(sentence) != std::string::npos;
           });
  });
  if (!table.explanations.empty()) document.add(Kind::small_print, join(table.explanations, say(" ", "")));
}

void add_own_tables(const Section& section, Document& document) {
  static const std::map<std::string, Phrase> captions{
      {"reductions", {"The result of each operation.", "各归约操作的结果。"}},
      {"methods", {"The time of each way to send.", "各发送方式的耗时。"}},
      {"sends",
       {"Whether sending before receiving works, by message size.", "不同大小的消息先发送再接收是否可行。"}},
      {"messages", {"One-way time and bandwidth by message size.", "不同大小的消息的单程时间与带宽。"}},
      {"links",
       {"The latency of the smallest message, and the bandwidth of the largest.",
        "最小消息的延迟与最大消息的带宽。"}},
      {"timing", {"How long each rank worked and waited.", "各进程的计算与等待时间。"}}};
  std::set<std::string> shown;
  for (const Row& row : section.rows) {
    for (const Table& table : row.tables) {
      if (!shown.insert(table.name + join(table.columns, ",")).second) continue;
      std::vector<Column> columns = merged_table(section, table, document.say);
      std::string caption = document.say.look_up(table.name, captions);
      if (const std::size_t rows = columns.front().cells.size(); rows > most_rows_a_table) {
        caption += document.say(" These are {} of its {} rows.", "这是全部 {1} 行中的 {0} 行。",
                                most_rows_a_table, rows);
        for (Column& column : columns) column.cells = spread_of(column.cells, most_rows_a_table);
      }
      document.add_table(caption, columns);
    }
  }
}

void add_own_text(const Section& section, Document& document) {
  std::set<std::string> shown;  // Larger sizes of the same run would say the same at greater length.
  for (const Row& row : section.rows) {
    const std::string kind = fmt::format("{} {} {}", row.method, row.variant, row.ranks);
    if (row.lines.empty() || !shown.insert(kind).second) continue;
    document.add(Kind::caption, document.say("Output of run #{}:", "运行 #{} 的输出：", row.number));
    document.parts.push_back({Kind::code, row.lines});
  }
}

}  // namespace kplab::lab
