add_library(gpuls_options INTERFACE)
target_include_directories(gpuls_options INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(gpuls_options SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(gpuls_options INTERFACE -Wall -Wextra -Werror -Wno-missing-field-initializers)
# Without this the program loads libz3, libz and libzstd, which doubles its start-up time.
target_link_options(gpuls_options INTERFACE LINKER:--as-needed)
target_link_libraries(gpuls_options INTERFACE Threads::Threads)

add_library(gpuls_test_options INTERFACE)
target_compile_options(gpuls_test_options INTERFACE -O0)

# gpuls_layer(NAME [HEADERS SET] DEPENDENCY...): a library of the sources in the current folder.
# SET names its precompiled headers, by default `support`.
# LLVM is left to the programs: gpuls links Support statically, gpuls-worker the shared library.
function(gpuls_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" HEADERS "")
  if(NOT layer_HEADERS)
    set(layer_HEADERS support)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC gpuls_options ${layer_UNPARSED_ARGUMENTS})
  gpuls_precompile(${name} ${layer_HEADERS})
endfunction()

# gpuls_subfolders(): adds each folder below the current one that has a CMakeLists.txt.
function(gpuls_subfolders)
  file(GLOB_RECURSE lists CONFIGURE_DEPENDS */CMakeLists.txt)
  list(REMOVE_ITEM lists ${CMAKE_CURRENT_LIST_FILE})
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# Debian's main archive has no ptxas. Without one, a test that is run through this ends with 77, for "skipped".
set(WITH_PTXAS ${PROJECT_SOURCE_DIR}/scripts/with-ptxas)

# gpuls_test(NAME [NEEDS_PTXAS] DEPENDENCY...): a Catch2 program of the sources in the current folder.
function(gpuls_test name)
  cmake_parse_arguments(PARSE_ARGV 1 suite NEEDS_PTXAS "" "")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)
  target_link_libraries(${name} PRIVATE ${suite_UNPARSED_ARGUMENTS} gpuls_test_options Catch2::Catch2WithMain)
  target_compile_definitions(${name} PRIVATE GPULS_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                             GPULS_BIN_DIR="${PROJECT_BINARY_DIR}/bin")
  gpuls_precompile(${name} test)
  if(suite_NEEDS_PTXAS)
    add_test(NAME ${name} COMMAND ${WITH_PTXAS} $<TARGET_FILE:${name}>)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  else()
    add_test(NAME ${name} COMMAND ${name})
  endif()
endfunction()
