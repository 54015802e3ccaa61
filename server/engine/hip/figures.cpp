#include "server/engine/hip/figures.h"

#include "analysis/gpu/figure_rules.h"
#include "analysis/gpu/launch_rules.h"
#include "server/engine/hip/neighbours.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/ThreadPool.h>

namespace gpuls {
namespace {

using backend::CompiledKernel;
using backend::HipKernel;
using backend::Outcome;
using gpu::KernelStatus;
using llvm::formatv;

constexpr Rule undefinedDeviceSymbol{"undefined-device-symbol", Severity::Error};
constexpr Rule hipKernelRefused{"hip-kernel-refused", Severity::Error};

/// What the kernel's author has to change, if LLVM's reason is one that any build for the target would meet.
std::string faultBehind(llvm::StringRef reason) {
  static const llvm::Regex frame("stack frame size \\(([0-9]+)\\) exceeds limit \\(([0-9]+)\\)");
  static const llvm::Regex assembly("constraint|inline asm");
  if (!reason.consume_front("LLVM: "))
    return {};
  if (llvm::SmallVector<llvm::StringRef> sizes; frame.match(reason, &sizes))
    return formatv("it needs {0} bytes of local memory for each thread, and the limit is {1}", sizes[1], sizes[2]);
  return assembly.match(reason) ? "an 'asm' statement is wrong: " + reason.split(" at line ").first.str() : "";
}

/// The last of `-fname` and `-fno-name`, or of `-mname` and `-mno-name`, decides.
bool isOn(const FileSettings& settings, const std::string& on) {
  const std::string off = std::string(on).insert(2, "no-");
  for (const std::string& option : llvm::reverse(settings.clangOptions))
    if (option == on || option == off)
      return option == on;
  return false;
}

class Figures {
public:
  Figures(const HipBuild& build, GpuFindings& findings) : build_(build), findings_(findings) {}

  CompiledKernel compile(const HipKernel& kernel, const Cancellation& cancellation) const {
    const backend::Toolchain& tools = build_.compiler.tools();
    const gpu::Target& named = *gpu::findTarget(kernel.target);
    const gpu::Target& target = asksForWave64(build_.settings) ? gpu::withWave64(named) : named;
    const backend::DeviceMath math{isOn(build_.settings, "-ffast-math"),
                                   isOn(build_.settings, "-fgpu-flush-denormals-to-zero")};
    backend::BitcodeJob job{.bitcode = kernel.bitcode,
                            .symbol = kernel.symbol,
                            .target = &target,
                            .libraries = target.isNvidia() ? std::vector{tools.libdevice}
                                                           : tools.rocm.deviceLibraries(target, math),
                            .systemFolders = tools.headerFolders()};
    job.systemFolders.push_back(FileStore::builtinFolder.str());
    return build_.compiler.compile(job, cancellation);
  }

  gpu::KernelReport report(const HipKernel& kernel, std::optional<CompiledKernel> compiled) {
    const gpu::Target* target = gpu::findTarget(kernel.target);
    gpu::KernelReport report{.name = kernel.source.name,
                             .location = kernel.source.location,
                             .target = kernel.target,
                             .status = kernel.status,
                             .reason = compiled ? compiled->reason : kernel.reason,
                             .standIn = target->isNvidia(),
                             .launchBound = kernel.source.launchBound,
                             .launches = kernel.launches,
                             .wave64 = asksForWave64(build_.settings)};
    switch (compiled ? compiled->outcome : Outcome::Skipped) {
    case Outcome::Compiled:
      report.status = KernelStatus::Compiled;
      report.resources = compiled->resources;
      report.assembly = inSourceLines(std::move(compiled->assembly), kernel);
      break;
    case Outcome::SharedOverflow:
      report.status = KernelStatus::Failed;
      report.reason = formatv("it has {0} bytes of static shared memory", compiled->resources.sharedBytes);
      overflows_[compiled->resources.sharedBytes].push_back(target);
      break;
    case Outcome::ParameterOverflow:
      report.status = KernelStatus::Failed;
      add(gpu::checkParameterBytes(kernel.source, compiled->resources.parameterBytes, target));
      break;
    case Outcome::ConstantOverflow:
      report.status = KernelStatus::Failed;
      add(gpu::checkConstantMemory(formatv("the file of '{0}'", report.name).str(),
                                   gpu::Variable{report.name, report.location, compiled->resources.constantBytes},
                                   target));
      break;
    case Outcome::Undefined: explainUndefined(kernel, *compiled, report); break;
    case Outcome::ToolMissing:
      if (!llvm::is_contained(findings_.missingTools, compiled->reason))
        findings_.missingTools.push_back(compiled->reason);
      break;
    case Outcome::Skipped:
      if (compiled && !target->isNvidia())
        explainRefusal(report);
      break;
    default: break;
    }
    return report;
  }

  /// After the reports of one kernel.
  void finishKernel(const gpu::Kernel& kernel, llvm::ArrayRef<gpu::KernelReport> reports) {
    for (const auto& [bytes, targets] : std::exchange(overflows_, {}))
      add(gpu::checkCountedSharedMemory(kernel, bytes, targets));
    add(gpu::checkFigures(kernel, reports));
  }

private:
  /// The instantiations of a template, and the kernels that share a callee, would repeat each other.
  void add(llvm::ArrayRef<Diagnostic> diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics)
      if (llvm::none_of(findings_.diagnostics, [&](const Diagnostic& known) {
            return known.location == diagnostic.location && known.code == diagnostic.code &&
                   known.targets == diagnostic.targets;
          }))
        findings_.diagnostics.push_back(diagnostic);
  }

  static std::shared_ptr<const gpu::Assembly> inSourceLines(gpu::Assembly assembly, const HipKernel& kernel) {
    std::erase_if(assembly.origins, [&](const auto& origin) { return origin.sourceLine >= kernel.sourceLines.size(); });
    for (gpu::Assembly::Origin& origin : assembly.origins)
      origin.sourceLine = kernel.sourceLines[origin.sourceLine];
    return std::make_shared<const gpu::Assembly>(std::move(assembly));
  }

  void explainRefusal(gpu::KernelReport& report) {
    std::string fault = faultBehind(report.reason);
    if (fault.empty())
      return;
    Diagnostic finding(hipKernelRefused, report.location,
                       formatv("kernel '{0}' does not compile for {1}: {2}", report.name, report.target, fault));
    finding.targets = {report.target};
    add(finding);
    report.status = KernelStatus::Failed;
    report.reason = std::move(fault);
  }

  /// A symbol that only a library's header uses is the toolchain's lack, and leaves the kernel `skipped`.
  void explainUndefined(const HipKernel& kernel, const CompiledKernel& compiled, gpu::KernelReport& report) {
    for (const backend::UndefinedUse& use : kernel.undefinedUses) {
      if (llvm::none_of(compiled.undefined, [&](const backend::SymbolUse& each) { return each.name == use.symbol; }))
        continue;
      if (report.status != KernelStatus::Failed)
        report.reason = formatv("this file does not define '{0}'", use.name);
      if (isOn(build_.settings, "-fgpu-rdc"))
        continue;
      const Diagnostic finding = undefinedFinding(use);
      if (finding.severity == Severity::Error)
        report.status = KernelStatus::Failed;
      add(finding);
    }
  }

  Diagnostic undefinedFinding(const backend::UndefinedUse& use) {
    Diagnostic finding(undefinedDeviceSymbol, use.use,
                       formatv("device {0} '{1}' is not defined in this file, and without -fgpu-rdc each file's device "
                               "code is linked alone",
                               use.isFunction ? "function" : "variable", use.name));
    finding.note(use.declaration, "it is declared here");
    finding.note(use.nearLocation, use.nearName == use.name ? "this definition differs in its parameters or scope"
                                                            : formatv("did you mean '{0}'?", use.nearName).str());
    if (build_.settings.hasCompileCommand)
      return finding;
    const auto [definition, added] = definitions_.try_emplace(use.symbol);
    if (added)
      definition->second =
          findDeviceDefinition(use.name, use.isFunction, build_.file, build_.settings.projectFolder, build_.files);
    if (definition->second.valid()) {
      finding.severity = Severity::Note;
      finding.message = formatv("'{0}' is defined in another file, so both must be compiled with -fgpu-rdc", use.name);
      finding.note(definition->second, "it is defined here");
    }
    return finding;
  }

  const HipBuild& build_;
  GpuFindings& findings_;
  /// The targets on which the current kernel has too much shared memory, by its bytes.
  std::map<uint64_t, std::vector<const gpu::Target*>> overflows_;
  std::map<std::string, Location> definitions_;
};

/// One entry for each kernel and target, in the order of the source. An NVIDIA target for which the file could not
/// be read gets the kernels that another pass has found.
std::vector<HipKernel> forTargets(std::vector<HipKernel> kernels, const HipBuild& build) {
  const size_t count = kernels.size();
  for (const gpu::Target* target : build.targets) {
    if (!target->isNvidia() ||
        llvm::any_of(kernels, [&](const HipKernel& each) { return each.target == target->name; }))
      continue;
    for (size_t index = 0; index < count && kernels[index].target == kernels[0].target; ++index)
      kernels.push_back({.source = kernels[index].source,
                         .target = target->name.str(),
                         .reason = build.compiler.tools().cudaRoot.empty()
                                       ? "CUDA's headers were not found: set CUDA_HOME to a CUDA toolkit"
                                       : "Clang cannot read the file for NVIDIA's platform"});
  }
  const auto rank = [&](const HipKernel& kernel) {
    return llvm::find(build.targets, gpu::findTarget(kernel.target)) - build.targets.begin();
  };
  std::erase_if(kernels, [&](const HipKernel& kernel) { return rank(kernel) == std::ssize(build.targets); });
  std::ranges::sort(kernels, {}, [&](const HipKernel& kernel) {
    return std::tuple(kernel.source.location, kernel.source.name, rank(kernel), kernel.symbol);
  });
  return kernels;
}

} // namespace

bool asksForWave64(const FileSettings& settings) { return isOn(settings, "-mwavefrontsize64"); }

void addHipFigures(const HipBuild& build, std::vector<HipKernel> kernels, const Cancellation& cancellation,
                   GpuFindings& findings) {
  kernels = forTargets(std::move(kernels), build);
  Figures figures(build, findings);
  std::vector<std::optional<CompiledKernel>> compiled(kernels.size());
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(build.compiler.concurrency()));
  for (size_t index = 0; index < kernels.size(); ++index)
    if (!kernels[index].bitcode.empty())
      pool.async([&, index] { compiled[index] = figures.compile(kernels[index], cancellation); });
  pool.wait();

  for (size_t index = 0; index < kernels.size();) {
    const gpu::Kernel& kernel = kernels[index].source;
    std::vector<gpu::KernelReport> reports;
    for (; index < kernels.size() && kernels[index].source.location == kernel.location &&
           kernels[index].source.name == kernel.name;
         ++index)
      reports.push_back(figures.report(kernels[index], std::move(compiled[index])));
    figures.finishKernel(kernel, reports);
    llvm::append_range(findings.kernels, reports);
  }
}

} // namespace gpuls
