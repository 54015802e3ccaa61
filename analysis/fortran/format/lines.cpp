#include "analysis/fortran/format/lines.h"

#include "analysis/base/format_marks.h"
#include "analysis/fortran/source/characters.h"
#include "analysis/fortran/source/line_cursor.h"
#include "analysis/fortran/source/source_form.h"

#include <llvm/Support/MathExtras.h>

namespace gpuls::fortran::format {
namespace {

using llvm::StringRef;
using Kind = Line::Kind;

uint32_t columnAfter(uint32_t column, StringRef blanks) {
  for (const char blank : blanks)
    column = blank == '\t' ? llvm::alignTo(column + 1, tabColumns) : column + 1;
  return column;
}

Kind kindOfDirective(StringRef afterHash) {
  const StringRef rest = trimBlanks(afterHash);
  const StringRef word = wordAt(rest, 0);
  if (word == "if" && trimBlanks(rest.substr(2).split("/*").first) == "0")
    return Kind::IfNever;
  if (word.starts_with("if"))
    return Kind::If;
  return word.starts_with("el") ? Kind::Else : word == "endif" ? Kind::EndIf : Kind::Foreign;
}

/// `5Hhello` may hold blanks and quotes that no token shows. In a format, it may follow `1X` with no comma.
bool startsHollerith(const Token& token, const Token* next) {
  if (token.kind != Token::Kind::Number)
    return false;
  return token.text.contains_insensitive('h') ||
         (llvm::isDigit(token.text.back()) && next && next->text.starts_with_insensitive("h"));
}

class Scanner {
public:
  Scanner(const SourceFile& file, SourceForm form, uint32_t fixedColumns)
      : file_(file), isFixed_(form == SourceForm::Fixed), fixedColumns_(fixedColumns) {}

  std::vector<Line> scan() {
    std::vector<Line> lines;
    size_t lastCode = SIZE_MAX;
    for (LineCursor cursor(file_); !cursor.atEnd();) {
      Line& line = lines.emplace_back(Line{.span = cursor.take()});
      line.text = file_.text(line.span);
      read(line);
      applyProtection(line);
      if (line.kind != Kind::Code)
        continue;
      if (lastCode != SIZE_MAX)
        join(lines[lastCode], line);
      lastCode = lines.size() - 1;
    }
    return lines;
  }

private:
  void read(Line& line) {
    const size_t first = skipBlanks(line.text);
    const StringRef content = line.text.substr(first);
    const bool goesOn = followsBackslash_ || line.span.begin < cCommentEnd_;
    if (!goesOn && content.starts_with("#") && !(isFixed_ && first == fixedMargin - 1)) {
      readDirective(line, content.drop_front());
    } else if (goesOn || neverDepth_ > 0) {
      line.kind = Kind::Foreign;
    } else if (content.empty()) {
      line.isProtected = line.text.find_first_not_of(" \t") != StringRef::npos;
    } else if (isFixed_) {
      readFixed(line, first);
    } else {
      readField(line, line.text);
    }
    followsBackslash_ = trimBlanks(line.text).ends_with("\\") && line.kind != Kind::Comment;
  }

  void readDirective(Line& line, StringRef afterHash) {
    line.kind = kindOfDirective(afterHash);
    const bool opens = line.kind == Kind::If || line.kind == Kind::IfNever;
    if (neverDepth_ == 0) {
      neverDepth_ = line.kind == Kind::IfNever ? 1 : 0;
    } else if (neverDepth_ == 1 && (line.kind == Kind::Else || line.kind == Kind::EndIf)) {
      neverDepth_ = 0;
    } else {
      neverDepth_ = neverDepth_ + (opens ? 1 : 0) - (line.kind == Kind::EndIf ? 1 : 0);
      line.kind = Kind::Foreign;
    }
    if (const size_t comment = afterHash.rfind("/*"); comment != StringRef::npos)
      skipCComment(afterHash.substr(comment));
  }

  void readFixed(Line& line, size_t first) {
    const FixedFields fields = splitFixedLine(line.text);
    if (opensFixedComment(line.text.front()) ||
        (line.text[first] == '!' && !(fields.continues && first + 1 == fields.codeBegin))) {
      line.kind = Kind::Comment;
      line.comment.text = trimBlanks(line.text);
      line.isProtected = true;
      return;
    }
    if (!fields.continues)
      quote_ = 0;
    line.hasMark = fields.continues;
    line.margin = line.text.take_front(fields.codeBegin);
    line.label = trimBlanks(fields.label);
    StringRef field = line.text.substr(fields.codeBegin);
    if (const StringRef card = field.take_front(fixedColumns_ - fixedMargin);
        codeBeforeComment(card) == card.take_front(sizeWithoutTrailingBlanks(card))) {
      line.sequence = field.slice(card.size(), sizeWithoutTrailingBlanks(field));
      field = card;
    }
    readField(line, field);
    line.kind = Kind::Code;
    // Blanks up to the last column belong to a constant that goes on.
    line.isProtected |= line.splitsToken || line.tokens.empty() || !line.ampersand.text.empty() ||
                        line.label.find_first_not_of("0123456789 ") != StringRef::npos;
  }

  void readField(Line& line, StringRef field) {
    line.kind = Kind::Code;
    uint32_t column = 0;
    for (StringRef rest = field;;) {
      const StringRef gap = rest.take_front(skipBlanks(rest));
      const bool resumesText = quote_ != 0 && (!line.tokens.empty() || isFixed_ || !trimBlanks(rest).starts_with("&"));
      if (gap.size() == rest.size())
        break;
      if (rest[gap.size()] == '!' && (!resumesText || (line.tokens.empty() && !isFixed_))) {
        line.comment = {.text = trimBlanks(rest), .gap = gap, .column = columnAfter(column, gap)};
        break;
      }
      if (!resumesText && rest.substr(gap.size()).starts_with("/*") && skipCComment(rest.substr(gap.size()))) {
        line.isProtected = true;
        rest = rest.substr(file_.text().begin() + cCommentEnd_ - rest.begin());
        continue;
      }
      Token token = resumesText ? restOfText(line, rest) : newToken(rest.substr(gap.size()));
      token.gap = resumesText ? StringRef() : gap;
      token.column = columnAfter(column, token.gap);
      column = token.column + token.text.size();
      rest = rest.substr(token.gap.size() + token.text.size());
      line.tokens.push_back(token);
    }
    finishField(line);
  }

  Token newToken(StringRef rest) {
    Token token = tokenAt(rest);
    if (token.kind == Token::Kind::Text && token.text.count(token.text.front()) % 2 == 1)
      quote_ = token.text.front();
    return token;
  }

  Token restOfText(Line& line, StringRef rest) {
    line.splitsToken = true;
    // Without a mark, the blanks ahead belong to the constant.
    line.isProtected |= line.tokens.empty();
    const StringRef text = rest.take_front(skipPastQuote(rest, 0, quote_));
    if (text.back() == quote_)
      quote_ = 0;
    return {Token::Kind::Text, text};
  }

  /// Takes the label and the trailing `&` out of the tokens.
  void finishField(Line& line) {
    std::vector<Token>& tokens = line.tokens;
    if (tokens.empty()) {
      line.kind = line.comment.text.empty() ? Kind::Foreign : Kind::Comment;
      line.indent = line.comment.column;
      return;
    }
    if (!isFixed_)
      line.hasMark = tokens.front().is("&");
    if (quote_ != 0) {
      line.splitsToken = true;
      line.isContinued = trimBlanks(tokens.back().text).ends_with("&");
      line.isProtected |= !line.isContinued;
      quote_ = line.isContinued || isFixed_ ? quote_ : '\0';
    } else if (tokens.back().is("&")) {
      line.isContinued = true;
      line.isProtected |= tokens.size() == 1;
      line.ampersand = tokens.back();
      tokens.pop_back();
    }
    if (!isFixed_ && !isOpen_ && !tokens.empty() && llvm::all_of(tokens.front().text, llvm::isDigit)) {
      line.label = tokens.front().text;
      tokens.erase(tokens.begin());
    }
    isOpen_ = line.isContinued;
    line.isProtected |= tokens.empty();
    for (const Token& token : tokens)
      line.isProtected |= startsHollerith(token, isFixed_ && &token != &tokens.back() ? &token + 1 : nullptr);
    line.indent = tokens.empty() ? 0 : tokens.front().column;
  }

  void join(Line& before, Line& line) const {
    if (isFixed_)
      before.isContinued = line.hasMark;
    else if (line.hasMark && line.tokens.size() > 1 && line.tokens[1].gap.empty() && before.ampersand.gap.empty())
      before.splitsToken = line.splitsToken = before.isContinued;
  }

  /// False if nothing closes it, so that it is no comment.
  bool skipCComment(StringRef opening) {
    const size_t close = file_.text().find("*/", opening.begin() - file_.text().begin() + 2);
    if (close != StringRef::npos)
      cCommentEnd_ = close + 2;
    return close != StringRef::npos;
  }

  /// `!&`, `!&<` and `!&>` are fprettify's marks.
  void applyProtection(Line& line) {
    const StringRef comment = line.comment.text;
    line.isProtected |= !isOn_ || comment.starts_with("!&") || trimBlanks(line.text).ends_with("\\");
    if (comment.starts_with("!&<") || comment.starts_with("!&>"))
      isOn_ = comment[2] == '>';
    isOn_ = formatSwitchIn(comment).value_or(isOn_);
    line.isProtected |= !isOn_ || line.kind > Kind::Code;
  }

  const SourceFile& file_;
  bool isFixed_;
  uint32_t fixedColumns_;
  /// Of the character constant that the last line of code left open.
  char quote_ = 0;
  bool isOpen_ = false;
  bool isOn_ = true;
  bool followsBackslash_ = false;
  size_t cCommentEnd_ = 0;
  /// How many conditionals are open from an `#if 0` on.
  unsigned neverDepth_ = 0;
};

} // namespace

std::vector<Line> scanLines(const SourceFile& file, SourceForm form, uint32_t fixedColumns) {
  return Scanner(file, form, fixedColumns).scan();
}

} // namespace gpuls::fortran::format
