find_package(doctest QUIET)
find_program(SQLITE_SHELL sqlite3)
if(NOT doctest_FOUND OR NOT SQLITE_SHELL)
  message(STATUS "The tests need doctest and the sqlite3 shell; tests/run.sh installs them")
  return()
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
  add_compile_options(-Wno-c2y-extensions)  # doctest's macros use __COUNTER__
  add_compile_definitions(BOOST_NO_CXX98_FUNCTION_BASE)  # Boost 1.74 does not know that libc++ lacks it
endif()

if(EMSCRIPTEN)
  add_link_options(-O1 -Wno-version-check)  # higher levels need a newer Binaryen than conda-forge's package has
endif()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
file(GLOB scan_test_sources CONFIGURE_DEPENDS sqlite/scan/*_test.cpp)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
list(REMOVE_ITEM test_sources ${scan_test_sources})
if(COVARY_SANITIZE STREQUAL thread)  # only that suite runs, so the other files need no build
  foreach(source IN LISTS test_sources)
    file(STRINGS ${source} matches REGEX [["threads"]])
    if(NOT matches)
      list(REMOVE_ITEM test_sources ${source})
    endif()
  endforeach()
endif()
list(FILTER support_sources EXCLUDE REGEX /host.cpp$)
add_executable(covary_tests ${test_sources} ${support_sources} fuzz/exercise_state.cpp)
# These compare a source's batches, so they link the SQLite layer, which has its own allocator.
add_executable(scan_tests ${scan_test_sources} support/database.cpp support/main.cpp)
target_compile_definitions(scan_tests PRIVATE SQLITE_CORE)
target_link_libraries(scan_tests PRIVATE covary::static)
if(NOT COVARY_SANITIZE STREQUAL thread)
  add_dependencies(covary_tests scan_tests)
endif()

foreach(target covary_tests scan_tests)
  target_include_directories(${target} PRIVATE . ../extension)
  target_compile_definitions(${target} PRIVATE COVARY_ROOT="${PROJECT_SOURCE_DIR}" SQLITE_SHELL="${SQLITE_SHELL}")
  # The tests' own code need not be fast, and compiles in half the time like this. At that level GCC
  # wrongly reports uninitialised unions inside Boost's cpp_int.
  target_compile_options(${target} PRIVATE -O1 -fno-inline-functions $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  target_link_libraries(${target} PRIVATE Boost::headers doctest::doctest)
  if(EMSCRIPTEN)
    # The tests index with 64-bit random numbers that they have reduced.
    target_compile_options(${target} PRIVATE -Wno-shorten-64-to-32
                           -include ${PROJECT_SOURCE_DIR}/extension/numeric/boost_policy.hpp)
    target_link_options(${target} PRIVATE -sNODERAWFS -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sEXIT_RUNTIME
                        --pre-js ${CMAKE_CURRENT_SOURCE_DIR}/webassembly/environment.js)
  else()
    add_dependencies(${target} covary)
    target_compile_definitions(${target} PRIVATE COVARY_LIBRARY="$<TARGET_FILE:covary>")
  endif()
endforeach()

if(EMSCRIPTEN)
  target_link_libraries(covary_tests PRIVATE covary::static)
  # One file, so that a browser can open it without a server.
  add_executable(browser_page webassembly/browser_page.c webassembly/sqlite3_wasm_extra_init.c)
  set_target_properties(browser_page PROPERTIES SUFFIX .html)
  target_link_libraries(browser_page PRIVATE covary::static)
  target_link_options(browser_page PRIVATE -sDEFAULT_TO_CXX -sSINGLE_FILE -sWASM_ASYNC_COMPILATION=0 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=512KB
                      --shell-file ${CMAKE_CURRENT_SOURCE_DIR}/webassembly/page.html
                      --embed-file ${PROJECT_BINARY_DIR}/queries.sql@queries.sql)
  file(READ ../sql/orders.sql orders)
  file(READ webassembly/queries.sql queries)
  file(WRITE ${PROJECT_BINARY_DIR}/queries.sql "${orders}${queries}")
  return()
endif()
target_sources(covary_tests PRIVATE support/host.cpp)
target_precompile_headers(covary_tests PRIVATE support/database.hpp support/random.hpp <functional> <map> <thread>
                          ../extension/aggregates/function_list.hpp)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(covary_tests PRIVATE covary_core SQLite3::SQLite3 Threads::Threads)

# add_fuzzer(NAME LIBRARY [SOURCE...]). In other builds it is an object library, so that it still
# compiles and is linted.
function(add_fuzzer name library)
  if(COVARY_SANITIZE MATCHES fuzzer-no-link)
    add_executable(${name} fuzz/${name}.cpp ${ARGN})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT fuzz/${name}.cpp)
  endif()
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PRIVATE ${library})
endfunction()
add_fuzzer(state_fuzzer covary_core fuzz/exercise_state.cpp support/host.cpp)
add_fuzzer(formula_fuzzer covary_core support/host.cpp)
add_fuzzer(page_fuzzer covary_core support/host.cpp ../extension/sqlite/scan/table_pages.cpp
           ../extension/sqlite/scan/page_tree.cpp ../extension/sqlite/scan/leaf_run.cpp)
add_fuzzer(card_fuzzer covary::static)

add_executable(static_runner bench/static_runner.cpp)
target_link_libraries(static_runner PRIVATE covary::static)

add_test(NAME unit COMMAND covary_tests --test-suite=unit)
add_test(NAME properties COMMAND covary_tests --test-suite=properties)
add_test(NAME faults COMMAND covary_tests --test-suite=faults)
add_test(NAME stopping COMMAND covary_tests --test-suite=stopping)
add_test(NAME threads COMMAND covary_tests --test-suite=threads)
add_test(NAME sql COMMAND covary_tests
         --test-suite-exclude=unit,properties,faults,stopping,threads,address_space,data)
set_tests_properties(faults sql properties PROPERTIES COST 100)  # the longest, so they start first
# The sanitizers have an allocator of their own, which aborts.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT COVARY_SANITIZE)
  add_test(NAME address_space COMMAND covary_tests --test-suite=address_space)
endif()
add_test(NAME scans COMMAND scan_tests)
add_test(NAME reference_data COMMAND covary_tests --test-suite=data)
set_tests_properties(reference_data PROPERTIES SKIP_REGULAR_EXPRESSION "test cases: +0 ")

# These drive the shell, SciPy and the docs, none of which can load a sanitized library.
set(COVARY_PYTHON "" CACHE FILEPATH "A Python with SciPy whose sqlite3 module loads extensions")
if(COVARY_PYTHON AND NOT COVARY_SANITIZE)
  file(GLOB_RECURSE python_tests CONFIGURE_DEPENDS test_*.py)
  list(FILTER python_tests EXCLUDE REGEX /embedding/)
  foreach(script IN LISTS python_tests)
    cmake_path(RELATIVE_PATH script OUTPUT_VARIABLE name)
    cmake_path(REMOVE_EXTENSION name)
    add_test(NAME ${name} COMMAND ${COVARY_PYTHON} -B ${script})
    set_tests_properties(${name} PROPERTIES
                         ENVIRONMENT "COVARY_LIBRARY=$<TARGET_FILE:covary>;SQLITE_SHELL=${SQLITE_SHELL};PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support;OPENBLAS_NUM_THREADS=1")
  endforeach()
endif()
