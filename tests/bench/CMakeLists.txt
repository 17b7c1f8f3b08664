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
