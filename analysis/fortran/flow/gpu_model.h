#pragma once

#include "analysis/fortran/flow/summaries.h"
#include "analysis/gpu/kernel.h"

namespace gpuls::fortran {

/// Null unless the file defines the procedure.
const Body* bodyOf(const Symbol& procedure, const FileAnalysis& analysis);
/// What a procedure declares and, if the analysis is that of its file, what its BLOCKs do.
std::vector<const Symbol*> localsOf(const Symbol& procedure, const FileAnalysis& analysis);
/// What the declarations of a kernel or another device procedure say, as far as `localsOf` finds them.
gpu::Kernel describeKernel(const Symbol& procedure, const FileAnalysis& analysis, FileFlow& flow);
/// For a CALL with chevrons, or a `!$cuf` directive.
gpu::Launch describeLaunch(const ParsedFile& file, const Action& launch, const KnownValues& values);
/// The kernel that a CALL launches: its definition if the project has it, else its interface. Null if unknown.
const Symbol* launchedKernel(const Action& launch);
/// The dummy of that kernel that takes an argument, which the call may have bound to an interface body's. May be null.
const Symbol* kernelDummyOf(const Call& launch, const Symbol& kernel, const Argument& argument);
/// A shared array whose memory comes from the launch, and which the kernel uses.
bool usesDynamicShared(const Symbol& kernel, const Symbol& local, FileFlow& flow);

} // namespace gpuls::fortran
