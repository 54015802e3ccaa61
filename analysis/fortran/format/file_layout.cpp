#include "analysis/fortran/format/file_layout.h"

#include "analysis/fortran/format/passage_layout.h"
#include "analysis/fortran/source/source_form.h"

#include <llvm/ADT/Sequence.h>

namespace gpuls::fortran::format {
namespace {

class FileLayout {
public:
  FileLayout(llvm::ArrayRef<Line> lines, const Outline& outline, const CodeStyle& style, const Page& page)
      : lines_(lines), outline_(outline), style_(style), page_(page), isFixed_(page.form == SourceForm::Fixed),
        tables_(findTables(lines, outline)), indentation_(indentationOf(lines, outline, tables_, page.form, style)),
        rows_(lines.size()), ends_(lines.size()) {}

  std::vector<std::string> run() {
    for (const auto [index, passage] : llvm::enumerate(outline_.passages))
      place(passage, tables_[index]);
    for (const auto [row, end] : llvm::zip_equal(rows_, ends_))
      end = row.pieces.empty() ? 0 : row.pieces.back().end();
    const std::vector<uint32_t> ampersands = align(&Line::ampersand);
    const std::vector<uint32_t> comments = align(&Line::comment);
    std::vector<std::string> texts(lines_.size());
    const Line* nextCode = nullptr;
    for (size_t index = lines_.size(); index-- > 0;) {
      const Line& line = lines_[index];
      if (!rows_[index].pieces.empty())
        texts[index] = codeText(index, ampersands[index], comments[index]);
      else if (line.kind == Line::Kind::Blank && !line.isProtected)
        texts[index] =
            index == page_.cursorLine ? std::string(isFixed_ ? fixedMargin : 0, ' ') + blanks(typingIndent(index)) : "";
      else if (line.kind == Line::Kind::Comment && !line.isProtected)
        texts[index] =
            blanks(comments[index] ? comments[index] : commentIndent(index, nextCode)) + line.comment.text.str();
      else
        texts[index] = line.text;
      nextCode = line.kind == Line::Kind::Code ? &line : nextCode;
    }
    return texts;
  }

private:
  uint32_t indentAt(Passage::Place place) const {
    return place.opener == Passage::none ? 0 : levels_[place.opener] + indentation_.of(place.step);
  }

  uint32_t lineLength() const { return style_.lineLength.value_or(freeLineLength); }

  /// What fits the standard's line must still do so, whatever length the style or this build allows.
  uint32_t lineLengthFor(uint32_t oldEnd) const {
    const uint32_t standard = isFixed_ ? cardLineLength : freeLineLength;
    return oldEnd <= standard ? std::min(standard, lineLength()) : lineLength();
  }

  uint32_t columnsFor(llvm::ArrayRef<const Line*> lines) const {
    uint32_t oldEnd = 0;
    for (const Line* line : lines)
      oldEnd = std::max(oldEnd, (line->ampersand.text.empty() ? line->tokens.back() : line->ampersand).end());
    if (!isFixed_)
      return lineLengthFor(oldEnd);
    return std::min(lineLengthFor(fixedMargin + oldEnd), page_.fixedColumns) - fixedMargin;
  }

  void place(const Passage& passage, bool isTable) {
    llvm::SmallVector<const Line*> lines;
    for (const size_t index : passage.lines)
      lines.push_back(&lines_[index]);
    const Line& first = *lines.front();
    levels_.push_back(style_.keepsIndentation == true ? first.indent : indentAt(passage.place));
    if (llvm::any_of(lines, std::mem_fn(&Line::isProtected)))
      return;
    const bool keepsSpacing = isTable || !passage.takesSpacing || style_.keepsSpacing == true;
    PassageStyle style{
        .indent = std::max<uint32_t>(levels_.back(), isFixed_ || first.label.empty() ? 0 : first.label.size() + 1),
        .continuation = indentation_.width * (indentation_.usesTabs ? 1 : 2),
        .columns = columnsFor(lines),
        .readColumns = isFixed_ ? page_.fixedColumns - fixedMargin : UINT32_MAX,
        .breaksLines = !keepsSpacing && !isFixed_ && page_.knowsMacros,
        .keepsSpacing = keepsSpacing,
        .keywordCase = page_.knowsMacros ? style_.keywordCase.value_or(KeywordCase::Keep) : KeywordCase::Keep};
    std::vector<Row> rows = layOutPassage(lines, style);
    style.keepsSpacing = true;
    style.breaksLines = false;
    // What does not fit keeps its blanks, and then its place too.
    for (const uint32_t indent : {style.indent, first.indent})
      if (rows.empty()) {
        style.indent = indent;
        rows = layOutPassage(lines, style);
      }
    for (auto [index, row] : llvm::zip(passage.lines, rows))
      rows_[index] = std::move(row);
  }

  /// The new column of each trailing `&`, or of each comment, and `ends_` moves past it. Those that stood under each
  /// other still do. 0 for a line that has none, and for a comment line that continues no trailing comment.
  std::vector<uint32_t> align(Token Line::* part) {
    std::vector<uint32_t> columns(lines_.size());
    for (size_t begin = 0, end = 1; begin < lines_.size(); begin = end++) {
      const Token& first = lines_[begin].*part;
      if (first.text.empty() || rows_[begin].pieces.empty())
        continue;
      const auto joins = [&](size_t index) {
        const Token& token = lines_[index].*part;
        const bool moves =
            !rows_[index].pieces.empty() || (lines_[index].kind == Line::Kind::Comment && !lines_[index].isProtected);
        return moves && !token.text.empty() && token.column == first.column;
      };
      const auto isPadded = [&](size_t index) { return (lines_[index].*part).gap.size() > 1; };
      while (end < lines_.size() && joins(end))
        ++end;
      const auto group = llvm::seq(begin, end);
      // Ampersands often stand in one column throughout a file, while comments keep their distance from the code.
      uint32_t longest = 0;
      size_t leastGap = first.gap.size();
      for (const size_t index : group)
        if (!rows_[index].pieces.empty()) {
          longest = std::max(longest, ends_[index]);
          leastGap = std::min(leastGap, (lines_[index].*part).gap.size());
        }
      const uint32_t shared =
          part == &Line::comment ? longest + std::max<uint32_t>(leastGap, 1) : std::max(first.column, longest + 1);
      const bool isShared = end - begin > 1 && llvm::any_of(group, isPadded) &&
                            (part == &Line::comment || shared < lineLengthFor(first.end()));
      for (const size_t index : group) {
        const Token& token = lines_[index].*part;
        uint32_t gap = std::max<uint32_t>(token.gap.size(), 1);
        if (part == &Line::ampersand && lines_[index].splitsToken)
          gap = token.gap.size();
        else if (part == &Line::ampersand && ends_[index] + gap >= lineLengthFor(token.end()))
          gap = 1;
        columns[index] = isShared && !lines_[index].splitsToken ? shared : ends_[index] + gap;
        ends_[index] = columns[index] + token.text.size();
      }
    }
    return columns;
  }

  std::string blanks(uint32_t columns) const {
    const uint32_t tabs = indentation_.usesTabs ? columns / tabColumns : 0;
    return std::string(tabs, '\t') + std::string(columns - tabs * tabColumns, ' ');
  }

  std::string codeText(size_t index, uint32_t ampersand, uint32_t comment) const {
    const Line& line = lines_[index];
    const std::vector<Row::Piece>& pieces = rows_[index].pieces;
    std::string text = isFixed_ ? line.margin.str() : line.label.str();
    text += isFixed_ || line.label.empty() ? blanks(pieces.front().indent)
                                           : std::string(pieces.front().indent - text.size(), ' ');
    text += pieces.front().code;
    for (const Row::Piece& piece : llvm::drop_begin(pieces))
      text += " &" + page_.lineEnd.str() + blanks(piece.indent) + piece.code;
    uint32_t end = pieces.back().end();
    const auto append = [&](llvm::StringRef tail, uint32_t column) {
      if (tail.empty())
        return;
      text += std::string(column - end, ' ') + tail.str();
      end = column + tail.size();
    };
    append(line.ampersand.text, ampersand);
    append(line.comment.text, comment);
    append(line.sequence, page_.fixedColumns - fixedMargin);
    return text;
  }

  /// How far the passage's first line has moved.
  int64_t shiftOf(size_t passage) const {
    const size_t first = outline_.passages[passage].lines.front();
    return rows_[first].pieces.empty() ? 0 : int64_t{rows_[first].pieces.front().indent} - lines_[first].indent;
  }

  uint32_t typingIndent(size_t index) const {
    const size_t owner = outline_.owners[index];
    return owner == Passage::none || isFixed_ ? indentAt(outline_.places[index])
                                              : levels_[owner] + 2 * indentation_.width;
  }

  /// One in the first column stays there, since that is how code is commented out and how many write directives.
  uint32_t commentIndent(size_t index, const Line* nextCode) const {
    const Line& line = lines_[index];
    if (line.indent == 0 || style_.keepsIndentation == true)
      return line.indent;
    uint32_t indent = indentAt(outline_.places[index]);
    if (const size_t owner = outline_.owners[index]; owner != Passage::none)
      indent = std::max<int64_t>(line.indent + shiftOf(owner), 0);
    else if (nextCode && nextCode->indent == line.indent && nextCode->label.empty())
      indent = line.indent + shiftOf(outline_.owners[nextCode - lines_.begin()]);
    const bool isCode = line.comment.text.starts_with("!$") || line.comment.text.starts_with("!@");
    const bool fits = indent <= line.indent || indent + line.comment.text.size() <= lineLengthFor(line.comment.end());
    return isCode && !fits ? line.indent : indent;
  }

  llvm::ArrayRef<Line> lines_;
  const Outline& outline_;
  const CodeStyle& style_;
  const Page& page_;
  bool isFixed_;
  std::vector<bool> tables_;
  Indentation indentation_;
  /// By passage: its indentation, even if it could not take it.
  std::vector<uint32_t> levels_;
  std::vector<Row> rows_;
  /// By line: where what has been placed so far ends.
  std::vector<uint32_t> ends_;
};

} // namespace

std::vector<std::string> layOutFile(llvm::ArrayRef<Line> lines, const Outline& outline, const CodeStyle& style,
                                    const Page& page) {
  return FileLayout(lines, outline, style, page).run();
}

} // namespace gpuls::fortran::format
