#include "analysis/hip/ide/completion.h"

#include "analysis/hip/facts/syntax.h"
#include "analysis/hip/ide/comments.h"
#include "analysis/hip/ide/completion_text.h"
#include "analysis/hip/ide/cursor_listener.h"
#include "analysis/hip/ide/header_completion.h"
#include "analysis/hip/ide/occurrences.h"
#include "analysis/hip/ide/suitability.h"
#include "analysis/hip/ide/text_structure.h"
#include "analysis/hip/ide/unincluded_names.h"

#include <clang/Sema/Lookup.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuls::hip {
namespace {

using Result = CodeCompletionResult;
using Context = CodeCompletionContext;

constexpr size_t mostItems = 150;
/// From this many letters on, a word also finds reserved names, and names that have it in the middle.
constexpr size_t tellingLetters = 3;

/// How well a pass knows the cursor's place.
enum class Fit : uint8_t { None, Skipped, OtherSide, Right };
/// The first two are of the type that is expected.
enum Rank : uint8_t { FittingNear, Fitting, Near, Users, Keyword, Library, Reserved, Unincluded, RankCount };

struct Snippet {
  Context::Kind context;
  Side side;
  llvm::StringLiteral label;
  llvm::StringLiteral text;
};

constexpr Snippet snippets[] = {
    {Context::CCC_TopLevel, Side::Either, "kernel1d",
     "__global__ void ${1:name}(${2:float}* ${3:a}, int ${4:n}) {\n"
     "\tconst int i = blockIdx.x * blockDim.x + threadIdx.x;\n\tif (i >= ${4:n})\n\t\treturn;\n\t$0\n}"},
    {Context::CCC_Statement, Side::Device, "gridstride",
     "for (int ${1:i} = blockIdx.x * blockDim.x + threadIdx.x; ${1:i} < ${2:n}; ${1:i} += gridDim.x * blockDim.x) {\n"
     "\t$0\n}"},
    {Context::CCC_Statement, Side::Host, "launch",
     "${1:kernel}<<<(${2:n} + ${3:256} - 1) / ${3:256}, ${3:256}>>>($0);"},
};

/// What has been typed.
struct Typed {
  const SourceFile& file;
  llvm::StringRef before;
  llvm::StringRef word;
  llvm::StringRef after;

  bool matches(llvm::StringRef name) const {
    if (word.empty())
      return true;
    if (word.size() >= tellingLetters && name.contains_insensitive(word))
      return true;
    if (name.empty() || llvm::toLower(name.front()) != llvm::toLower(word.front()))
      return false;
    llvm::StringRef rest = word;
    for (const char letter : name)
      rest.consume_front_insensitive({&letter, 1});
    return rest.empty();
  }

  /// Such as `std::`, or empty.
  llvm::StringRef qualifier() const {
    size_t size = 0;
    while (before.ends_with("::") && size < before.size() &&
           (before.drop_back(size).back() == ':' || isAsciiIdentifierContinue(before.drop_back(size).back())))
      ++size;
    return before.take_back(size);
  }

  /// Loading all of the preamble's names takes Clang several times as long as the rest. A plain word needs few of them.
  bool needsAllNames() const {
    return word.empty() || before.rtrim().ends_with("::") ||
           before.substr(before.find_last_of("\r\n") + 1).ltrim().starts_with("#");
  }
};

bool takesValues(Context::Kind kind) {
  return llvm::is_contained({Context::CCC_Statement, Context::CCC_Expression, Context::CCC_ParenthesizedExpression,
                             Context::CCC_Recovery, Context::CCC_Symbol},
                            kind);
}

/// Outside a function, the name after a type may also be the class of a member that is being defined.
bool declaresName(Context::Kind kind, const Sema& sema) {
  const Scope* scope = sema.getCurScope();
  const bool mayBeQualified = sema.CurContext->isFileContext() && !(scope && scope->isFunctionPrototypeScope());
  return kind == Context::CCC_NewName || (kind == Context::CCC_SymbolOrNewName && !mayBeQualified);
}

bool takesTypes(Context::Kind kind) {
  return takesValues(kind) || llvm::is_contained({Context::CCC_TopLevel, Context::CCC_ClassStructUnion,
                                                  Context::CCC_Type, Context::CCC_ClassOrStructTag,
                                                  Context::CCC_EnumTag, Context::CCC_UnionTag, Context::CCC_Namespace},
                                                 kind);
}

CodeCompleteOptions optionsFor(const Typed& typed) {
  CodeCompleteOptions options;
  options.IncludeMacros = true;
  options.LoadExternal = typed.needsAllNames();
  return options;
}

class NameListener : public CursorListener {
public:
  NameListener(const Typed& typed, Pass pass, Completions& found, Fit& fit)
      : CursorListener(optionsFor(typed)), typed_(typed), pass_(pass), found_(found), fit_(fit) {}

  void ProcessCodeCompleteResults(Sema& sema, Context context, Result* results, unsigned count) override {
    // That is how Clang speaks of a macro's argument that is made a string, before it comes to its other uses.
    if (fit_ != Fit::None || context.getKind() == Context::CCC_NaturalLanguage)
      return;
    expected_ = context.getPreferredType();
    side_ = sideOf(sema);
    fit_ = isSkipping(sema)                                      ? Fit::Skipped
           : side_ == (pass_.device ? Side::Host : Side::Device) ? Fit::OtherSide
                                                                 : Fit::Right;
    if (declaresName(context.getKind(), sema))
      return;
    addSnippets(context.getKind());
    for (const Result& result : llvm::ArrayRef(results, count))
      add(result, sema);
    if (!loadExternal() && takesTypes(context.getKind()))
      addFromPreamble(sema, takesValues(context.getKind()));

    auto best = candidates_.takeVector();
    std::ranges::sort(best, {}, [&](const auto& entry) {
      return std::tuple(entry.second.rank, !entry.first.starts_with(typed_.word), entry.first.size(), entry.first);
    });
    found_.incomplete = best.size() > mostItems || typed_.word.size() < tellingLetters;
    for (auto& [name, candidate] : llvm::MutableArrayRef(best).take_front(mostItems))
      found_.items.push_back(itemOf(name, candidate, sema, context));
    addUnincluded(context.getKind(), sema);
  }

private:
  /// A name, with all its overloads.
  struct Candidate {
    Result first;
    uint8_t rank = 0;
    llvm::SmallPtrSet<const Decl*, 1> overloads;
  };

  /// A snippet is a whole statement, so it takes the rest of the line.
  void addSnippets(Context::Kind kind) {
    if (!typed_.after.take_until(isVerticalWhitespace).trim().empty())
      return;
    for (const Snippet& snippet : snippets)
      if (snippet.context == kind && (snippet.side == Side::Either || snippet.side == side_) &&
          snippet.label.starts_with_insensitive(typed_.word) && (kind != Context::CCC_TopLevel || startsLine()))
        found_.items.push_back({.label = snippet.label.str(),
                                .kind = EntityKind::Snippet,
                                .snippet = snippet.text.str(),
                                .rank = Keyword});
  }

  void addUnincluded(Context::Kind kind, Sema& sema) {
    const llvm::StringRef scope = typed_.qualifier();
    if (scope.empty() ? !takesTypes(kind) || typed_.word.size() < tellingLetters : typed_.word.empty())
      return;
    std::vector<Completion> items = unincludedNames({scope, typed_.word, side_ == Side::Device}, typed_.file, sema);
    found_.incomplete |= !items.empty() || !scope.empty();
    for (Completion& item : items) {
      // It takes the place of a class that is only announced.
      const auto same = llvm::find_if(found_.items, [&](const Completion& each) { return each.label == item.label; });
      item.rank = same == found_.items.end() ? uint8_t{Unincluded} : same->rank;
      if (same != found_.items.end())
        found_.items.erase(same);
      found_.items.push_back(std::move(item));
    }
  }

  bool startsLine() const { return typed_.before.substr(typed_.before.find_last_of("\r\n") + 1).trim().empty(); }

  /// As Clang would have found them, had it loaded them all.
  void addFromPreamble(Sema& sema, bool takesValues) {
    IdentifierInfoLookup* preamble = sema.getPreprocessor().getIdentifierTable().getExternalIdentifierLookup();
    const std::unique_ptr<IdentifierIterator> names(preamble ? preamble->getIdentifiers() : nullptr);
    for (llvm::StringRef name; names && !(name = names->Next()).empty();) {
      if (!typed_.matches(name))
        continue;
      IdentifierInfo* identifier = sema.getPreprocessor().getIdentifierInfo(name);
      if (const MacroInfo* macro = sema.getPreprocessor().getMacroInfo(identifier))
        add(Result(identifier, macro), sema);
      LookupResult lookup(sema, identifier, SourceLocation(), Sema::LookupOrdinaryName);
      lookup.suppressDiagnostics();
      sema.LookupName(lookup, sema.getCurScope());
      for (const NamedDecl* declaration : lookup)
        if (takesValues || llvm::is_contained({EntityKind::Type, EntityKind::Module}, kindOf(*declaration)))
          add(Result(declaration->getUnderlyingDecl(), CCP_Declaration), sema);
    }
  }

  void add(const Result& result, Sema& sema) {
    std::string storage;
    const llvm::StringRef name = result.getOrderedName(storage);
    const NamedDecl* declaration = result.Kind == Result::RK_Declaration ? result.Declaration : nullptr;
    if (name.empty() || !typed_.matches(name) || result.Hidden || result.Availability >= CXAvailability_NotAvailable)
      return;
    if (declaration && (!declaration->getIdentifier() || !isOfUse(*declaration, side_)))
      return;
    if (const MacroInfo* macro = macroOf(result, sema); macro && macro->isUsedForHeaderGuard())
      return;
    // After a dot, Clang also offers the class's own name, as a qualifier.
    if (const auto* record = dyn_cast_or_null<CXXRecordDecl>(declaration); record && record->isInjectedClassName())
      return;
    const uint8_t rank =
        rankOf(result, name, sema) + (name.ltrim('_').starts_with_insensitive(typed_.word.ltrim('_')) ? 0 : RankCount);
    Candidate& candidate = candidates_.try_emplace(name, Candidate{result, rank}).first->second;
    if (rank < candidate.rank)
      std::tie(candidate.first, candidate.rank) = std::tie(result, rank);
    if (declaration)
      candidate.overloads.insert(declaration->getCanonicalDecl());
  }

  static const MacroInfo* macroOf(const Result& result, const Sema& sema) {
    return result.Kind == Result::RK_Macro ? sema.getPreprocessor().getMacroInfo(result.Macro) : nullptr;
  }

  Rank rankOf(const Result& result, llvm::StringRef name, const Sema& sema) const {
    const Rank rank = rankByOrigin(result, name, sema);
    const TypeMatch match =
        result.Kind == Result::RK_Declaration ? matchOf(*result.Declaration, expected_) : TypeMatch::None;
    if (match == TypeMatch::None || rank == Reserved)
      return rank;
    if (rank == Near)
      return FittingNear;
    // A library has too many functions that return a number or a `char*`.
    const bool isTelling =
        match == TypeMatch::Exact && !(expected_->isPointerType() && result.Declaration->getAsFunction());
    return rank == Users || isTelling ? Fitting : rank;
  }

  static Rank rankByOrigin(const Result& result, llvm::StringRef name, const Sema& sema) {
    if (result.Kind == Result::RK_Keyword || result.Kind == Result::RK_Pattern)
      return Keyword;
    const MacroInfo* macro = macroOf(result, sema);
    const SourceManager& sources = sema.getSourceManager();
    const bool isLibrarys =
        result.Kind == Result::RK_Declaration
            ? isFromLibrary(*result.Declaration) || result.Declaration->isImplicit()
            : !macro || macro->isBuiltinMacro() || sources.isInSystemHeader(macro->getDefinitionLoc());
    if ((isLibrarys || macro) && name.starts_with("_") && !isThreadBuiltin(name))
      return Reserved;
    if (result.Kind == Result::RK_Declaration &&
        !result.Declaration->getDeclContext()->getRedeclContext()->isFileContext())
      return Near;
    return !isLibrarys || isThreadBuiltin(name) ? Users : Library;
  }

  Completion itemOf(llvm::StringRef name, Candidate& candidate, Sema& sema, const Context& context) {
    Result& result = candidate.first;
    Completion item{.label = name.str(), .kind = EntityKind::Keyword, .rank = candidate.rank};
    if (result.Kind == Result::RK_Keyword || result.Kind == Result::RK_Pattern)
      return item;
    const NamedDecl* declaration = result.Kind == Result::RK_Declaration ? result.Declaration : nullptr;
    const CodeCompletionString& chunks = *result.CreateCodeCompletionString(
        sema, context, getAllocator(), getCodeCompletionTUInfo(), /*IncludeBriefComments=*/false);
    // An enumerator that is offered for its type may lie in another scope.
    if (result.Qualifier && !result.QualifierIsInformative && isa_and_nonnull<EnumConstantDecl>(declaration))
      item.label = snippetOf(chunks, /*launches=*/false);
    item.kind = declaration ? kindOf(*declaration) : EntityKind::Macro;
    item.detail = detailOf(chunks);
    item.documentation = commentOn(declaration).text();
    // In an expression a kernel is only named, as for `hipLaunchKernelGGL`.
    const bool launches = item.kind == EntityKind::Kernel && startsStatement(context);
    const bool isCalled = launches || item.kind == EntityKind::Function || item.kind == EntityKind::Method;
    const llvm::StringRef next = typed_.after.ltrim(" \t");
    if (isCalled && result.FunctionCanBeCall && !next.starts_with("(") && !next.starts_with("<"))
      item.snippet = candidate.overloads.size() == 1 || launches ? snippetOf(chunks, launches) : item.label + "($0)";
    if (isCalled && candidate.overloads.size() > 1)
      item.detail += ", and " + std::to_string(candidate.overloads.size() - 1) + " more";
    return item;
  }

  bool startsStatement(const Context& context) const {
    if (!typed_.before.ends_with("::"))
      return context.getKind() == Context::CCC_Statement;
    // After a qualifier Clang no longer says where the name stands.
    const llvm::StringRef before = typed_.before.drop_back(typed_.qualifier().size()).rtrim();
    return side_ != Side::Either && !before.empty() && !llvm::StringRef("(,=&").contains(before.back());
  }

  Typed typed_;
  Pass pass_;
  Completions& found_;
  Fit& fit_;
  Side side_ = Side::Either;
  QualType expected_;
  llvm::MapVector<llvm::StringRef, Candidate> candidates_;
};

} // namespace

Completions complete(ViewSearch tryViews, const backend::HipRequest& request, const SourceFile& focus,
                     uint32_t offset) {
  if (!headerNameBefore(focus, offset).empty())
    return completeHeaderName(tryViews, request, focus, offset);
  const Span word = wordBefore(focus, offset);
  const Typed typed{focus, focus.text().take_front(word.begin), focus.text(word),
                    focus.text().drop_front(offset).drop_while([](char c) { return isAsciiIdentifierContinue(c); })};
  const Span previous = typed.before.ends_with(".") ? wordBefore(focus, word.begin - 1) : word;
  if (!previous.empty() && llvm::isDigit(focus.text(previous).front()))
    return {};
  Completions best;
  Fit bestFit = Fit::None;
  tryViews([&](View& view) {
    Completions found{word};
    Fit fit = Fit::None;
    view.completeAt(request, focus, word.begin, std::make_unique<NameListener>(typed, view.pass(), found, fit));
    if (fit > bestFit)
      std::tie(best, bestFit) = std::tie(found, fit);
    // Clang says nothing in a comment or a string, and no other pass would.
    return fit == Fit::Right || fit == Fit::None;
  });
  return best;
}

} // namespace gpuls::hip
