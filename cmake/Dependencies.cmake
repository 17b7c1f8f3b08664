include(${CMAKE_CURRENT_LIST_DIR}/ChooseMpi.cmake)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
# Debian's wrapper leaks the link-time optimisation flags of its own build.
set_property(TARGET MPI::MPI_CXX PROPERTY INTERFACE_COMPILE_OPTIONS "")
file(WRITE ${PROJECT_BINARY_DIR}/mpiexec.path "${MPIEXEC_EXECUTABLE}\n")

# The pthread build of OpenBLAS fights OpenMP for cores, so look for the OpenMP build first.
find_library(OPENBLAS_LIBRARY NAMES openblaso openblas NAMES_PER_DIR PATH_SUFFIXES openblas-openmp REQUIRED)
find_path(OPENBLAS_INCLUDE_DIR openblas_config.h PATH_SUFFIXES openblas-openmp openblas REQUIRED)

find_library(GMP_LIBRARY gmp REQUIRED)
find_path(GMP_INCLUDE_DIR gmp.h REQUIRED)

find_package(Boost 1.66 CONFIG QUIET COMPONENTS program_options)
if(NOT Boost_FOUND)
  find_package(Boost 1.66 REQUIRED COMPONENTS program_options)
endif()
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)  # libpng needs it too, so it is no further package
find_path(NLOHMANN_JSON_INCLUDE_DIR nlohmann/json.hpp REQUIRED)

add_library(kplab_dependencies INTERFACE)
target_include_directories(kplab_dependencies SYSTEM INTERFACE
  ${OPENBLAS_INCLUDE_DIR} ${GMP_INCLUDE_DIR} ${NLOHMANN_JSON_INCLUDE_DIR})
target_link_libraries(kplab_dependencies INTERFACE
  MPI::MPI_CXX OpenMP::OpenMP_CXX Threads::Threads Boost::program_options fmt::fmt PNG::PNG ZLIB::ZLIB
  ${OPENBLAS_LIBRARY} ${GMP_LIBRARY} ${CMAKE_DL_LIBS})
