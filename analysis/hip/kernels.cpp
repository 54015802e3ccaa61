#include "analysis/hip/kernels.h"

#include "analysis/hip/emit/subjects.h"
#include "analysis/hip/facts/launches.h"
#include "analysis/hip/obstacles.h"
#include "analysis/hip/parse/text_tokens.h"
#include "analysis/hip/undefined_uses.h"

namespace gpuls::hip {
namespace {

/// Each round finds the errors of at least one function.
constexpr unsigned maxGeneratorRounds = 3;

/// Why a kernel, or something that it calls, is not known in full. Empty if all of it is.
std::string whyUnknown(const FunctionDecl& kernel, RuleContext& context) {
  for (const FunctionDecl* function : context.program.reachedFrom(kernel))
    if (std::string reason = context.unknowns.whyUnknown(*function); !reason.empty())
      return reason;
  return {};
}

/// Marks the kernels that have an obstacle, and returns the others.
std::vector<KernelToEmit> keepSound(std::vector<KernelToEmit> kernels, Obstacles& obstacles) {
  std::erase_if(kernels, [&](const KernelToEmit& kernel) {
    const Obstacle* obstacle = obstacles.ofKernel(*kernel.function);
    if (obstacle)
      std::tie(kernel.result->status, kernel.result->reason) = std::tie(obstacle->status, obstacle->reason);
    return obstacle != nullptr;
  });
  return kernels;
}

void emit(Tree& tree, std::vector<KernelToEmit> kernels, Obstacles& obstacles, RuleContext& context, FileStore& files) {
  for (unsigned round = 0; round < maxGeneratorRounds; ++round) {
    kernels = keepSound(std::move(kernels), obstacles);
    if (kernels.empty())
      return;
    const auto isSound = [&](const FunctionDecl& function) { return obstacles.isSound(function); };
    const std::vector<ClangMessage> errors = emitKernels(tree, kernels, isSound, files);
    if (errors.empty()) {
      emitSubjects(tree, context.program, context.unknowns, kernels, isSound, files);
      for (const KernelToEmit& kernel : kernels) {
        if (const Obstacle* obstacle = obstacles.ofFiguresAlone(*kernel.function))
          std::tie(kernel.result->bitcode, kernel.result->reason) = std::pair("", obstacle->reason);
        // A missing header may hold the definitions.
        else if (!tree.log.lacksHeader())
          kernel.result->undefinedUses = undefinedUses(*kernel.function, context.program);
      }
      return;
    }
    for (const ClangMessage& error : errors) {
      obstacles.add(error);
      if (!tree.pass.target->isNvidia() && error.systemHeader.empty() && error.diagnostic.location.valid())
        context.findings.push_back(error.diagnostic);
    }
  }
  for (const KernelToEmit& kernel : keepSound(std::move(kernels), obstacles))
    kernel.result->reason = "Clang cannot generate code for the file";
}

/// From the text after a `__global__`. Empty unless that goes on to a body, outside any macro's definition.
Span nameOfKernelAt(llvm::StringRef text, uint32_t offset, const Tree& tree) {
  const size_t end = text.find_first_of(";{", offset);
  const llvm::StringRef lines = text.slice(text.rfind('\n', offset) + 1, end);
  if (end == llvm::StringRef::npos || text[end] != '{' || lines.contains('#') || lines.contains('\\'))
    return {};
  const std::string head = text.slice(offset, end).str();
  Span name;
  for (const WrittenName& word : namesWrittenIn(head, tree)) {
    const llvm::StringRef before = llvm::StringRef(head).take_front(word.offset);
    const auto after = static_cast<uint32_t>(word.offset + word.name.size());
    if (before.count('(') == before.count(')') && llvm::StringRef(head).substr(after).ltrim().starts_with("(") &&
        !word.name.starts_with("__") && word.name != "noexcept" && word.name != "requires")
      name = {offset + word.offset, offset + after};
  }
  return name;
}

class KernelList {
public:
  explicit KernelList(RuleContext& context) : context_(context), program_(context.program) {}

  /// Null if it is listed already.
  backend::HipKernel* add(const FunctionDecl& function) {
    const auto [entry, added] = kernels.try_emplace(kernelKey(function, program_));
    if (!added)
      return nullptr;
    entry->second = {.source = {.name = displayName(function), .location = context_.at(function)},
                     .target = program_.tree.pass.target->name.str()};
    places_.insert(entry->second.source.location);
    return &entry->second;
  }

  void addUnchecked(const FunctionDecl& function, const std::string& reason) {
    backend::HipKernel* kernel = add(function);
    if (!kernel)
      return;
    kernel->reason = reason;
    reportUnchecked(function.getNameAsString(), kernel->source.location, reason);
  }

  /// Clang keeps no body for them.
  void addBrokenInstantiations(const Obstacles& obstacles) {
    for (const ClangMessage& message : program_.tree.log.messages)
      for (const FunctionDecl* function : message.instantiations)
        if (const Obstacle* obstacle = obstacles.ofInstantiation(*function);
            obstacle && isKernel(*function) && program_.places.isUsers(function->getLocation())) {
          if (context_.unknowns.excuses(message))
            addUnchecked(*function, obstacle->reason);
          else if (backend::HipKernel* kernel = add(*function))
            std::tie(kernel->status, kernel->reason) = std::tie(obstacle->status, obstacle->reason);
        }
  }

  /// A launch that Clang could not read instantiates nothing.
  void addTemplatesOfUnknownLaunches() {
    for (const FunctionDecl* function : program_.definitions()) {
      if (!isKernel(*function) || places_.contains(context_.at(*function)))
        continue;
      if (const std::string reason = context_.unknowns.whyUnknown(*function); !reason.empty())
        addUnchecked(*function, reason);
      else if (context_.unknowns.isNamedInUnknownCode(function->getNameAsString()))
        addUnchecked(*function, "the code that launches it needs a missing header");
    }
  }

  /// After an unknown macro outside a function, Clang passes over the next declaration, or takes it for no kernel.
  void addKernelsPassedOver() {
    const Tree& tree = program_.tree;
    std::set<Location> defined;
    for (const FunctionDecl* function : program_.definitions())
      if (isKernel(*function))
        defined.insert(context_.at(*function));
    std::map<FileId, llvm::StringRef> texts;
    for (const MacroMention& mention : tree.log.macros) {
      if (mention.name != "__global__")
        continue;
      const auto [text, added] = texts.try_emplace(mention.location.file);
      if (added)
        text->second = textOfFile(mention.location.file, tree);
      const Location name{mention.location.file, nameOfKernelAt(text->second, mention.location.span.end, tree)};
      if (!name.span.empty() && !defined.contains(name))
        addPassedOver(text->second.slice(name.span.begin, name.span.end).str(), name);
    }
  }

  std::map<std::string, backend::HipKernel> kernels;

private:
  void addPassedOver(const std::string& name, Location place) {
    const std::string reason = "Clang cannot read its declaration without a missing header";
    kernels[formatv("{0}:{1}", static_cast<uint32_t>(place.file), place.span.begin)] = {
        .source = {.name = name, .location = place}, .target = program_.tree.pass.target->name.str(), .reason = reason};
    reportUnchecked(name, place, reason);
  }

  void reportUnchecked(llvm::StringRef name, Location place, llvm::StringRef reason) {
    context_.report(backend::kernelNotChecked, place,
                    formatv("kernel '{0}' is not checked, because {1}", name, reason));
  }

  RuleContext& context_;
  Program& program_;
  std::set<Location> places_;
};

} // namespace

bool isInNvidiaWrappers(const ClangMessage& message) {
  return message.fromIncluding && !message.fatal &&
         llvm::StringRef(message.systemHeader).ends_with("nvidia_hip_runtime_api.h");
}

std::map<std::string, backend::HipKernel> prepareKernels(Tree& tree, RuleContext& context, FileStore& files) {
  KernelList list(context);
  Obstacles obstacles(context);
  std::vector<KernelToEmit> pending;
  for (const FunctionDecl* function : context.program.kernels()) {
    if (const std::string reason = whyUnknown(*function, context); !reason.empty()) {
      list.addUnchecked(*function, reason);
    } else if (backend::HipKernel* kernel = list.add(*function)) {
      kernel->source = describeKernel(*function, context.program);
      pending.push_back({function, kernel});
    }
  }
  list.addBrokenInstantiations(obstacles);
  list.addTemplatesOfUnknownLaunches();
  if (tree.log.lacksHeader())
    list.addKernelsPassedOver();
  if (context.request.emitCode)
    emit(tree, std::move(pending), obstacles, context, files);
  return std::move(list.kernels);
}

} // namespace gpuls::hip
