# The C library, built by cargo. It serves add_subdirectory, FetchContent and `make install`.
cmake_minimum_required(VERSION 3.16...3.31)

file(STRINGS Cargo.toml version_line REGEX "^version = \"" LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
file(STRINGS include/outflank.h abi_line REGEX "^#define OUTFLANK_MIN_COMPATIBLE_ABI_VERSION ")
string(REGEX MATCH "[0-9]+$" soversion "${abi_line}")
project(outflank VERSION ${version} LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(OUTFLANK_STATIC "Make outflank::outflank the static library" OFF)
option(OUTFLANK_INSTALL "Install the libraries, headers and package files" ${top_level})
set(OUTFLANK_CARGO_PROFILE release CACHE STRING "The cargo profile: release or dev")
set(OUTFLANK_CARGO_TARGET "" CACHE STRING "The Rust target triple, for a cross-build")
set(OUTFLANK_CARGO_COMMAND build CACHE STRING "The cargo subcommand: build or zigbuild")
set(OUTFLANK_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")

find_program(OUTFLANK_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin"
             NO_CMAKE_FIND_ROOT_PATH)
if(NOT OUTFLANK_CARGO)
  message(FATAL_ERROR "outflank is built with cargo: install Rust, or set OUTFLANK_CARGO")
elseif(CMAKE_CROSSCOMPILING AND NOT OUTFLANK_CARGO_TARGET)
  message(FATAL_ERROR "To cross-build outflank, set OUTFLANK_CARGO_TARGET to a Rust target triple")
endif()

# The files that cargo writes, the name by which the shared one is loaded, and what the static one
# needs of the system (`rustc --print native-static-libs`, less what every C program links).
set(static_file liboutflank.a)
set(import_file "")
if(WIN32)
  set(built_file outflank.dll)
  set(shared_file outflank.dll)
  set(import_file liboutflank.dll.a)
  set(system_libraries kernel32 ntdll userenv ws2_32 dbghelp)
  if(MSVC)
    set(static_file outflank.lib)
    set(import_file outflank.dll.lib)
  endif()
elseif(APPLE)
  set(built_file liboutflank.dylib)
  set(shared_file liboutflank.${soversion}.dylib)
  set(system_libraries iconv m)
elseif(ANDROID)
  set(built_file liboutflank.so)
  set(shared_file liboutflank.so)
  set(system_libraries dl log m)
else()
  set(built_file liboutflank.so)
  set(shared_file liboutflank.so.${soversion})
  set(system_libraries util rt pthread m dl)
endif()

set(cargo_command "${OUTFLANK_CARGO}" ${OUTFLANK_CARGO_COMMAND} --locked --package outflank-ffi
    --profile ${OUTFLANK_CARGO_PROFILE} --target-dir "${OUTFLANK_CARGO_TARGET_DIR}")
if(OUTFLANK_CARGO_TARGET)
  list(APPEND cargo_command --target ${OUTFLANK_CARGO_TARGET})
endif()
string(REGEX REPLACE "^dev$" debug profile_dir "${OUTFLANK_CARGO_PROFILE}")
set(built "${OUTFLANK_CARGO_TARGET_DIR}/${OUTFLANK_CARGO_TARGET}/${profile_dir}")

set(outflank_include_dir "${PROJECT_SOURCE_DIR}/include")
set(outflank_library_dir "${PROJECT_BINARY_DIR}/lib")
set(outflank_shared "${outflank_library_dir}/${shared_file}")
set(archives ${static_file} ${import_file})
list(TRANSFORM archives PREPEND "${built}/" OUTPUT_VARIABLE built_archives)
list(TRANSFORM archives PREPEND "${outflank_library_dir}/")
file(MAKE_DIRECTORY "${outflank_library_dir}")

# Cargo knows what is out of date, so it always runs; the copies change only when its output does.
add_custom_target(outflank_cargo ALL
  COMMAND ${cargo_command}
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}/${built_file}" "${outflank_shared}"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${built_archives} "${outflank_library_dir}"
  BYPRODUCTS "${outflank_shared}" ${archives}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

configure_file(ffi/cmake/outflank-targets.cmake.in outflank-targets.cmake @ONLY)
include("${PROJECT_BINARY_DIR}/outflank-targets.cmake")
set_target_properties(outflank::shared outflank::static outflank::outflank
                      PROPERTIES IMPORTED_GLOBAL TRUE)
add_dependencies(outflank::shared outflank_cargo)
add_dependencies(outflank::static outflank_cargo)

if(OUTFLANK_INSTALL)
  include(ffi/cmake/install.cmake)
endif()
