#include "analysis/fortran/ide/branch_scan.h"

#include "analysis/fortran/ide/statement_scan.h"
#include "analysis/fortran/source/characters.h"
#include "analysis/fortran/source/include_search.h"
#include "analysis/fortran/source/sentinel.h"
#include "analysis/fortran/source/source_findings.h"
#include "analysis/fortran/source/source_form.h"

#include <set>

namespace gpuls::fortran {
namespace {

using Branch = BranchScan::Branch;
constexpr size_t npos = llvm::StringRef::npos;

std::string withoutCComments(llvm::StringRef text) {
  std::string result;
  for (; !text.empty(); text = text.split("/*").second.split("*/").second)
    result += text.split("/*").first.str() + " ";
  return result;
}

/// The name between the quotes or angle brackets that open the text.
llvm::StringRef fileNameAt(llvm::StringRef text) {
  text = trimBlanks(text);
  if (text.empty() || !(isQuoteMark(text.front()) || text.front() == '<'))
    return {};
  return text.drop_front().split(text.front() == '<' ? '>' : text.front()).first;
}

class Scanner {
public:
  Scanner(Workspace& workspace, IncludeGuesses& guesses, const SourceFile& file, NamePair names)
      : guesses_(guesses), names_(names), settings_(workspace.settingsOf(file.id())),
        includes_(file, settings_.includeDirs, workspace.files()),
        form_(settings_.form ? *settings_.form : detectForm(file)) {}

  BranchScan run(const SourceFilePtr& file) {
    scanFile(file);
    return std::move(scan_);
  }

private:
  void scanFile(const SourceFilePtr& file) {
    if (llvm::is_contained(open_, file->id()) || file->text().contains('\0') ||
        open_.size() > source_limits::includeDepth || scanned_.size() > source_limits::inclusions ||
        !scanned_.insert({file->id(), branch_, statements_.isInSpecification()}).second)
      return;
    if (!llvm::is_contained(scan_.texts, file))
      scan_.texts.push_back(file);
    open_.push_back(file->id());
    const Branch outer = branch_;
    std::vector<bool> isRealConditional;
    ScannedText text(*file, names_);
    const size_t fieldSize = isFixed() ? fixedFieldSize(*file) : npos;
    while (!text.lines.atEnd()) {
      const Span span = text.lines.take();
      const llvm::StringRef line = llvm::StringRef(text.lower).slice(span.begin, span.end);
      const llvm::StringRef content = line.drop_front(skipBlanks(line));
      if (content.starts_with("#") && !(isFixed() && line.starts_with("     #")))
        readDirective(text, content, isRealConditional);
      else if (!content.empty())
        readLine(text, line, content, fieldSize);
    }
    statements_.finish();
    branch_ = outer;
    open_.pop_back();
  }

  bool isFixed() const { return form_ == SourceForm::Fixed; }

  /// Of the statement field, which a sequence number may follow.
  size_t fixedFieldSize(const SourceFile& file) const {
    const uint32_t columns = settings_.fixedLineLength ? *settings_.fixedLineLength : detectFixedLineLength(file);
    return columns > fixedMargin ? columns - fixedMargin : npos;
  }

  void include(const ScannedText& text, llvm::StringRef name) {
    if (name.empty())
      return;
    if (const auto found = includes_.find(name, text.file))
      return scanFile(*found);
    const Branch outer = branch_;
    for (const auto& [folder, file] : guesses_.find(name)) {
      const std::string condition = name.str() + "==" + std::to_string(static_cast<uint32_t>(file->id()));
      scan_.guessedFolders.push_back({condition, folder});
      branch_ = openConditional({condition});
      scanFile(file);
      branch_ = outer;
    }
  }

  void readDirective(ScannedText& text, llvm::StringRef start, std::vector<bool>& isRealConditional) {
    const Location place{text.file.id(), {text.offsetOf(start), text.offsetOf(start)}};
    std::string joined = text.original(start).drop_front().rtrim().str();
    while (joined.ends_with('\\') && !text.lines.atEnd()) {
      joined.pop_back();
      joined += text.file.text(text.lines.take()).rtrim();
    }
    const std::string name = wordAt(joined, skipBlanks(joined)).lower();
    const llvm::StringRef operand = trimBlanks(llvm::StringRef(joined).substr(skipBlanks(joined) + name.size()));
    const auto test = [&]() -> BranchScan::Test {
      if (!name.ends_with("def"))
        return {withoutCComments(operand), place};
      return {((name.ends_with("ndef") ? "!defined " : "defined ") + wordAt(operand.ltrim("( \t"), 0)).str(), place};
    };
    if (name == "if" || name == "ifdef" || name == "ifndef") {
      isRealConditional.push_back(!isGuard(text, test().condition));
      if (isRealConditional.back())
        branch_ = openConditional(test());
    } else if (name == "define") {
      statements_.readDefinition(operand, branch_);
      if (const llvm::StringRef file = fileNameAt(operand.substr(wordAt(operand, 0).size())); file.contains('.'))
        include(text, file);
    } else if (name.starts_with("include")) {
      include(text, fileNameAt(operand));
    } else if (isRealConditional.empty()) {
      return;
    } else if (name == "endif") {
      if (isRealConditional.back())
        branch_ = scan_.conditionals[branch_.conditional].parent;
      isRealConditional.pop_back();
    } else if (name.starts_with("el") && isRealConditional.back()) {
      auto& tests = scan_.conditionals[branch_.conditional].tests;
      branch_.ordinal = tests.size();
      if (name != "else")
        tests.push_back(test());
    }
  }

  /// The guard of a header, or the default of a macro: `#ifndef X`, then `#define X`, with no `#else`.
  static bool isGuard(const ScannedText& text, llvm::StringRef condition) {
    llvm::StringRef rest = text.file.text().substr(text.lines.offset()).ltrim();
    return condition.consume_front("!") && condition.ltrim().starts_with("defined") && rest.consume_front("#") &&
           (rest = rest.ltrim()).consume_front("define") &&
           wordAt(rest.ltrim(), 0) == condition.split("defined").second.trim(" \t()") &&
           !rest.split('#').second.ltrim().starts_with("el");
  }

  Branch openConditional(BranchScan::Test test) {
    scan_.conditionals.push_back({branch_, {std::move(test)}});
    return {static_cast<uint32_t>(scan_.conditionals.size() - 1), 0};
  }

  void readLine(ScannedText& text, llvm::StringRef line, llvm::StringRef code, size_t fieldSize) {
    const bool isFixedComment = isFixed() && opensFixedComment(line.front());
    Sentinel sentinel;
    if (isFixedComment || (code.front() == '!' && !(isFixed() && line.starts_with("     !")))) {
      sentinel = sentinelAt(code, form_);
      if (sentinel.kind == Sentinel::Kind::None && line.front() != 'd')
        return;
      line = code;
      code = code.substr(sentinel.size);
    }
    bool continues = std::exchange(endsInAmpersand_, false);
    if (isFixed()) {
      const FixedFields fields = splitFixedLine(line, sentinel.size);
      continues = fields.continues;
      // A file that only includes others may have the wrong form by its name, so the margin is searched too.
      code = continues || llvm::none_of(fields.label, llvm::isAlpha) ? line.substr(fields.codeBegin, fieldSize) : code;
    }
    // A `!` may lie in a character constant, also in one that began on an earlier line.
    if (code.contains('!') && (continues ? code : code.split('!').first).find_first_of("'\"") == npos)
      code = code.split('!').first;
    endsInAmpersand_ = (code.contains('!') ? codeBeforeComment(code) : code).rtrim().ends_with("&");
    const Branch outer = branch_;
    branch_ = branchBehind(sentinel.kind);
    for (; !code.empty(); continues = false) {
      // A `;` in what may be a comment must not end a USE.
      const bool isCut = !continues || code.find(';') < code.find('!');
      const auto [first, rest] = isCut ? code.split(';') : std::pair(code, llvm::StringRef());
      readCode(text, trimBlanks(first), continues, sentinel.kind == Sentinel::Kind::Directive);
      code = rest;
    }
    branch_ = outer;
  }

  Branch branchBehind(Sentinel::Kind kind) {
    switch (kind) {
    case Sentinel::Kind::CudaCode: return openConditional({"defined _CUDA"});
    case Sentinel::Kind::OpenAccCode: return openConditional({"defined _OPENACC"});
    case Sentinel::Kind::OpenMpCode: return openConditional({"defined _OPENMP"});
    default: return branch_;
    }
  }

  void readCode(ScannedText& text, llvm::StringRef code, bool continues, bool isDirective) {
    constexpr llvm::StringLiteral keyword = "include";
    if (!continues)
      code = code.drop_while(llvm::isDigit).ltrim();
    const bool mayInclude = !continues && !isDirective && code.starts_with(keyword);
    if (const llvm::StringRef file = mayInclude ? fileNameAt(text.original(code).drop_front(keyword.size())) : "";
        !file.empty()) {
      statements_.finish();
      include(text, file);
    } else if (!code.empty()) {
      statements_.read(text, code, branch_, continues, isDirective);
    }
  }

  IncludeGuesses& guesses_;
  NamePair names_;
  FileSettings settings_;
  IncludeSearch includes_;
  SourceForm form_;
  BranchScan scan_;
  StatementScanner statements_{scan_, names_, form_};
  std::vector<FileId> open_;
  std::set<std::tuple<FileId, Branch, bool>> scanned_;
  Branch branch_;
  bool endsInAmpersand_ = false;
};

} // namespace

BranchScan scanBranches(Workspace& workspace, IncludeGuesses& guesses, FileId file, NamePair names) {
  const auto text = workspace.files().read(file);
  return text ? Scanner(workspace, guesses, **text, names).run(*text) : BranchScan();
}

} // namespace gpuls::fortran
