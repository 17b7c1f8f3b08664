# Built and run only by `make test-gpu` and `make bench-gpu`.
file(GLOB gpu_test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(gpu_tests ${gpu_test_sources} ../mpi/main.cpp)
target_link_libraries(gpu_tests PRIVATE kplab_lib GTest::GTest CUDA::toolkit)

add_executable(gpu_bench bench.cpp cub_peer.cu)
target_link_libraries(gpu_bench PRIVATE kplab_lib CUDA::toolkit)
# It multiplies rows of large matrices on the host.
target_compile_options(gpu_bench PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O2>)
