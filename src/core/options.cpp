#include "core/options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace kplab {

std::vector<std::string> Options::all(const std::string& name) const {
  return has(name) ? values_.at(name) : std::vector<std::string>{};
}

std::string Options::text(const std::string& name, const std::string& fallback) const {
  if (!has(name)) return fallback;
  const auto& values = values_.at(name);
  if (values.size() > 1) throw InputError(fmt::format("--{} is given more than once", name));
  return values.front();
}

Index Options::integer(const std::string& name, Index fallback, Index least, Index most) const {
  if (!has(name)) return fallback;
  const auto value = parse_integer(text(name));
  if (!value || *value < least || *value > most) {
    throw InputError(
        fmt::format("--{} takes a whole number from {} to {}, not '{}'", name, least, most, text(name)));
  }
  return *value;
}

std::string Options::choice(const std::string& name, const std::vector<std::string>& choices) const {
  std::string value = text(name, choices.front());
  if (std::find(choices.begin(), choices.end(), value) == choices.end()) {
    throw InputError(fmt::format("--{} takes one of {}, not '{}'", name, join(choices, ", "), value));
  }
  return value;
}

Shape Options::extent(const std::string& name, Shape fallback, Index least) const {
  if (!has(name)) return fallback;
  const auto sides = split(text(name), 'x');
  const Shape shape{parse_integer(sides.front()).value_or(-1), parse_integer(sides.back()).value_or(-1)};
  if (sides.size() > 2 || std::min(shape.rows, shape.cols) < least ||
      std::max(shape.rows, shape.cols) > max_extent) {
    throw InputError(fmt::format("--{} takes a size from {} to {}, such as 3 or 3x5, not '{}'", name, least,
                                 max_extent, text(name)));
  }
  return shape;
}

}  // namespace kplab
