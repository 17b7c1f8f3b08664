// A launcher puts each rank in a process group of its own, so no single signal reaches a whole job.
#pragma once

namespace kplab::lab {

/// From now on a descendant whose parent dies becomes this process's child, and so can still be found.
void adopt_orphans();

/// Kills this process's children, then theirs, until none is left.
void kill_descendants();

}  // namespace kplab::lab
