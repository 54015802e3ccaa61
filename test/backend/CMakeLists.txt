gpuls_test(backend_test gpuls_backend LLVMSupport NEEDS ptxas)
add_dependencies(backend_test gpuls-worker)
target_compile_definitions(backend_test PRIVATE GPULS_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang"
                                                GPULS_LLVM_DIR="${LLVM_INSTALL_PREFIX}")
