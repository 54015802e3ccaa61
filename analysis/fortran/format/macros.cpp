#include "analysis/fortran/format/macros.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran::format {
namespace {

/// What follows the name of the directive, if the line is one.
std::optional<llvm::StringRef> operandOf(llvm::StringRef directive, const Line& line) {
  llvm::StringRef rest = line.text.ltrim("# \t");
  if (line.kind != Line::Kind::Foreign || !rest.consume_front(directive))
    return std::nullopt;
  return rest.ltrim();
}

bool hasLikelyMacro(const Line& line) {
  const auto isInvocation = [](const Token& name, const Token& next) {
    return name.kind == Token::Kind::Word && !name.isKeyword && next.is("(") && llvm::none_of(name.text, llvm::isLower);
  };
  return std::ranges::adjacent_find(line.tokens, isInvocation) != line.tokens.end();
}

} // namespace

llvm::StringSet<> macroNamesIn(const LogicalSource& source, llvm::ArrayRef<Line> lines, const FileSettings& settings) {
  llvm::StringSet<> names;
  for (const Location definition : source.macroDefinitions)
    names.insert(source.findFile(definition.file)->text(definition.span));
  for (const MacroSetting& macro : settings.macros)
    names.insert(llvm::StringRef(macro.name).split('(').first);
  for (const Line& line : lines)
    if (const auto definition = operandOf("define", line))
      names.insert(definition->take_while([](char c) { return llvm::isAlnum(c) || c == '_'; }));
  return names;
}

bool hasUnreadHeader(const LogicalSource& source, llvm::ArrayRef<Line> lines, FileId file) {
  const auto isInactiveInclude = [&](const Line& line) {
    return operandOf("include", line) && llvm::none_of(source.inclusions, [&](const Inclusion& inclusion) {
             return inclusion.name.file == file && line.span.touches(inclusion.name.span.begin);
           });
  };
  return llvm::any_of(source.statements, std::mem_fn(&SourceStatement::mayUseUnknownMacros)) ||
         llvm::any_of(lines, isInactiveInclude);
}

void keepCaseOfMacros(std::vector<Line>& lines, const llvm::StringSet<>& macros) {
  for (Line& line : lines)
    for (Token& token : line.tokens)
      token.isKeyword = token.isKeyword && !macros.contains(token.text) && !macros.contains(token.text.lower()) &&
                        !macros.contains(token.text.upper());
}

void keepSpacingOfLikelyMacros(llvm::ArrayRef<Line> lines, Outline& outline) {
  for (Passage& passage : outline.passages)
    passage.takesSpacing &= llvm::none_of(passage.lines, [&](size_t index) { return hasLikelyMacro(lines[index]); });
}

} // namespace gpuls::fortran::format
