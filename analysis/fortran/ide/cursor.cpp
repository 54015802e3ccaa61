#include "analysis/fortran/ide/cursor.h"

#include "analysis/fortran/source/characters.h"
#include "analysis/fortran/source/sentinel.h"
#include "analysis/fortran/source/source_form.h"

namespace gpuls::fortran {
namespace {

/// Up to a comment, and after the last `;`.
void appendCode(std::string& statement, llvm::StringRef line) {
  for (size_t at = 0; at < line.size() && line[at] != '!';) {
    const size_t next = skipConstantOrCharacter(line, at);
    if (line[at] == ';')
      statement.clear();
    else
      statement += line.slice(at, next);
    at = next;
  }
}

llvm::StringRef withoutSentinel(llvm::StringRef line) {
  line = line.ltrim();
  return line.starts_with("!$") || line.starts_with("!@") ? line.drop_front(2).drop_while(llvm::isAlpha) : line;
}

/// Joins lines as the source form does. A line that starts a statement drops what came before.
class LineJoiner {
public:
  explicit LineJoiner(SourceForm form) : form_(form) {}

  void add(llvm::StringRef line) {
    if (form_ == SourceForm::Fixed) {
      const FixedFields fields = splitFixedLine(line);
      // Directives are continued between their clauses, mostly with no blank.
      if (!line.empty() && sentinelAt(line, form_).kind == Sentinel::Kind::Directive)
        text += ' ';
      line = fields.continues ? line.drop_front(fields.codeBegin) : line.ltrim(" \t0123456789");
      if (!fields.continues)
        restart();
    } else if (const llvm::StringRef before = llvm::StringRef(text).rtrim(); before.ends_with("&")) {
      text.resize(before.size() - 1);
      line = withoutSentinel(line).ltrim();
      if (!line.consume_front("&"))
        text += ' ';
    } else {
      restart();
    }
    appendCode(text, line);
  }

  std::string text;
  bool restarted = false;

private:
  void restart() {
    text.clear();
    restarted = true;
  }

  SourceForm form_;
};

} // namespace

std::optional<TypedStatement> typedBefore(const FileView& view, uint32_t offset) {
  const SourceFile& file = view.text();
  const LogicalSource& source = *view.syntax.source;
  const Location cursor{file.id(), {offset, offset}};
  const auto commentAround = [&](uint32_t at) {
    const auto after = llvm::lower_bound(source.comments, Location{file.id(), {at, at}});
    return after != source.comments.begin() && after[-1].file == file.id() && after[-1].span.touches(at);
  };
  const uint32_t cursorLine = file.lineOf(offset);
  if (commentAround(offset) || file.text(file.lineSpan(cursorLine)).ltrim().starts_with("#"))
    return std::nullopt;
  const StatementIndex index = view.statementAt(cursor);
  const uint32_t begin =
      index == noStatement ? file.lineSpan(cursorLine).begin : std::min(offset, view.syntax.locate(index).span.begin);
  const uint32_t firstLine = file.lineOf(begin);
  LineJoiner joiner(source.form);
  appendCode(joiner.text, file.text({begin, std::min(offset, file.lineSpan(firstLine).end)}));
  for (uint32_t line = firstLine + 1; line <= cursorLine; ++line) {
    const Span span = file.lineSpan(line);
    const llvm::StringRef text = file.text({span.begin, std::min(offset, span.end)});
    const auto indent = static_cast<uint32_t>(text.size() - text.ltrim().size());
    if (line == cursorLine ||
        !(text.trim().empty() || text.ltrim().starts_with("#") || commentAround(span.begin + indent + 1)))
      joiner.add(text);
  }
  const bool isOwn = index != noStatement && !joiner.restarted;
  // A directive that has only its sentinel so far is no statement.
  const Sentinel sentinel = sentinelAt(file.text(file.lineSpan(cursorLine)).ltrim(), source.form);
  const StatementRole role = isOwn                                        ? source.statements[index].role
                             : sentinel.kind == Sentinel::Kind::Directive ? sentinel.role
                                                                          : StatementRole::Code;
  if (!isOwn && role != StatementRole::Code && sentinelAt(joiner.text, source.form).kind == Sentinel::Kind::Directive)
    joiner.text.erase(0, sentinel.size);
  return TypedStatement{std::move(joiner.text), role, view.scopeAt(cursor)};
}

} // namespace gpuls::fortran
