#include "analysis/fortran/ide/branch_scan.h"

#include "analysis/fortran/source/characters.h"
#include "analysis/fortran/source/include_search.h"
#include "analysis/fortran/source/line_cursor.h"
#include "analysis/fortran/source/sentinel.h"
#include "analysis/fortran/source/source_findings.h"
#include "analysis/fortran/source/source_form.h"

#include <llvm/ADT/DenseMap.h>

#include <set>

namespace gpuls::fortran {
namespace {

using Branch = BranchScan::Branch;
using Kind = BranchScan::Line::Kind;
constexpr size_t npos = llvm::StringRef::npos;

std::string lowered(llvm::StringRef text) {
  std::string lower(text);
  // Written so that it is vectorised.
  for (char& c : lower)
    c = static_cast<char>(c | (static_cast<unsigned char>(c - 'A') < 26 ? 0x20 : 0));
  return lower;
}

std::string squeezed(llvm::StringRef text) {
  std::string result = text.str();
  llvm::erase_if(result, [](char c) { return isSourceBlank(c) || c == '&'; });
  return result;
}

std::string withoutCComments(llvm::StringRef text) {
  std::string result;
  for (; !text.empty(); text = text.split("/*").second.split("*/").second)
    result += text.split("/*").first.str() + " ";
  return result;
}

/// A kind may follow an underscore, or stand ahead of one and a character constant.
size_t findWord(llvm::StringRef text, llvm::StringRef word, size_t at = 0) {
  for (at = text.find(word, at); at != npos; at = text.find(word, at + 1)) {
    const llvm::StringRef after = text.substr(at + word.size());
    if ((at == 0 || !llvm::isAlnum(text[at - 1])) &&
        (after.empty() || !isWordCharacter(after.front()) || after.starts_with("_'") || after.starts_with("_\"")))
      break;
  }
  return at;
}

bool startsWithAny(llvm::StringRef text, std::initializer_list<llvm::StringLiteral> starts) {
  return llvm::any_of(starts, [&](llvm::StringRef start) { return text.starts_with(start); });
}

/// The name between the quotes or angle brackets that open the text.
llvm::StringRef fileNameAt(llvm::StringRef text) {
  text = trimBlanks(text);
  if (text.empty() || !(isQuoteMark(text.front()) || text.front() == '<'))
    return {};
  return text.drop_front().split(text.front() == '<' ? '>' : text.front()).first;
}

/// Tells, for lines that come in order, whether a word's letters are in them. Most lines cost one comparison.
class Lookahead {
public:
  Lookahead(llvm::StringRef text, llvm::StringRef word)
      : text_(text), word_(word), next_(word.empty() ? npos : text.find(word)) {}

  bool isIn(llvm::StringRef part) {
    const size_t begin = part.data() - text_.data();
    if (next_ < begin)
      next_ = text_.find(word_, begin);
    return next_ < begin + part.size();
  }

private:
  llvm::StringRef text_;
  llvm::StringRef word_;
  size_t next_;
};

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
  struct Text {
    explicit Text(const SourceFile& file, NamePair names)
        : file(file), lower(lowered(file.text())), lines(file), from(lower, names.from.str()),
          to(lower, names.to.str()) {}

    uint32_t offsetOf(llvm::StringRef part) const { return part.data() - lower.data(); }
    llvm::StringRef original(llvm::StringRef part) const { return file.text().substr(offsetOf(part), part.size()); }

    const SourceFile& file;
    std::string lower;
    LineCursor lines;
    Lookahead from;
    Lookahead to;
  };

  void scanFile(const SourceFilePtr& file) {
    if (llvm::is_contained(open_, file->id()) || file->text().contains('\0') ||
        open_.size() > source_limits::includeDepth || scanned_.size() > source_limits::inclusions ||
        !scanned_.insert({file->id(), branch_, inSpecification_}).second)
      return;
    if (!llvm::is_contained(scan_.texts, file))
      scan_.texts.push_back(file);
    open_.push_back(file->id());
    const Branch outer = branch_;
    std::vector<bool> isRealConditional;
    Text text(*file, names_);
    while (!text.lines.atEnd()) {
      const Span span = text.lines.take();
      const llvm::StringRef line = llvm::StringRef(text.lower).slice(span.begin, span.end);
      const llvm::StringRef content = line.drop_front(skipBlanks(line));
      if (content.starts_with("#") && !(isFixed() && line.starts_with("     #")))
        readDirective(text, content, isRealConditional);
      else if (!content.empty())
        readLine(text, line, content);
    }
    finishStatement();
    // It points into the text.
    statement_ = {};
    branch_ = outer;
    open_.pop_back();
  }

  bool isFixed() const { return form_ == SourceForm::Fixed; }

  void add(Kind kind, Branch branch, bool isExported) {
    if (scan_.lines.empty() || scan_.lines.back().kind != kind || scan_.lines.back().branch != branch ||
        scan_.lines.back().isExported != isExported)
      scan_.lines.push_back({kind, branch, isExported});
  }

  void include(const Text& text, llvm::StringRef name) {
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

  void readDirective(Text& text, llvm::StringRef start, std::vector<bool>& isRealConditional) {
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
      readDefinition(text, operand);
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
  static bool isGuard(const Text& text, llvm::StringRef condition) {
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

  void readDefinition(const Text& text, llvm::StringRef definition) {
    const llvm::StringRef rest = definition.substr(wordAt(definition, 0).size());
    // Any name may come out of pasting.
    const bool pastes = rest.contains("##") || rest.contains("/**/");
    scan_.hasFrom |= pastes;
    const bool hasName = noteNames(definition.lower(), /*asWords=*/true);
    // A macro may also drop its arguments, make a comment of a line, or stand for the name of a module.
    const llvm::StringRef body = trimBlanks(rest);
    if (hasName || pastes || rest.starts_with("(") || body.starts_with("!") ||
        (!body.empty() && !llvm::isDigit(body.front()) && llvm::all_of(body, isWordCharacter)))
      add(Kind::Declaration, branch_, /*isExported=*/hasName);
    if (!body.empty() && llvm::all_of(body, isWordCharacter))
      macroNames_[Name::of(wordAt(definition, 0))].push_back(Name::of(body));
    if (const llvm::StringRef name = fileNameAt(rest); name.contains('.'))
      include(text, name);
  }

  bool noteNames(llvm::StringRef code, bool asWords) {
    const auto has = [&](Name name) {
      return name && (asWords ? findWord(code, name.str()) : code.find(name.str())) != npos;
    };
    const bool hasFrom = has(names_.from);
    const bool hasTo = has(names_.to);
    scan_.hasFrom |= hasFrom;
    scan_.hasTo |= hasTo;
    return hasFrom || hasTo;
  }

  void readLine(Text& text, llvm::StringRef line, llvm::StringRef code) {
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
      code = continues || llvm::none_of(fields.label, llvm::isAlpha) ? line.substr(fields.codeBegin) : code;
    }
    if (code.contains('!'))
      code = code.split('!').first.find_first_of("'\"") == npos ? code.split('!').first : code;
    endsInAmpersand_ = (code.contains('!') ? codeBeforeComment(code) : code).rtrim().ends_with("&");
    const Branch outer = branch_;
    branch_ = branchBehind(sentinel.kind);
    for (; !code.empty(); continues = false) {
      const auto [first, rest] = code.split(';');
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

  void readCode(Text& text, llvm::StringRef code, bool continues, bool isDirective) {
    if (code.empty())
      return;
    if (!continues) {
      finishStatement();
      statement_ = {.start = code, .branch = branch_, .isDirective = isDirective};
      if (code.starts_with("include") && !isDirective)
        return include(text, fileNameAt(text.original(code).drop_front(llvm::StringRef("include").size())));
      if (!isDirective)
        classify(code);
    }
    if (statement_.isLink)
      statement_.joined += squeezed(code);
    // In fixed form a name may have blanks in it, and in either form it may be split between lines.
    const llvm::StringRef before = std::exchange(statement_.latest, code);
    const bool hasLetters = text.from.isIn(code) || text.to.isIn(code);
    if (hasLetters)
      noteLabels(text, code, before);
    if (isFixed())
      noteMention((continues ? squeezed(before) : "") + squeezed(code), /*asWords=*/false);
    else if (continues && code.starts_with("&") && before.ends_with("&") && before.size() > 1 &&
             isWordCharacter(before.drop_back().back()))
      noteMention((before.drop_back() + code.drop_front()).str(), /*asWords=*/true);
    else if (hasLetters)
      noteMention(code, /*asWords=*/true);
  }

  void classify(llvm::StringRef code) {
    inBindings_ = inBindings_ && startsWithAny(code, {"procedure", "generic", "final", "private", "end"});
    switch (code.front()) {
    case 'u': statement_.isLink = code.starts_with("use"); return;
    case 'm': statement_.isLink = code.starts_with("module"); return;
    case 's': statement_.isLink = code.starts_with("submodule"); return;
    case 'p': scan_.mayShareDummy |= code.starts_with("procedure") && inBindings_; return;
    case 'i':
      if (code.starts_with("implicit") && !code.contains("none"))
        add(Kind::Declaration, branch_, /*isExported=*/false);
      return;
    case 'e':
      if (code.starts_with("end") && code.drop_front(3).ltrim().starts_with("type"))
        inSpecification_ |= std::exchange(inBindings_, false);
      return;
    default:
      if (code == "contains")
        inBindings_ = std::exchange(inSpecification_, false);
      scan_.hasNamelist |= code.starts_with("namelist");
      if (branch_.isConditional() && startsWithAny(code, {"type", "class", "namelist"}))
        add(Kind::Typing, branch_, inSpecification_);
    }
  }

  void noteMention(llvm::StringRef code, bool asWords) {
    if (!noteNames(code, asWords))
      return;
    statement_.hasName = true;
    const llvm::StringRef start = statement_.start;
    const bool acts = statement_.isDirective ||
                      (startsWithAny(start, {"call ", "write", "print", "read", "if", "do "}) && !start.contains("::"));
    const bool isHeader =
        !acts && (start.contains("subroutine") || start.contains("function") ||
                  startsWithAny(start, {"entry", "block"}) || code.contains("subroutine") || code.contains("function"));
    scan_.hasHeader |= isHeader;
    add(acts ? Kind::Action : Kind::Declaration, branch_, !acts && (inSpecification_ || inBindings_ || isHeader));
    const llvm::StringRef from = names_.from.str();
    for (size_t at = code.find(from); at != npos && !scan_.mayShareDummy; at = code.find(from, at + 1))
      scan_.mayShareDummy = code.substr(at + from.size()).ltrim(" \t&").take_front().find_first_not_of('=') == npos &&
                            code.data() + at != start.data() && !start.starts_with("do ") &&
                            code.take_front(at).rtrim().take_back().find_first_not_of("(,&") == npos;
  }

  void noteLabels(const Text& text, llvm::StringRef code, llvm::StringRef before) {
    if (!code.contains("bind") && !before.contains("bind") && !statement_.start.contains("bind"))
      return;
    for (size_t at = 0; at < code.size(); at = skipWord(code, at) + 1)
      if (const llvm::StringRef word = wordAt(code, at);
          word.contains(names_.from.str()) || (names_.to && word.contains(names_.to.str())))
        scan_.labels.push_back({word.str(), {text.file.id(), {text.offsetOf(word), text.offsetOf(word)}}});
  }

  void finishStatement() {
    if (!std::exchange(statement_.isLink, false))
      return;
    llvm::StringRef text = statement_.joined;
    const auto takeName = [&] {
      const llvm::StringRef name = text.take_while(isNameCharacter);
      text = text.drop_front(name.size());
      return name.empty() ? Name() : Name::of(name);
    };
    if (text.consume_front("use")) {
      text.consume_front(",non_intrinsic");
      text.consume_front("::");
      const Name written = takeName();
      if (!written || !(text.empty() || text.starts_with(",")))
        return;
      std::vector<Name> modules = macroNames_.lookup(written);
      modules.push_back(written);
      for (const Name module : modules)
        scan_.lines.push_back({Kind::Use, statement_.branch, inSpecification_, module,
                               !text.starts_with(",only:") || statement_.hasName,
                               statement_.hasName && text.contains("=>")});
      return;
    }
    if (text.consume_front("submodule")) {
      scan_.mayShareDummy = true;
      while (text.consume_front("(") || text.consume_front(":"))
        scan_.lines.push_back({Kind::Use, statement_.branch, /*isExported=*/true, takeName(), /*passesName=*/true});
      text.consume_front(")");
    } else {
      text.consume_front("module");
    }
    if (const Name module = takeName(); module && text.empty()) {
      scan_.modules.push_back(module);
      inSpecification_ = true;
    }
  }

  struct Statement {
    /// Its first line, and the last so far.
    llvm::StringRef start;
    llvm::StringRef latest;
    Branch branch;
    bool isDirective = false;
    /// It may be a USE or start a module. Only then is it joined.
    bool isLink = false;
    bool hasName = false;
    std::string joined;
  };

  IncludeGuesses& guesses_;
  NamePair names_;
  FileSettings settings_;
  IncludeSearch includes_;
  SourceForm form_;
  BranchScan scan_;
  std::vector<FileId> open_;
  std::set<std::tuple<FileId, Branch, bool>> scanned_;
  /// The words that each macro may stand for.
  llvm::DenseMap<Name, std::vector<Name>> macroNames_;
  Branch branch_;
  Statement statement_;
  bool endsInAmpersand_ = false;
  /// Ahead of a module's CONTAINS.
  bool inSpecification_ = false;
  /// Just past a CONTAINS there, which may turn out to be a type's.
  bool inBindings_ = false;
};

} // namespace

BranchScan scanBranches(Workspace& workspace, IncludeGuesses& guesses, FileId file, NamePair names) {
  const auto text = workspace.files().read(file);
  return text ? Scanner(workspace, guesses, **text, names).run(*text) : BranchScan();
}

} // namespace gpuls::fortran
