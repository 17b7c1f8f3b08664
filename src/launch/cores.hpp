#pragma once

#include <vector>

namespace kplab::lab {

/// Under OMP_PROC_BIND and the like, OpenMP pins a program's threads to the first cores that it may use,
/// which are the same for every rank of a host. So if they are set, this keeps the caller and its children to
/// `share`.
void keep_bound_threads_to(const std::vector<int>& share);

}  // namespace kplab::lab
