#include "kernels/table.hpp"

namespace kplab {

const std::vector<Kernel>& kernels() {
  static const std::vector<Kernel> table{};
  return table;
}

const Kernel* find_kernel(const std::string& name) {
  for (const Kernel& kernel : kernels()) {
    if (name == kernel.usage.name || (!name.empty() && name == kernel.usage.alias)) return &kernel;
  }
  return nullptr;
}

}  // namespace kplab
