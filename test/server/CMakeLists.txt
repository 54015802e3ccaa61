gpuls_test(server_test gpuls_check gpuls_test_support LLVMSupport NEEDS ptxas hip COST 100)
add_dependencies(server_test programs)
