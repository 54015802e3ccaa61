#include "analysis/hip/parse/clang_command.h"

#include "analysis/backend/host_headers.h"

#include <llvm/ADT/Twine.h>

namespace gpuls::hip {
namespace {

using Arguments = std::vector<std::string>;

void add(Arguments& arguments, std::initializer_list<std::string> more) { arguments.insert(arguments.end(), more); }

void addAmdPlatform(Arguments& arguments, const backend::HipRequest& request, const gpu::Target& target) {
  // Headers before ROCm 7 read these, which Clang no longer defines.
  const std::string lanes = std::to_string(target.lanes);
  add(arguments, {"-x", "hip", "--rocm-path=" + request.rocmRoot, "--hip-version=" + request.hipVersion,
                  "--no-gpu-bundle-output", "-mcode-object-version=" + std::to_string(request.codeObjectVersion),
                  "-D__HIP_PLATFORM_AMD__=1", "-D__AMDGCN_WAVEFRONT_SIZE=" + lanes,
                  "-D__AMDGCN_WAVEFRONT_SIZE__=" + lanes, "-include", (supportFolder + "amd_prelude.inc").str()});
  if (target.canWiden && target.lanes == 64)
    arguments.emplace_back("-mwavefrontsize64");
}

void addNvidiaPlatform(Arguments& arguments, const backend::HipRequest& request) {
  add(arguments,
      {"-x", "cuda", "--cuda-path=" + request.cudaRoot, "-Wno-unknown-cuda-version", "-D__HIP_PLATFORM_NVIDIA__=1",
       "-isystem", request.cudaRoot + "/include/cccl", "-include", (supportFolder + "nvidia_prelude.inc").str()});
  // It is for ptxas to refuse a target; the file can be read all the same.
  arguments.emplace_back("--no-cuda-version-check");
}

/// Where no standard is named the code may be written for C++17, so what C++20 newly objects to is let through.
/// The other dialects have Clang's default, C++17.
void addDefaultStandard(Arguments& arguments, const backend::HipRequest& request) {
  if (request.dialect == backend::HipDialect::Cxx20 && !request.namesStandard())
    add(arguments, {"-std=gnu++20", "-fno-char8_t", "-Wno-ambiguous-reversed-operator", "-Wno-deprecated-volatile",
                    "-Wno-deprecated-this-capture", "-Wno-deprecated-enum-enum-conversion",
                    "-Wno-deprecated-enum-float-conversion", "-Wno-deprecated-anon-enum-enum-conversion"});
}

/// The pass decides the platform and the GPU, whatever the user's build is for.
bool choosesTarget(llvm::StringRef option) {
  return option.starts_with("--offload-arch") || option.starts_with("-D__HIP_PLATFORM_AMD__") ||
         option.starts_with("-D__HIP_PLATFORM_NV") || option.contains("wavefrontsize64");
}

} // namespace

std::vector<std::string> clangCommand(const backend::HipRequest& request, Pass pass) {
  Arguments arguments = {GPULS_CLANG_PROGRAM, "--no-default-config", "-O3"};
  static const Arguments hostHeaders = backend::findHostHeaders().clangOptions();
  llvm::append_range(arguments, hostHeaders);
  addDefaultStandard(arguments, request);
  if (request.dialect == backend::HipDialect::PlainCxx)
    add(arguments, {"-x", "c++", "-D__HIP_PLATFORM_AMD__=1"});
  else if (pass.target->isNvidia())
    addNvidiaPlatform(arguments, request);
  else
    addAmdPlatform(arguments, request, *pass.target);
  for (const std::string& option : request.options)
    if (!choosesTarget(option) && !(pass.target->isNvidia() && option.starts_with("-D__HIP_PLATFORM_HCC__")))
      arguments.push_back(option);
  // Named early, /usr/include would hide the C library from the C++ one.
  if (request.rocmRoot != "/usr")
    add(arguments, {"-isystem", request.rocmRoot + "/include"});
  // Searched last, so that a header that is installed comes before ours.
  add(arguments, {"-idirafter", supportFolder.str()});
  add(arguments,
      {"--offload-arch=" + pass.target->processor().str(),
       pass.device ? "--offload-device-only" : "--offload-host-only", "-nogpulib", "-S", "-gline-tables-only",
       "-fuse-cuid=none", "-fpch-instantiate-templates", "-ferror-limit=0", "-Wno-unknown-warning-option",
       "-Wno-pragma-once-outside-header", "-Qunused-arguments", "--", request.path});
  return arguments;
}

} // namespace gpuls::hip
