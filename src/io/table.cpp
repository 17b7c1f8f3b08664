#include "io/table.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/text.hpp"

namespace kplab::io {
namespace {

using std::ranges::all_of, std::ranges::any_of, std::ranges::count_if;

/// A remark may follow a row after a blank, but `12 %` and `####` are cells.
std::string_view without_remark(std::string_view line) {
  for (const char mark : {'#', '%', '/'}) {
    const std::size_t at = line.find(mark, 1);
    if (at >= line.size() || !is_blank(line[at - 1]) || !holds_nothing(line.substr(at))) continue;
    if (mark == '%' ? trim(line.substr(at + 1)) >= "A" : !line.substr(at).starts_with("##"))
      line = line.substr(0, at);
  }
  return line;
}

bool is_number(const Cell& cell) {
  return cell_value(cell.text).has_value();
}

/// Whether a cell was meant as a number, though it may be missing, or hold up to `typos` letters.
template <int typos>
bool is_numeric(const Cell& cell) {
  const std::string text = lower_case(cell.text);
  if (is_number(cell) || text == "na" || text == "n/a" || text == "null" || text[0] == '#') return true;
  const auto is_letter = [](unsigned char byte) { return byte > '9' && byte != 0xc2 && byte != 0xa0; };
  const std::size_t first = text.find_first_not_of("+-.");
  return first < text.size() && is_digit(text[first]) && count_if(text, is_letter) <= typos;
}

/// Whether the first columns of `row` have no heading in `top`, as when they hold the rows' labels.
bool has_empty_corner(const Cells& top, const Cells& row) {
  const Index empty = top.empty() || row.empty() ? 0 : top[0].column - row[0].column;
  if (empty == 1 && top.size() > 1 && top.size() >= row.size()) return true;  // The row has missing values.
  return empty > 0 && top.size() + empty == row.size() && (empty == 1 || top.size() > 1);
}

/// Moves to the first line whose cells pass `is_row`. A comma is tried late, since it may be a decimal mark.
bool find_first_row(Table& table, bool (*is_row)(const Cells&)) {
  table.above = Lines("");
  for (table.start = Lines(table.file.bytes()); next_row(table.start); table.above = table.start) {
    const std::string_view line = trim(without_remark(table.start.text()));
    const char by_default = line.find_first_of(";|\t, ") < line.size() ? ' ' : ',';
    for (const char separator : {';', '|', '\t', ',', ' '}) {
      if (line.find(separator) >= line.size() && separator != by_default) continue;
      table.separator = separator;
      if (const Cells row = table.cells_of(table.start); !row.empty() && is_row(row)) return true;
      if (separator == ';' || separator == '|') break;
    }
  }
  return false;
}

/// Refuses a line above the table that may hold a row of it, as `1,2,x` and `A = 1 2` do.
void check_headings(const Table& table, Index cols) {
  for (Lines line(table.file.bytes()); next_row(line) && line.number() < table.start.number();) {
    const Cells cells = table.cells_of(line);
    const Index numeric = count_if(cells, cols == 1 ? is_numeric<1> : is_numeric<0>);
    const Index allowed = std::ssize(cells) == cols ? 0 : std::max<Index>(1, std::ssize(cells) / 2);
    const bool ends_in_row =
        cols > 1 && numeric >= cols && std::all_of(cells.end() - cols, cells.end(), is_number);
    if (numeric > allowed || ends_in_row) table.require_numbers(line);
  }
}

}  // namespace

bool next_row(Lines& lines) {
  while (lines.next()) {
    if (!holds_nothing(lines.text())) return true;
  }
  lines = Lines("");
  return false;
}

bool is_numbering(const Cells& cells, Index latest_start) {
  Index next = parse_integer(cells[0].text).value_or(-1);
  return ((next >= 0 && next <= latest_start) || (next > 1800 && next < 2200)) &&
         all_of(cells, [&](const Cell& cell) { return cell.text == std::to_string(next++); });
}

Cells Table::cells_of(const Lines& line, Cells room) const {
  split_cells(without_remark(line.text()), separator, room);
  std::erase_if(room, [&](const Cell& cell) { return cell.column < first_column; });
  return room;
}

std::string Table::advice_on(const Lines& line) const {
  const char* rule = "write only numbers, with no thousands separators, and nan for a missing one";
  if (line.number() > start.number()) return rule;
  if (cells_of(line).size() != cells_of(start).size()) return "start it with # if it is a title";
  const std::string labels =
      fmt::format("--labels {} if every row starts with a label; otherwise {}", options.name, rule);
  for (Lines earlier(file.bytes()); next_row(earlier) && earlier.number() < line.number();) {
    if (cells_of(earlier).size() >= cells_of(start).size()) return "add " + labels;  // It has its heading.
  }
  return fmt::format("add --heading {} if line {} is a heading, and {}", options.name, line.number(), labels);
}

void Table::require_numbers(const Lines& line) const {
  const Cells row = cells_of(line);
  const auto word = std::ranges::find_if_not(row, is_number);
  if (word == row.end()) return;
  file.fail(line.number(),
            fmt::format("in column {}, {}; {}", word->column + 1, why_not_a_number(word->text),
                        word->text[0] == '#' ? "widen the column, or fix its formula" : advice_on(line)));
}

Table find_table(const InputFile& file, const TableOptions& options) {
  Table table{file, options};
  if (!find_first_row(table, [](const Cells& row) { return all_of(row, is_number); }) ||
      (options.has_labels && any_of(table.cells_of(table.above), is_number))) {
    find_first_row(table, [](const Cells& row) { return any_of(row, is_numeric<0>); });
  }
  refuse_printout(file, table.start.number());

  Lines second = table.start;
  next_row(second);
  Cells top = table.cells_of(table.above);
  Cells row = table.cells_of(table.start);
  const Cells next = table.cells_of(second);
  const bool skips_labels = options.has_labels && top.size() + 1 == row.size() && row.size() == next.size();
  table.has_heading = top.size() == row.size() || has_empty_corner(top, row) || skips_labels;
  // As in ",0,1,2". But ",5,6" may be a row whose first value is missing.
  const bool row_is_heading = has_empty_corner(row, next) && top.size() != row.size() + 1 &&
                              (is_numbering(row) || !is_numeric<1>(next[0]) || table.start.text()[0] == '"');
  if (row_is_heading || (options.has_heading && !table.has_heading)) {
    table.above = std::exchange(table.start, second);
    top = std::exchange(row, next);
  }
  if (row.empty()) file.fail("it holds no numbers");

  // R's write.table leaves out the corner, and puts labels in quotes but numbers not.
  const std::string_view line = trim(table.start.text());
  const bool from_r = top.size() + 1 == row.size() && table.above.text().starts_with('"') && line[0] == '"' &&
                      line.back() != '"';
  const bool starts_with_word = top.size() == row.size() && !is_numeric<1>(row[0]);
  if (options.has_labels || from_r || starts_with_word) table.first_column = row[0].column + 1;
  if (has_empty_corner(top, row)) table.first_column = top[0].column;

  table.require_numbers(table.start);
  const Index cols = std::ssize(table.cells_of(table.start));
  if (cols == 0) file.fail("it holds no numbers beside its labels");
  const bool is_sure = options.has_heading || from_r || has_empty_corner(top, row);
  if (!is_sure) check_headings(table, cols);
  table.has_heading = table.has_heading || is_sure;
  return table;
}

}  // namespace kplab::io
