#include "io/float_losses.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace kplab::io {

void FloatLosses::note(const std::string& source, Sink& sink) const {
  if (vanished_.count > 0) {
    sink.note(fmt::format("{}: float32 turns {} to 0, such as {:.7g}; the smallest that it holds is 1.4e-45",
                          source, counted(vanished_.count, "value"), vanished_.first));
  }
  if (changed_.count > 0) {
    sink.note(fmt::format("{}: float32 changes {}, such as {:.15g}; it holds them all only up to 16777216",
                          source, counted(changed_.count, "integer"), changed_.first));
  }
}

}  // namespace kplab::io
