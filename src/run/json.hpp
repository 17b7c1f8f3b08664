#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

namespace kplab {

using Json = nlohmann::ordered_json;

/// JSON has no NaN or Inf, so those become strings.
inline Json json_number(double value) {
  if (std::isnan(value)) return "nan";
  if (std::isinf(value)) return value > 0 ? "inf" : "-inf";
  return value;
}

/// A file name need not be UTF-8; its stray bytes become U+FFFD instead of an exception.
inline std::string one_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace kplab
