#include "io/scanning.hpp"

#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "io/input_file.hpp"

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

}  // namespace kplab::io
