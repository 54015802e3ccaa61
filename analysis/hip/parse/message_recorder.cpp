#include "analysis/hip/parse/message_recorder.h"

#include "analysis/hip/parse/input_limits.h"

#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace gpuls::hip {
namespace {

bool hasNearNamesake(llvm::StringRef header, llvm::StringRef includer) {
  namespace path = llvm::sys::path;
  llvm::SmallString<128> folder = path::parent_path(includer);
  path::append(folder, path::parent_path(header));
  const llvm::StringRef name = path::filename(header);
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
    if (const llvm::StringRef other = path::filename(entry->path());
        path::extension(other) == path::extension(name) && other.edit_distance_insensitive(name) <= 1)
      return true;
  return false;
}

using clang::SourceLocation;
using clang::SourceRange;
using Level = clang::DiagnosticsEngine::Level;

/// An overloaded name can have hundreds of candidates.
constexpr size_t maxNotes = 8;

ClangMessage::Kind kindOf(unsigned id) {
  switch (id) {
  case clang::diag::err_undeclared_var_use:
  case clang::diag::err_undeclared_var_use_suggest:
  case clang::diag::err_undeclared_use:
  case clang::diag::err_undeclared_use_suggest:
  case clang::diag::err_unknown_typename:
  case clang::diag::err_unknown_typename_suggest:
  case clang::diag::err_no_template:
  case clang::diag::err_no_template_suggest:
  case clang::diag::err_no_member:
  case clang::diag::err_no_member_suggest: return ClangMessage::Kind::Undeclared;
  case clang::diag::warn_unknown_attribute_ignored:
  case clang::diag::warn_unknown_attribute_ignored_suggestion: return ClangMessage::Kind::UnknownAttribute;
  case clang::diag::err_pp_file_not_found_angled_include_not_fatal:
  case clang::diag::err_pp_file_not_found: return ClangMessage::Kind::MissingHeader;
  case clang::diag::err_typecheck_zero_array_size: return ClangMessage::Kind::ZeroLengthArray;
  case clang::diag::err_expected:
  case clang::diag::err_expected_after:
  case clang::diag::err_expected_either: return ClangMessage::Kind::Syntax;
  default:
    return id >= clang::diag::DIAG_START_PARSE && id < clang::diag::DIAG_START_AST ? ClangMessage::Kind::Syntax
                                                                                   : ClangMessage::Kind::Other;
  }
}

/// Clang has dozens of messages for a name that it does not know, and for what an overload, a specialisation or a
/// definition would settle. Their wording tells them apart, and their numbers do not.
bool asksForDeclaration(llvm::StringRef wording) {
  static const llvm::Regex lack(
      "undeclared|unknown|no (member|template|type|class|struct|variable template) |no matching|no viable|"
      "invalid operands|invalid argument type|incomplete|undefined|static assertion|overload|type specifier|"
      "expected (a )?(namespace|class|type)|not a (class|namespace)|non-template|does not (name|match|refer|provide)|"
      "not defined|neither visible|deduc|^%0$");
  return lack.match(wording);
}

/// An unknown macro, as in `float* LIB_RESTRICT p`, can cause any error on its line.
bool mayHoldUnknownMacro(llvm::StringRef text, uint32_t offset, const clang::Preprocessor& preprocessor) {
  static const llvm::Regex macroLike("[^[:alnum:]_]((__[a-z]|_*[A-Z][A-Z0-9_]+[A-Za-z0-9])[[:alnum:]_]*)");
  llvm::StringRef line = text.slice(text.rfind('\n', offset) + 1, text.find('\n', offset));
  const std::string padded = " " + line.split("//").first.str();
  line = padded;
  for (llvm::SmallVector<llvm::StringRef> found; macroLike.match(line, &found);
       line = line.substr(found[0].end() - line.begin()))
    if (!preprocessor.getIdentifierInfo(found[1])->hasMacroDefinition())
      return true;
  return false;
}

class MessageRecorder : public clang::DiagnosticConsumer {
public:
  MessageRecorder(std::vector<ClangMessage>& messages, FileStore& files, const clang::CompilerInstance* compiler)
      : messages_(messages), files_(files), compiler_(compiler) {}

  void BeginSourceFile(const clang::LangOptions& language, const clang::Preprocessor* preprocessor) override {
    preprocessor_ = preprocessor;
    language_ = &language;
  }
  void EndSourceFile() override { language_ = nullptr; }

  void HandleDiagnostic(Level level, const clang::Diagnostic& info) override {
    llvm::SmallString<128> text;
    info.FormatDiagnostic(text);
    if (info.getID() == clang::diag::note_constexpr_step_limit_exceeded)
      limitRunawayConstants(++runawayConstants_);
    if (level == Level::Note) {
      if (takesNotes_ && hasPlace(info))
        addNote(info, text.str().str());
      return;
    }
    takesNotes_ = level >= Level::Warning;
    if (takesNotes_)
      addMessage(level, info, text.str().str());
  }

private:
  bool hasPlace(const clang::Diagnostic& info) const {
    return language_ && info.hasSourceManager() && info.getLocation().isValid();
  }
  Places placesOf(const clang::Diagnostic& info) const { return {info.getSourceManager(), *language_, files_}; }

  /// The highlighted range that holds the caret and begins on its line, or else the token there.
  Location locationOf(const clang::Diagnostic& info) const {
    const Places places = placesOf(info);
    const Location caret = places.of(SourceRange(info.getLocation()));
    for (const clang::CharSourceRange& range : info.getRanges())
      if (const Location place = places.of(range); place.file == caret.file && place.span.contains(caret.span) &&
                                                   places.lineOf(range.getBegin()) == places.lineOf(info.getLocation()))
        return place;
    return caret;
  }

  void addMessage(Level level, const clang::Diagnostic& info, const std::string& text) {
    ClangMessage& message = messages_.emplace_back();
    message.kind = kindOf(info.getID());
    message.subject = llvm::StringRef(text).split('\'').second.split('\'').first;
    message.fatal = level == Level::Fatal;
    message.diagnostic = Diagnostic(clangRule, {}, text);
    if (level == Level::Warning)
      message.diagnostic.severity = Severity::Warning;
    message.mayLackDeclaration = asksForDeclaration(info.getDiags()->getDiagnosticIDs()->getDescription(info.getID()));
    addContext(message);
    if (!hasPlace(info))
      return;
    message.hasNearNamesake = message.kind == ClangMessage::Kind::MissingHeader &&
                              hasNearNamesake(message.subject, info.getSourceManager().getFilename(info.getLocation()));
    if (placesOf(info).isUsers(info.getLocation())) {
      placeAt(message, info);
      message.spelling =
          placesOf(info).editable(SourceRange(info.getSourceManager().getSpellingLoc(info.getLocation())));
      addFix(info, "");
      message.mayLackDeclaration |= message.kind == ClangMessage::Kind::Syntax && preprocessor_ &&
                                    mayHoldUnknownMacro(placesOf(info).fileText(info.getLocation()),
                                                        message.diagnostic.location.span.begin, *preprocessor_);
    } else {
      placeAtInclude(message, info);
    }
  }

  /// The notes would not do: Clang leaves them out where they repeat those of the message before.
  void addContext(ClangMessage& message) const {
    if (!compiler_ || !compiler_->hasSema())
      return;
    for (const clang::Sema::CodeSynthesisContext& context : compiler_->getSema().CodeSynthesisContexts)
      if (context.Kind == clang::Sema::CodeSynthesisContext::TemplateInstantiation)
        if (const auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(context.Entity))
          message.instantiations.push_back(function);
  }

  void placeAt(ClangMessage& message, const clang::Diagnostic& info) const {
    message.diagnostic.location = locationOf(info);
    message.line = placesOf(info).lineOf(info.getLocation());
  }

  void placeAtInclude(ClangMessage& message, const clang::Diagnostic& info) const {
    const clang::SourceManager& sources = info.getSourceManager();
    const Places places = placesOf(info);
    SourceLocation place = sources.getFileLoc(info.getLocation());
    message.systemHeader = sources.getFilename(place);
    message.fromIncluding = true;
    message.diagnostic.note(locationOf(info), "it arises here");
    while (place.isValid() && !places.isUsers(place))
      place = sources.getIncludeLoc(sources.getFileID(place));
    message.diagnostic.location = places.of(SourceRange(place));
  }

  void addNote(const clang::Diagnostic& info, const std::string& text) {
    ClangMessage& message = messages_.back();
    if (compiler_ && !message.caller && info.getID() == clang::diag::note_called_by &&
        info.getArgKind(0) == clang::DiagnosticsEngine::ak_nameddecl)
      // NOLINTNEXTLINE(performance-no-int-to-ptr): Clang keeps a message's arguments as integers.
      message.caller = reinterpret_cast<const clang::NamedDecl*>(info.getRawArg(0))->getAsFunction();
    // No library overloads a function of the user's.
    if (info.getID() == clang::diag::note_ovl_candidate_bad_target ||
        info.getID() == clang::diag::note_ovl_candidate_arity ||
        info.getID() == clang::diag::note_ovl_candidate_arity_one ||
        info.getID() == clang::diag::note_ovl_candidate_bad_conv)
      if (message.diagnostic.related.empty() && placesOf(info).isUsers(info.getLocation()) &&
          llvm::StringRef(message.diagnostic.message).starts_with("no matching function"))
        message.mayLackDeclaration = false;
    if (message.fromIncluding && placesOf(info).isUsers(info.getLocation())) {
      message.fromIncluding = false;
      placeAt(message, info);
    } else if (message.diagnostic.related.size() < maxNotes) {
      message.diagnostic.note(locationOf(info), text);
    }
    addFix(info, text);
  }

  void addFix(const clang::Diagnostic& info, std::string title) {
    std::vector<TextEdit> edits;
    for (const clang::FixItHint& hint : info.getFixItHints()) {
      const Location place = placesOf(info).editable(hint.RemoveRange);
      if (!place.valid() || hint.InsertFromRange.isValid())
        return;
      edits.push_back({place, hint.CodeToInsert});
    }
    if (edits.empty())
      return;
    if (title.empty())
      title = titleOf(edits);
    title[0] = llvm::toUpper(title[0]);
    // Even a fix-it that Clang itself goes on with is a guess, such as the nearest name.
    messages_.back().diagnostic.fix(Safety::Unsafe, std::move(title), std::move(edits));
  }

  static std::string titleOf(llvm::ArrayRef<TextEdit> edits) {
    if (edits.size() > 1)
      return "Apply Clang's suggestion";
    if (edits[0].text.empty())
      return "Remove it";
    return (edits[0].location.span.empty() ? "Insert '" : "Change to '") + edits[0].text + "'";
  }

  std::vector<ClangMessage>& messages_;
  FileStore& files_;
  const clang::CompilerInstance* compiler_;
  const clang::Preprocessor* preprocessor_ = nullptr;
  const clang::LangOptions* language_ = nullptr;
  bool takesNotes_ = false;
  unsigned runawayConstants_ = 0;
};

} // namespace

std::unique_ptr<clang::DiagnosticConsumer> recordMessages(std::vector<ClangMessage>& messages, FileStore& files,
                                                          const clang::CompilerInstance* compiler) {
  return std::make_unique<MessageRecorder>(messages, files, compiler);
}

} // namespace gpuls::hip
