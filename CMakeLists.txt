cmake_minimum_required(VERSION 3.25)
project(Orrery VERSION 0.1.0 DESCRIPTION "A procedural universe streaming server" LANGUAGES CXX)

option(ORRERY_BUILD_PROGRAM "Build the server and the orrery program, and not the core alone" ${PROJECT_IS_TOP_LEVEL})
option(ORRERY_BUILD_CLIENT "Build the C++ network client even without the program" OFF)
option(ORRERY_BUILD_TESTS "Build the tests" OFF)
option(ORRERY_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/compile_options.cmake)

add_subdirectory(procedural)
add_subdirectory(sim)
add_subdirectory(driver)
add_subdirectory(protocol)
add_subdirectory(selftest)
add_subdirectory(client/c)

if(ORRERY_BUILD_CLIENT OR ORRERY_BUILD_PROGRAM)
  add_subdirectory(client/cpp)
endif()

if(ORRERY_BUILD_PROGRAM)
  add_subdirectory(formats)
  add_subdirectory(client/viewer)
  add_subdirectory(server)
  add_subdirectory(cli)
endif()

if(ORRERY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
