gpuls_subfolders()

add_executable(gpuls main.cpp command_line.cpp)
target_link_libraries(gpuls PRIVATE gpuls_check gpuls_lsp gpuls_usage LLVMSupport)
gpuls_precompile(gpuls support)
target_compile_definitions(gpuls PRIVATE GPULS_VERSION="${PROJECT_VERSION}")

add_custom_target(programs DEPENDS gpuls)
# A sanitized build borrows the ordinary worker: nearly all of its code is Clang's, which is not instrumented.
if(NOT GPULS_BORROWS_WORKER)
  add_dependencies(programs gpuls-worker)
endif()
