#include "analysis/fortran/slice/open_conditionals.h"

#include "analysis/fortran/source/characters.h"
#include "analysis/fortran/source/predefined_macros.h"

namespace gpuls::fortran {
namespace {

struct DirectiveLine {
  Span span;
  llvm::StringRef keyword;
  llvm::StringRef rest;
};

std::vector<DirectiveLine> directivesOf(const SourceFile& file) {
  std::vector<DirectiveLine> directives;
  for (uint32_t line = 0; line < file.lineCount(); ++line) {
    Span span = file.lineSpan(line);
    span.begin = std::min(std::max(span.begin, file.contentBegin()), span.end);
    if (!trimBlanks(file.text().slice(span.begin, span.end)).starts_with("#"))
      continue;
    while (file.text().slice(span.begin, span.end).ends_with("\\") && line + 1 < file.lineCount())
      span.end = file.lineSpan(++line).end;
    const llvm::StringRef text = trimBlanks(trimBlanks(file.text().slice(span.begin, span.end)).drop_front());
    const llvm::StringRef keyword = wordAt(text, 0);
    directives.push_back({span, keyword, trimBlanks(text.drop_front(keyword.size()).split("/*").first)});
  }
  return directives;
}

class Finder {
public:
  Finder(const LogicalSource& source, const Inclusion& header, const FileSettings& settings)
      : source_(source), header_(header), settings_(settings) {}

  std::vector<OpenConditional> run() {
    for (const SourceFilePtr& file : source_.files)
      search(*file);
    return std::move(found_);
  }

private:
  void search(const SourceFile& file) {
    const std::vector<DirectiveLine> directives = directivesOf(file);
    std::vector<OpenConditional> unclosed;
    for (const auto [index, directive] : llvm::enumerate(directives)) {
      const Location place{file.id(), directive.span};
      const bool opens = directive.keyword.starts_with("if");
      if (opens)
        unclosed.push_back({place, ""});
      if (unclosed.empty())
        continue;
      const bool isIncludeGuard = directive.keyword == "ifndef" && index == 0 && directives.size() > 1 &&
                                  directives[1].keyword == "define" && directives[1].rest == directive.rest;
      OpenConditional& current = unclosed.back();
      if ((opens || directive.keyword.starts_with("elif")) && !isIncludeGuard && current.macro.empty() &&
          followsHeader(place))
        current.macro = unsettledMacroIn(directive.rest, place);
      if (directive.keyword != "endif")
        continue;
      current.lines.span.end = directive.span.end;
      if (!current.macro.empty())
        found_.push_back(std::move(current));
      unclosed.pop_back();
    }
  }

  bool followsHeader(Location place) const {
    if (place.file == header_.name.file)
      return place.span.begin > header_.name.span.begin;
    const auto inclusion = std::ranges::find(source_.inclusions, place.file, &Inclusion::file);
    const Location inMain = inclusion == source_.inclusions.end() ? place : inclusion->outermost;
    return inMain.span.begin >= header_.outermost.span.begin;
  }

  std::string unsettledMacroIn(llvm::StringRef condition, Location place) const {
    for (size_t at = 0; at < condition.size();) {
      const llvm::StringRef word = wordAt(condition, at);
      if (!word.empty() && !llvm::isDigit(word.front()) && word != "defined" && !isSettled(word, place))
        return word.str();
      at += std::max<size_t>(word.size(), 1);
    }
    return "";
  }

  bool isSettled(llvm::StringRef macro, Location use) const {
    const auto settles = [&](Location definition) {
      const auto holdsIt = [&](const OpenConditional& open) {
        return open.lines.file == definition.file && open.lines.span.contains(definition.span);
      };
      return source_.findFile(definition.file)->text().slice(definition.span.begin, definition.span.end) == macro &&
             (definition.file != use.file || definition.span < use.span) && llvm::none_of(found_, holdsIt);
    };
    return llvm::any_of(settings_.macros, [&](const MacroSetting& setting) { return setting.name == macro; }) ||
           llvm::any_of(source_.macroDefinitions, settles) || isCompilerMacro(macro);
  }

  const LogicalSource& source_;
  const Inclusion& header_;
  const FileSettings& settings_;
  std::vector<OpenConditional> found_;
};

} // namespace

std::vector<OpenConditional> findOpenConditionals(const LogicalSource& source, const Inclusion& header,
                                                  const FileSettings& settings) {
  return Finder(source, header, settings).run();
}

} // namespace gpuls::fortran
