#include "analysis/hip/rules/cuda_names.h"

#include <llvm/ADT/StringSwitch.h>

namespace gpuls::hip {

std::string hipTwinOf(llvm::StringRef name) {
  const llvm::StringRef irregular = llvm::StringSwitch<llvm::StringRef>(name)
                                        .Case("cudaDeviceProp", "hipDeviceProp_t")
                                        .Case("cudaError", "hipError_t")
                                        .Case("cudaDeviceAttr", "hipDeviceAttribute_t")
                                        .Case("cudaPointerAttributes", "hipPointerAttribute_t")
                                        .Case("cudaFuncCache", "hipFuncCache_t")
                                        .Case("cudaLimit", "hipLimit_t")
                                        .Case("cudaFreeHost", "hipHostFree")
                                        .Cases({"cudaMallocHost", "cudaHostAlloc"}, "hipHostMalloc")
                                        .Case("cudaThreadSynchronize", "hipDeviceSynchronize")
                                        .Case("cudaThreadExit", "hipDeviceReset")
                                        .Case("cudaDevAttrMultiProcessorCount", "hipDeviceAttributeMultiprocessorCount")
                                        .Default("");
  if (!irregular.empty())
    return irregular.str();
  if (name.consume_front("cudaDevAttr"))
    return "hipDeviceAttribute" + name.str();
  if (name.consume_front("cudaHostAlloc"))
    return "hipHostMalloc" + name.str();
  return name.consume_front("cuda") ? "hip" + name.str() : "";
}

llvm::StringRef hipHeaderFor(llvm::StringRef header) {
  return llvm::StringSwitch<llvm::StringRef>(header)
      .Cases({"cuda_runtime.h", "cuda.h", "device_launch_parameters.h"}, "hip/hip_runtime.h")
      .Case("cuda_runtime_api.h", "hip/hip_runtime_api.h")
      .Case("cuda_fp16.h", "hip/hip_fp16.h")
      .Case("cuComplex.h", "hip/hip_complex.h")
      .Case("cooperative_groups.h", "hip/hip_cooperative_groups.h")
      .Default("");
}

} // namespace gpuls::hip
