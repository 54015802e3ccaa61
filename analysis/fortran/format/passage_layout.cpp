#include "analysis/fortran/format/passage_layout.h"

#include <llvm/ADT/DenseMap.h>

namespace gpuls::fortran::format {
namespace {

constexpr uint32_t ampersandColumns = 2;

class PassageLayout {
public:
  PassageLayout(llvm::ArrayRef<const Line*> lines, const PassageStyle& style) : lines_(lines), style_(style) {}

  std::vector<Row> run() {
    std::vector<Row> rows;
    for (const Line* line : lines_) {
      const uint32_t tail = line->ampersand.text.empty() ? 0 : ampersandColumns;
      const uint32_t oldEnd = line->tokens.back().end() + std::min<uint32_t>(tail, line->ampersand.gap.size() + 1);
      const uint32_t limit = std::min(std::max(style_.columns, oldEnd), style_.readColumns);
      Row& row = rows.emplace_back();
      uint32_t indent = indentOf(*line);
      for (llvm::ArrayRef<Token> rest = line->tokens; !rest.empty(); indent = std::max(indent, continuedIndent())) {
        const size_t count = style_.breaksLines ? tokensThatFit(rest, indent, tail) : rest.size();
        row.pieces.push_back(write(rest.take_front(count), indent));
        rest = rest.drop_front(count);
        if (row.pieces.back().end() + (rest.empty() ? tail : ampersandColumns) > limit)
          return {};
      }
    }
    return rows;
  }

private:
  uint32_t continuedIndent() const { return style_.indent + style_.continuation; }

  /// A line that starts under a token of an earlier one follows that token.
  uint32_t indentOf(const Line& line) const {
    const uint32_t first = lines_.front()->indent;
    if (&line == lines_.front())
      return style_.indent;
    if (style_.keepsSpacing)
      return std::max(line.indent + style_.indent, first) - first;
    if (line.indent <= first)
      return continuedIndent();
    return newColumns_.lookup_or(line.indent, line.indent - first + style_.indent);
  }

  llvm::StringRef gapAhead(const Token& token) const {
    if (style_.keepsSpacing || (&token - 1)->is("&"))
      return token.gap;
    return token.wantsGap ? " " : "";
  }

  Row::Piece write(llvm::ArrayRef<Token> tokens, uint32_t indent) {
    Row::Piece piece{indent};
    for (const Token& token : tokens) {
      if (&token != tokens.begin())
        piece.code += gapAhead(token);
      if (lines_.size() > 1)
        newColumns_[token.column] = std::max(piece.end(), style_.indent + 1);
      const KeywordCase wanted = token.isKeyword ? style_.keywordCase : KeywordCase::Keep;
      if (wanted == KeywordCase::Keep)
        piece.code += token.text;
      else
        piece.code += wanted == KeywordCase::Lower ? token.text.lower() : token.text.upper();
    }
    return piece;
  }

  /// All if they fit, or if no break would help. A break goes at a blank, in as few brackets as can be, and best
  /// after a comma.
  size_t tokensThatFit(llvm::ArrayRef<Token> tokens, uint32_t indent, uint32_t tail) const {
    size_t best = tokens.size();
    unsigned leastCost = UINT_MAX;
    uint32_t end = indent + tokens.front().text.size();
    for (size_t index = 1; index < tokens.size(); ++index) {
      const Token& token = tokens[index];
      const Token& before = tokens[index - 1];
      if (token.wantsGap && !before.is("&") && end + ampersandColumns <= style_.columns && end > continuedIndent()) {
        const bool leavesLineShort = end - indent < (style_.columns - indent) / 2;
        const bool startsOperand = token.kind != Token::Kind::Symbol && token.kind != Token::Kind::Dotted;
        const unsigned cost = (leavesLineShort ? 1000 : 0) + token.depth * 4 +
                              (before.is(",")  ? 0
                               : startsOperand ? 2
                                               : 1);
        if (cost <= leastCost) {
          leastCost = cost;
          best = index;
        }
      }
      end += gapAhead(token).size() + token.text.size();
      if (end > style_.columns)
        return best;
    }
    return end + tail <= style_.columns ? tokens.size() : best;
  }

  llvm::ArrayRef<const Line*> lines_;
  const PassageStyle& style_;
  /// By the column that the token had.
  llvm::DenseMap<uint32_t, uint32_t> newColumns_;
};

} // namespace

std::vector<Row> layOutPassage(llvm::ArrayRef<const Line*> lines, const PassageStyle& style) {
  return PassageLayout(lines, style).run();
}

} // namespace gpuls::fortran::format
