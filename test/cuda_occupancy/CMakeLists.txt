# The reference for occupancy on NVIDIA. A CUDA toolkit has it, and so has conda-forge's cuda-cudart-dev.
find_path(CUDA_OCCUPANCY_DIR cuda_occupancy.h
          HINTS $ENV{CUDA_HOME} $ENV{CUDA_PATH} ${PROJECT_BINARY_DIR}/tools/cuda /usr/local/cuda
          PATH_SUFFIXES include targets/x86_64-linux/include targets/sbsa-linux/include)
if(CUDA_OCCUPANCY_DIR)
  gpuls_test(cuda_occupancy_test gpuls_gpu LLVMSupport)
  target_include_directories(cuda_occupancy_test SYSTEM PRIVATE ${CUDA_OCCUPANCY_DIR})
else()
  gpuls_add_test(cuda_occupancy_test COMMAND sh -c "echo 'skipped: it needs cuda_occupancy.h' && exit 77")
endif()
