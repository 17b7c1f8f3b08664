#pragma once

namespace kplab {

/// Whether a local kernel replaces its output or adds to it. Adding lets a schedule feed it k a panel at a
/// time.
enum class Update { overwrite, accumulate };

}  // namespace kplab
