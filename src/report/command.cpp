#include "report/command.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "core/text.hpp"
#include "io/atomic_file.hpp"
#include "io/editable_file.hpp"
#include "report/csv.hpp"
#include "report/pandoc.hpp"
#include "report/timings.hpp"

namespace kplab::lab {
namespace {

std::vector<Record> read_runs(const std::string& path, Sink& sink, std::vector<std::string>& problems) {
  const std::string format = io::extension_of(path);
  if (format == ".xlsx" || format == ".xls" || format == ".et" || format == ".ods")
    throw InputError(fmt::format("{} is a workbook; save its sheet as CSV", path));
  if (format == ".csv" || format == ".tsv" || format == ".txt") {
    const io::InputFile file = io::InputFile::open(path);
    if (file.bytes().find("\"schema\"") == std::string_view::npos) return read_timings(file, sink);
  }
  return read_records(path, sink, &problems);
}

void write_markdown(const Document& document, const std::string& path, Sink& sink) {
  const std::string prefix = path.substr(0, path.rfind('.')) + "-";
  for (const Part& part : document.parts) {
    for (const Figure& figure : part.figures)
      io::write_keeping_edits(prefix + figure.name + ".svg", figure.svg, sink);
  }
  io::write_keeping_edits(path, to_markdown(document, split(prefix, '/').back()), sink);
}

void refuse_to_replace(const std::string& output, const std::string& input, const char* what) {
  const auto place = [](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  };
  if (std::error_code absent;
      std::filesystem::equivalent(input, output, absent) || place(input) == place(output))
    throw InputError(fmt::format("--output would replace {} in {}", what, input));
}

}  // namespace

Usage report_usage() {
  return {.name = "report",
          .summary = "Make tables and charts from files of records, or from a CSV of timings.",
          .example = "kplab report gemm.jsonl --output gemm.html",
          .positional = "FILE...",
          .options = {{"output", OptionSpec::Kind::text, "FILE",
                       "a .html, .md, .docx, .tex or .csv file (default report.html)"},
                      source_option(),
                      Language::option()}};
}

ExitStatus run_report(const Options& options, Sink& sink) {
  const Language language = Language::from(options);
  const std::string path = options.text("output", "report.html");
  const std::string format = io::extension_of(path);
  const bool needs_pandoc = format == ".docx" || format == ".tex";
  if (format != ".html" && format != ".md" && format != ".csv" && !needs_pandoc) {
    throw InputError(fmt::format(
        "--output takes a file name that ends in one of .html, .md, .docx, .tex, .csv, not '{}'", path));
  }
  if (format == ".csv" && options.has("source"))
    throw InputError("a .csv file holds no listings; leave out --source");
  io::require_writable(path);
  if (needs_pandoc) require_pandoc();
  for (const std::string& file : options.all("source")) refuse_to_replace(path, file, "the program");

  std::vector<Record> runs;
  Extras extras{.listings = listings_of(options.all("source"))};
  for (const std::string& file : options.positional) {
    refuse_to_replace(path, file, "the records");
    refuse_to_replace(path, notes_beside(file), "your own words");
    for (Record& run : read_runs(file, sink, extras.problems)) runs.push_back(std::move(run));
  }
  if (runs.empty()) {
    throw InputError(fmt::format("there is no record in {}; 'kplab sweep' and a kernel's --json make them",
                                 join(options.positional, ", ")));
  }
  if (format != ".csv") extras.notes = read_or_start_notes(options.positional.front(), language, sink);
  write_report(std::move(runs), std::move(extras), language, path, sink);
  return ExitStatus::ok;
}

void write_report(std::vector<Record> runs, Extras extras, Language language, const std::string& path,
                  Sink& sink) {
  extras.experiment = experiment_of(runs, language);
  std::vector<Machine> machines = compare(std::move(runs), language);
  if (machines.size() > 1) {
    sink.note(fmt::format("the records come from {} different machines or builds, which are kept apart",
                          machines.size()));
  }
  const std::string format = io::extension_of(path);
  if (format == ".csv") {
    io::write_keeping_edits(path, to_csv(machines), sink);
  } else if (Document document = compose(std::move(machines), extras, language, sink); format == ".html") {
    io::write_keeping_edits(path, to_html(document), sink);
  } else if (format == ".md") {
    write_markdown(document, path, sink);
  } else {
    write_through_pandoc(std::move(document), path, sink);
  }
  sink.print("wrote " + path);
}

}  // namespace kplab::lab
