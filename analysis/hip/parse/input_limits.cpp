#include "analysis/hip/parse/input_limits.h"

#include "analysis/backend/frame.h"
#include "analysis/base/file_store.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>

namespace gpuls::hip {
namespace {

// docs/limits.md states these.
constexpr size_t maxSourceBytes = 8U << 20U;
constexpr size_t maxInclusions = 200'000;
constexpr size_t maxTokensOfMacroUse = 2'000'000;
constexpr unsigned maxSpecialisations = 50'000;
constexpr unsigned maxRunawayConstants = 3;
constexpr unsigned maxErrors = 5'000;

class GuardedFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  GuardedFileSystem() : ProxyFileSystem(llvm::vfs::createPhysicalFileSystem()) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
    const auto found = status(path);
    if (!found)
      return found.getError();
    if (found->isOther())
      return std::make_error_code(std::errc::not_supported);
    if (found->getSize() > FileStore::maxFileBytes)
      return std::make_error_code(std::errc::file_too_large);
    return ProxyFileSystem::openFileForRead(path);
  }
};

[[noreturn]] void refuse(const llvm::Twine& reason) {
  llvm::errs() << (backend::refusalMark + reason + "\n").str();
  std::_Exit(EXIT_FAILURE);
}

class PreprocessorMeter : public clang::PPCallbacks {
public:
  /// A token that stands in a file is past any earlier use of a macro.
  void count(const clang::Token& token) {
    if (token.getLocation().isFileID() && token.isNot(clang::tok::eof))
      expandedTokens_ = 0;
    else if (++expandedTokens_ > maxTokensOfMacroUse)
      refuse("a macro expands to more than " + llvm::Twine(maxTokensOfMacroUse) + " tokens");
  }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*definition*/,
                    clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
    count(name);
  }

  void FileChanged(clang::SourceLocation /*place*/, FileChangeReason reason, clang::SrcMgr::CharacteristicKind /*kind*/,
                   clang::FileID /*previous*/) override {
    if (reason == EnterFile && ++inclusions_ > maxInclusions)
      refuse("there are more than " + llvm::Twine(maxInclusions) + " includes");
  }

private:
  size_t expandedTokens_ = 0;
  size_t inclusions_ = 0;
};

class TemplateMeter : public clang::ASTMutationListener {
public:
  void AddedCXXTemplateSpecialization(const clang::ClassTemplateDecl* pattern,
                                      const clang::ClassTemplateSpecializationDecl* /*added*/) override {
    count(*pattern);
  }
  void AddedCXXTemplateSpecialization(const clang::VarTemplateDecl* pattern,
                                      const clang::VarTemplateSpecializationDecl* /*added*/) override {
    count(*pattern);
  }
  void AddedCXXTemplateSpecialization(const clang::FunctionTemplateDecl* pattern,
                                      const clang::FunctionDecl* /*added*/) override {
    count(*pattern);
  }

private:
  /// Large codes do have that many of a library's small helpers.
  void count(const clang::TemplateDecl& pattern) {
    if (++counts_[pattern.getCanonicalDecl()] > maxSpecialisations &&
        !pattern.getASTContext().getSourceManager().isInSystemHeader(pattern.getLocation()))
      refuse("the template '" + pattern.getNameAsString() + "' has more than " + llvm::Twine(maxSpecialisations) +
             " specialisations");
  }

  llvm::DenseMap<const clang::Decl*, unsigned> counts_;
};

} // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> createGuardedFileSystem() {
  return llvm::makeIntrusiveRefCnt<GuardedFileSystem>();
}

void enforceLimits(clang::CompilerInstance& compiler) {
  const clang::SourceManager& sources = compiler.getSourceManager();
  if (sources.getFileIDSize(sources.getMainFileID()) > maxSourceBytes)
    refuse("it is larger than " + llvm::Twine(maxSourceBytes >> 20U) + " MiB");
  compiler.getDiagnostics().setErrorLimit(maxErrors);
  clang::Preprocessor& preprocessor = compiler.getPreprocessor();
  auto meter = std::make_unique<PreprocessorMeter>();
  preprocessor.setPreprocessToken(true);
  preprocessor.setTokenWatcher([meter = meter.get()](const clang::Token& token) { meter->count(token); });
  preprocessor.addPPCallbacks(std::move(meter));
}

void limitRunawayConstants(unsigned count) {
  if (count > maxRunawayConstants)
    refuse("more than " + llvm::Twine(maxRunawayConstants) + " constant expressions do not come to an end");
}

std::unique_ptr<clang::ASTMutationListener> limitSpecialisations() { return std::make_unique<TemplateMeter>(); }

} // namespace gpuls::hip
