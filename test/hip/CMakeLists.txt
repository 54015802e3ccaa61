gpuls_test(hip_test gpuls_engine_hip LLVMSupport)
add_dependencies(hip_test gpuls-worker)
set_tests_properties(hip_test PROPERTIES ENVIRONMENT GPULS_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)
