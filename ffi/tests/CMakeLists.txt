# The C and C++ tests, against an installed library: point CMAKE_PREFIX_PATH at it.
cmake_minimum_required(VERSION 3.16)
project(outflank_tests C)
enable_testing()

option(VALGRIND "Run the tests under valgrind too" OFF)
find_package(outflank REQUIRED)
find_package(Python3 REQUIRED)
get_filename_component(root ../.. ABSOLUTE)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
# As system headers, ours would be spared the warnings.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
if(MSVC)
  add_compile_options(/W4 /D_CRT_SECURE_NO_WARNINGS)
else()
  add_compile_options(-g -Wall -Wextra -Werror -pedantic -Wshadow -Wconversion)
endif()

if(EMSCRIPTEN)
  # A program fails if it has used more stack than the library asks for.
  add_link_options(-sNODERAWFS -sEXIT_RUNTIME -sSTACK_OVERFLOW_CHECK=1)
else()
  find_package(Threads REQUIRED)
  link_libraries(Threads::Threads)
endif()

function(program name source library)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

function(check name)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY "${root}")
  if(VALGRIND)
    add_test(NAME valgrind-${name} WORKING_DIRECTORY "${root}"
      COMMAND valgrind --quiet --error-exitcode=1 --fair-sched=try --leak-check=full
              --show-leak-kinds=all --errors-for-leak-kinds=all --num-callers=30
              $<TARGET_FILE:${name}> ${ARGN})
    # A panic's backtrace would be cached for the life of the process.
    set_tests_properties(valgrind-${name} PROPERTIES ENVIRONMENT RUST_BACKTRACE=0)
  endif()
endfunction()

get_target_property(include_dir outflank::static INTERFACE_INCLUDE_DIRECTORIES)
add_custom_command(OUTPUT misuse.c
  COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/misuse.py" "${include_dir}/outflank.h" misuse.c
  DEPENDS misuse.py header.py "${include_dir}/outflank.h")

foreach(source state.c batch.c search.c platforms.c "${root}/examples/c/playout.c"
               "${CMAKE_CURRENT_BINARY_DIR}/misuse.c")
  get_filename_component(name "${source}" NAME_WE)
  program(${name} "${source}" outflank::outflank)
  check(${name})
endforeach()

program(conformance conformance.c outflank::outflank)
check(conformance 100000)

if(EMSCRIPTEN)
  program(stack stack.c outflank::static)
  check(stack)
else()
  program(state-static state.c outflank::static)
  add_test(NAME state-static COMMAND state-static)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  program(unload unload.c ${CMAKE_DL_LIBS})
  target_include_directories(unload PRIVATE "${include_dir}")
  add_test(NAME unload COMMAND unload $<TARGET_FILE:outflank::shared>)
endif()

if(CMAKE_CROSSCOMPILING_EMULATOR STREQUAL wine)
  add_library(bcryptprimitives SHARED bcryptprimitives.c)
  set_target_properties(bcryptprimitives PROPERTIES PREFIX "")
endif()

if(NOT CMAKE_CROSSCOMPILING)
  enable_language(CXX)
  program(wrapper wrapper.cpp outflank::shared)
  check(wrapper)
  if(NOT MSVC)
    program(wrapper-no-exceptions wrapper.cpp outflank::shared)
    target_compile_options(wrapper-no-exceptions PRIVATE -fno-exceptions -fno-rtti)
    add_test(NAME wrapper-no-exceptions COMMAND wrapper-no-exceptions)
  endif()
endif()
