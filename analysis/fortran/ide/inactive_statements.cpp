#include "analysis/fortran/ide/inactive_statements.h"

#include "analysis/fortran/source/characters.h"
#include "analysis/fortran/source/source_form.h"

namespace gpuls::fortran {
namespace {

struct LineCode {
  /// A part of the line. It may end in a comment.
  llvm::StringRef text;
  bool isDirective = false;
  bool hasFixedMark = false;
};

/// A line of fixed form that compilers take for code when asked to.
bool isDebugLine(llvm::StringRef line) {
  return line.starts_with_insensitive("d") && line.size() > fixedMargin &&
         line.slice(1, fixedMargin - 1).split('\t').first.trim(" 0123456789").empty();
}

LineCode codeOf(llvm::StringRef line, bool isFixed) {
  if (isFixed && isDebugLine(line)) {
    const FixedFields fields = splitFixedLine(line, 1);
    return {.text = line.drop_front(fields.codeBegin), .hasFixedMark = fields.continues};
  }
  if (isFixed)
    if (const FixedFields fields = splitFixedLine(line); fields.continues && trimBlanks(fields.label).empty())
      return {.text = line.drop_front(fields.codeBegin), .hasFixedMark = true};
  const llvm::StringRef text = line.ltrim();
  const bool fixedComment = isFixed && !line.empty() && !llvm::isSpace(line.front()) && !llvm::isDigit(line.front());
  const bool hasSentinel = (fixedComment || text.starts_with("!")) &&
                           (text.drop_front().starts_with("$") || text.drop_front().starts_with("@"));
  if (text.starts_with("#") || (fixedComment && !hasSentinel))
    return {};
  if (!hasSentinel)
    return {.text = text};
  return {.text = text.drop_front(2).drop_while(llvm::isAlpha),
          .isDirective = text.size() > 2 && text[1] == '$' && llvm::isAlpha(text[2])};
}

class Joiner {
public:
  explicit Joiner(const FileView& view) : view_(view), isFixed_(view.syntax.source->form == SourceForm::Fixed) {}

  void add(Location line) {
    const llvm::StringRef whole = view_.textAt(line);
    const LineCode code = codeOf(whole, isFixed_);
    llvm::StringRef text = codeBeforeComment(code.text).ltrim();
    if (text.empty())
      return;
    const bool continues = mayContinue_ && (code.hasFixedMark || !isFixed_) &&
                           statements.back().line.file == line.file &&
                           statements.back().line.span.begin + statements.back().text.size() <= line.span.begin &&
                           statements.back().isDirective == code.isDirective;
    if (!continues)
      statements.push_back({.line = line, .isDirective = code.isDirective});
    mayContinue_ = isFixed_ || text.consume_back("&");
    text.consume_front("&");
    InactiveStatement& statement = statements.back();
    statement.text.resize(line.span.begin - statement.line.span.begin + (text.data() - whole.data()), ' ');
    statement.text += text;
  }

  void endStatement() { mayContinue_ = false; }

  std::vector<InactiveStatement> statements;

private:
  const FileView& view_;
  bool isFixed_;
  bool mayContinue_ = false;
};

} // namespace

std::vector<InactiveStatement> inactiveStatementsIn(const FileView& view) {
  const LogicalSource& source = *view.syntax.source;
  Joiner joiner(view);
  for (const InactiveBranch& branch : source.inactiveBranches) {
    const SourceFile& file = view.syntax.textOf(branch.lines.file);
    if (branch.lines.span.empty())
      continue;
    for (uint32_t line = file.lineOf(branch.lines.span.begin); line <= file.lineOf(branch.lines.span.end - 1); ++line)
      joiner.add({file.id(), file.lineSpan(line)});
    joiner.endStatement();
  }
  uint32_t lastLine = 0;
  for (const Location& comment : source.comments) {
    if (const llvm::StringRef text = view.textAt(comment).drop_front();
        !text.starts_with("$ ") && !text.starts_with("@") && !isDebugLine(view.textAt(comment)))
      continue;
    // A statement that goes on in active code ends here.
    const uint32_t line = view.syntax.textOf(comment.file).lineOf(comment.span.begin);
    if (std::exchange(lastLine, line) + 1 != line)
      joiner.endStatement();
    joiner.add(comment);
  }
  return std::move(joiner.statements);
}

} // namespace gpuls::fortran
