#include "analysis/fortran/source/free_form.h"
#include "analysis/fortran/source/skimmer.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

/// A statement is open between lines only if the last one ended in `&`.
class FreeFormReader {
public:
  explicit FreeFormReader(StatementBuilder& builder) : builder_(builder) {}

  void readLine(MappedView line) {
    start_ = line.slice(skipBlanks(line.text)).location();
    conditional_ = false;
    expanded_ = false;
    read(line);
  }

  /// Ends a statement whose continuation never came.
  void abandonStatement() {
    if (!builder_.isOpen())
      return;
    builder_.markDamaged();
    builder_.finish();
  }

private:
  void read(MappedView line) {
    const size_t first = skipBlanks(line.text);
    if (first == line.text.size())
      return;
    if (line.text[first] == '!')
      return readComment(line.slice(first));
    if (const auto expansion = expanded_ ? std::nullopt : builder_.expandLeadingMacro(line, first)) {
      expanded_ = true;
      return read(*expansion);
    }
    readCode(line, first, StatementRole::Code);
  }

  void readComment(MappedView comment) {
    const Sentinel sentinel = sentinelAt(comment.text, SourceForm::Free);
    const MappedView rest = comment.slice(sentinel.size);
    if (sentinel.kind == Sentinel::Kind::Directive && !builder_.isOpen(StatementRole::Code))
      return readCode(rest, skipBlanks(rest.text), sentinel.role);
    if (!builder_.admits(sentinel) || conditional_)
      return builder_.addComment(comment);
    conditional_ = true;
    read(rest);
  }

  void readCode(MappedView line, size_t first, StatementRole role) {
    const bool hasAmpersand = line.text.substr(first).starts_with("&");
    if (!builder_.isOpen(role)) {
      abandonStatement();
      builder_.begin(role, start_);
      labelled_ = first < line.text.size() && llvm::isDigit(line.text[first]);
      // Compilers pass over a needless `&`, which is left when the line before is in an inactive branch.
      line = line.slice(hasAmpersand ? first + 1 : first);
    } else if (hasAmpersand) {
      line = line.slice(first + 1);
      if (isCommentOrBlank(line) && builder_.quote() == 0)
        return void(builder_.scan(line));
      if (endsInMacroKeyword_ && !line.text.empty() && llvm::isAlpha(line.text.front()))
        builder_.appendBlank(line.slice(0, 1).location());
    } else if (builder_.quote() == 0) {
      line = separated(line, first);
    }
    if (conditional_)
      builder_.markConditional();
    // Free form has Hollerith constants only in the FORMAT statements of converted programs.
    appendCode(labelled_ ? builder_.withoutHolleriths(line, 0) : line);
  }

  static bool isCommentOrBlank(MappedView line) {
    const size_t first = skipBlanks(line.text);
    return first == line.text.size() || line.text[first] == '!';
  }

  /// Without a leading `&`, a line starts a new token.
  MappedView separated(MappedView line, size_t first) {
    if (first > 0)
      return line.slice(first - 1);
    if (!line.text.empty() && isWordCharacter(line.text.front()) && !builder_.text().ends_with(" "))
      builder_.appendBlank(line.slice(0, 1).location());
    return line;
  }

  bool endsInHeaderKeyword() const {
    llvm::StringRef text = builder_.text();
    return (text.consume_back_insensitive("subroutine") || text.consume_back_insensitive("function")) &&
           (text.empty() || !isWordCharacter(text.back()));
  }

  void appendCode(MappedView line) {
    CodePiece piece = builder_.scan(line);
    piece.hasMacro &= !expanded_;
    const llvm::StringRef code = piece.code.text.take_front(sizeWithoutTrailingBlanks(piece.code.text));
    const bool continued = code.ends_with("&") || (code.ends_with("\\") && piece.quote == 0);
    if (continued)
      piece.code = piece.code.slice(0, code.size() - 1);
    else if (builder_.takeWhole(piece))
      return;
    builder_.append(piece);
    endsInMacroKeyword_ = continued && (expanded_ || piece.hasMacro) && piece.quote == 0 && endsInHeaderKeyword();
    if (!continued && !(piece.hasMacro && builder_.dropTrailingAmpersand()))
      builder_.finish();
  }

  StatementBuilder& builder_;
  bool labelled_ = false;
  /// nvfortran does not run such a word into a name that follows the next line's `&`.
  bool endsInMacroKeyword_ = false;
  // Of the current line:
  Location start_;
  bool conditional_ = false;
  bool expanded_ = false;
};

} // namespace

void readFreeForm(Preprocessor& preprocessor, StatementBuilder& builder, Reading reading) {
  FreeFormReader reader(builder);
  Skimmer skimmer(preprocessor.macros());
  while (true) {
    if (reading == Reading::Headers && !builder.isOpen())
      preprocessor.skipLines([&](llvm::StringRef text) { return skimmer.bytesToSkip(text); });
    const std::optional<MappedView> line = preprocessor.nextLine(builder.quote());
    if (!line)
      break;
    reader.readLine(*line);
  }
  reader.abandonStatement();
}

} // namespace gpuls::fortran
