#include "analysis/fortran/ide/statement_scan.h"

#include "analysis/fortran/source/characters.h"

namespace gpuls::fortran {
namespace {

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

/// A kind may follow an underscore, or stand ahead of one and a character constant.
size_t findWord(llvm::StringRef text, llvm::StringRef word) {
  size_t at = text.find(word);
  for (; at != npos; at = text.find(word, at + 1)) {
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

} // namespace

ScannedText::ScannedText(const SourceFile& file, NamePair names)
    : file(file), lower(lowered(file.text())), lines(file), from(lower, names.from.str()), to(lower, names.to.str()) {}

void StatementScanner::add(Kind kind, Branch branch, bool isExported) {
  if (scan_.lines.empty() || scan_.lines.back().kind != kind || scan_.lines.back().branch != branch ||
      scan_.lines.back().isExported != isExported)
    scan_.lines.push_back({kind, branch, isExported});
}

void StatementScanner::readDefinition(llvm::StringRef definition, Branch branch) {
  const llvm::StringRef rest = definition.substr(wordAt(definition, 0).size());
  // Any name may come out of pasting.
  const bool pastes = rest.contains("##") || rest.contains("/**/");
  scan_.hasFrom |= pastes;
  const bool hasName = noteNames(definition.lower(), /*asWords=*/true);
  // A macro may also drop its arguments, make a comment of a line, or stand for the name of a module.
  const llvm::StringRef body = trimBlanks(rest);
  if (hasName || pastes || rest.starts_with("(") || body.starts_with("!") ||
      (!body.empty() && !llvm::isDigit(body.front()) && llvm::all_of(body, isWordCharacter)))
    add(Kind::Declaration, branch, /*isExported=*/hasName);
  if (!body.empty() && llvm::all_of(body, isWordCharacter))
    macroNames_[Name::of(wordAt(definition, 0))].push_back(Name::of(body));
}

bool StatementScanner::noteNames(llvm::StringRef code, bool asWords) {
  const auto has = [&](Name name) {
    return name && (asWords ? findWord(code, name.str()) : code.find(name.str())) != npos;
  };
  const bool hasFrom = has(names_.from);
  const bool hasTo = has(names_.to);
  scan_.hasFrom |= hasFrom;
  scan_.hasTo |= hasTo;
  return hasFrom || hasTo;
}

void StatementScanner::read(ScannedText& text, llvm::StringRef code, Branch branch, bool continues, bool isDirective) {
  if (!continues) {
    finish();
    statement_ = {.start = code, .branch = branch, .isDirective = isDirective};
    if (!isDirective)
      classify(code, branch);
  }
  if (statement_.isLink)
    statement_.joined += squeezed(code.split('!').first);
  // In fixed form a name may have blanks in it, and in either form it may be split between lines.
  const llvm::StringRef before = std::exchange(statement_.latest, code);
  const bool hasLetters = text.from.isIn(code) || text.to.isIn(code);
  if (hasLetters)
    noteLabels(text, code, before);
  if (form_ == SourceForm::Fixed)
    noteMention((continues ? squeezed(before) : "") + squeezed(code), branch, /*asWords=*/false);
  else if (continues && code.starts_with("&") && before.ends_with("&") && before.size() > 1 &&
           isWordCharacter(before.drop_back().back()))
    noteMention((before.drop_back() + code.drop_front()).str(), branch, /*asWords=*/true);
  else if (hasLetters)
    noteMention(code, branch, /*asWords=*/true);
}

void StatementScanner::classify(llvm::StringRef code, Branch branch) {
  inBindings_ = inBindings_ && startsWithAny(code, {"procedure", "generic", "final", "private", "end"});
  switch (code.front()) {
  case 'u': statement_.isLink = code.starts_with("use"); return;
  case 'm': statement_.isLink = code.starts_with("module"); return;
  case 's': statement_.isLink = code.starts_with("submodule"); return;
  case 'p': scan_.mayShareDummy |= code.starts_with("procedure") && inBindings_; return;
  case 'i':
    if (code.starts_with("implicit") && !code.contains("none"))
      add(Kind::Declaration, branch, /*isExported=*/false);
    return;
  case 'e':
    if (code.starts_with("end") && code.drop_front(3).ltrim().starts_with("type"))
      inSpecification_ |= std::exchange(inBindings_, false);
    return;
  default:
    if (code == "contains")
      inBindings_ = std::exchange(inSpecification_, false);
    scan_.hasNamelist |= code.starts_with("namelist");
    if (branch.isConditional() && startsWithAny(code, {"type", "class", "namelist"}))
      add(Kind::Typing, branch, inSpecification_);
  }
}

void StatementScanner::noteMention(llvm::StringRef code, Branch branch, bool asWords) {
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
  add(acts ? Kind::Action : Kind::Declaration, branch, !acts && (inSpecification_ || inBindings_ || isHeader));
  const llvm::StringRef from = names_.from.str();
  for (size_t at = code.find(from); at != npos && !scan_.mayShareDummy; at = code.find(from, at + 1))
    scan_.mayShareDummy = code.substr(at + from.size()).ltrim(" \t&").take_front().find_first_not_of('=') == npos &&
                          code.data() + at != start.data() && !start.starts_with("do ") &&
                          code.take_front(at).rtrim().take_back().find_first_not_of("(,&") == npos;
}

void StatementScanner::noteLabels(const ScannedText& text, llvm::StringRef code, llvm::StringRef before) {
  if (!code.contains("bind") && !before.contains("bind") && !statement_.start.contains("bind"))
    return;
  for (size_t at = 0; at < code.size(); at = skipWord(code, at) + 1)
    if (const llvm::StringRef word = wordAt(code, at);
        word.contains(names_.from.str()) || (names_.to && word.contains(names_.to.str())))
      scan_.labels.push_back({word.str(), {text.file.id(), {text.offsetOf(word), text.offsetOf(word)}}});
}

void StatementScanner::finish() {
  if (statement_.isLink)
    noteLink();
  statement_ = {};
}

void StatementScanner::noteLink() {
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

} // namespace gpuls::fortran
