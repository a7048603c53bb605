cmake_minimum_required(VERSION 4.4)
# npm can read the version only from package.json, so everything else does too.
file(READ package.json manifest)
string(JSON version GET "${manifest}" version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS package.json)
project(covary VERSION ${version} LANGUAGES C CXX
        DESCRIPTION "Correlation and association statistics for SQLite")

option(COVARY_TESTS "Build the tests and the benchmark, if doctest is installed" ${PROJECT_IS_TOP_LEVEL})
option(COVARY_WERROR "Treat compiler warnings as errors" OFF)
option(COVARY_UNITY "Compile folders as single units, in half the time" ON)
set(COVARY_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Cross-compilers are packaged a release later.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16 AND NOT CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "covary needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}")
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # there are none, and a scanned file joins no unity build
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(EMSCRIPTEN)
  set(COVARY_SQLITE_DIR "" CACHE PATH "The directory of SQLite's amalgamation")
  add_compile_options(-fwasm-exceptions)
  add_link_options(-fwasm-exceptions)
endif()

# An application with its own SQLite defines this target first.
if(COVARY_SQLITE_DIR)
  add_library(sqlite3 STATIC EXCLUDE_FROM_ALL ${COVARY_SQLITE_DIR}/sqlite3.c)
  add_library(SQLite3::SQLite3 ALIAS sqlite3)
  target_include_directories(sqlite3 SYSTEM PUBLIC ${COVARY_SQLITE_DIR})
  target_compile_definitions(sqlite3 PRIVATE SQLITE_THREADSAFE=0 SQLITE_ENABLE_MATH_FUNCTIONS SQLITE_ENABLE_FTS5
                             SQLITE_ENABLE_RTREE _DEFAULT_SOURCE)
  target_compile_options(sqlite3 PRIVATE -w -O2)
elseif(NOT TARGET SQLite3::SQLite3)
  find_package(SQLite3 3.38 REQUIRED)
endif()
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(FastFloat CONFIG REQUIRED)
find_package(Threads REQUIRED)

# Fused multiply-adds would make results differ between processors.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wpedantic -Wshadow -Wconversion)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O3)  # inside a project that chose no build type
endif()
# GCC would otherwise spend a tenth of its time collecting its own garbage.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=800000>)
if(COVARY_WERROR)
  add_compile_options(-Werror)
endif()
if(COVARY_SANITIZE)
  add_compile_options(-fsanitize=${COVARY_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${COVARY_SANITIZE})
endif()

# Everything below the SQLite layer.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS extension/*.cpp)
file(GLOB_RECURSE sqlite_sources CONFIGURE_DEPENDS extension/sqlite/*.cpp)
# The files of a folder share most of their headers, which are then read once.
foreach(source IN LISTS core_sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  string(REGEX REPLACE "^(base|numeric|distributions|values|summaries|aggregates|kernels)$" small group ${group})
  string(REGEX REPLACE "^(scan|data_frame)$" sqlite group ${group})
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
list(REMOVE_ITEM core_sources ${sqlite_sources})
add_library(covary_core OBJECT ${core_sources})
target_include_directories(covary_core PUBLIC extension)
target_compile_definitions(covary_core PRIVATE COVARY_VERSION="${PROJECT_VERSION}")
target_link_libraries(covary_core PUBLIC Boost::headers PRIVATE Eigen3::Eigen FastFloat::fast_float)
if(EMSCRIPTEN)
  target_compile_options(covary_core PRIVATE -include ${PROJECT_SOURCE_DIR}/extension/numeric/boost_policy.hpp)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  target_precompile_headers(covary_core PRIVATE <algorithm> <cmath> <functional> <memory> <numeric> <optional>
                            <ranges> <span> <string> <variant> <vector> <chrono>)
endif()

# Vector loads of limbs that were just stored one at a time stall the processor.
set_source_files_properties(extension/numeric/exact_sum.cpp extension/statistics/least_squares.cpp PROPERTIES
                            COMPILE_OPTIONS "-fno-tree-vectorize;-fno-tree-slp-vectorize")

# Otherwise Boost 1.74 copies its table of factorials to the stack each time that it reads one.
set_source_files_properties(extension/numeric/distributions/distributions.cpp PROPERTIES
                            COMPILE_OPTIONS -fmerge-all-constants)

# These folders have no loop that a call spends its time in.
foreach(group table_functions rendering serialization)
  set_source_files_properties(${PROJECT_BINARY_DIR}/CMakeFiles/covary_core.dir/Unity/unity_${group}_cxx.cxx
                              PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O2;-fno-inline-functions>")
endforeach()

# The SQLite layer is compiled twice: to call SQLite through the host's table, and directly.
set(loadable_kind MODULE)
if(APPLE)
  set(loadable_kind SHARED)  # SQLite looks for a .dylib
elseif(EMSCRIPTEN)
  set(loadable_kind OBJECT)  # WebAssembly loads no extension, so this target is never built
endif()
# As a target of its own, the layer compiles in parallel with the core.
add_library(covary_loadable OBJECT EXCLUDE_FROM_ALL ${sqlite_sources})
add_library(covary ${loadable_kind} $<TARGET_OBJECTS:covary_loadable> $<TARGET_OBJECTS:covary_core>)

add_library(covary_static STATIC ${sqlite_sources} $<TARGET_OBJECTS:covary_core>)
add_library(covary::static ALIAS covary_static)
set_target_properties(covary_core covary_loadable covary_static PROPERTIES
                      UNITY_BUILD ${COVARY_UNITY} UNITY_BUILD_MODE GROUP)
foreach(target covary_loadable covary_static)
  target_include_directories(${target} PRIVATE extension)
  target_include_directories(${target} SYSTEM PRIVATE
                             $<TARGET_PROPERTY:SQLite3::SQLite3,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(${target} PRIVATE COVARY_VERSION="${PROJECT_VERSION}")
endforeach()

set_target_properties(covary PROPERTIES PREFIX "")
target_link_libraries(covary PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
if(WIN32)
  target_link_options(covary PRIVATE -static)
elseif(NOT APPLE AND NOT EMSCRIPTEN AND NOT COVARY_SANITIZE)
  # The library carries its own C++ runtime and hides it, since SQLite loads it RTLD_GLOBAL. That
  # runtime never frees its emergency pool, so the library stays loaded rather than leak one a load.
  target_link_options(covary PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections
                      LINKER:-z,nodelete LINKER:--no-undefined
                      LINKER:--version-script,${PROJECT_SOURCE_DIR}/extension/sqlite/exports.map)
endif()

# glibc allocates a loaded library's thread-local data, where exceptions are kept, at each thread's
# first throw, and aborts if it cannot. With either option, it reserves them when the library loads.
# The first is the default on aarch64.
include(CheckCXXCompilerFlag)
include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ features.h has_glibc)
if(has_glibc AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  check_cxx_compiler_flag(-mtls-dialect=gnu2 has_tls_descriptors)
    target_compile_options(covary_loadable PRIVATE

                         $<IF:$<BOOL:${has_tls_descriptors}>,-mtls-dialect=gnu2,-ftls-model=initial-exec>)
endif()

# A C program's linker does not add the C++ runtime by itself.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
if(CMAKE_THREAD_LIBS_INIT)
  list(APPEND cxx_runtime pthread)
endif()
set_target_properties(covary_static PROPERTIES OUTPUT_NAME covary EXPORT_NAME static)
target_compile_definitions(covary_static PRIVATE SQLITE_CORE)
target_include_directories(covary_static PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/extension/include>)
target_link_libraries(covary_static PUBLIC SQLite3::SQLite3 INTERFACE ${cxx_runtime})

if(PROJECT_IS_TOP_LEVEL AND NOT EMSCRIPTEN)
  include(extension/bindings/c/install.cmake)
else()
  set_target_properties(covary PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(COVARY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
