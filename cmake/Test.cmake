add_library(gpuls_test_options INTERFACE)
target_compile_options(gpuls_test_options INTERFACE -O0)

# conda-forge's Catch2 is only the header.
if(NOT TARGET Catch2::Catch2WithMain)
  file(CONFIGURE OUTPUT catch_main.cpp CONTENT "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
  add_library(catch_main STATIC ${CMAKE_CURRENT_BINARY_DIR}/catch_main.cpp)
  target_link_libraries(catch_main PUBLIC Catch2::Catch2)
  add_library(Catch2::Catch2WithMain ALIAS catch_main)
endif()

# Catch2 exits with the number of failures, which must stay below the 77 that means "skipped".
set(catch_options --warn NoAssertions --abortx 50)

# gpuls_add_test(NAME COMMAND ... [NEEDS ...] [LABELS ...] [COST SECONDS]).
# It is reported as skipped without one of its NEEDS, which scripts/with-tools lists. The costliest start first.
function(gpuls_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" COST "COMMAND;NEEDS;LABELS")
  list(JOIN test_NEEDS , needs)
  if(needs)
    list(PREPEND test_COMMAND ${PROJECT_SOURCE_DIR}/scripts/with-tools ${needs})
  endif()
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS "${test_LABELS}" COST "0${test_COST}")
endfunction()

# gpuls_test(NAME DEPENDENCY... [OPTION...]): a Catch2 program of the sources in the current folder.
# The options are those of gpuls_add_test.
function(gpuls_test name)
  cmake_parse_arguments(PARSE_ARGV 1 suite "" COST "NEEDS;LABELS")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)
  target_link_libraries(${name} PRIVATE ${suite_UNPARSED_ARGUMENTS} gpuls_test_options Catch2::Catch2WithMain)
  target_compile_definitions(${name} PRIVATE GPULS_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                             GPULS_BIN_DIR="${PROJECT_BINARY_DIR}/bin")
  gpuls_precompile(${name} test)
  gpuls_add_test(${name} COMMAND $<TARGET_FILE:${name}> ${catch_options} NEEDS ${suite_NEEDS} LABELS ${suite_LABELS}
                 COST "0${suite_COST}")
endfunction()

# gpuls_test_part(SUITE TAG [OPTION...]): runs the suite's tests that are hidden under [.TAG], as SUITE_TAG.
function(gpuls_test_part suite tag)
  gpuls_add_test(${suite}_${tag} COMMAND $<TARGET_FILE:${suite}> ${catch_options} "[${tag}]" ${ARGN})
  set_tests_properties(${suite}_${tag} PROPERTIES FAIL_REGULAR_EXPRESSION "No test cases matched")
endfunction()
