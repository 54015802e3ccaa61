#include "analysis/fortran/format/format.h"

#include "analysis/fortran/format/file_layout.h"
#include "analysis/fortran/format/macros.h"
#include "analysis/fortran/format/sameness.h"
#include "analysis/fortran/source/source_form.h"
#include "analysis/fortran/syntax/parsed_file.h"

namespace gpuls::fortran {
namespace {

using format::Line;

llvm::Error refusal(const ParsedFile& parsed, Location place, const llvm::Twine& cause) {
  const SourceFile& file = parsed.mainFile();
  const std::string line =
      place.file == file.id() ? "line " + std::to_string(file.lineOf(place.span.begin) + 1) + ": " : "";
  return llvm::createStringError(line + cause);
}

/// What macros that are not known may explain is no reason to refuse, since such a statement keeps its blanks.
llvm::Error checkReadable(const ParsedFile& parsed) {
  const LogicalSource& source = *parsed.source;
  const FileId own = parsed.mainFile().id();
  for (const Diagnostic& finding : source.diagnostics)
    if (finding.location.file == own && (source.statements.empty() || finding.code == "syntax-error") &&
        finding.severity == Severity::Error)
      return refusal(parsed, finding.location, finding.message);
  if (parsed.lacksMacros || llvm::any_of(source.statements, std::mem_fn(&SourceStatement::mayUseUnknownMacros)))
    return llvm::Error::success();
  for (const auto [statement, text] : llvm::zip_equal(parsed.statements, source.statements))
    if (statement->error && text.role == StatementRole::Code && !text.conditional && text.extent.file == own)
      return refusal(parsed, text.extent, statement->error->message);
  for (const NestingFault& fault : parsed.nesting.faults)
    if (fault.kind == NestingFault::Kind::MissingEnd || fault.kind == NestingFault::Kind::Stray ||
        fault.kind == NestingFault::Kind::TooDeep)
      return refusal(parsed, source.statements[fault.statement].extent,
                     fault.kind == NestingFault::Kind::Stray ? "nothing is open that this could close or continue"
                                                             : "what opens here has no end");
  return llvm::Error::success();
}

/// Without what the two texts share at each end, so that an editor's cursor stays where it is.
TextEdit leastEdit(FileId file, const Line& line, llvm::StringRef text) {
  const auto front = static_cast<uint32_t>(std::ranges::mismatch(line.text, text).in1 - line.text.begin());
  const llvm::StringRef old = line.text.substr(front);
  text = text.substr(front);
  const auto back =
      static_cast<uint32_t>(std::mismatch(old.rbegin(), old.rend(), text.rbegin(), text.rend()).first - old.rbegin());
  return {{file, {line.span.begin + front, line.span.end - back}}, text.drop_back(back).str()};
}

std::vector<TextEdit> editsWithin(Span range, FileId file, llvm::ArrayRef<Line> lines, const format::Outline& outline,
                                  llvm::ArrayRef<std::string> texts) {
  const auto isTouched = [&](size_t index) {
    return lines[index].span.begin <= range.end && range.begin <= lines[index].span.end;
  };
  std::vector<bool> touchedPassages;
  touchedPassages.reserve(outline.passages.size());
  for (const format::Passage& passage : outline.passages)
    touchedPassages.push_back(llvm::any_of(passage.lines, isTouched));
  std::vector<TextEdit> edits;
  for (const auto [index, line, text, owner] : llvm::enumerate(lines, texts, outline.owners))
    if (line.text != text && (isTouched(index) || (owner != format::Passage::none && touchedPassages[owner])))
      edits.push_back(leastEdit(file, line, text));
  return edits;
}

SourceFilePtr edited(const SourceFile& file, llvm::ArrayRef<TextEdit> edits) {
  std::string text;
  uint32_t done = 0;
  for (const TextEdit& edit : edits) {
    text += file.text({done, edit.location.span.begin});
    text += edit.text;
    done = edit.location.span.end;
  }
  text += file.text().substr(done);
  return std::make_shared<const SourceFile>(file.id(), file.path(), std::move(text));
}

} // namespace

llvm::Expected<std::vector<TextEdit>> formatFortran(const SourceFilePtr& file, FileSettings settings, FileStore& files,
                                                    const CodeStyle& style, FormatScope scope) {
  // A broken line moves those below it, which is no change of a token.
  settings.macros.push_back({"__LINE__", "1"});
  const ParsedFilePtr parsed = parseFile(file, settings, files);
  if (llvm::Error error = scope.isTyping ? llvm::Error::success() : checkReadable(*parsed))
    return error;
  format::Page page{parsed->source->form, 0, file->lineEnd()};
  if (page.form == SourceForm::Fixed) {
    const uint32_t columns = settings.fixedLineLength ? *settings.fixedLineLength : detectFixedLineLength(*file);
    page.fixedColumns = columns > fixedMargin ? columns : unlimitedLineLength;
  }
  std::vector<Line> lines = format::scanLines(*file, page.form, page.fixedColumns);
  if (scope.isTyping) {
    page.cursorLine = file->lineOf(scope.range.end);
    if (page.cursorLine == lines.size())
      lines.push_back({.span = file->lineSpan(page.cursorLine)});
  }
  const llvm::StringSet<> macros = format::macroNamesIn(*parsed->source, lines, settings);
  format::Outline outline = format::outlineOf(lines, page.form, macros);
  page.knowsMacros = !format::hasUnreadHeader(*parsed->source, lines, file->id());
  if (!page.knowsMacros)
    format::keepSpacingOfLikelyMacros(lines, outline);
  else if (style.keywordCase)
    format::keepCaseOfMacros(lines, macros);
  std::vector<TextEdit> edits =
      editsWithin(scope.range, file->id(), lines, outline, format::layOutFile(lines, outline, style, page));
  if (edits.empty())
    return edits;

  const SourceFilePtr result = edited(*file, edits);
  if (!format::haveSameTokens(lines, format::scanLines(*result, page.form, page.fixedColumns)) ||
      !format::haveSameStatements(*parsed->source, *parseFile(result, settings, files, parsed.get())->source))
    return llvm::createStringError("a new layout would change what the compiler reads");
  return edits;
}

} // namespace gpuls::fortran
