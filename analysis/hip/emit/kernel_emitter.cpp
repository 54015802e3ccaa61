#include "analysis/hip/emit/kernel_emitter.h"

#include "analysis/hip/emit/kernel_module.h"
#include "analysis/hip/parse/message_recorder.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTDiagnostic.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/AST/Mangle.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/IR/LLVMContext.h>

namespace gpuls::hip {
namespace {

using namespace clang;

void hand(Decl* declaration, CodeGenerator& generator, SoundTest isSound) {
  if (declaration->isInvalidDecl())
    return;
  if (isa<NamespaceDecl, LinkageSpecDecl>(declaration)) {
    for (Decl* member : cast<DeclContext>(declaration)->decls())
      hand(member, generator, isSound);
    return;
  }
  const auto* function = dyn_cast<FunctionDecl>(declaration);
  if (!isa<FileScopeAsmDecl>(declaration) && (!function || isSound(*function)))
    generator.HandleTopLevelDecl(DeclGroupRef(declaration));
}

} // namespace

std::vector<ClangMessage> generateCode(Tree& tree, llvm::ArrayRef<KernelToEmit> kernels, SoundTest isSound,
                                       FileStore& files, llvm::function_ref<void(CodeGenerator&)> use) {
  CompilerInstance& compiler = tree.compiler();
  // The generator gives up if its engine has seen an error, so it gets one of its own.
  std::vector<ClangMessage> messages;
  DiagnosticsEngine diagnostics(compiler.getDiagnostics().getDiagnosticIDs(), compiler.getDiagnosticOpts(),
                                recordMessages(messages, files).release());
  diagnostics.setSourceManager(&compiler.getSourceManager());
  diagnostics.setIgnoreAllWarnings(true);
  diagnostics.SetArgToStringFn(&FormatASTNodeDiagnosticArgument, &tree.ast());
  diagnostics.getClient()->BeginSourceFile(compiler.getLangOpts());

  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  const std::unique_ptr<CodeGenerator> generator =
      CreateLLVMCodeGen(diagnostics, "kernels", compiler.getVirtualFileSystemPtr(), compiler.getHeaderSearchOpts(),
                        compiler.getPreprocessorOpts(), compiler.getCodeGenOpts(), context);
  generator->Initialize(tree.ast());
  // More arrive from the preamble as the generator comes to need them.
  const std::vector<Decl*> loaded = tree.declarations;
  tree.onDeclaration = [&](Decl* declaration) { hand(declaration, *generator, isSound); };
  const llvm::scope_exit stopListening([&] { tree.onDeclaration = nullptr; });
  for (Decl* declaration : loaded)
    hand(declaration, *generator, isSound);
  for (const KernelToEmit& kernel : kernels) {
    kernel.result->symbol = generator->GetMangledName(GlobalDecl(kernel.function));
    generator->GetAddrOfGlobal(GlobalDecl(kernel.function), /*isForDefinition=*/false);
  }
  generator->HandleTranslationUnit(tree.ast());

  if (generator->GetModule() && messages.empty())
    use(*generator);
  return messages;
}

std::vector<ClangMessage> emitKernels(Tree& tree, llvm::ArrayRef<KernelToEmit> kernels, SoundTest isSound,
                                      FileStore& files) {
  return generateCode(tree, kernels, isSound, files, [&](CodeGenerator& generator) {
    for (const KernelToEmit& kernel : kernels)
      cutOutKernel(*generator.GetModule(), *kernel.result);
  });
}

std::string symbolOf(const Decl& declaration) {
  return ASTNameGenerator(declaration.getASTContext()).getName(&declaration);
}

} // namespace gpuls::hip
