cmake_minimum_required(VERSION 3.20)
project(downstream CXX)
enable_testing()

find_package(cuseam 0.1 REQUIRED)
find_package(GTest REQUIRED)

add_executable(unit_test unit_test.cc)
target_link_libraries(unit_test cuseam::mock cuseam::testing GTest::gmock_main)
add_test(NAME unit_test COMMAND unit_test)

add_executable(program program.cc)
target_link_libraries(program cuseam::green_context cuseam::symm_mem)
cuseam_add_matrix_test(NAME program COMMAND program MACHINE --gpus 2xH100 --strict)
cuseam_add_matrix_test(NAME masked COMMAND program RELEASES 12.4 13.1 ON_GPU ON_GPU_OPTIONS --strict)

add_executable(cxx17_test cxx17_test.cc)
set_target_properties(cxx17_test PROPERTIES CXX_STANDARD 17)
target_link_libraries(cxx17_test cuseam::driver cuseam::mock cuseam::green_context GTest::gmock_main)
add_test(NAME cxx17_test COMMAND cxx17_test)
