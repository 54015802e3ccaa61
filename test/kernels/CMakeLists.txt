gpuls_test(kernels_test gpuls_backend gpuls_test_support LLVMSupport NEEDS ptxas hip COST 50)
add_dependencies(kernels_test programs)
