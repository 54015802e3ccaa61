#include "analysis/hip/parse/tree.h"

#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>

namespace gpuls::hip {

Tree::Tree(Pass pass, FileStore& files) : pass(pass), files_(files) {}

Tree::~Tree() {
  if (action_)
    action_->EndSourceFile();
}

clang::ASTContext& Tree::ast() const { return compiler_->getASTContext(); }

Places Tree::places() const { return {compiler_->getSourceManager(), compiler_->getLangOpts(), files_}; }

bool Tree::isMacro(llvm::StringRef name) const { return compiler_->getPreprocessor().isMacroDefined(name); }

bool Tree::isDeclared(llvm::StringRef name) const {
  return isMacro(name) || !ast().getTranslationUnitDecl()->lookup(&ast().Idents.get(name)).empty();
}

} // namespace gpuls::hip
