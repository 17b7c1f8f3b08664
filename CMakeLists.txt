cmake_minimum_required(VERSION 3.22)
project(kplab VERSION 1.0.0 LANGUAGES CXX)

option(KPLAB_TESTS "Build the tests" ON)
option(KPLAB_BENCH "Build the benchmarks, which need their peers' libraries" OFF)
option(KPLAB_WERROR "Treat compiler warnings as errors" OFF)
option(KPLAB_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)

# Globbed, so that a new implementation is one file and one table row.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/(main|manual/[a-z_]+)\\.cpp$")
include(cmake/Cuda.cmake)
include(cmake/Watch.cmake)
target_include_directories(kplab_dependencies INTERFACE src include src/watch/include)

# Nothing in the tools is timed, and less optimisation shortens a board's build.
set(tool_sources ${library_sources})
list(FILTER tool_sources INCLUDE REGEX "/src/((cli|doctor|grade|launch|program|report|sweep|sync)/[^/]+|run/record.cpp)$")
list(REMOVE_ITEM library_sources ${tool_sources})
add_library(kplab_tools OBJECT ${tool_sources})
target_link_libraries(kplab_tools PRIVATE kplab_dependencies)
target_compile_options(kplab_tools PRIVATE $<IF:$<BOOL:${KPLAB_SANITIZE}>,-O0,-O1>)
compile_by_folder(kplab_tools)

add_library(kplab_lib STATIC ${library_sources})
compile_by_folder(kplab_lib)
target_sources(kplab_lib PRIVATE $<TARGET_OBJECTS:kplab_tools>)
target_link_libraries(kplab_lib PUBLIC kplab_dependencies)
set_property(SOURCE src/run/machine.cpp PROPERTY COMPILE_DEFINITIONS
  KPLAB_VERSION="${PROJECT_VERSION}"
  KPLAB_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
set_property(SOURCE src/mpi/launcher.cpp PROPERTY COMPILE_DEFINITIONS KPLAB_MPIEXEC="${MPIEXEC_EXECUTABLE}")
include(cmake/OwnKernels.cmake)

add_executable(kplab src/cli/main.cpp)
target_link_libraries(kplab PRIVATE kplab_lib)
# `ssh board kplab` reads no profile, so the executable itself must know where its libraries are.
set_target_properties(kplab PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS kplab)
include(cmake/Package.cmake)

if(KPLAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(KPLAB_BENCH)
  add_subdirectory(tests/bench)
endif()
