#include "report/timings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>

#include "io/scanning.hpp"
#include "launch/words.hpp"
#include "report/sheet.hpp"

namespace kplab::lab {
namespace {

using Role = Heading::Role;

/// `3,300.5` and `3.300,5` are both 3300.5: the last mark is the decimal one.
std::string without_thousands_marks(std::string text) {
  if (text.find('.') != std::string::npos && text.find(',') != std::string::npos)
    std::erase(text, text[text.find_last_of(".,")] == '.' ? ',' : '.');
  return text;
}

class TimingsReader {
 public:
  TimingsReader(const io::InputFile& file, const std::vector<Cell>& top, char separator)
      : file_(file), separator_(separator), line_(top.front().line) {
    for (const Cell& cell : top) headings_.emplace_back(cell.text);
    // With no column that says "time", each column besides the counts is a program's times, or a size's.
    for (const Role stand_in : {Role::mean_time, Role::other}) {
      if (!columns(Role::time).empty()) break;
      for (Heading* heading : columns(stand_in)) heading->role = Role::time;
    }
    if (columns(Role::time).empty())
      file.fail(line_, "no column holds times; head one 'time (s)' or 'time (ms)'");
    for (const Role role : {Role::ranks, Role::threads, Role::program}) {
      const std::vector<Heading*> alike = columns(role);
      if (alike.size() > 1)
        file.fail(line_, fmt::format("{} and {} seem to mean the same; remove one",
                                     io::excerpt(alike[0]->name), io::excerpt(alike[1]->name)));
    }
    for (const Heading* heading : columns(Role::time)) {
      if (!heading->unit.empty() && !unit_of_time(heading->unit))
        file.fail(line_, fmt::format("{} is no unit of time; write s, ms or us", io::excerpt(heading->unit)));
      series_names_.insert(series_name(*heading));
    }
    above_.resize(headings_.size());
  }

  void add(std::vector<Cell> cells, Sink& sink) {
    const Index line = cells.front().line;
    if (cells.size() > headings_.size() && starts_with_digit(cells.back()))
      file_.fail(line, fmt::format("{} has no heading; a decimal mark must be a point, or its cell in quotes",
                                   io::excerpt(cells.back().text)));
    const Heading first(cells.front().text);
    const bool sums_up = !starts_with_digit(cells.front()) &&
                         (first.role == Role::mean_time || io::lower_case(first.name).starts_with("total") ||
                          first.name == "合计" || first.name == "总计");
    if (sums_up || std::none_of(cells.begin(), cells.end(), starts_with_digit))
      return sink.note(fmt::format("{}, line {}: it is no run, and is left out", file_.name(), line));
    cells.resize(headings_.size(), {"", line});

    Record run;
    run.kernel = "program";
    run.threads = 1;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const Heading& heading = headings_[i];
      // A merged cell is saved as its first row's alone.
      const Cell& cell = above_[i] = cells[i].text.empty() && above_[i].line != 0 ? above_[i] : cells[i];
      if (heading.role == Role::ranks) run.ranks = count_in(cell);
      if (heading.role == Role::threads) run.threads = count_in(cell);
      if (heading.role == Role::program)
        run.impl = spellings_.try_emplace(io::lower_case(cell.text), cell.text).first->second;
      if (heading.role == Role::size) run.shape.emplace_back(io::lower_case(heading.name), size_in(cell));
    }
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string text = io::lower_case(cells[i].text);
      const bool is_blank =
          text.empty() || text == "-" || text == "—" || text == "/" || text == "n/a" || text == "na";
      if (headings_[i].role == Role::time && !is_blank)
        add_time(run, headings_[i], seconds_in(cells[i], headings_[i]));
    }
  }

  std::vector<Record> records(Sink& sink) {
    if (runs_.empty()) file_.fail(line_, "there is no time below the headings");
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      std::vector<double>& times = times_[i];
      std::sort(times.begin(), times.end());
      runs_[i].timing = {(times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2,
                         times.front(),
                         times.back(),
                         static_cast<Index>(times.size()),
                         {unknown, unknown, unknown}};
    }
    Words timed;
    Words unused;
    for (const Heading& heading : headings_) {
      if (heading.role == Role::time) timed.push_back(io::excerpt(heading.name));
      if (heading.role > Role::time && !heading.name.empty()) unused.push_back(io::excerpt(heading.name));
    }
    sink.note(fmt::format(
        "{}: the times are those under {}{}{}", file_.name(), join(timed, ", "),
        assumed_seconds_ ? ", taken as seconds; a heading such as 'time (ms)' gives another unit" : "",
        unused.empty() ? "" : "; not used: " + join(unused, ", ")));
    return runs_;
  }

 private:
  std::vector<Heading*> columns(Role role) {
    std::vector<Heading*> found;
    for (Heading& heading : headings_) {
      if (heading.role == role && !heading.name.empty()) found.push_back(&heading);
    }
    return found;
  }

  /// `time 1` and `time 2` are repeats of one series, but `MPI` and `OpenMP` are two, as are `v1` and `v2`.
  static std::string series_name(const Heading& heading) {
    if (heading.ranks > 0 || heading.threads > 0 || !heading.size.empty() || heading.name.starts_with("第"))
      return "";
    std::string name = heading.name;
    if (Heading(name).role == Role::time) name.erase(name.find_last_not_of("0123456789 _#") + 1);
    return name;
  }

  /// A size is whole, so the mark in `1,000` or `1.000` sets off thousands.
  Scalar size_in(Cell cell) const {
    if (cell.text.starts_with('#'))
      file_.fail(cell.line, io::excerpt(cell.text) + " is no size; widen the column, or fix its formula");
    const std::size_t mark = cell.text.find_first_of(".,");
    if (mark != std::string::npos && io::may_be_thousands(cell.text.substr(0, mark + 4)) &&
        (cell.text.size() - mark) % 4 == 0 &&
        cell.text.find_first_not_of("0123456789.,") == std::string::npos)
      std::erase_if(cell.text, [](char letter) { return letter == '.' || letter == ','; });
    if (const std::optional<double> size = io::cell_value(cell.text)) return *size;
    return cell.text;
  }

  Index count_in(const Cell& cell) const {
    constexpr double most = 1e6;
    const double count = io::cell_value(cell.text).value_or(0);
    if (count >= 1 && count <= most && count == std::floor(count) && !io::may_be_thousands(cell.text))
      return static_cast<Index>(count);
    file_.fail(cell.line,
               fmt::format("{} is no count of ranks or threads; a serial run has 1", io::excerpt(cell.text)));
  }

  /// `1.5`, `1,5`, `1500 ms`, or the shell's `0m1.500s`.
  double seconds_in(const Cell& cell, const Heading& heading) {
    double seconds = 0;
    const std::string text = without_thousands_marks(cell.text);
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view number = rest.substr(0, rest.find_first_not_of("0123456789.,eE+-"));
      rest.remove_prefix(number.size());
      std::string_view unit = rest.substr(0, rest.find_first_of("0123456789"));
      rest.remove_prefix(unit.size());
      if (number.find(',') != std::string::npos && separator_ != ';' && io::may_be_thousands(number)) {
        file_.fail(cell.line, fmt::format("the comma in {} may be a decimal mark or may mark thousands; "
                                          "write a decimal point, or no comma",
                                          io::excerpt(cell.text)));
      }
      if (unit.empty()) unit = heading.unit;
      assumed_seconds_ |= unit.empty();
      seconds += io::cell_value(number).value_or(unknown) *
                 (unit.empty() ? 1 : unit_of_time(unit).value_or(unknown));
    }
    if (seconds > 0 && std::isfinite(seconds)) return seconds;
    file_.fail(cell.line, fmt::format("{} under {} is no time, as 1.5 and 1500 ms are",
                                      io::excerpt(cell.text), io::excerpt(heading.name)));
  }

  void add_time(Record run, const Heading& heading, double seconds) {
    if (heading.ranks > 0) run.ranks = heading.ranks;
    if (heading.threads > 0) run.threads = heading.threads;
    if (!heading.size.empty()) run.shape.emplace_back("n", heading.size);
    if (series_names_.size() > 1) run.impl.append(run.impl.empty() ? "" : " ").append(series_name(heading));
    if (run.impl.empty()) run.impl = std::filesystem::path(file_.name()).stem();
    Words sizes;
    for (const auto& size : run.shape) sizes.push_back(text_of(size.second));
    run.details = {{"arguments", join(sizes, " ")}};
    run.check.limit = run.check.error = run.check.error_sum = run.flops = run.least_memory_traffic_bytes =
        unknown;
    run.check.compared = 1;
    run.data = run.schedule = "";
    const auto [place, is_new] =
        places_.try_emplace(std::tuple(run.impl, sizes, run.ranks, run.threads), runs_.size());
    if (is_new) runs_.push_back(std::move(run));
    times_[place->second].push_back(seconds);
  }

  const io::InputFile& file_;
  char separator_;
  Index line_;
  std::vector<Heading> headings_;
  std::set<std::string> series_names_;
  std::vector<Cell> above_;
  /// A program is one program in capitals too.
  std::map<std::string, std::string> spellings_;
  bool assumed_seconds_ = false;
  std::vector<Record> runs_;
  std::map<std::tuple<std::string, Words, Index, Index>, std::size_t> places_;
  std::map<std::size_t, std::vector<double>> times_;
};

}  // namespace

std::vector<Record> read_timings(const io::InputFile& file, Sink& sink) {
  const auto [grid, separator] = find_table(file);
  TimingsReader reader(file, grid.front(), separator);
  for (auto row = grid.begin() + 1; row != grid.end(); ++row) {
    if (!row->empty()) reader.add(*row, sink);
  }
  return reader.records(sink);
}

}  // namespace kplab::lab
