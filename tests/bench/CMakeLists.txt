# Each *_bench.cpp is one program that times kplab beside a peer.
find_package(Eigen3 REQUIRED NO_MODULE)
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)

add_custom_target(benchmarks)
file(GLOB bench_sources CONFIGURE_DEPENDS *_bench.cpp)
foreach(source ${bench_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE kplab_lib Eigen3::Eigen)
  add_dependencies(benchmarks ${name})
endforeach()

find_library(OPENCV_CORE_LIBRARY opencv_core REQUIRED)
find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc REQUIRED)
target_include_directories(window_bench SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
target_link_libraries(window_bench PRIVATE ${OPENCV_IMGPROC_LIBRARY} ${OPENCV_CORE_LIBRARY})

# This one runs under a launcher.
find_library(SCALAPACK_LIBRARY NAMES scalapack-mpich scalapack REQUIRED)
add_executable(scalapack_race scalapack_race.cpp)
target_include_directories(scalapack_race PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(scalapack_race PRIVATE kplab_lib ${SCALAPACK_LIBRARY})
add_dependencies(benchmarks scalapack_race)

# A student's program, so without kplab's own watcher.
set_source_files_properties(watch_load.c PROPERTIES LANGUAGE CXX)
add_executable(watch_load watch_load.c)
target_link_libraries(watch_load PRIVATE MPI::MPI_CXX)
add_dependencies(benchmarks watch_load)
