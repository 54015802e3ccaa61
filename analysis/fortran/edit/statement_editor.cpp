#include "analysis/fortran/edit/statement_editor.h"

#include "analysis/fortran/source/source_form.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

constexpr size_t fixedFormColumns = cardLineLength;
constexpr llvm::StringLiteral fixedFormContinuation = "     &";

bool shareLine(const ParsedFile& file, StatementIndex first, StatementIndex second) {
  if (second == 0 || second >= file.statements.size())
    return false;
  const Location before = file.source->statements[first].extent;
  const Location after = file.source->statements[second].extent;
  const SourceFile& source = file.textOf(before.file);
  return before.file == after.file && source.lineOf(before.span.end) >= source.lineOf(after.span.begin);
}

/// Whether no comment, conditional line or column rule is lost if the text goes.
bool canJoinLines(llvm::StringRef text, bool fixedForm) {
  return text.find_first_of("\r\n") == llvm::StringRef::npos ||
         (!fixedForm && text.find_first_of("!#") == llvm::StringRef::npos);
}

/// In free form. With an ampersand on both sides of the break, it may even fall in a string.
std::string withinFreeLine(llvm::StringRef indent, llvm::StringRef code, llvm::StringRef lineEnd) {
  if (indent.size() > freeLineLength / 2 || code.ltrim().starts_with("!"))
    return code.str();
  std::string rest = code.str();
  std::string text;
  while (indent.size() + rest.size() > freeLineLength) {
    const size_t room = freeLineLength - indent.size() - 1;
    const size_t comma = llvm::StringRef(rest).take_front(room).rfind(',');
    const size_t cut = comma != llvm::StringRef::npos && comma > room / 2 ? comma + 1 : room;
    text += (rest.substr(0, cut) + "&" + lineEnd + indent).str();
    rest = "  &" + rest.substr(cut);
  }
  return text + rest;
}

} // namespace

Edits together(std::initializer_list<Edits> parts) {
  Edits all;
  for (const Edits& part : parts) {
    if (part.empty())
      return {};
    llvm::append_range(all, part);
  }
  return all;
}

std::string StatementEditor::written(Span span) const {
  const Location place = statement_.locate(span);
  const llvm::StringRef bytes = file_.textOf(place.file).text(place.span);
  return (bytes.find_first_of("\r\n") == llvm::StringRef::npos ? bytes : statement_.text.slice(span.begin, span.end))
      .str();
}

std::string StatementEditor::cased(llvm::StringRef keywords) const {
  const Span own = file_.statements[index_]->keyword;
  llvm::StringRef sample = statement_.text.slice(own.begin, own.end).take_while(llvm::isAlpha);
  // An assignment has no keyword; the unit's END has.
  if (sample.empty())
    sample = file_.source->statements.back().text.take_while(llvm::isAlpha);
  return !sample.empty() && llvm::all_of(sample, llvm::isUpper) ? keywords.upper() : keywords.str();
}

/// In fixed form, text that would push the line past its last column goes on continuation lines.
std::string StatementEditor::withinColumns(Span replaced, llvm::StringRef text) const {
  const Span line = source_.lineSpan(source_.lineOf(replaced.begin));
  if (!statement_.fixedForm || statement_.role != StatementRole::Code || text.size() == replaced.size() ||
      (line.size() <= fixedFormColumns && line.size() + text.size() <= fixedFormColumns + replaced.size()))
    return text.str();
  const std::string newLine = (source_.lineEnd() + fixedFormContinuation).str();
  // The line keeps what fits, since one that is left blank would join the next to the statement before.
  const size_t kept =
      std::min(text.size(), fixedFormColumns - std::min<size_t>(replaced.begin - line.begin, fixedFormColumns));
  std::string wrapped = text.take_front(kept).str();
  for (size_t at = kept; at < text.size(); at += fixedFormColumns - fixedFormContinuation.size())
    wrapped += newLine + text.substr(at, fixedFormColumns - fixedFormContinuation.size()).str();
  // What follows keeps its columns, so that a sequence number stays past the last one.
  const size_t column = replaced.end - source_.lineSpan(source_.lineOf(replaced.end)).begin;
  if (text.empty())
    return std::string(replaced.size(), ' ');
  if (replaced.end < line.end)
    wrapped += newLine + std::string(column - std::min(column, fixedFormContinuation.size()), ' ');
  return wrapped;
}

Edits StatementEditor::replace(Span span, llvm::StringRef text) const {
  Location place = statement_.locate(span);
  if (span.empty() && span.begin > 0) {
    // Next to the character before it, not at the start of a continuation line.
    place = statement_.locate({span.begin - 1, span.begin});
    place.span.begin = place.span.end;
    if (!statement_.isVerbatim({span.begin - 1, span.begin}) && span.begin < statement_.text.size() &&
        statement_.locate({span.begin, span.begin + 1}).span.begin < place.span.end)
      return {};
  } else if (span.empty()) {
    place = statement_.locate({0, 1});
    place.span.end = place.span.begin;
  } else if (!statement_.isVerbatim(span) || !canJoinLines(source_.text(place.span), statement_.fixedForm)) {
    return {};
  }
  if (place.file != source_.id())
    return {};
  return {{place, withinColumns(place.span, text)}};
}

Edits StatementEditor::removeItem(Span item) const {
  const llvm::StringRef before = statement_.text.take_front(item.begin).rtrim();
  const llvm::StringRef after = statement_.text.drop_front(item.end).ltrim();
  const auto startOf = [&](llvm::StringRef rest) {
    return static_cast<uint32_t>(statement_.text.size() - rest.size());
  };
  // Its neighbour may stand on a line that is not always compiled.
  if (const Location all = statement_.extent;
      statement_.conditional && source_.text(all.span).find_first_of("\r\n") != llvm::StringRef::npos)
    return {};
  if (before.ends_with(","))
    return replace({static_cast<uint32_t>(before.drop_back().rtrim().size()), item.end}, "");
  return replace({item.begin, startOf(after.starts_with(",") ? after.drop_front().ltrim() : after)}, "");
}

bool StatementEditor::startsItsLine() const { return index_ == 0 || !shareLine(file_, index_ - 1, index_); }

bool StatementEditor::endsItsLine(StatementIndex index) const { return !shareLine(file_, index, index + 1); }

Location StatementEditor::wholeLines() const {
  const StatementIndex last = file_.nesting.next[index_] - 1;
  const Location end = file_.source->statements[last].extent;
  if (!startsItsLine() || !endsItsLine(last) || end.file != source_.id())
    return {};
  return {source_.id(), {firstLine().begin, source_.lineSpan(source_.lineOf(end.span.end) + 1).begin}};
}

Edits StatementEditor::removeWhole() const {
  if (statement_.label || !statement_.isVerbatim({0, 1}))
    return {};
  if (const Location lines = wholeLines(); lines.valid())
    return {{lines, ""}};
  return file_.nesting.next[index_] == index_ + 1 ? Edits{{statement_.extent, ""}} : Edits();
}

std::string StatementEditor::asLines(llvm::ArrayRef<std::string> lines) const {
  const Span line = firstLine();
  const llvm::StringRef lead = source_.text({line.begin, std::max(line.begin, statement_.locate({0, 1}).span.begin)});
  std::string indent = lead.str();
  // A label or another statement gives way to blanks; the sentinel of a conditional line stays.
  if (!statement_.conditional || statement_.label || !startsItsLine())
    indent = lead.take_while(llvm::isSpace).str();
  if (statement_.label && startsItsLine() && !statement_.conditional)
    indent.resize(lead.size(), ' ');
  if (statement_.fixedForm && indent.size() < fixedFormContinuation.size() && !llvm::StringRef(indent).contains('\t'))
    indent.resize(fixedFormContinuation.size(), ' ');
  std::string text;
  for (const std::string& next : lines) {
    std::string full = statement_.fixedForm && llvm::StringRef(next).ltrim().starts_with("!")
                           ? llvm::StringRef(next).ltrim().str()
                           : indent + (statement_.fixedForm ? next : withinFreeLine(indent, next, source_.lineEnd()));
    while (statement_.fixedForm && full.size() > fixedFormColumns) {
      text += full.substr(0, fixedFormColumns) + source_.lineEnd().str();
      full = fixedFormContinuation.str() + full.substr(fixedFormColumns);
    }
    text += full + source_.lineEnd().str();
  }
  return text;
}

Edits StatementEditor::insertBefore(llvm::ArrayRef<std::string> lines) const {
  if (!startsItsLine())
    return llvm::any_of(lines, [](llvm::StringRef line) { return line.contains('!'); })
               ? Edits()
               : insert(0, llvm::join(lines, "; ") + "; ");
  return {{{source_.id(), {firstLine().begin, firstLine().begin}}, asLines(lines)}};
}

Edits StatementEditor::insertAfter(llvm::ArrayRef<std::string> lines) const {
  if (!endsItsLine(index_))
    return insert(statement_.text.size(), "; " + llvm::join(lines, "; "));
  const uint32_t end = source_.lineSpan(source_.lineOf(statement_.extent.span.end)).end;
  const std::string text = asLines(lines);
  return {{{source_.id(), {end, end}},
           (source_.lineEnd() + llvm::StringRef(text).drop_back(source_.lineEnd().size())).str()}};
}

} // namespace gpuls::fortran
