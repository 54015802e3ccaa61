#include "analysis/fortran/ide/macro_text.h"

#include "analysis/fortran/ide/rename_layout.h"
#include "analysis/fortran/source/characters.h"
#include "analysis/fortran/source/source_form.h"

#include <set>

namespace gpuls::fortran {
namespace {

struct Definition {
  llvm::SmallVector<llvm::StringRef> parameters;
  llvm::StringRef body;
  /// From the macro's name to the end of the body.
  Span extent;
};

Definition definitionAt(const FileView& view, Location name) {
  const SourceFile& file = view.syntax.textOf(name.file);
  uint32_t line = file.lineOf(name.span.begin);
  while (line + 1 < file.lineCount() && file.text(file.lineSpan(line)).rtrim().ends_with("\\"))
    ++line;
  Definition definition{.extent = {name.span.begin, file.lineSpan(line).end}};
  definition.body = file.text({name.span.end, definition.extent.end});
  if (definition.body.consume_front("(")) {
    for (const llvm::StringRef parameter : llvm::split(definition.body.split(')').first, ','))
      definition.parameters.push_back(parameter.trim() == "..." ? "__VA_ARGS__" : parameter.trim(" \t\r\n\\."));
    definition.body = definition.body.split(')').second;
  }
  return definition;
}

/// The kind, if the word ends a constant such as `1.5e3_dp`. Else the word.
llvm::StringRef nameIn(llvm::StringRef word, llvm::StringRef before) {
  const bool followsDigitAndDot =
      before.ends_with(".") && before.size() > 1 && llvm::isDigit(before.drop_back().back());
  const bool isConstant =
      llvm::isDigit(word.front()) || followsDigitAndDot || (before.ends_with(".") && word.front() == '_');
  return isConstant && word.contains('_') ? word.split('_').second : word;
}

struct Word {
  FileId file;
  llvm::StringRef text;
  bool isParameter;
  /// It is pasted or quoted.
  bool isTransformed;
  /// It stands in another macro, which the first one uses.
  bool isNested;
};

class WordVisitor {
public:
  WordVisitor(const FileView& view, llvm::function_ref<void(const Word&)> visit) : view_(view), visit_(visit) {}

  void walk(Location name) {
    constexpr size_t mostMacros = 200;
    if (!name.valid() || seen_.size() > mostMacros || !seen_.insert(name).second)
      return;
    const bool isNested = seen_.size() > 1;
    const Definition definition = definitionAt(view_, name);
    const llvm::StringRef body = definition.body;
    size_t constantEnd = 0;
    for (size_t at = 0; at < body.size(); ++at) {
      if (at >= constantEnd && isQuoteMark(body[at]))
        constantEnd = skipConstantOrCharacter(body, at);
      const llvm::StringRef word = wordAt(body, at);
      if (word.empty())
        continue;
      const llvm::StringRef before = body.take_front(at);
      const llvm::StringRef after = body.drop_front(at + word.size());
      const bool isParameter = llvm::is_contained(definition.parameters, word);
      // The traditional preprocessor, which gfortran runs, replaces parameters in character constants too.
      if (const bool isQuoted = at < constantEnd; !isQuoted || isParameter)
        visit_({name.file, nameIn(word, before), isParameter,
                isQuoted || before.rtrim().ends_with("#") || after.ltrim().starts_with("##") ||
                    before.ends_with("/**/") || after.starts_with("/**/"),
                isNested});
      for (const Location& inner : view_.syntax.source->macroDefinitions)
        if (inner.span.size() == word.size() && view_.textAt(inner) == word)
          walk(inner);
      at += word.size() - 1;
    }
  }

private:
  const FileView& view_;
  llvm::function_ref<void(const Word&)> visit_;
  std::set<Location> seen_;
};

/// Those that start in the range.
llvm::ArrayRef<MacroUse> macroUsesIn(const FileView& view, FileId file, Span range) {
  const llvm::ArrayRef all(view.syntax.source->macroUses);
  const auto firstFrom = [&](uint32_t begin) {
    return std::ranges::lower_bound(all, Location{file, {begin, begin}}, {}, &MacroUse::name);
  };
  return {firstFrom(range.begin), firstFrom(range.end)};
}

/// Which argument the offset lies in, if the text starts with a list that reaches it.
std::optional<size_t> argumentAt(llvm::StringRef text, size_t offset) {
  size_t at = skipBlanks(text);
  if (!text.substr(at).starts_with("("))
    return std::nullopt;
  size_t index = 0;
  for (int depth = 0; at < offset; at = skipConstantOrCharacter(text, at)) {
    depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
    index += depth == 1 && text[at] == ',' ? 1 : 0;
    if (depth == 0)
      return std::nullopt;
  }
  return index;
}

} // namespace

std::vector<Location> placesInMacro(const FileView& view, Location definition, Name name) {
  std::vector<Location> places;
  const auto visit = [&](const Word& word) {
    if (word.isParameter || !word.text.equals_insensitive(name.str()))
      return;
    const auto begin = static_cast<uint32_t>(word.text.data() - view.syntax.textOf(word.file).text().data());
    places.push_back({word.file, {begin, begin + static_cast<uint32_t>(word.text.size())}});
  };
  WordVisitor(view, visit).walk(definition);
  return places;
}

bool expandsPastLastColumn(const FileView& view, Location use, Name name, size_t newSize) {
  const llvm::ArrayRef macros = macroUsesIn(view, use.file, {use.span.begin, use.span.begin + 1});
  const SourceFile& file = view.syntax.textOf(use.file);
  const Span line = file.lineSpan(file.lineOf(use.span.begin));
  if (macros.empty() || newSize <= name.str().size() || use.span.end > line.end)
    return false;
  const size_t columns = view.syntax.source->form == SourceForm::Free
                             ? freeLineLength
                             : view.analysis.settings.fixedLineLength.value_or(cardLineLength);
  const size_t width = use.span.begin - line.begin + macros.front().replacement.size() +
                       codeBeforeComment(file.text({use.span.end, line.end})).size();
  const size_t count = placesInMacro(view, macros.front().definition, name).size();
  return width <= columns && width + (count * (newSize - name.str().size())) > columns;
}

bool macroSpells(const FileView& view, Location use, Name name) {
  bool isSpelled = false;
  bool isPasted = false;
  const auto visit = [&](const Word& word) {
    if (!word.isParameter && word.text.equals_insensitive(name.str()))
      (word.isTransformed ? isPasted : isSpelled) = true;
  };
  for (const MacroUse& macro : macroUsesIn(view, use.file, {use.span.begin, use.span.begin + 1}))
    WordVisitor(view, visit).walk(macro.definition);
  return isSpelled && !isPasted;
}

MacroArgument macroArgumentAt(const FileView& view, Location name) {
  const StatementIndex statement = view.statementAt(name);
  MacroArgument result = MacroArgument::None;
  if (statement == noStatement || name.span.begin > view.extentOf(statement).span.end)
    return result;
  for (const MacroUse& macro : macroUsesIn(view, name.file, {view.extentOf(statement).span.begin, name.span.begin})) {
    const uint32_t end = macro.name.span.end;
    const auto index = argumentAt(view.syntax.textOf(name.file).text().substr(end), name.span.begin - end);
    const Definition definition =
        index && macro.definition.valid() ? definitionAt(view, macro.definition) : Definition();
    if (!index || definition.parameters.empty())
      continue;
    const llvm::StringRef parameter = definition.parameters[std::min(*index, definition.parameters.size() - 1)];
    bool isTransformed = false;
    const auto visit = [&](const Word& word) {
      isTransformed |= word.isParameter && word.isTransformed && (word.isNested || word.text == parameter);
    };
    WordVisitor(view, visit).walk(macro.definition);
    result = std::max(result, isTransformed ? MacroArgument::Transformed : MacroArgument::Copied);
  }
  return result;
}

std::vector<Location> placesInArguments(const FileView& view, const MacroUse& use, Name name) {
  const llvm::StringRef text = view.syntax.textOf(use.name.file).text();
  const size_t open = skipBlanks(text, use.name.span.end);
  const size_t close = text.substr(open).starts_with("(") ? findClosingParenthesis(text, open) : llvm::StringRef::npos;
  std::vector<Location> places;
  for (size_t at = open; at < close && close != llvm::StringRef::npos; at = skipWord(text, at) + 1)
    if (wordAt(text, at).equals_insensitive(name.str()))
      places.push_back({use.name.file, {static_cast<uint32_t>(at), static_cast<uint32_t>(at + name.str().size())}});
  return places;
}

bool isInMacroWithParameter(const FileView& view, Location place, llvm::StringRef parameter) {
  const llvm::ArrayRef all(view.syntax.source->macroDefinitions);
  const auto* after = llvm::upper_bound(all, place);
  if (after == all.begin() || after[-1].file != place.file)
    return false;
  const Definition definition = definitionAt(view, after[-1]);
  return definition.extent.contains(place.span) && llvm::is_contained(definition.parameters, parameter);
}

} // namespace gpuls::fortran
