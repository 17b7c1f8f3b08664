#include <cblas.h>

#include "core/host.hpp"
#include "core/simd.hpp"
#include "core/text.hpp"
#include "mpi/launcher.hpp"
#include "run/record.hpp"

namespace kplab {

std::string version() {
  return KPLAB_VERSION;
}

Fields describe_machine() {
  const std::vector<std::string> config = split(openblas_get_config(), ' ');  // "OpenBLAS 0.3.30 ..."
  const std::string blas = config.front() + " " + (config.size() > 1 ? config[1] + " " : "");
  return {{"host", host::name()},
          {"cpu", host::cpu_model()},
          {"cores", Index{host::core_count()}},
          {"simd", simd::name(simd::active_level())},
          {"mpi", mpi::library_version()},
          {"blas", blas + openblas_get_corename()},
          {"compiler", std::string(KPLAB_COMPILER)},
          {"kplab", version()}};
}

}  // namespace kplab
