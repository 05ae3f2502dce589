# cuseam::mock, cuseam::mock_nvml and cuseam::testing. They ship as sources, because they must be
# compiled against the project's own GoogleTest. cuseam-config.cmake includes this.

# Gives the project's target for GoogleMock, or nothing.
function(_cuseam_find_gmock result)
  # Another folder found GoogleTest, and its targets are not visible here. The cache says which.
  if(NOT TARGET GTest::gmock AND (GTest_DIR OR GTEST_INCLUDE_DIR) AND NOT TARGET gmock)
    find_package(GTest QUIET)
  endif()
  foreach(name IN ITEMS ${CUSEAM_GMOCK_TARGET} GTest::gmock gmock)
    if(TARGET ${name})
      set(${result} ${name} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  set(${result} "" PARENT_SCOPE)
endfunction()

# Moves each target's sources into a library, which is built only if something links it.
function(_cuseam_compile_test_libraries_once)
  if(CMAKE_CXX_COMPILER_LOADED)
    _cuseam_find_gmock(gmock)
  else()
    set(gmock "")
  endif()
  if(CUSEAM_GMOCK_TARGET AND NOT gmock STREQUAL CUSEAM_GMOCK_TARGET)
    message(FATAL_ERROR
      "CUSEAM_GMOCK_TARGET is ${CUSEAM_GMOCK_TARGET}, and the top folder sees no such C++ target")
  endif()
  if(NOT gmock)
    return()
  endif()
  foreach(name IN ITEMS mock mock_nvml testing)
    get_property(sources TARGET cuseam::${name} PROPERTY INTERFACE_SOURCES)
    get_property(folders TARGET cuseam::${name} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
    get_property(libraries TARGET cuseam::${name} PROPERTY INTERFACE_LINK_LIBRARIES)
    set(library cuseam_compiled_${name})
    add_library(${library} STATIC EXCLUDE_FROM_ALL ${sources})
    target_include_directories(${library} SYSTEM PRIVATE ${folders})
    target_link_libraries(${library} PRIVATE ${libraries} ${gmock})
    # Test code runs for milliseconds, and takes several times as long to compile when optimised.
    target_compile_options(${library} PRIVATE -O0 -U_FORTIFY_SOURCE)
    set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
    set_target_properties(cuseam::${name} PROPERTIES
      INTERFACE_SOURCES ""
      INTERFACE_LINK_LIBRARIES "${library};${libraries}")
  endforeach()
endfunction()

function(_cuseam_import_test_libraries sources)
  file(GLOB testing_sources "${sources}/testing/*.cc")
  foreach(name IN ITEMS mock mock_nvml testing)
    add_library(cuseam::${name} INTERFACE IMPORTED GLOBAL)
  endforeach()
  set_target_properties(cuseam::mock PROPERTIES
    INTERFACE_SOURCES "${sources}/mock_driver.cc"
    INTERFACE_LINK_LIBRARIES cuseam::driver)
  set_target_properties(cuseam::mock_nvml PROPERTIES
    INTERFACE_SOURCES "${sources}/mock_nvml.cc"
    INTERFACE_LINK_LIBRARIES cuseam::driver)
  set_target_properties(cuseam::testing PROPERTIES
    INTERFACE_SOURCES "${testing_sources}"
    INTERFACE_INCLUDE_DIRECTORIES "${sources}"
    INTERFACE_LINK_LIBRARIES cuseam::fake_driver)

  # Not before the end of the project, which may get its GoogleTest after it finds cuseam.
  if(NOT CMAKE_VERSION VERSION_LESS 3.19)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _cuseam_compile_test_libraries_once)
  endif()
endfunction()
