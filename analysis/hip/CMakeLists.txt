# Clang is left to gpuls-worker, the one program that links this layer.
gpuls_layer(gpuls_hip HEADERS clang gpuls_backend)
gpuls_embed(gpuls_hip hipSupportFiles support/amd_prelude.inc support/nvidia_prelude.inc support/later_names.txt
            support/curand_mtgp32_kernel.h)
target_compile_definitions(gpuls_hip PRIVATE GPULS_CLANG_PROGRAM="${LLVM_TOOLS_BINARY_DIR}/clang++")
