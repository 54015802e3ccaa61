#include "analysis/fortran/syntax/inactive_code.h"

#include "analysis/base/text_search.h"
#include "analysis/fortran/source/characters.h"
#include "analysis/fortran/source/library_includes.h"
#include "analysis/fortran/syntax/parsed_file.h"
#include "analysis/fortran/syntax/parser.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

namespace gpuls::fortran {
namespace {

/// A CUDA attribute follows a comma or `attributes(`, or is all that a macro or a continuation line holds.
bool hasCudaAttribute(llvm::StringRef line) {
  const bool declares = line.contains("::") || line.starts_with("#") || line.contains('&');
  if (!declares && !containsInAnyCase(line, "attributes"))
    return false;
  bool found = false;
  const size_t colons = line.find("::");
  size_t counted = 0;
  ptrdiff_t depth = 0;
  forEachWord(line, [&](llvm::StringRef word) {
    const llvm::StringRef before = line.take_front(word.data() - line.data()).rtrim();
    const llvm::StringRef fresh = before.drop_front(std::exchange(counted, before.size()));
    depth += llvm::count(fresh, '(') - llvm::count(fresh, ')');
    const llvm::StringRef after = line.drop_front(word.end() - line.data()).ltrim();
    found |= word.equals_insensitive("attributes") && after.starts_with("(");
    if (!declares || colons < before.size() || depth != 0 ||
        !(before.ends_with(",") || before.ends_with("&") || before.empty() || line.starts_with("#")))
      return;
    for (auto index = static_cast<unsigned>(Attribute::Device); isCudaDataAttribute(static_cast<Attribute>(index));
         ++index)
      found |= word.equals_insensitive(spellingOf(static_cast<Attribute>(index)));
  });
  return found;
}

/// Empty unless the line is a `#define`.
llvm::StringRef macroDefinedBy(llvm::StringRef line) {
  llvm::StringRef directive = line.ltrim("# \t");
  return line.starts_with("#") && directive.consume_front("define") ? directive.ltrim().take_while(isNameCharacter)
                                                                    : "";
}

bool mentionsAny(llvm::StringRef text, const llvm::StringSet<>& macros) {
  bool found = false;
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    forEachWord(line, [&](llvm::StringRef word) { found |= macros.contains(word); });
  return found;
}

void markUsesOf(const llvm::StringSet<>& macros, const ParsedFile& file, InactiveCuda& result) {
  // Many statements may share a line.
  Location searched;
  bool found = false;
  for (const auto& [index, statement] : llvm::enumerate(file.source->statements)) {
    const Statement& syntax = *file.statements[index];
    if (!syntax.as<Declaration>() && !syntax.as<ProcedureHeader>())
      continue;
    // A macro that expands to nothing may stand just outside the statement's own bytes.
    const SourceFile& text = file.textOf(statement.extent.file);
    const Span lines{text.lineSpan(text.lineOf(statement.extent.span.begin)).begin,
                     text.lineSpan(text.lineOf(statement.extent.span.end)).end};
    if (const Location place{text.id(), lines}; std::exchange(searched, place) != place)
      found = mentionsAny(text.text(lines), macros);
    if (found)
      result.statements.insert(index);
  }
}

/// Whether it has the header of a program unit, but not its END.
bool leavesUnitOpen(const ParsedFile& file, const InactiveBranch& branch) {
  Arena arena;
  bool isOpen = false;
  for (std::string& line : linesOf(file, branch)) {
    llvm::erase(line, '&');
    const Statement& statement = *Parser::parse({.text = line}, arena);
    if (const auto* end = statement.as<End>())
      isOpen &= end->closes != Construct::None && !isUnit(end->closes);
    else
      isOpen |= isUnit(statement.opens) && !statement.error;
  }
  return isOpen;
}

const InactiveBranch* findBranchWithHeader(const ParsedFile& file) {
  if (file.nesting.faults.empty())
    return nullptr;
  const auto isHeader = [&](size_t index) {
    return index < file.statements.size() && isUnit(file.statements[index]->opens);
  };
  for (const InactiveBranch& branch : file.source->inactiveBranches)
    // An `#ifdef` and an `#ifndef` may offer two headers between them.
    if (branch.untakenBranches > 0 && !isHeader(branch.statement) && !isHeader(size_t{branch.statement} - 1) &&
        leavesUnitOpen(file, branch))
      return &branch;
  return nullptr;
}

/// One that cuts through a broken statement of free form, and whose last line is not continued.
const InactiveBranch* findBranchWithEnding(const ParsedFile& file) {
  for (const InactiveBranch& branch : file.source->inactiveBranches) {
    if (branch.untakenBranches == 0 || branch.statement >= file.statements.size() ||
        !file.statements[branch.statement]->error)
      continue;
    const SourceStatement& cut = file.source->statements[branch.statement];
    if (cut.fixedForm || cut.extent.file != branch.lines.file || cut.extent.span.begin > branch.lines.span.begin)
      continue;
    if (const auto lines = linesOf(file, branch); !lines.empty() && !lines.back().ends_with('&'))
      return &branch;
  }
  return nullptr;
}

const InactiveBranch* findBranchWithMacro(const ParsedFile& file) {
  llvm::StringSet<> words;
  for (const auto& [statement, source] : llvm::zip(file.statements, file.source->statements))
    if (statement->error)
      forEachWord(source.text, [&](llvm::StringRef word) { words.insert(word); });
  if (words.empty())
    return nullptr;
  for (const InactiveBranch& branch : file.source->inactiveBranches)
    for (const std::string& line : linesOf(file, branch))
      if (words.contains(macroDefinedBy(line)) && llvm::none_of(macroDefinedBy(line), llvm::isLower))
        return &branch;
  return nullptr;
}

} // namespace

std::vector<std::string> linesOf(const ParsedFile& file, const InactiveBranch& branch) {
  std::vector<std::string> lines;
  bool continues = false;
  for (llvm::StringRef line : llvm::split(file.textOf(branch.lines.file).text(branch.lines.span), '\n')) {
    line.consume_back("\r");
    line = trimBlanks(line);
    line.consume_front_insensitive("!@cuf");
    line = trimBlanks(line.take_front(line.find('!')));
    if (line.empty())
      continue;
    if (continues && !line.starts_with("#"))
      lines.back() += line;
    else
      lines.push_back(line.str());
    continues = line.ends_with("&");
  }
  return lines;
}

llvm::StringRef fileIncludedBy(llvm::StringRef line) {
  line = line.ltrim("# \t");
  const bool includes =
      line.consume_front_insensitive("include") && llvm::StringRef("'\"<").contains(line.ltrim().take_front());
  return includes ? llvm::sys::path::filename(line.trim(" \t'\"<>")) : "";
}

Name moduleUsedBy(llvm::StringRef line) {
  if (const llvm::StringRef module = moduleForInclude(fileIncludedBy(line)); !module.empty())
    return Name::of(module);
  llvm::SmallVector<Name, 4> words;
  if (line.starts_with_insensitive("use"))
    forEachWord(line, [&](llvm::StringRef word) { words.push_back(Name::of(word)); });
  llvm::erase_if(words, [](Name word) { return word == "intrinsic"; });
  const bool hasOnly = llvm::any_of(words, [](Name word) { return word == "only"; });
  return words.size() > 1 && words.front() == "use" && !hasOnly ? words[1] : Name();
}

const InactiveBranch* findNeededBranch(const ParsedFile& file) {
  for (const auto find : {findBranchWithMacro, findBranchWithHeader, findBranchWithEnding})
    if (const InactiveBranch* branch = find(file))
      return branch;
  return nullptr;
}

InactiveCuda findInactiveCuda(const ParsedFile& file) {
  InactiveCuda result;
  llvm::StringSet<> macros;
  for (const InactiveBranch& branch : file.source->inactiveBranches) {
    for (const llvm::StringRef line : linesOf(file, branch)) {
      if (!hasCudaAttribute(line))
        continue;
      if (!result.firstBranch && !branch.enablingMacro.empty())
        result.firstBranch = &branch;
      if (const llvm::StringRef macro = macroDefinedBy(line); !macro.empty())
        macros.insert(macro);
      else if (line.ends_with("&") || line.starts_with("&") || line.starts_with(","))
        result.statements.insert(branch.statement);
      forEachWord(line, [&](llvm::StringRef word) { result.mentions.push_back({branch.statement, Name::of(word)}); });
    }
  }
  if (!macros.empty())
    markUsesOf(macros, file, result);
  return result;
}

} // namespace gpuls::fortran
