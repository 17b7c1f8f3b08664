// Where the numbers of a text file are: below which heading, beside which labels, between which separators.
#pragma once

#include "io/array_file.hpp"
#include "io/scanning.hpp"

namespace kplab::io {

using Cells = std::vector<Cell>;

/// Passes over blank lines and remarks. False at the end, where the line's number becomes 0.
bool next_row(Lines& lines);
/// Whether the cells count up as years do, or from at most `latest_start`. pandas numbers its columns from 0.
bool is_numbering(const Cells& cells, Index latest_start = 0);

struct Table {
  InputFile file;
  TableOptions options;
  char separator = ',';
  /// The line above the first row, and that row.
  Lines above{""};
  Lines start{""};
  /// Whether the line above names the columns, and is not just a title.
  bool has_heading = false;
  /// The columns before this one hold labels.
  Index first_column = 0;

  /// Without labels. It reuses the memory of `room`.
  Cells cells_of(const Lines& line, Cells room = {}) const;
  /// What to do about a line that is not a row like the others.
  std::string advice_on(const Lines& line) const;
  void require_numbers(const Lines& line) const;

  template <class Visit>
  void for_each_row(const Visit& visit) const {
    Cells row;
    for (Lines line = start; line.number() != 0; next_row(line))
      visit(row = cells_of(line, std::move(row)), line);
  }
};

/// The first row of numbers decides the separator. A heading of numbers, or a column of labels, is left out
/// only if the file or the user says that it is there. Throws if any other numbers would be lost.
Table find_table(const InputFile& file, const TableOptions& options);

/// Throws, by name, for text that only looks like a table. Its first numbers are on line `first_row`.
void refuse_printout(const InputFile& file, Index first_row);

}  // namespace kplab::io
