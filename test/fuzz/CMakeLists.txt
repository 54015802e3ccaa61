option(GPULS_FUZZERS "Link the fuzz targets with libFuzzer; scripts/fuzz sets it" OFF)

# gpuls_fuzzer(NAME DEPENDENCY...). Every build compiles it, so that it keeps up with the code that it calls.
function(gpuls_fuzzer name)
  if(GPULS_FUZZERS)
    add_executable(${name} ${name}.cpp)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${name}.cpp)
  endif()
  target_link_libraries(${name} PRIVATE ${ARGN} LLVMSupport)
  gpuls_precompile(${name} support)
endfunction()

gpuls_fuzzer(fortran_fuzzer gpuls_fortran_rules)
gpuls_fuzzer(framing_fuzzer gpuls_protocol)
gpuls_fuzzer(preprocessor_fuzzer gpuls_fortran_source)
