# Clang is left to gpuls-worker, the one program that links the HIP layers.
gpuls_layer(gpuls_hip_parse HEADERS clang gpuls_backend)
gpuls_embed(gpuls_hip_parse hipSupportFiles support/amd_prelude.inc support/nvidia_prelude.inc support/later_names.txt
            support/curand_mtgp32_kernel.h support/mpi.h support/omp.h)
target_compile_definitions(gpuls_hip_parse PRIVATE GPULS_CLANG_PROGRAM="${LLVM_TOOLS_BINARY_DIR}/clang++")
