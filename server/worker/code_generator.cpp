#include "server/worker/code_generator.h"

#include "analysis/backend/assembly.h"
#include "analysis/backend/ptxas_log.h"
#include "analysis/backend/scratch_folder.h"
#include "server/worker/checked.h"
#include "server/worker/ir_facts.h"
#include "server/worker/method.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/BinaryFormat/MsgPackDocument.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>

namespace gpuls::worker {
namespace {

using backend::CompiledKernel;
using backend::Outcome;

/// The first to have AMD's generic targets. A kernel's arguments are laid out as in version 5.
constexpr uint32_t genericCodeObjectVersion = 600;

template <typename T>
T& present(T* pointer, const std::string& what) {
  if (!pointer)
    throw std::runtime_error("there is no " + what);
  return *pointer;
}

std::unique_ptr<llvm::TargetMachine> machineFor(const gpu::Target& target, const llvm::Function& kernel) {
  const llvm::Triple triple(target.isNvidia() ? "nvptx64-nvidia-cuda" : "amdgcn-amd-amdhsa");
  std::string error;
  const llvm::Target& generator = present(llvm::TargetRegistry::lookupTarget(triple, error), triple.str() + " in LLVM");
  llvm::TargetOptions options;
  options.MCOptions.AsmVerbose = true;
  std::string features = target.isNvidia() ? "+ptx" + std::to_string(target.ptxVersion) : "";
  // Of several versions of PTX, LLVM takes the newest.
  if (const llvm::StringRef own = kernel.getFnAttribute("target-features").getValueAsString();
      kernel.getParent()->getTargetTriple() == triple && !own.empty())
    features += (features.empty() ? "" : ",") + own.str();
  return std::unique_ptr<llvm::TargetMachine>(generator.createTargetMachine(
      triple, target.name, features, options, llvm::Reloc::PIC_, std::nullopt, llvm::CodeGenOptLevel::Aggressive));
}

void recordError(const llvm::DiagnosticInfo* info, void* context) {
  auto& refusal = *static_cast<std::optional<CompiledKernel>*>(context);
  if (info->getSeverity() != llvm::DS_Error || refusal)
    return;
  const auto* unsupported = llvm::dyn_cast<llvm::DiagnosticInfoUnsupported>(info);
  refusal = CompiledKernel{Outcome::Skipped, "LLVM: "};
  llvm::raw_string_ostream stream(refusal->reason);
  llvm::DiagnosticPrinterRawOStream printer(stream);
  if (unsupported)
    stream << unsupported->getMessage();
  else
    info->print(printer);
  refusal->reason = llvm::StringRef(refusal->reason).split('\n').first.str();
  if (const auto* limit = llvm::dyn_cast<llvm::DiagnosticInfoResourceLimit>(info);
      limit && llvm::StringRef(limit->getResourceName()) == "local memory") {
    refusal->outcome = Outcome::SharedOverflow;
    refusal->resources.sharedBytes = limit->getResourceSize();
  }
}

/// With line tables the PTX would be marked as a debug build, and ptxas would give the figures of one.
void keepLineDirectivesOnly(llvm::Module& module) {
  llvm::DebugInfoFinder finder;
  finder.processModule(module);
  llvm::NamedMDNode* units = module.getNamedMetadata("llvm.dbg.cu");
  for (unsigned index = 0; units && index < units->getNumOperands(); ++index) {
    const auto* old = llvm::cast<llvm::DICompileUnit>(units->getOperand(index));
    auto* unit = llvm::DICompileUnit::getDistinct(module.getContext(), old->getSourceLanguage(), old->getFile(), "",
                                                  true, "", 0, "", llvm::DICompileUnit::DebugDirectivesOnly, nullptr,
                                                  nullptr, nullptr, nullptr, nullptr, 0, false, false,
                                                  llvm::DICompileUnit::DebugNameTableKind::None, false, "", "");
    for (llvm::DISubprogram* subprogram : finder.subprograms())
      if (subprogram->getUnit() == old)
        subprogram->replaceUnit(unit);
    units->setOperand(index, unit);
  }
}

/// The assembly ends in the metadata of the code object, as YAML.
CompiledKernel readAmdMetadata(llvm::StringRef assembly, llvm::StringRef symbol) {
  llvm::msgpack::Document metadata;
  if (metadata.fromYAML(assembly.rsplit("\t.amdgpu_metadata").second.split("\t.end_amdgpu_metadata").first))
    for (llvm::msgpack::DocNode& node : metadata.getRoot().getMap(true)["amdhsa.kernels"].getArray(true)) {
      llvm::msgpack::MapDocNode& kernel = node.getMap();
      const auto text = [&](llvm::StringRef key) { return kernel[key].isEmpty() ? "" : kernel[key].toString(); };
      const auto number = [&](llvm::StringRef key) -> unsigned { return std::stoul(text(key)); };
      // On gfx90a and later `.vgpr_count` includes the accumulation registers; on gfx908 it is the larger count.
      if (text(".name") == symbol)
        return {.outcome = Outcome::Compiled,
                .resources = {.registers = number(".vgpr_count"),
                              .sharedBytes = number(".group_segment_fixed_size"),
                              .localBytes = number(".private_segment_fixed_size"),
                              .spillBytes = backend::amdSpillBytes(assembly, symbol),
                              .scalarRegisters = number(".sgpr_count"),
                              .dynamicStack = text(".uses_dynamic_stack") == "true"}};
    }
  return {Outcome::Skipped, "LLVM gave no figures for the kernel"};
}

std::string compileBitcode(llvm::StringRef payload, const Cancellation& cancellation) {
  const backend::CompileRequest request = backend::decodeCompileRequest(payload.str());
  return encode(CodeGenerator(request).run(cancellation));
}

const Method bitcodeMethod("kernel/bitcode", compileBitcode);

} // namespace

CodeGenerator::CodeGenerator(const backend::CompileRequest& request)
    : request_(request), target_(present(gpu::findKnownTarget(request.target), "target " + request.target)),
      module_(checked(llvm::parseBitcodeFile({request.bitcode, "kernel"}, context_), "the kernel's bitcode")),
      kernel_(&present(module_->getFunction(request.symbol), "kernel " + request.symbol)),
      libraries_(context_, request.libraries), machine_(machineFor(target_, *kernel_)) {
  context_.setDiagnosticHandlerCallBack(recordError, &refusal_);
}

CompiledKernel CodeGenerator::run(const Cancellation& cancellation,
                                  llvm::function_ref<void(llvm::PassBuilder&)> addPasses) {
  const uint64_t parameters = parameterBytes(*kernel_);
  if (target_.maxParameterBytes() != 0 && parameters > target_.maxParameterBytes())
    return {Outcome::ParameterOverflow, "its parameters take too many bytes", {.parameterBytes = parameters}};
  if (target_.name.ends_with("-generic"))
    module_->setModuleFlag(llvm::Module::Error, "amdhsa_code_object_version", genericCodeObjectVersion);
  libraries_.linkInto(*kernel_);
  internalise();
  optimise(addPasses);
  attributeToCallers(*module_, request_.systemFolders);
  if (std::vector<backend::SymbolUse> uses = undefinedUses(*module_); !uses.empty())
    return {Outcome::Undefined, "nothing defines '" + uses.front().name + "'", {}, std::move(uses)};
  if (cancellation.cancelled())
    return {Outcome::Cancelled};

  const uint64_t constants = constantBytes(*module_);
  const bool dynamicStack = hasDynamicStack(*module_);
  const std::string assembly = emitAssembly();
  if (refusal_)
    return *refusal_;
  CompiledKernel result = target_.isNvidia() ? runPtxas(assembly) : readAmdMetadata(assembly, request_.symbol);
  if (result.outcome == Outcome::Compiled) {
    result.resources.constantBytes = constants;
    result.resources.parameterBytes = parameters;
    result.resources.dynamicStack |= dynamicStack;
    result.assembly = backend::readAssembly(assembly);
  }
  return result;
}

void CodeGenerator::internalise() {
  for (llvm::GlobalObject& object : module_->global_objects()) {
    // Another kernel may read a variable, or the host write it.
    const bool isVisible = llvm::isa<llvm::Function>(object) ? &object == kernel_ : !object.hasLinkOnceLinkage();
    if (!isVisible && !object.isDeclaration()) {
      object.setLinkage(llvm::GlobalValue::InternalLinkage);
      object.setComdat(nullptr);
    }
  }
  kernel_->setLinkage(llvm::GlobalValue::ExternalLinkage);
}

void CodeGenerator::optimise(llvm::function_ref<void(llvm::PassBuilder&)> addPasses) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PipelineTuningOptions tuning;
  tuning.SLPVectorization = true;
  llvm::PassBuilder builder(machine_.get(), tuning);
  if (addPasses)
    addPasses(builder);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O3).run(*module_, modules);
}

std::string CodeGenerator::emitAssembly() {
  if (target_.isNvidia())
    keepLineDirectivesOnly(*module_);
  llvm::SmallString<0> text;
  llvm::raw_svector_ostream stream(text);
  llvm::legacy::PassManager passes;
  passes.add(new llvm::TargetLibraryInfoWrapperPass(module_->getTargetTriple()));
  if (machine_->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::AssemblyFile))
    throw std::runtime_error("LLVM cannot write assembly for " + request_.target);
  passes.run(*module_);
  return text.str().str();
}

CompiledKernel CodeGenerator::runPtxas(const std::string& ptx) const {
  const backend::ScratchFolder folder;
  const backend::ToolResult run = backend::runTool(
      request_.ptxas, {"-v", "-arch=" + request_.target, folder.write("kernel.ptx", ptx), "-o", folder.path("cubin")});
  return backend::readPtxasLog(run, request_.symbol, request_.ptxas, request_.target);
}

} // namespace gpuls::worker
