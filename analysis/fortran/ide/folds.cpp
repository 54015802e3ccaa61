#include "analysis/fortran/ide/folds.h"

#include "analysis/fortran/ide/region_outline.h"
#include "analysis/fortran/syntax/branches.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

class Folder {
public:
  explicit Folder(const FileView& view) : view_(view), tree_(view.syntax), file_(view.text()) {}

  std::vector<Fold> run() {
    for (StatementIndex index = 0; index < tree_.statements.size(); ++index) {
      if (!isOwn(index))
        continue;
      const Span extent = view_.extentOf(index).span;
      if (tree_.statements[index]->opens != Construct::None)
        addConstruct(index);
      else if (tree_.statements[index]->kind == Kind::Use)
        addToRun(extent, Fold::Kind::Imports);
      else
        folds_.push_back({file_.lineOf(extent.begin), file_.lineOf(extent.end)});
    }
    for (const Location& comment : tree_.source->comments)
      if (comment.file == file_.id() &&
          file_.text({file_.lineSpan(file_.lineOf(comment.span.begin)).begin, comment.span.begin}).trim().empty())
        addToRun(comment.span, Fold::Kind::Comment);
    addConditionals();
    llvm::append_range(folds_, regionFolds(view_));
    std::erase_if(folds_, [](const Fold& fold) { return fold.lastLine <= fold.firstLine; });
    // An editor has one fold for each line, so the longest is kept.
    std::ranges::sort(folds_, {}, [](const Fold& fold) { return std::pair(fold.firstLine, ~fold.lastLine); });
    folds_.erase(std::ranges::unique(folds_, {}, &Fold::firstLine).begin(), folds_.end());
    return std::move(folds_);
  }

private:
  bool isOwn(StatementIndex index) const { return view_.extentOf(index).file == file_.id(); }
  uint32_t firstLineOf(StatementIndex index) const { return file_.lineOf(view_.extentOf(index).span.begin); }

  void addUpTo(uint32_t first, uint32_t next, Fold::Kind kind = Fold::Kind::Code) {
    if (next > first)
      folds_.push_back({first, next - 1, kind});
  }

  void addConstruct(StatementIndex opener) {
    const StatementIndex last = tree_.nesting.next[opener] - 1;
    const bool hasEnd = isOwn(last) && tree_.statements[last]->kind == Kind::End;
    const uint32_t endLine = hasEnd ? firstLineOf(last) : file_.lineOf(wholeExtent(tree_, opener).end) + 1;
    uint32_t branch = firstLineOf(opener);
    if (tree_.statements[opener]->opens == Construct::Select)
      addUpTo(branch, endLine);
    for (const StatementIndex index : tree_.children(opener))
      if (isOwn(index) && startsBranch(tree_.statements[index]->kind))
        addUpTo(std::exchange(branch, firstLineOf(index)), firstLineOf(index));
    addUpTo(branch, endLine);
  }

  void addToRun(Span span, Fold::Kind kind) {
    const Fold next{file_.lineOf(span.begin), file_.lineOf(span.end), kind};
    if (!folds_.empty() && folds_.back().kind == kind && folds_.back().lastLine + 1 >= next.firstLine)
      folds_.back().lastLine = next.lastLine;
    else
      folds_.push_back(next);
  }

  void addConditionals() {
    llvm::SmallVector<uint32_t> open;
    for (uint32_t line = 0; line < file_.lineCount(); ++line) {
      llvm::StringRef text = file_.text(file_.lineSpan(line)).ltrim();
      if (!text.consume_front("#"))
        continue;
      text = text.ltrim();
      if (!open.empty() && (text.starts_with("el") || text.starts_with("endif")))
        addUpTo(open.pop_back_val(), line, Fold::Kind::Region);
      if (text.starts_with("if") || text.starts_with("el"))
        open.push_back(line);
    }
  }

  const FileView& view_;
  const ParsedFile& tree_;
  const SourceFile& file_;
  std::vector<Fold> folds_;
};

} // namespace

std::vector<Fold> folds(const FileView& view) { return Folder(view).run(); }

} // namespace gpuls::fortran
