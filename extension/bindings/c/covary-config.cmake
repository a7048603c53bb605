include(CMakeFindDependencyMacro)
# An application with its own SQLite defines this target first.
if(NOT TARGET SQLite3::SQLite3)
  find_dependency(SQLite3 3.38)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/covary-targets.cmake)
