#include "core/error.hpp"

#include <new>

namespace kplab {

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {ExitStatus::bad_input, "out of memory; use a smaller size or more hosts"};
  } catch (const std::exception& error) {
    return {ExitStatus::bad_machine, error.what()};
  } catch (...) {
    return {ExitStatus::bad_machine, "an exception of unknown type was thrown"};
  }
}

}  // namespace kplab
