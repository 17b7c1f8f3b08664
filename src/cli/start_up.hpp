// OpenMP and OpenBLAS set themselves up as they are loaded, before `main`. What they find then decides how
// many cores kplab gets, and whether it starts at all.
#pragma once

namespace kplab::cli {

/// The loader calls this before any library's constructor, so it may use little but system calls.
void before_libraries(int argc, char** argv, char** environment);

/// Puts back what that changed, for kplab itself and for the programs that it starts.
void after_libraries();

}  // namespace kplab::cli
