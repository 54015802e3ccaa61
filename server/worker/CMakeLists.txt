find_library(CLANG_LIBRARY NAMES clang-cpp libclang-cpp.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}
             HINTS ${LLVM_LIBRARY_DIR} REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gpuls-worker ${sources})
target_link_libraries(gpuls-worker PRIVATE gpuls_hip gpuls_hip_index gpuls_backend gpuls_verify_traffic ${CLANG_LIBRARY} LLVM)
gpuls_precompile(gpuls-worker ir)

find_program(DEVICE_COMPILER clang HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
file(GLOB device_sources CONFIGURE_DEPENDS device/*)

# The device library for one vendor. Its processor is replaced by the kernel's when it is linked.
function(gpuls_device_library name)
  add_custom_command(
    OUTPUT ${name}
    COMMAND ${DEVICE_COMPILER} ${ARGN} -std=gnu23 -O2 -ffreestanding -nogpulib -fno-strict-aliasing -fno-math-errno
            -fno-vectorize -fno-slp-vectorize -Wall -Wextra -Werror -emit-llvm
            -c ${CMAKE_CURRENT_SOURCE_DIR}/device/library.c -o ${name}
    DEPENDS ${device_sources}
    VERBATIM)
endfunction()
gpuls_device_library(nvidia.bc --target=nvptx64-nvidia-cuda -march=sm_70 --cuda-feature=+ptx78)
gpuls_device_library(amd.bc --target=amdgcn-amd-amdhsa -mcpu=gfx90a -mcode-object-version=5)
gpuls_embed(gpuls-worker deviceLibraryFiles ${CMAKE_CURRENT_BINARY_DIR}/nvidia.bc ${CMAKE_CURRENT_BINARY_DIR}/amd.bc)
