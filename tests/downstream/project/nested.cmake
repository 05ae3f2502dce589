# Finds cuseam in one folder, and makes two tests in another that it has not been told of.
# GMOCK_SETUP says how that folder gets GoogleMock, as the target that GMOCK names.
cmake_minimum_required(VERSION 3.20)
project(nested CXX)

file(WRITE ${CMAKE_BINARY_DIR}/first/CMakeLists.txt "find_package(cuseam REQUIRED)")
file(WRITE ${CMAKE_BINARY_DIR}/second/CMakeLists.txt "
  find_package(cuseam REQUIRED)
  ${GMOCK_SETUP}
  foreach(name one two)
    add_executable(\${name} ${CMAKE_SOURCE_DIR}/../unit_test.cc)
    target_link_libraries(\${name} cuseam::mock cuseam::testing ${GMOCK})
  endforeach()")
add_subdirectory(${CMAKE_BINARY_DIR}/first ${CMAKE_BINARY_DIR}/first)
add_subdirectory(${CMAKE_BINARY_DIR}/second ${CMAKE_BINARY_DIR}/second)
