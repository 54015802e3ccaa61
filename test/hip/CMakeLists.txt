gpuls_test(hip_test gpuls_engine_hip LLVMSupport NEEDS hip COST 110)
add_dependencies(hip_test gpuls-worker)
gpuls_test_part(hip_test nvidia NEEDS hip ptxas cuda-headers)
set_tests_properties(hip_test hip_test_nvidia PROPERTIES ENVIRONMENT GPULS_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)

foreach(release 6 7)
  set(rocm ${PROJECT_BINARY_DIR}/tools/rocm-${release})
  gpuls_test_part(hip_test rocm${release} NEEDS ${rocm}/include/hip/hip_runtime.h)
  set_tests_properties(hip_test_rocm${release} PROPERTIES ENVIRONMENT
                       "ROCM_PATH=${rocm};GPULS_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
endforeach()
