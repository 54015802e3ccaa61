gpuls_test(hip_test gpuls_engine_hip LLVMSupport NEEDS hip COST 110)
add_dependencies(hip_test gpuls-worker)
gpuls_test_part(hip_test nvidia NEEDS hip ptxas cuda-headers)
set_tests_properties(hip_test hip_test_nvidia PROPERTIES ENVIRONMENT GPULS_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)
