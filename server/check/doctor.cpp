#include "server/check/doctor.h"

#include "analysis/backend/kernel_compiler.h"
#include "analysis/backend/wire.h"
#include "server/check/configuration_report.h"
#include "server/check/report.h"
#include "server/engine/engine.h"
#include "server/engine/kernel_figures.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>

#include <map>
#include <set>

namespace gpuls {
namespace {

using backend::Outcome;
using backend::Toolchain;
using Advice = llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>;

/// It takes flang, the code generator, the vendor's maths library and, for NVIDIA, ptxas.
constexpr llvm::StringLiteral probe = "subroutine probe(x)\nx = sin(x)\nend\n";

std::string orMissing(const std::string& path, llvm::StringRef use) {
  return path.empty() ? "not found; needed only for " + use.str() : printable(path);
}

std::string orNone(const std::string& found) { return found.empty() ? "none (optional)" : printable(found); }

std::string withVersion(backend::WorkerPool& workers, const std::string& program, llvm::StringRef use) {
  if (program.empty())
    return orMissing(program, use);
  const backend::WorkerReply reply =
      workers.call({.method = "tool",
                    .payload = backend::toWire(nlohmann::json::array({program, "--version"})),
                    .timeLimit = std::chrono::seconds(10)});
  const std::string output = reply.done() ? backend::fromWire(reply.payload)["output"].get<std::string>() : "";
  llvm::SmallVector<llvm::StringRef> groups;
  const bool isKnown = llvm::Regex("(version|release) ([0-9.]+)").match(output, &groups);
  return printable(program) + (isKnown ? " (" + groups[2].str() + ")" : " (it gives no version)");
}

void writeTools(const Toolchain& tools, llvm::raw_ostream& out) {
  backend::WorkerPool workers({.workers = 1});
  const std::string hipVersion = tools.rocm.root.empty() ? "" : " (" + tools.rocm.version.getAsString() + ")";
  const std::string cache = backend::ResultCache::defaultFolder();
  out << '\n'
      << layOutTable({{"gpuls-worker", orMissing(tools.worker, "HIP, and for kernel figures")},
                      {"flang", withVersion(workers, tools.flang, "the figures and runs of Fortran kernels")},
                      {"ptxas", withVersion(workers, tools.ptxas, "kernels on NVIDIA GPUs")},
                      {"libdevice", orMissing(tools.libdevice, "kernels on NVIDIA GPUs")},
                      {"CUDA headers", orMissing(tools.cudaRoot, "HIP kernels on NVIDIA GPUs")},
                      {"C++ headers", orMissing(tools.host.cxxLibrary, "HIP")},
                      {"HIP headers", orMissing(tools.rocm.root, "HIP") + hipVersion},
                      {"ROCm device libraries", orMissing(tools.rocm.libraryFolder, "kernels on AMD GPUs")},
                      {"cache", orNone(cache)}},
                     1);
}

void writeSettings(Engine& engine, const std::string& folder, llvm::raw_ostream& out) {
  SettingsStore store(engine.files(), [](llvm::StringRef) {});
  const std::shared_ptr<const FolderSettings> found = store.of(folder);
  out << '\n'
      << layOutTable({{"project folder", printable(engine.project().projectFolderOf(folder))},
                      {".gpuls.json", orNone(found->settingsPath)},
                      {"compile_commands.json", orNone(found->database ? "found" : "")},
                      {".fortls", orNone(found->fortls ? "found" : "")}},
                     1);
  writeConfigurations(engine, folder, out);
}

/// What keeps HIP from a target; empty if nothing does. `probed` may show that ptxas refuses it.
std::string hipObstacle(const Toolchain& tools, const gpu::Target& target, const backend::CompiledKernel& probed) {
  if (std::string missing = tools.missingForReadingHip(); !missing.empty())
    return missing;
  if (std::string missing = tools.missingFor(target); !missing.empty())
    return missing;
  if (target.isNvidia() && tools.cudaRoot.empty())
    return "HIP kernels are not compiled for NVIDIA targets, because CUDA's headers were not found: set CUDA_HOME to a "
           "CUDA toolkit, or install cuda-nvcc-impl and cuda-profiler-api from conda-forge.";
  return probed.outcome == Outcome::ToolMissing && !tools.flang.empty() ? probed.reason : "";
}

/// Fortran's reason ends with the target's own, which other targets and HIP would repeat.
void addMissingTools(llvm::StringRef reason, const std::string& ofTarget, Advice& advice) {
  const bool hasBoth = !ofTarget.empty() && reason.consume_back(" " + ofTarget);
  advice.insert(reason.str());
  if (hasBoth)
    advice.insert(ofTarget);
}

/// A trial compile each would take too long, so the targets that no product has are only named.
void writeOtherTargets(llvm::raw_ostream& out) {
  constexpr size_t width = 100;
  std::string line = "Also known:";
  out << '\n';
  for (const gpu::Target& target : gpu::allTargets()) {
    if (!target.products.empty())
      continue;
    if (line.size() + 1 + target.name.size() > width)
      out << std::exchange(line, " ") << '\n';
    line += " " + target.name.str();
  }
  out << line << '\n';
}

/// ptxas may refuse any one target, but AMD's all have the same tools, so one trial serves a generation.
std::vector<backend::CompiledKernel> tryTargets(backend::KernelCompiler& compiler, gpu::TargetList targets) {
  std::vector<const gpu::Target*> tried;
  std::vector<size_t> trialOf;
  for (const gpu::Target* target : targets) {
    if (tried.empty() || tried.back()->version != target->version)
      tried.push_back(target);
    trialOf.push_back(tried.size() - 1);
  }
  const std::vector<backend::CompiledKernel> trials = compiler.compile({probe.str(), "probe"}, tried);
  std::vector<backend::CompiledKernel> results(targets.size());
  std::ranges::transform(trialOf, results.begin(), [&](size_t index) { return trials[index]; });
  return results;
}

/// Whether kernels of each language compile for a target.
struct Support {
  bool fortran = false;
  bool hip = false;
};
/// In the order of `gpu::allTargets`.
using Trials = std::map<const gpu::Target*, Support>;

/// Tries the targets that have a product, and the chosen ones.
Trials trySupport(backend::KernelCompiler& compiler, gpu::TargetList chosen, Advice& advice) {
  auto targets = llvm::to_vector(llvm::make_pointer_range(gpu::allTargets()));
  llvm::erase_if(targets, [&](const gpu::Target* target) {
    return target->products.empty() && !llvm::is_contained(chosen, target);
  });
  const std::vector<backend::CompiledKernel> results = tryTargets(compiler, targets);
  Trials trials;
  for (const auto [target, result] : llvm::zip_equal(targets, results)) {
    const std::string hip = hipObstacle(compiler.tools(), *target, result);
    trials[target] = {result.outcome == Outcome::Compiled, hip.empty()};
    if (result.outcome == Outcome::ToolMissing)
      addMissingTools(result.reason, compiler.tools().missingFor(*target), advice);
    else if (result.outcome != Outcome::Compiled)
      advice.insert("A trial kernel did not compile: " + result.reason);
    if (!hip.empty())
      advice.insert(hip);
  }
  for (const gpu::Target* target : chosen)
    if (!target->isKnown())
      advice.insert(gpu::unknownTargetMessage(target->name));
  return trials;
}

void writeTargets(const Trials& trials, llvm::raw_ostream& out) {
  std::vector<TableRow> rows{{"target", "CUDA Fortran", "HIP", "products"}};
  for (const auto& [target, works] : trials)
    rows.push_back(
        {target->name.str(), works.fortran ? "yes" : "no", works.hip ? "yes" : "no", target->products.str()});
  out << '\n' << layOutTable(rows, 3);
  writeOtherTargets(out);
}

/// The targets in force for each language.
struct Choice {
  std::vector<const gpu::Target*> fortran;
  std::vector<const gpu::Target*> hip;
  bool isDefault = false;
};

Choice choiceIn(Project& project, const std::string& folder) {
  const FileSettings fortran = project.settingsOf(folder + "/kernel.cuf");
  const FileSettings hip = project.settingsOf(folder + "/kernel.hip");
  return {gpu::selectTargets(fortran.targets, gpu::Vendor::Nvidia, fortran.allTargets),
          gpu::selectTargets(hip.targets, gpu::Vendor::Amd, hip.allTargets),
          fortran.targets.empty() && hip.targets.empty()};
}

void writeVerdict(const Choice& choice, const Trials& trials, const Toolchain& tools, bool hasGoodSettings,
                  llvm::raw_ostream& out) {
  std::vector<TableRow> rows;
  bool allWorks = true;
  const auto add = [&](const std::string& what, bool works) {
    rows.push_back({"  " + what, works ? "yes" : "no"});
    allWorks &= works;
  };
  const auto addKernels = [&](const std::string& language, gpu::TargetList targets, bool Support::* works) {
    for (const gpu::Target* target : targets)
      add(language + " kernels on " + printable(target->name) + (choice.isDefault ? " (the default)" : ""),
          trials.contains(target) && trials.at(target).*works);
  };
  add("settings without mistakes", hasGoodSettings);
  add("Fortran findings and editor features", true);
  addKernels("CUDA Fortran", choice.fortran, &Support::fortran);
  add("HIP findings and editor features", !tools.worker.empty() && tools.missingForReadingHip().empty());
  addKernels("HIP", choice.hip, &Support::hip);
  out << (allWorks ? "Everything works for your GPUs.\n" : "Not everything works. The last lines say what to do.\n")
      << layOutTable(rows, 1);
}

void writeCondaCommand(const Toolchain& tools, llvm::raw_ostream& out) {
  const std::vector<std::string> packages = tools.missingCondaPackages();
  const std::string folder = backend::userToolsFolder();
  if (packages.empty() || folder.empty())
    return;
  out << "\nWithout root, this puts missing tools where gpuls looks for them. mamba and conda take the same words.\n\n"
      << "  micromamba " << (llvm::sys::fs::exists(folder + "/conda-meta") ? "install" : "create") << " -y -p ";
  llvm::sys::printArg(out, printable(folder), /*Quote=*/true);
  out << " --override-channels -c conda-forge " << llvm::join(packages, " ") << '\n';
}

} // namespace

void writeDoctorReport(const CheckOptions& options, llvm::raw_ostream& out) {
  const std::string& folder = options.paths.front();
  Engine engine(1);
  engine.project().setUserSettings({options.settings});
  engine.project().setWorkingFolders({options.folder, folder});
  const Choice choice = choiceIn(engine.project(), folder);
  Advice advice;
  bool hasGoodSettings = true;
  for (const Diagnostic& problem : engine.project().settingsProblems()) {
    advice.insert((problem.location.valid() ? engine.files().pathOf(problem.location.file) + ": " : "") +
                  problem.message);
    hasGoodSettings &= problem.severity != Severity::Error;
  }
  // Without the cache, since the question is whether the tools work now.
  backend::KernelCompiler compiler({.cacheFolder = ""});
  std::vector<const gpu::Target*> chosen = choice.fortran;
  llvm::append_range(chosen, choice.hip);
  const Trials trials = trySupport(compiler, chosen, advice);

  writeVerdict(choice, trials, compiler.tools(), hasGoodSettings, out);
  writeTools(compiler.tools(), out);
  writeSettings(engine, folder, out);
  writeTargets(trials, out);
  for (const std::string& sentence : advice)
    out << '\n' << printable(sentence) << '\n';
  writeCondaCommand(compiler.tools(), out);
}

} // namespace gpuls
