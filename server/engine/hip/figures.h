#pragma once

#include "analysis/backend/hip_messages.h"
#include "analysis/backend/kernel_compiler.h"
#include "analysis/base/file_settings.h"
#include "analysis/gpu/gpu_findings.h"

namespace gpuls {

struct HipBuild {
  FileId file;
  const FileSettings& settings;
  gpu::TargetList targets;
  FileStore& files;
  backend::KernelCompiler& compiler;
};

/// Compiles and links the kernels of a file, and adds their reports and what follows from those to `findings`.
void addHipFigures(const HipBuild& build, std::vector<backend::HipKernel> kernels, const Cancellation& cancellation,
                   GpuFindings& findings);

bool asksForWave64(const FileSettings& settings);

} // namespace gpuls
