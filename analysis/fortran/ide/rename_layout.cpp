#include "analysis/fortran/ide/rename_layout.h"

#include "analysis/fortran/ide/name_clash.h"
#include "analysis/fortran/source/characters.h"
#include "analysis/fortran/source/sentinel.h"
#include "analysis/fortran/source/source_form.h"

namespace gpuls::fortran {
namespace {

using Places = llvm::ArrayRef<NamePlace>;

/// Whether the code may end inside a character or Hollerith constant, which then has the blanks up to the last column.
bool mayEndInConstant(llvm::StringRef code) {
  for (size_t at = 0; at < code.size(); at = skipConstantOrCharacter(code, at)) {
    if (isQuoteMark(code[at]) && !code.substr(at + 1).contains(code[at]))
      return true;
    if (llvm::isDigit(code[at]) && code.substr(at + 1).starts_with_insensitive("h"))
      return true;
  }
  return false;
}

class Layout {
public:
  Layout(const SourceFile& file, LineLayout layout, llvm::StringRef newName)
      : file_(file), layout_(layout), newName_(newName) {}

  Renaming run(Places places) {
    const bool isFixed = layout_.form == SourceForm::Fixed;
    while (!places.empty() && result_.refusal.empty()) {
      sentinel_ = sentinelOf(lineOf(places.front()));
      size_t count = 1;
      while (count < places.size() &&
             file_.lineOf(places[count - 1].span.end) + (!isFixed && startsContinuation(places[count]) ? 1 : 0) ==
                 lineOf(places[count]))
        ++count;
      if (isInPreprocessorDirective(lineOf(places.front())))
        llvm::for_each(places.take_front(count), [&](const NamePlace& place) { edit(place.span, newName_.str()); });
      else if (isFixed)
        editFixedLine(places.take_front(count));
      else
        editFreeLine(places.take_front(count));
      places = places.drop_front(count);
    }
    if (!result_.refusal.empty())
      result_.edits.clear();
    return std::move(result_);
  }

private:
  uint32_t lineOf(const NamePlace& place) const { return file_.lineOf(place.span.begin); }
  Span lineAround(uint32_t offset) const { return file_.lineSpan(file_.lineOf(offset)); }
  void edit(Span span, std::string text) { result_.edits.push_back({{file_.id(), span}, std::move(text)}); }

  void checkBreakable(const NamePlace& place) {
    // Compilers differ in whether their own directives can be continued.
    const bool isCompilerDirective =
        !sentinel_.empty() && sentinelAt(sentinel_, layout_.form).role == StatementRole::CompilerDirective;
    if (place.isUnbreakable || isCompilerDirective)
      result_.refusal = withPlace(std::string("the line would grow too long, and cannot be continued inside ") +
                                      (isCompilerDirective ? "a compiler's directive" : "a macro"),
                                  file_, place.span.begin);
  }

  bool isInPreprocessorDirective(uint32_t line) const {
    while (line > 0 && file_.text(file_.lineSpan(line - 1)).rtrim().ends_with("\\"))
      --line;
    const llvm::StringRef text = file_.text(file_.lineSpan(line));
    return text.ltrim().starts_with("#") && !(layout_.form == SourceForm::Fixed && text.starts_with("     #"));
  }

  /// What each line of a directive or of conditional code must start with.
  llvm::StringRef sentinelOf(uint32_t line) const {
    const llvm::StringRef whole = file_.text(file_.lineSpan(line));
    const llvm::StringRef text = whole.ltrim();
    const bool isMarked = layout_.form == SourceForm::Fixed && !whole.empty() && opensFixedComment(whole.front());
    if (!isMarked && !text.starts_with("!"))
      return {};
    return text.take_front(std::max<uint32_t>(sentinelAt(text, layout_.form).size, isMarked ? 1 : 0));
  }

  /// Where the code of a place's line ends, ahead of a comment.
  uint32_t endOfCode(const NamePlace& place) const {
    return place.span.end + codeBeforeComment(file_.text({place.span.end, lineAround(place.span.end).end})).size();
  }

  /// Where column 7 is, of the line around the offset.
  uint32_t fixedCodeBegin(uint32_t offset) const {
    const Span line = lineAround(offset);
    const uint32_t begin = sentinel_.empty() ? line.begin : line.begin + skipBlanks(file_.text(line));
    return std::min<uint32_t>(offset,
                              begin + splitFixedLine(file_.text({begin, line.end}), sentinel_.size()).codeBegin);
  }

  /// How many columns lie ahead of the offset; a tab may stand for the margin.
  size_t fixedColumn(uint32_t offset) const { return fixedMargin + offset - fixedCodeBegin(offset); }

  /// The rest of the line keeps its columns wherever they count: for a sequence number, and for a continued constant.
  void editFixedLine(Places places) {
    const size_t columns = layout_.fixedLineLength.value_or(cardLineLength);
    const uint32_t end = endOfCode(places.back());
    const size_t width = fixedColumn(end);
    size_t newWidth = fixedColumn(places.front().span.begin) + end - places.front().span.begin;
    for (const NamePlace& place : places)
      newWidth += newName_.size() - place.span.size();
    const bool keepsColumns = (columns > 0 && std::max(width, newWidth) > columns) ||
                              mayEndInConstant(file_.text({places.back().span.end, end}));
    std::string newLine = (file_.lineEnd() + sentinel_).str();
    newLine.append(fixedMargin - 1 - std::min<size_t>(sentinel_.size(), fixedMargin - 1), ' ') += '&';
    for (const NamePlace& place : places) {
      const bool isOnOneLine = lineOf(place) == file_.lineOf(place.span.end);
      if (!keepsColumns) {
        edit(place.span, newName_.str());
      } else if (isOnOneLine && newName_.size() <= place.span.size()) {
        edit(place.span, newName_.str() + std::string(place.span.size() - newName_.size(), ' '));
      } else {
        checkBreakable(place);
        continueFixedLine(place.span, newLine);
      }
    }
  }

  /// Gives the name a line of its own.
  void continueFixedLine(Span name, const std::string& newLine) {
    std::string text = newName_.str();
    if (!trimBlanks(file_.text({name.end, lineAround(name.end).end})).empty())
      text += newLine + std::string(fixedColumn(name.end) - fixedMargin, ' ');
    // A line that is left blank would be a comment, and no longer start its statement.
    if (const uint32_t begin = fixedCodeBegin(name.begin); trimBlanks(file_.text({begin, name.begin})).empty())
      edit({begin, name.end}, std::move(text));
    else
      edit(name, newLine + text);
  }

  std::string freeLineStart() const { return (sentinel_ + (sentinel_.empty() ? "&" : " &")).str(); }
  std::string freeBreak() const { return "&" + file_.lineEnd().str() + freeLineStart(); }

  bool startsContinuation(const NamePlace& place) const {
    return file_.text().take_front(place.span.begin).ends_with(freeBreak());
  }

  /// How a name is set apart from what is around it.
  struct Breaks {
    bool before = false;
    bool after = false;
    /// It starts its line, and must give up the indentation.
    bool unindents = false;
  };

  /// For each place, if the names had these sizes and the line had no breaks ahead of them.
  std::vector<Breaks> breaksFor(Places places, llvm::function_ref<size_t(const NamePlace&)> sizeOf) const {
    const auto startOf = [&](const NamePlace& place) -> uint32_t {
      return place.span.begin - (startsContinuation(place) ? freeBreak().size() : 0);
    };
    const uint32_t first = startOf(places.front());
    const llvm::StringRef lead = file_.text({lineAround(first).begin, first});
    size_t column = lead.size();
    std::vector<Breaks> all;
    for (const auto [index, place] : llvm::enumerate(places)) {
      const bool isLast = index + 1 == places.size();
      // A further place may need an `&` ahead of it.
      const size_t rest = (isLast ? endOfCode(place) : startOf(places[index + 1]) + 1) - place.span.end;
      const auto overflows = [&] { return column + sizeOf(place) + rest > freeLineLength; };
      const bool startsLine = index == 0 && lead.ltrim().substr(sentinel_.size()).trim(" \t&0123456789").empty();
      Breaks& breaks = all.emplace_back(Breaks{.before = !startsLine && overflows()});
      breaks.unindents = startsLine && overflows() && lead.ends_with("  ");
      if (breaks.before || breaks.unindents)
        column = breaks.before ? freeLineStart().size() : lead.rtrim().size() + 1;
      breaks.after = overflows();
      column = (breaks.after ? freeLineStart().size() : column + sizeOf(place)) + rest - (isLast ? 0 : 1);
    }
    return all;
  }

  /// Breaks that the old name needed are laid out anew, so that renaming back restores the text. A line that is too
  /// long already is left as its project likes it.
  void editFreeLine(Places places) {
    const auto isTooLong = [&](const NamePlace& place) {
      return endOfCode(place) - lineAround(place.span.end).begin > freeLineLength;
    };
    const auto isBroken = [&](const NamePlace& place) { return startsContinuation(place); };
    const std::vector<Breaks> old = breaksFor(places, [](const NamePlace& place) { return place.span.size(); });
    const bool mayJoin =
        llvm::equal(llvm::map_range(old, std::mem_fn(&Breaks::before)), llvm::map_range(places, isBroken));
    const bool mayBreak = llvm::none_of(places, isTooLong);
    const std::vector<Breaks> wanted = breaksFor(places, [&](const NamePlace&) { return newName_.size(); });
    for (const auto [place, breaks] : llvm::zip_equal(places, wanted)) {
      Span span = place.span;
      std::string text = newName_.str();
      if (mayBreak && breaks.before && !isBroken(place))
        text.insert(0, freeBreak());
      else if (mayJoin && !breaks.before && isBroken(place))
        span.begin -= freeBreak().size();
      if (mayBreak && breaks.after)
        text += freeBreak();
      if (text != newName_)
        checkBreakable(place);
      while (mayBreak && breaks.unindents && file_.text().take_front(span.begin).ends_with("  "))
        --span.begin;
      edit(span, std::move(text));
    }
  }

  const SourceFile& file_;
  LineLayout layout_;
  llvm::StringRef newName_;
  /// Of the line at hand.
  llvm::StringRef sentinel_;
  Renaming result_;
};

} // namespace

Renaming replaceNames(const SourceFile& file, LineLayout layout, llvm::ArrayRef<NamePlace> places,
                      llvm::StringRef newName) {
  return Layout(file, layout, newName).run(places);
}

} // namespace gpuls::fortran
