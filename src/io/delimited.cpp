// A table of numbers as spreadsheets, pandas, R and NumPy save it. Where it could mean two things, it is
// refused, or a note says what was assumed and how to say otherwise.
#include <fmt/core.h>

#include "core/text.hpp"
#include "io/formats.hpp"
#include "io/table.hpp"

namespace kplab::io {
namespace {

void require_same_columns(const Table& table, const Cells& first, const Cells& row, const Lines& line) {
  const auto [mine, theirs] = std::ranges::mismatch(row, first, {}, &Cell::column, &Cell::column);
  if (mine == row.end() && theirs == first.end()) return;
  table.require_numbers(line);
  const bool maybe_heading = first[0].column > row[0].column ||
                             (row.size() == first.size() + 1 && line.number() == table.start.number() + 1);
  const std::string advice = maybe_heading ? table.advice_on(table.start)
                                           : "give every row the same columns, with nan for a missing value";
  if (mine == row.end() || theirs == first.end()) {
    table.file.fail(line.number(),
                    fmt::format("it has {}, but line {} has {}; {}", counted(std::ssize(row), "value"),
                                table.start.number(), first.size(), advice));
  }
  table.file.fail(mine->column > theirs->column ? line.number() : table.start.number(),
                  fmt::format("column {} is empty; {}", std::min(mine->column, theirs->column) + 1, advice));
}

/// The first number with a point, or with a comma, and whether any shows that the mark is a decimal one.
struct Mark {
  Index line = 0;
  std::string_view text;
  bool is_decimal = false;

  void see(const Cell& cell, char mark, const Lines& where) {
    if (is_decimal || std::ranges::find(cell.text, mark) == cell.text.end() || !cell_value(cell.text)) return;
    if (line == 0) *this = {where.number(), cell.text};
    is_decimal = !may_be_thousands(cell.text);
  }
};

void check_marks(const Table& table, const Mark& point, const Mark& comma, Sink& sink) {
  if (point.line != 0 && comma.line != 0) {
    table.file.fail(std::max(point.line, comma.line),
                    fmt::format("{} on line {} has a point, but {} on line {} has a comma; use one decimal "
                                "mark, and no thousands separators",
                                excerpt(point.text), point.line, excerpt(comma.text), comma.line));
  }
  // Semicolons go with decimal commas, so there it is the point that is in doubt.
  if (table.separator == ';' && point.line != 0 && !point.is_decimal)
    sink.note(
        fmt::format("{}: the point in {} is read as a decimal mark", table.file.name(), excerpt(point.text)));
  if (table.separator != ';' && comma.line != 0 && !comma.is_decimal) {
    table.file.fail(
        comma.line,
        fmt::format(
            "the comma in {} may be a decimal mark or may mark thousands; write a decimal point, or no comma",
            excerpt(comma.text)));
  }
}

/// Lines such as 1,25 are two columns of integers, or one column with decimal commas.
void settle_two_columns(const Table& table, Sink& sink) {
  bool may_be_one_column = true;
  Lines fraction(""), no_integer("");
  table.for_each_row([&](const Cells& row, const Lines& line) {
    may_be_one_column = may_be_one_column && cell_value(trim(line.text())).has_value();
    if (row[1].text.size() > 1 && row[1].text.back() != '0') fraction = line;
    if (row[0].text == "-0" || (row[1].text.size() > 1 && row[1].text[0] == '0')) no_integer = line;
  });
  const std::string advice = "if the commas are decimal marks, end the first row with a semicolon";
  if (may_be_one_column && no_integer.number() != 0) {
    table.file.fail(no_integer.number(),
                    fmt::format("{} may be one number or two; {}, and if not, put a space after the comma",
                                excerpt(no_integer.text()), advice));
  }
  if (may_be_one_column && fraction.number() != 0)
    sink.note(fmt::format("{} is read as two columns; {}", table.file.name(), advice));
}

/// The first line that may be a row of missing values, or 0. In a single column it may be a blank line.
Index first_empty_row(const Table& table, Index cols, Index last_row) {
  const std::string_view all = table.file.bytes();
  for (Lines line = table.above.number() != 0 ? table.above : Lines(all); line.next();) {
    const std::string_view text = trim(line.text());
    if (text.find_first_not_of(",;|\"# \t") < text.size()) continue;
    if (cols > 1 && table.separator != ' ' && line.text().find(table.separator) < line.text().size())
      return line.number();
    const bool is_inside = line.number() > table.start.number() && line.number() < last_row;
    if (cols > 1 || (text.size() < 2 && !is_inside)) continue;
    // In a file without remarks, #### is a spreadsheet's number and not a rule.
    if (text.starts_with("##") && &all[all.find('#')] == text.data() && all.find("# ") >= all.size())
      table.file.fail(line.number(), excerpt(text) + " is not a number; widen the column");
    return line.number();
  }
  return 0;
}

/// What a pass over the rows has found.
struct Survey {
  Index rows = 0;
  Index last_line = 0;
  Mark point, comma;
  bool counts_rows = true;
};

void note_assumptions(const Table& table, const Cells& first, const Survey& survey, Sink& sink) {
  const Index rows = survey.rows;
  const Index cols = std::ssize(first);
  const auto note = [&](const std::string& how) {
    sink.note(fmt::format("{}: read as {} x {}, {}", table.file.name(), rows, cols, how));
  };
  const std::string_view line = trim(table.start.text());
  const bool has_fractions = survey.point.line + survey.comma.line != 0;
  const bool may_be_heading =
      (cols > 1 || has_fractions) && is_numbering(first, has_fractions && cols > 2 ? 1 : 0);
  const bool may_be_labels = cols > 1 && survey.counts_rows && rows > (first[0].text == "0" ? 1 : 2);

  if (table.above.number() != 0)
    note(fmt::format("below the heading {} on line {}", excerpt(table.above.text()), table.above.number()));
  if (!table.has_heading && rows > 1 && may_be_heading)
    note(fmt::format("with {} as a row; if it is a heading, add --heading {}", excerpt(line),
                     table.options.name));
  if (table.first_column != 0) note("without the label that starts each row");
  if (table.first_column == 0 && may_be_labels)
    note("with a first column that counts the rows; if it holds labels, add --labels " + table.options.name);
  if (const Index empty = first_empty_row(table, cols, survey.last_line))
    note(fmt::format("without empty rows, such as line {}; write nan for a missing value", empty));
  const bool heading_is_wider =
      cols > 1 && table.separator != ' ' && table.cells_of(table.above).size() > first.size();
  if (heading_is_wider || (table.separator != '|' && first.back().column >= table.first_column + cols))
    note("without empty columns; write nan for a missing value");
  if (line[0] == '[' && line.find(']') >= line.size() && std::min(rows, cols) > 1)
    note("with a row on each line; if it is one list, put it on one line");
}

void read_values(const Table& table, const Target& target) {
  Index i = 0;
  table.for_each_row([&](const Cells& row, const Lines& line) {
    for (Index j = 0; j < std::ssize(row); ++j) {
      const std::optional<double> value = cell_value(row[j].text);
      if (!value) table.require_numbers(line);
      if (!target.set(i, j, *value)) table.file.fail(line.number(), too_large_for_float(*value));
    }
    ++i;
  });
}

}  // namespace

OpenedArray open_delimited(const InputFile& file, const TableOptions& options, Sink& sink) {
  const Table table = find_table(with_narrow_letters(file), options);
  const Cells first = table.cells_of(table.start);
  Survey survey;
  table.for_each_row([&](const Cells& row, const Lines& line) {
    require_same_columns(table, first, row, line);
    for (const Cell& cell : row) {
      survey.point.see(cell, '.', line);
      survey.comma.see(cell, ',', line);
    }
    survey.counts_rows =
        survey.counts_rows && parse_integer(row[0].text) == survey.rows + (first[0].text == "1" ? 1 : 0);
    survey.last_line = line.number();
    ++survey.rows;
  });
  const ArrayShape shape{{survey.rows, std::ssize(first)}, 1, first.size() == 1};
  require_usable_shape(file, shape);
  check_marks(table, survey.point, survey.comma, sink);
  if (table.separator == ',' && first.size() == 2 && !table.has_heading) settle_two_columns(table, sink);
  note_assumptions(table, first, survey, sink);
  return {shape, [table](const Target& target) { read_values(table, target); }};
}

void write_delimited(AtomicFile& file, const Source& values, const ArrayShape& shape) {
  for (Index i = 0; i < shape.plane.rows; ++i) {
    for (Index j = 0; j < shape.plane.cols; ++j) {
      std::string text = spell(values, i, j);
      // Two columns of integers would look like one column with decimal commas.
      if (shape.plane.cols == 2 && text.find_first_of(".en") == std::string::npos) text += ".0";
      file.write(text + (j + 1 < shape.plane.cols ? ',' : '\n'));
    }
  }
}

}  // namespace kplab::io
