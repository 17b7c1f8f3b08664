#include "io/scanning.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>

namespace kplab::io {
namespace {

enum class Parsed { number, too_large, other };

/// The length of the plainly written number that `text` starts with, or 0.
std::size_t parse_plain_prefix([[maybe_unused]] std::string_view text, [[maybe_unused]] double& value) {
#ifdef __cpp_lib_to_chars  // Several times faster than strtod, but GCC 10 lacks it.
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc()) return end - text.data();
#endif
  return 0;
}

Parsed parse_with_strtod(std::string_view word, double& value) {
  constexpr std::string_view unicode_minus = "\u2212";
  static thread_local std::string text;  // Reused, so that a number costs no allocation.
  const bool has_unicode_minus = word.starts_with(unicode_minus);
  text = word.substr(has_unicode_minus ? unicode_minus.size() - 1 : 0);
  if (has_unicode_minus) text[0] = '-';
  for (char& letter : text) {
    if (letter == 'x' || letter == 'X' || is_blank(letter)) return Parsed::other;
    if (letter == 'd' || letter == 'D') letter = 'e';
  }
  char* end = nullptr;
  errno = 0;
  value = std::strtod(text.c_str(), &end);
  if (text.empty() || end != text.c_str() + text.size()) return Parsed::other;
  return errno == ERANGE && std::isinf(value) ? Parsed::too_large : Parsed::number;
}

constexpr std::string_view no_break_space = "\u00a0";

bool is_padding(char letter) {
  // Ctrl-Z ends a file from DOS.
  return is_blank(letter) || letter == '"' || letter == '\'' || letter == '[' || letter == ']' ||
         letter == '\x1a';
}

std::string_view unwrapped(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    while (!text.empty() && is_padding(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_padding(text.back())) text.remove_suffix(1);
    if (text.starts_with(no_break_space)) text.remove_prefix(no_break_space.size());
    if (text.ends_with(no_break_space)) text.remove_suffix(no_break_space.size());
  }
  return text;
}

/// A spreadsheet shows #N/A or #REF! for a formula that failed, and #### for a number too wide for its
/// column.
bool starts_with_failed_cell(std::string_view line) {
  const std::string_view cell = line.substr(0, line.find_first_of(",;|\t \""));
  if (cell.find_first_not_of('#') < cell.size()) {
    return cell == "#N/A" || ((cell.back() == '!' || cell.back() == '?') && cell.size() > 4 && cell[2] < 'a');
  }
  // A remark may start with several too, but then more than numbers follows.
  const std::string_view rest = line.substr(cell.size());
  const bool spaced = rest.starts_with(' ');
  return cell.size() > (spaced ? 3 : 1) &&
         rest.find_first_of(spaced ? "0123456789" : "0123456789#") < rest.size() &&
         rest.find_first_not_of("0123456789+-.eE%#,;|\t \"") == std::string_view::npos;
}

}  // namespace

Lines::Lines(std::string_view text)
    : rest_(text),
      ending_(text.find('\n') >= text.size() - 1 && text.find('\r') < text.size() ? '\r' : '\n') {}

bool Lines::next() {
  if (rest_.empty()) return false;
  const std::size_t end = rest_.find(ending_);
  text_ = rest_.substr(0, end);
  rest_.remove_prefix(end == std::string_view::npos ? rest_.size() : end + 1);
  while (text_.ends_with('\r') || text_.ends_with('\n')) text_.remove_suffix(1);
  ++number_;
  return true;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::optional<double> parse_number(std::string_view word) {
  double value = 0;
  if (!word.empty() && parse_plain_prefix(word, value) == word.size()) return value;
  if (parse_with_strtod(word, value) == Parsed::number) return value;
  return std::nullopt;
}

std::optional<double> take_number(std::string_view& text, std::string_view& word) {
  const std::string_view start = without_leading_blanks(text);
  double value = 0;
  const std::size_t end = parse_plain_prefix(start, value);
  if (end == 0 || (end < start.size() && !is_blank(start[end]))) return parse_number(word = take_word(text));
  word = start.substr(0, end);
  text = start.substr(end);
  return value;
}

std::string why_not_a_number(std::string_view word) {
  double value = 0;
  const bool too_large = parse_with_strtod(word, value) == Parsed::too_large;
  return excerpt(word) +
         (too_large ? " is too large for float64, which ends at 1.8e308" : " is not a number");
}

void split_cells(std::string_view line, char separator, std::vector<Cell>& cells) {
  cells.clear();
  Index column = 0;
  std::size_t begin = 0;
  bool in_quotes = false;
  for (std::size_t end = 0; end <= line.size(); ++end) {
    if (end < line.size()) {
      if (line[end] == '"') in_quotes = !in_quotes;
      if (in_quotes || !(separator == ' ' ? is_blank(line[end]) : line[end] == separator)) continue;
    }
    const std::string_view text = unwrapped(line.substr(begin, end - begin));
    if (!text.empty()) cells.push_back({text, column});
    if (!text.empty() || separator != ' ') ++column;
    begin = end + 1;
  }
}

std::optional<double> cell_value(std::string_view text) {
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) return parse_number(text);
  if (comma + 1 == text.size()) return std::nullopt;
  std::string with_point(text);
  with_point[comma] = '.';
  return parse_number(with_point);
}

bool may_be_thousands(std::string_view text) {
  const std::size_t first_digit = text.find_first_of("0123456789");
  if (first_digit == std::string_view::npos || text.find_first_of(".,") < first_digit) return false;
  text.remove_prefix(first_digit);
  const std::size_t mark = text.find_first_not_of("0123456789");
  return mark <= 3 && text[0] != '0' && text.size() == mark + 4 &&
         std::all_of(text.begin() + mark + 1, text.end(), is_digit);
}

bool holds_nothing(std::string_view line) {
  const auto* first = std::find_if_not(line.begin(), line.end(), [](char letter) {
    return is_padding(letter) || letter == ',' || letter == ';' || letter == '|';
  });
  const std::string_view rest = line.substr(first - line.begin());
  if (rest.starts_with('#')) return !starts_with_failed_cell(rest);
  return rest.empty() || rest.starts_with('%') || rest.starts_with("//") || rest.starts_with("```");
}

InputFile with_narrow_letters(const InputFile& file) {
  const std::string_view wide = file.bytes();
  if (wide.find('\xef') == std::string_view::npos && wide.find('\xe3') == std::string_view::npos) return file;
  std::string narrow;
  for (std::size_t at = 0; at < wide.size(); ++at) {
    const std::string_view letter = wide.substr(at, 3);
    if (letter == "\u3000") {
      narrow += ' ';
    } else if (letter >= "\uff01" && letter <= "\uff3f" && letter.size() == 3) {
      narrow += static_cast<char>(' ' + (letter[2] & 0x3f));
    } else if (letter >= "\uff40" && letter <= "\uff5e" && letter.size() == 3) {
      narrow += static_cast<char>('`' + (letter[2] & 0x3f));
    } else {
      narrow += wide[at];
      continue;
    }
    at += 2;
  }
  return InputFile::from_bytes(file.name(), std::move(narrow));
}

}  // namespace kplab::io
