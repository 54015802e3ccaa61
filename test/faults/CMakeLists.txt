gpuls_test(faults_test gpuls_protocol gpuls_test_support LLVMSupport NEEDS ptxas hip COST 60)
target_sources(faults_test PRIVATE ../server/editor.cpp)
add_dependencies(faults_test programs)
