#include "analysis/hip/parse/view.h"

#include "analysis/hip/parse/broken_launches.h"
#include "analysis/hip/parse/clang_command.h"
#include "analysis/hip/parse/directive_recorder.h"
#include "analysis/hip/parse/input_limits.h"
#include "analysis/hip/parse/message_recorder.h"
#include "analysis/hip/parse/run_time_bodies.h"
#include "analysis/hip/parse/support_files.h"

#include <clang/AST/ASTMutationListener.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/PrecompiledPreamble.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/CodeCompleteConsumer.h>
#include <clang/Serialization/ASTReader.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace gpuls::hip {
namespace {

using FileSystemPtr = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

FileSystemPtr fileSystemFor(const backend::HipRequest& request) {
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  const auto add = [&](const llvm::Twine& path, llvm::StringRef text) {
    // A preamble notices a changed header by its time, so the time stands for the content.
    const auto time = static_cast<time_t>(llvm::xxh3_64bits(text) >> 34U) + 1;
    memory->addFile(path, time, llvm::MemoryBuffer::getMemBufferCopy(text, path));
  };
  for (const EmbeddedFile& file : hipSupportFiles())
    add(supportFolder + llvm::sys::path::filename(file.name), file.text);
  for (const auto& [path, text] : request.overlays)
    add(path, text);
  auto layers = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(createGuardedFileSystem());
  layers->pushOverlay(memory);
  return layers;
}

std::shared_ptr<clang::CompilerInvocation> invocationFor(llvm::ArrayRef<std::string> command,
                                                         const FileSystemPtr& fileSystem, FileStore& files) {
  std::vector<ClangMessage> messages;
  clang::DiagnosticOptions options;
  const auto arguments = llvm::map_to_vector(command, [](const std::string& each) { return each.c_str(); });
  std::shared_ptr<clang::CompilerInvocation> invocation =
      clang::createInvocation(arguments, {.Diags = clang::CompilerInstance::createDiagnostics(
                                              *fileSystem, options, recordMessages(messages, files).release()),
                                          .VFS = fileSystem});
  for (const ClangMessage& message : messages)
    if (message.diagnostic.severity == Severity::Error)
      throw std::runtime_error("Clang refuses its options: " + message.diagnostic.message);
  if (!invocation)
    throw std::runtime_error("Clang refuses its options");
  invocation->getFrontendOpts().DisableFree = false;
  invocation->getCodeGenOpts().DisableFree = false;
  invocation->getPreprocessorOpts().RetainRemappedFileBuffers = true;
  // `#pragma clang __debug crash` and its kin.
  invocation->getPreprocessorOpts().DisablePragmaDebugCrash = true;
  invocation->getLangOpts().CommentOpts.ParseAllComments = true;
  return invocation;
}

/// After a fatal error Clang gives no messages and instantiates no templates.
void goOnPastMissingHeaders(clang::CompilerInstance& compiler) {
  compiler.getDiagnostics().setSeverity(clang::diag::err_pp_file_not_found, clang::diag::Severity::Error, {});
}

class PreambleRecorder : public clang::PreambleCallbacks {
public:
  PreambleRecorder(ParseLog& log, FileStore& files) : log_(log), files_(files) {}

  void BeforeExecute(clang::CompilerInstance& compiler) override {
    enforceLimits(compiler);
    goOnPastMissingHeaders(compiler);
    places_.emplace(compiler.getSourceManager(), compiler.getLangOpts(), files_);
  }
  std::unique_ptr<clang::PPCallbacks> createPPCallbacks() override { return recordDirectives(log_, *places_); }
  void HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (const clang::Decl* declaration : group)
      if (places_->isUsers(declaration->getLocation()))
        declarations_.push_back(declaration);
  }
  void AfterPCHEmitted(clang::ASTWriter& writer) override {
    for (const clang::Decl* declaration : declarations_)
      if (!declaration->isInvalidDecl())
        usersDeclarations.push_back(writer.getDeclID(declaration));
  }

  std::vector<clang::LocalDeclID> usersDeclarations;

private:
  ParseLog& log_;
  FileStore& files_;
  std::optional<Places> places_;
  std::vector<const clang::Decl*> declarations_;
};

class DeclarationRecorder : public clang::ASTConsumer {
public:
  explicit DeclarationRecorder(Tree& tree) : tree_(tree) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group) {
      add(declaration);
      if (tree_.places().isUsers(declaration->getLocation()))
        tree_.usersDeclarations.push_back(declaration);
    }
    return true;
  }
  /// Asked only where bodies are to be skipped.
  bool shouldSkipFunctionBody(clang::Decl* function) override {
    return tree_.compiler().hasCodeCompletionConsumer() || !tree_.places().isUsers(function->getLocation());
  }
  void HandleInterestingDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group)
      add(declaration);
  }
  void HandleTranslationUnit(clang::ASTContext& /*ast*/) override {
    if (tree_.log.lacksHeader() && !tree_.log.stopped() && !tree_.compiler().hasCodeCompletionConsumer())
      instantiateKernelsOfBrokenLaunches(tree_);
  }
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl* variable) override { add(variable); }
  clang::ASTMutationListener* GetASTMutationListener() override { return limit_.get(); }

private:
  void add(clang::Decl* declaration) {
    tree_.declarations.push_back(declaration);
    if (tree_.onDeclaration)
      tree_.onDeclaration(declaration);
  }

  Tree& tree_;
  std::unique_ptr<clang::ASTMutationListener> limit_ = limitSpecialisations();
};

class RecordingAction : public clang::ASTFrontendAction {
public:
  explicit RecordingAction(Tree& tree) : tree_(tree) {}

  bool hasCodeCompletionSupport() const override { return true; }

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*path*/) override {
    compiler.getPreprocessor().addPPCallbacks(recordDirectives(tree_.log, tree_.places()));
    return std::make_unique<DeclarationRecorder>(tree_);
  }

  Tree& tree_;
};

/// A preamble ends with the last include before the first declaration, so that the comments and macros after that can
/// be edited without a new one. It does not end inside an `#if` that a rule needs to see whole, and it
/// stops short of the headers that are being edited.
clang::PreambleBounds preambleBounds(const clang::LangOptions& language, llvm::StringRef text,
                                     llvm::ArrayRef<std::string> editedHeaders) {
  clang::Lexer lexer(clang::SourceLocation(), language, text.begin(), text.begin(), text.end());
  std::vector<bool> openChains;
  bool hasNewInclude = false;
  unsigned size = 0;
  for (clang::Token token; !lexer.LexFromRawLexer(token) && token.is(clang::tok::hash);) {
    const char* begin = lexer.getBufferLocation();
    lexer.setParsingPreprocessorDirective(true);
    while (token.isNot(clang::tok::eod))
      lexer.LexFromRawLexer(token);
    const llvm::StringRef directive = llvm::StringRef(begin, lexer.getBufferLocation() - begin).ltrim();
    if (directive.starts_with("include")) {
      const llvm::StringRef name = directive.drop_until([](char c) { return c == '"' || c == '<'; }).substr(1);
      if (llvm::is_contained(editedHeaders, llvm::sys::path::filename(name.take_front(name.find_first_of("\">")))))
        break;
      hasNewInclude = true;
    }
    if (directive.starts_with("if"))
      openChains.push_back(testsLegacyMacro(directive));
    else if (directive.starts_with("endif") && !openChains.empty())
      openChains.pop_back();
    if (!llvm::is_contained(openChains, true) && std::exchange(hasNewInclude, false))
      size = lexer.getCurrentBufferOffset();
  }
  return {size, true};
}

} // namespace

struct View::Input {
  FileSystemPtr fileSystem;
  std::shared_ptr<clang::CompilerInvocation> invocation;
  std::shared_ptr<llvm::MemoryBuffer> text;
  clang::PreambleBounds bounds{0, true};
  std::shared_ptr<const Preamble> preamble;
  std::unique_ptr<clang::CodeCompleteConsumer> completion;
  llvm::function_ref<void(clang::CompilerInstance&)> prepare;
};

struct View::Preamble {
  clang::PrecompiledPreamble compiled;
  ParseLog log;
  std::vector<clang::LocalDeclID> usersDeclarations;
};

View::Input View::inputFor(const backend::HipRequest& request) {
  Input input{fileSystemFor(request)};
  auto text = input.fileSystem->getBufferForFile(request.path, -1, true, /*IsVolatile=*/true);
  if (!text)
    throw std::runtime_error(text.getError().message());
  input.text = std::move(*text);
  if (std::vector<std::string> command = clangCommand(request, pass_); command != command_) {
    invocation_ = invocationFor(command, input.fileSystem, files_);
    command_ = std::move(command);
    preamble_.reset();
  }
  input.invocation = std::make_shared<clang::CompilerInvocation>(*invocation_);
  input.bounds = preambleBounds(invocation_->getLangOpts(), input.text->getBuffer(), request.focusHeaders);
  return input;
}

std::unique_ptr<Tree> View::read(const backend::HipRequest& request) {
  Input input = inputFor(request);
  // Writing a preamble costs more than it saves on a file that is read once.
  if (request.keep)
    refreshPreamble(input);
  std::unique_ptr<Tree> tree = parse(input);
  if (input.preamble) {
    clang::ASTReader& reader = *tree->compiler().getASTReader();
    for (const clang::LocalDeclID id : input.preamble->usersDeclarations)
      if (const clang::Decl* declaration = reader.GetLocalDecl(reader.getModuleManager().getPrimaryModule(), id))
        tree->usersDeclarations.push_back(declaration);
  }
  return tree;
}

std::unique_ptr<Tree> View::readOneOfMany(const backend::HipRequest& request, bool skipsLibraryBodies,
                                          llvm::function_ref<void(clang::CompilerInstance&)> prepare) {
  const std::shared_ptr<const Preamble> shared = preamble_;
  Input input = inputFor(request);
  preamble_ = shared;
  input.invocation->getFrontendOpts().SkipFunctionBodies = skipsLibraryBodies;
  input.bounds = {0, true};
  input.prepare = prepare;
  if (request.keep) {
    // A preamble overrides the text of the file that it was made for, which a later file may include.
    clang::FrontendInputFile& main = input.invocation->getFrontendOpts().Inputs[0];
    const clang::FrontendInputFile own = std::exchange(main, {(supportFolder + "empty").str(), main.getKind()});
    refreshPreamble(input);
    main = own;
  }
  return parse(input);
}

void View::completeAt(const backend::HipRequest& request, const SourceFile& focus, uint32_t offset,
                      std::unique_ptr<clang::CodeCompleteConsumer> consumer) {
  Input input = inputFor(request);
  // Among the includes, the preamble would be out of date at each keystroke, and no header need be read.
  if (focus.path() == request.path && offset < input.bounds.Size)
    input.invocation->getPreprocessorOpts().SingleFileParseMode = true;
  else if (request.keep)
    refreshPreamble(input);
  const uint32_t line = focus.lineOf(offset);
  clang::FrontendOptions& options = input.invocation->getFrontendOpts();
  options.CodeCompletionAt = {focus.path(), line + 1, offset - (line == 0 ? 0 : focus.lineSpan(line).begin) + 1};
  options.SkipFunctionBodies = true;
  // It would load every name of the preamble.
  input.invocation->getLangOpts().SpellChecking = false;
  input.completion = std::move(consumer);
  parse(input);
}

void View::refreshPreamble(Input& input) {
  if (preamble_ && preamble_->compiled.CanReuse(*input.invocation, *input.text, input.bounds, *input.fileSystem)) {
    input.preamble = preamble_;
    return;
  }
  preamble_.reset();
  ParseLog log;
  PreambleRecorder recorder(log, files_);
  const auto diagnostics = clang::CompilerInstance::createDiagnostics(
      *input.fileSystem, input.invocation->getDiagnosticOpts(), recordMessages(log.messages, files_).release());
  auto compiled = clang::PrecompiledPreamble::Build(*input.invocation, input.text.get(), input.bounds, diagnostics,
                                                    input.fileSystem, std::make_shared<clang::PCHContainerOperations>(),
                                                    /*StoreInMemory=*/false, "", recorder);
  // Without one, as on a full disk, the file is read whole.
  if (compiled)
    preamble_ =
        std::make_shared<const Preamble>(std::move(*compiled), std::move(log), std::move(recorder.usersDeclarations));
  input.preamble = preamble_;
}

std::unique_ptr<Tree> View::parse(Input& input) {
  auto tree = std::make_unique<Tree>(pass_, files_);
  tree->borrowed_ = {input.preamble, input.text};
  if (input.preamble) {
    tree->log = input.preamble->log;
    input.preamble->compiled.AddImplicitPreamble(*input.invocation, input.fileSystem, input.text.get());
  }
  tree->compiler_ = std::make_unique<clang::CompilerInstance>(input.invocation);
  clang::CompilerInstance& compiler = *tree->compiler_;
  compiler.createVirtualFileSystem(input.fileSystem);
  compiler.createDiagnostics(recordMessages(tree->log.messages, files_, &compiler).release());
  compiler.getDiagnostics().setSuppressAllDiagnostics(tree->log.stopped());
  auto action = std::make_unique<RecordingAction>(*tree);
  if (!compiler.createTarget() || !action->BeginSourceFile(compiler, compiler.getFrontendOpts().Inputs[0]))
    throw std::runtime_error("Clang cannot start on it" +
                             (tree->log.messages.empty() ? "" : ": " + tree->log.messages.back().diagnostic.message));
  tree->action_ = std::move(action);
  enforceLimits(compiler);
  goOnPastMissingHeaders(compiler);
  if (input.prepare)
    input.prepare(compiler);
  if (input.completion) {
    compiler.setCodeCompletionConsumer(input.completion.release());
    compiler.createSema(clang::TU_Complete, &compiler.getCodeCompletionConsumer());
    skipRunTimeBodies(compiler.getSema());
  }
  if (llvm::Error error = tree->action_->Execute())
    throw std::runtime_error(llvm::toString(std::move(error)));
  compiler.getDiagnostics().setSuppressAllDiagnostics(true);
  return tree;
}

} // namespace gpuls::hip
