gpuls_test(gpu_test gpuls_backend gpuls_test_support LLVMSupport)
target_compile_definitions(gpu_test PRIVATE GPULS_LLC="${LLVM_TOOLS_BINARY_DIR}/llc")
