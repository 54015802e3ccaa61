#include "analysis/hip/parse/library_headers.h"
#include "analysis/hip/parse/support_files.h"
#include "analysis/hip/parse/text_tokens.h"
#include "analysis/hip/rules/branch_text.h"
#include "analysis/hip/rules/cuda_names.h"
#include "analysis/hip/rules/missing_chevrons.h"
#include "analysis/hip/rules/removed_names.h"

#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Regex.h>

#include <set>

namespace gpuls::hip {
namespace {

constexpr Rule pinnedShadowRemoved{"hip-pinned-shadow-removed", Severity::Error};
constexpr Rule cudaApiName{"cuda-api-name", Severity::Error};
constexpr Rule laterHipName{"later-hip-name", Severity::Note};
constexpr Rule libraryHeaderUnavailable{"library-header-unavailable", Severity::Note};
constexpr Rule zeroLengthArray{"zero-length-array", Severity::Note};

using Kind = ClangMessage::Kind;

bool isLaterName(llvm::StringRef name) {
  static const llvm::StringSet<> names = [] {
    llvm::StringSet<> all;
    for (const EmbeddedFile& file : hipSupportFiles())
      if (file.name == "later_names.txt")
        for (const llvm::StringRef line : llvm::split(file.text.split('\n').second, '\n'))
          all.insert_range(llvm::split(line, ' '));
    return all;
  }();
  return !name.empty() && names.contains(name);
}

bool isPinnedShadow(const ClangMessage& message) {
  const llvm::StringRef name = llvm::StringRef(message.subject).rsplit("::").second;
  return (message.kind == Kind::UnknownAttribute || message.kind == Kind::Undeclared) &&
         (name.empty() ? llvm::StringRef(message.subject) : name).trim('_') == "hip_pinned_shadow";
}

class MessageReporter {
public:
  explicit MessageReporter(RuleContext& context) : context_(context), program_(context.program), tree_(program_.tree) {}

  void run() {
    std::vector<const ClangMessage*> others;
    for (const ClangMessage& message : tree_.log.messages)
      if (!context_.unknowns.excuses(message) && !reportUnderRule(message))
        others.push_back(&message);
    std::erase_if(others, [&](const ClangMessage* message) { return isExplained(*message); });
    for (const ClangMessage* message : others)
      offerChevrons(context_.findings.emplace_back(message->diagnostic), program_);
    offerRenamingAll();
    // Where Clang has lost its way, a name may be declared after all, or be no name of the runtime's.
    if (llvm::any_of(others, [](const ClangMessage* each) { return each->kind == Kind::Syntax && each->isError(); }))
      for (Diagnostic& finding : context_.findings)
        for (Fix& fix : finding.fixes)
          fix.safety = Safety::Unsafe;
    reportLaterFunctions();
  }

private:
  bool reportUnderRule(const ClangMessage& message) {
    if (isPinnedShadow(message))
      reportPinnedShadow(message);
    else if (isAboutRemovedName(message, context_))
      reportRemovedName(message, context_);
    else if (isAboutLaterHip(message, tree_))
      reportLaterName(message.subject, message.diagnostic.location);
    else if (isAcceptedZeroLength(message, context_.request))
      context_.report(zeroLengthArray, message.diagnostic.location,
                      "this array has length zero, which ROCm refuses in device code from release 6.4 on");
    else if (!reportCudaName(message) && !reportHeader(message))
      return false;
    replacedLines_.emplace(message.diagnostic.location.file, message.line);
    return true;
  }

  /// Clang goes on with its guess at an unknown name, and may then object to that guess.
  bool isExplained(const ClangMessage& message) const {
    const Location place = message.diagnostic.location;
    return llvm::any_of(context_.explained, [&](Location code) { return contains(code, place); }) ||
           (message.kind != Kind::Undeclared && replacedLines_.contains({place.file, message.line}));
  }

  /// The variable in whose declaration the place lies, before or after the name.
  const VarDecl* variableAt(Location place) const {
    for (const VarDecl* variable : program_.globals()) {
      const Location name = context_.at(*variable);
      const auto [from, to] = std::minmax(name.span.begin, place.span.begin);
      if (name.file == place.file &&
          program_.places.fileText(variable->getLocation()).slice(from, to).find_first_of(";}") ==
              llvm::StringRef::npos)
        return variable;
    }
    return nullptr;
  }

  void reportPinnedShadow(const ClangMessage& message) {
    Diagnostic& finding = context_.report(pinnedShadowRemoved, message.diagnostic.location,
                                          "Clang has removed the attribute 'hip_pinned_shadow'");
    const VarDecl* variable = variableAt(finding.location);
    if (!variable)
      return;
    const bool isTexture = spaceOf(*variable) == Space::Texture;
    finding.message += formatv(isTexture ? "; '{0}' belongs to host and device without it"
                                         : ", which leaves '{0}' a plain host variable",
                               variable->getName());
    const llvm::StringRef text = program_.places.fileText(variable->getLocation());
    const llvm::StringRef written = text.slice(finding.location.span.begin, finding.location.span.end);
    const std::optional<Span> attribute = wholeAttribute(text, finding.location.span);
    if (!attribute)
      return;
    std::vector<TextEdit> edits = {{{finding.location.file, *attribute}, ""}};
    const Location start = startOf(program_.places.of(variable->getBeginLoc()));
    if (isTexture) {
      // A macro may stand for more, and a branch may be for a compiler that needs the attribute.
      const bool isCertain = written.contains("pinned_shadow") && contains(finding.location, message.spelling) &&
                             !isWrittenUnderCondition(text, "pinned_shadow");
      finding.fix(isCertain ? Safety::Safe : Safety::Unsafe, "Remove the attribute", edits);
      return;
    }
    if (attribute->touches(start.span.begin))
      edits[0].text = "__managed__ ";
    else
      edits.push_back({start, "__managed__ "});
    finding.fix(Safety::Unsafe, "Declare it '__managed__'", edits);
  }

  /// What to delete, with the blanks that go with it: the brackets too if they hold nothing else, else the item of
  /// the list, else the macro.
  static std::optional<Span> wholeAttribute(llvm::StringRef text, Span name) {
    static const llvm::Regex opening("(__attribute(__)?[ \t]*\\([ \t]*\\(|\\[\\[)[ \t]*([_a-zA-Z]+::)?$");
    static const llvm::Regex closing("^(::[_a-z]+)?[ \t]*(\\)[ \t]*\\)|]])");
    const llvm::StringRef before = text.take_front(name.begin).take_back(64);
    const llvm::StringRef after = text.substr(name.end, 64);
    llvm::SmallVector<llvm::StringRef> left;
    llvm::SmallVector<llvm::StringRef> right;
    if (opening.match(before, &left) && closing.match(after, &right))
      name = {static_cast<uint32_t>(name.begin - left[0].size()), static_cast<uint32_t>(name.end + right[0].size())};
    else if (after.ltrim().starts_with(","))
      name.end += after.find(',') + 1;
    else if (before.rtrim().ends_with(","))
      name.begin -= before.size() - before.rfind(',');
    else if (after.ltrim().starts_with("(") || after.ltrim().starts_with(")") || after.ltrim().starts_with("]"))
      return std::nullopt;
    name.end = std::min(text.find_first_not_of(" \t", name.end), text.size());
    if (text.substr(name.end).starts_with(";"))
      name.begin = text.take_front(name.begin).rtrim(" \t").size();
    return name;
  }

  bool reportCudaName(const ClangMessage& message) {
    const std::string twin = message.kind == Kind::Undeclared ? hipTwinOf(message.subject) : "";
    const llvm::StringRef wording = message.diagnostic.message;
    const bool isMember = wording.starts_with("no member") && !wording.contains("global namespace");
    if (twin.empty() || isMember || !(tree_.isDeclared(twin) || isLaterName(twin)))
      return false;
    Diagnostic& finding = context_.report(cudaApiName, message.diagnostic.location,
                                          formatv("'{0}' is CUDA's name; in HIP it is '{1}'", message.subject, twin));
    if (message.spelling.span.size() == message.subject.size())
      addRenaming(finding, message.subject, {message.spelling, twin});
    return true;
  }

  /// Only in a file that is HIP and nothing else. One that CUDA builds too, or that a build translates, needs its
  /// names.
  bool isCertainRenaming(llvm::StringRef name, FileId file) {
    const llvm::StringRef text = textOfFile(file, tree_);
    const SourceManager& sources = program_.places.sources();
    const bool isHipSource = context_.request.path.ends_with(".hip") &&
                             program_.places.of(sources.getLocForStartOfFile(sources.getMainFileID())).file == file;
    return (isHipSource || text.contains("hip/hip_runtime")) && !text.contains("##") && name != "cuda.h" &&
           !testsPlatform(text) && !isWrittenUnderCondition(text, name);
  }

  void addRenaming(Diagnostic& finding, llvm::StringRef name, const TextEdit& edit) {
    if (const PlatformChoice choice = platformChoiceAt(textOfFile(edit.location.file, tree_), edit.location.span.begin);
        choice.isOtherPlatform) {
      finding.severity = Severity::Note;
      finding.message = formatv("this branch is for CUDA; define {0} to have the one for HIP checked",
                                choice.macro.empty() ? "the macro that your HIP build sets" : choice.macro);
      finding.missingDefine = choice.macro;
      return;
    }
    const Safety safety = isCertainRenaming(name, edit.location.file) ? Safety::Safe : Safety::Unsafe;
    finding.fix(safety, formatv("Change to '{0}'", edit.text), {edit});
    renamings_.emplace(edit.location, edit);
    safetyOfAll_ = std::max(safetyOfAll_, safety);
  }

  void offerRenamingAll() {
    if (renamings_.size() < 2)
      return;
    const auto edits = llvm::make_second_range(renamings_);
    for (Diagnostic& finding : context_.findings)
      if (finding.code == cudaApiName.code && finding.severity == Severity::Error)
        finding.fix(safetyOfAll_, "Change all CUDA names to HIP's", {edits.begin(), edits.end()});
  }

  bool reportHeader(const ClangMessage& message) {
    const Location place = message.diagnostic.location;
    if (message.fromIncluding && isLibraryHeader(llvm::StringRef(message.systemHeader).rsplit("/include/").second)) {
      context_.report(libraryHeaderUnavailable, place,
                      formatv("this Clang cannot compile {0}: {1}", message.systemHeader, message.diagnostic.message));
      return true;
    }
    if (message.kind != Kind::MissingHeader)
      return false;
    if (const llvm::StringRef twin = hipHeaderFor(message.subject); !twin.empty() && !message.fromIncluding) {
      addRenaming(context_.report(cudaApiName, place,
                                  formatv("'{0}' is CUDA's header; in HIP it is '{1}'", message.subject, twin)),
                  message.subject, {place, "<" + twin.str() + ">"});
      return true;
    }
    // It is some library's or the build generates it, unless it looks like a slip for a header that is here.
    const llvm::StringRef name = message.subject;
    if (!isLibraryHeader(name) && (message.hasNearNamesake || name.starts_with("hip/") || !name.contains('.')))
      return false;
    context_.report(
        libraryHeaderUnavailable, place,
        formatv("'{0}' was not found, so the code that needs it is not checked; install or generate it, or name "
                "its folder with -I or 'includeDirs'",
                message.subject));
    return true;
  }

  void reportLaterName(llvm::StringRef name, Location place) {
    if (laterNames_.insert(name).second)
      context_.report(
          laterHipName, place,
          formatv("'{0}' needs a later HIP than the {1} used here; set ROCM_PATH to check this code in full", name,
                  context_.request.hipVersion));
  }

  void reportLaterFunctions() {
    for (const FunctionDecl* function : program_.functions())
      for (const Stmt* node : program_.bodyOf(*function).nodes)
        if (const llvm::StringRef name = laterHipFunction(*node); !name.empty())
          reportLaterName(name, context_.at(*node));
  }

  RuleContext& context_;
  Program& program_;
  const Tree& tree_;
  std::set<std::pair<FileId, unsigned>> replacedLines_;
  std::map<Location, TextEdit> renamings_;
  Safety safetyOfAll_ = Safety::Safe;
  llvm::StringSet<> laterNames_;
};

} // namespace

llvm::StringRef laterHipFunction(const Stmt& node) {
  const auto* reference = dyn_cast<DeclRefExpr>(&node);
  const auto* scope = reference ? dyn_cast<NamespaceDecl>(reference->getDecl()->getDeclContext()) : nullptr;
  return scope && scope->getName() == "__gpuls_later_hip" ? reference->getDecl()->getName() : "";
}

bool isAboutLaterHip(const ClangMessage& message, const Tree& tree) {
  if (message.kind != Kind::Undeclared || !tree.isMacro("HIP_VERSION"))
    return false;
  static const llvm::Regex inHipsScope(
      "' in (namespace )?'(const )?(hip[A-Z]|cooperative_groups|cg::|thread_block|coalesced_group)");
  return isLaterName(message.subject) ||
         (isLaterName("." + message.subject) && inHipsScope.match(message.diagnostic.message));
}

bool isAcceptedZeroLength(const ClangMessage& message, const backend::HipRequest& request) {
  return message.kind == Kind::ZeroLengthArray && llvm::StringRef(message.diagnostic.message).contains("HIP") &&
         llvm::StringRef(request.hipVersion).compare_numeric("6.4") < 0;
}

void reportClangMessages(RuleContext& context) { MessageReporter(context).run(); }

} // namespace gpuls::hip
