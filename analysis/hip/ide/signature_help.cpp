#include "analysis/hip/ide/signature_help.h"

#include "analysis/hip/ide/comments.h"
#include "analysis/hip/ide/cursor_listener.h"
#include "analysis/hip/ide/text_structure.h"

namespace gpuls::hip {
namespace {

using clang::CodeCompletionString;

struct Operand {
  llvm::StringRef label;
  llvm::StringRef documentation;
};

constexpr Operand launchOperands[] = {
    {"kernel", "The kernel. Put it in parentheses if its template arguments have a comma."},
    {"dim3 grid", "The number of blocks."},
    {"dim3 block", "The number of threads in each block."},
    {"size_t bytes", "The dynamic shared memory of each block, in bytes."},
    {"hipStream_t stream", "The stream; 0 is the default one."},
    {"arguments...", "The kernel's arguments."}};

Signature signatureOf(const OpenCall& call, llvm::ArrayRef<Operand> operands, bool isVariadic) {
  const bool hasChevrons = call.callee == OpenCall::chevrons;
  Signature signature{call.callee.str() + (hasChevrons ? "" : "(")};
  for (const Operand& operand : operands) {
    if (!signature.parameters.empty())
      signature.label += ", ";
    const auto begin = static_cast<uint32_t>(signature.label.size());
    signature.label += operand.label;
    signature.parameters.push_back(
        {{begin, static_cast<uint32_t>(signature.label.size())}, operand.documentation.str()});
  }
  signature.label += hasChevrons ? ">>>" : ")";
  signature.activeParameter = isVariadic ? std::min(call.argument, operands.size() - 1) : call.argument;
  return signature;
}

Signature chevronsSignature(const OpenCall& call) {
  Signature signature =
      signatureOf(call, llvm::ArrayRef(launchOperands).drop_front().drop_back(), /*isVariadic=*/false);
  signature.documentation = "The shape of the launch. The last two may be left out.";
  return signature;
}

Signature macroSignature(const OpenCall& call, const clang::MacroInfo& macro) {
  std::vector<Operand> operands;
  for (const clang::IdentifierInfo* parameter : macro.params())
    operands.push_back({parameter->isStr("__VA_ARGS__") ? "..." : parameter->getName()});
  return signatureOf(call, operands, macro.isVariadic());
}

void addChunks(const CodeCompletionString& chunks, Signature& signature) {
  for (const CodeCompletionString::Chunk& chunk : chunks) {
    if (chunk.Kind == CodeCompletionString::CK_Optional) {
      addChunks(*chunk.Optional, signature);
      continue;
    }
    const auto begin = static_cast<uint32_t>(signature.label.size());
    signature.label += chunk.Text;
    if (chunk.Kind == CodeCompletionString::CK_ResultType)
      signature.label += ' ';
    if (chunk.Kind == CodeCompletionString::CK_Placeholder || chunk.Kind == CodeCompletionString::CK_CurrentParameter)
      signature.parameters.push_back({{begin, static_cast<uint32_t>(signature.label.size())}});
  }
}

class OverloadListener : public CursorListener {
public:
  OverloadListener(const OpenCall& call, SignatureHelp& help, bool& isSkipped)
      : CursorListener(withoutNames()), call_(call), help_(help), isSkipped_(isSkipped) {}

  void ProcessCodeCompleteResults(clang::Sema& sema, clang::CodeCompletionContext /*context*/,
                                  clang::CodeCompletionResult* /*results*/, unsigned /*count*/) override {
    isSkipped_ |= isSkipping(sema);
    addMacro(sema.getPreprocessor());
  }

  /// The best come first. Calls around the innermost one may follow.
  void ProcessOverloadCandidates(clang::Sema& sema, unsigned argument, OverloadCandidate* candidates, unsigned count,
                                 clang::SourceLocation /*opening*/, bool braced) override {
    addMacro(sema.getPreprocessor());
    if (!help_.signatures.empty())
      return;
    for (OverloadCandidate candidate : llvm::ArrayRef(candidates, count)) {
      const clang::FunctionDecl* function = candidate.getFunction();
      // Arguments that are still to come are missing from what has been deduced.
      if (function && function->getPrimaryTemplate())
        candidate = function->getPrimaryTemplate();
      const Comment comment = commentOn(function);
      Signature signature{.documentation = comment.text(), .activeParameter = argument};
      addChunks(*candidate.CreateSignatureString(argument, sema, getAllocator(), getCodeCompletionTUInfo(),
                                                 /*IncludeBriefComments=*/false, braced),
                signature);
      if (function)
        for (auto [parameter, declared] : llvm::zip(signature.parameters, function->parameters()))
          parameter.documentation = comment.parameters.lookup(declared->getName());
      if (function && function->isVariadic() && !signature.parameters.empty())
        signature.activeParameter = std::min<size_t>(argument, signature.parameters.size() - 1);
      if (llvm::none_of(help_.signatures, [&](const Signature& known) { return known.label == signature.label; }))
        help_.signatures.push_back(std::move(signature));
    }
  }

private:
  /// Clang would tell of the calls that the macro expands to.
  void addMacro(clang::Preprocessor& preprocessor) {
    if (!help_.signatures.empty() || call_.callee.empty())
      return;
    const clang::MacroInfo* macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(call_.callee));
    if (macro && macro->isFunctionLike())
      help_.signatures.push_back(macroSignature(call_, *macro));
  }

  OpenCall call_;
  SignatureHelp& help_;
  bool& isSkipped_;
};

SignatureHelp overloadsOf(const OpenCall& call, ViewSearch tryViews, const backend::HipRequest& request,
                          const SourceFile& focus, uint32_t offset) {
  SignatureHelp help;
  tryViews([&](View& view) {
    bool isSkipped = false;
    help = {};
    view.completeAt(request, focus, offset, std::make_unique<OverloadListener>(call, help, isSkipped));
    return !isSkipped;
  });
  return help;
}

/// Clang is asked about a text in which the macro's kernel is launched with chevrons.
SignatureHelp kernelsLaunchedBy(const OpenCall& call, ViewSearch tryViews, backend::HipRequest request,
                                const SourceFile& focus) {
  if (call.firstOperand.empty())
    return {};
  const llvm::StringRef before = focus.text().take_front(call.callee.data() - focus.text().data());
  const std::string text = (before + focus.text(call.firstOperand) + "<<<1, 1>>>(").str();
  request.overlays[focus.path()] = text;
  return overloadsOf({}, tryViews, request, SourceFile(focus.id(), focus.path(), text), text.size());
}

SignatureHelp launchMacroSignatures(const OpenCall& call, const SignatureHelp& kernels) {
  SignatureHelp help;
  for (const Signature& kernel : kernels.signatures) {
    std::vector<Operand> operands = llvm::ArrayRef(launchOperands).drop_back();
    for (const auto& [span, documentation] : kernel.parameters)
      operands.push_back({llvm::StringRef(kernel.label).slice(span.begin, span.end), documentation});
    help.signatures.push_back(signatureOf(call, operands, /*isVariadic=*/false));
    help.signatures.back().documentation = kernel.documentation;
  }
  if (help.signatures.empty())
    help.signatures.push_back(signatureOf(call, launchOperands, /*isVariadic=*/true));
  return help;
}

} // namespace

SignatureHelp signatureHelp(ViewSearch tryViews, const backend::HipRequest& request, const SourceFile& focus,
                            uint32_t offset) {
  const OpenCall call = callAt(focus, offset);
  if (call.callee == OpenCall::chevrons)
    return {{chevronsSignature(call)}};
  if (call.callee == "hipLaunchKernelGGL")
    return launchMacroSignatures(call, kernelsLaunchedBy(call, tryViews, request, focus));
  return overloadsOf(call, tryViews, request, focus, wordBefore(focus, offset).begin);
}

} // namespace gpuls::hip
