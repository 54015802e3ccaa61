add_library(gpuls_options INTERFACE)
target_include_directories(gpuls_options INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(gpuls_options SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(gpuls_options INTERFACE -Wall -Wextra -Werror -Wno-missing-field-initializers)
# Without this the program loads libz3, libz and libzstd, which doubles its start-up time.
target_link_options(gpuls_options INTERFACE LINKER:--as-needed)
target_link_libraries(gpuls_options INTERFACE Threads::Threads)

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
