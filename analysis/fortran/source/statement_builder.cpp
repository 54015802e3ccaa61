#include "analysis/fortran/source/statement_builder.h"

namespace gpuls::fortran {
namespace {

constexpr size_t maxLabelDigits = 5;

/// The name of the file, if the statement is an INCLUDE line.
std::optional<MappedView> includedName(MappedView statement) {
  if (statement.text.empty() || !isQuoteMark(statement.text.back()))
    return std::nullopt;
  // In fixed form, blanks may stand within the keyword.
  size_t at = 0;
  for (const char letter : llvm::StringRef("include")) {
    at = skipBlanks(statement.text, at);
    if (llvm::toLower(statement.text[at++]) != letter)
      return std::nullopt;
  }
  const MappedView name = statement.slice(at).trimmed();
  if (name.text.size() < 3 || !isQuoteMark(name.text.front()) ||
      name.text.find(name.text.front(), 1) != name.text.size() - 1)
    return std::nullopt;
  const MappedView inside = name.slice(1, name.text.size() - 1).trimmed();
  return inside.text.empty() ? std::nullopt : std::optional(inside);
}

/// Removes a label from the front of a statement.
uint32_t takeLabel(MappedView& text) {
  const llvm::StringRef digits = text.text.take_while(llvm::isDigit);
  const size_t rest = skipBlanks(text.text, digits.size());
  uint32_t label = 0;
  if (digits.empty() || digits.size() > maxLabelDigits || rest == text.text.size() || digits.getAsInteger(10, label))
    return 0;
  text = text.slice(rest);
  return label;
}

void appendWithoutBlanks(MappedView text, MappedText& output) {
  for (size_t at = 0; at < text.text.size(); at = skipBlanks(text.text, at)) {
    const size_t begin = at;
    while (at < text.text.size() && !isSourceBlank(text.text[at]))
      at = skipConstantOrCharacter(text.text, at);
    output.append(text.slice(begin, at));
  }
}

bool usesTemplateSyntax(llvm::StringRef text) {
  return text.starts_with("$:") || text.starts_with("@:") || text.contains("${") || text.contains("#{") ||
         text.contains("@{");
}

} // namespace

bool StatementBuilder::admits(Sentinel sentinel) {
  switch (sentinel.kind) {
  case Sentinel::Kind::CudaCode: source_.hasCufLines = true; return cuda_;
  case Sentinel::Kind::OpenAccCode: return openAcc_;
  case Sentinel::Kind::OpenMpCode: return openMp_;
  default: return false;
  }
}

void StatementBuilder::addComment(MappedView comment) {
  if (comment.usedSegments().front().macroLength == 0)
    source_.comments.push_back(comment.location());
}

std::optional<MappedView> StatementBuilder::expandLeadingMacro(MappedView line, size_t first) {
  const MacroTable& macros = preprocessor_.macros();
  if (!macros.someNameStartsWith(line.text[first]) || quote_ != 0 || !held_.empty() ||
      macros.find(wordAt(line.text, first)) == nullptr)
    return std::nullopt;
  const MappedView code = findCode(line, 0).code;
  expandedLine_.clear();
  const Expansion expansion = preprocessor_.expander().expand(code, expandedLine_, {.moreMayFollow = true});
  if (expansion.consumed < code.text.size() || expansion.failed)
    return std::nullopt;
  expandedLine_.append(line.slice(code.text.size()));
  return expandedLine_.view();
}

void StatementBuilder::begin(StatementRole role, Location start, uint32_t label) {
  finish();
  placeMissingIncludes();
  open_ = true;
  statement_ = {.extent = start,
                .label = label,
                .role = role,
                .fixedForm = source_.form == SourceForm::Fixed,
                .mayUseUnknownMacros = preprocessor_.missesHeader()};
}

CodePiece StatementBuilder::scan(MappedView line) {
  const CodePiece piece = findCode(line, quote_);
  if (piece.code.text.size() < line.text.size())
    addComment(line.slice(piece.code.text.size()));
  return piece;
}

CodePiece StatementBuilder::findCode(MappedView line, char quote) const {
  const MacroTable& macros = preprocessor_.macros();
  const llvm::StringRef text = line.text;
  CodePiece piece{.code = line};
  for (size_t at = 0; at < text.size(); ++at) {
    at = quote != 0 ? text.find(quote, at) : macros.notableBytes().find(text, at);
    if (at >= text.size())
      break;
    const char c = text[at];
    if (c == '!' && (source_.form == SourceForm::Fixed || !isInHollerith(text, at))) {
      piece.code = line.slice(0, at);
      break;
    }
    if (isQuoteMark(c))
      quote = quote == 0 ? c : '\0';
    else if (c == '/')
      piece.hasMacro |= text.substr(at).starts_with("/**/");
    else if (!isWordCharacter(c))
      piece.irregular = true;
    else
      piece.hasMacro |= macros.find(wordAt(text, at)) != nullptr;
  }
  piece.quote = quote;
  return piece;
}

void StatementBuilder::noteSkippedLines() {
  placeInactiveBranches();
  // Part of the statement is in a file that could not be read.
  statement_.damaged |= !preprocessor_.missingIncludes().empty();
}

void StatementBuilder::append(const CodePiece& piece) {
  findings_.checkSize(text().size(), source_limits::statementBytes, statement_.extent, "a statement has");
  noteSkippedLines();
  irregular_ |= piece.irregular;
  const char quoteBefore = std::exchange(quote_, piece.quote);
  if (!piece.hasMacro && held_.empty())
    return text_.append(piece.code);
  if (held_.empty())
    heldQuote_ = quoteBefore;
  held_.append(piece.code);
  expandHeld(/*moreMayFollow=*/true);
}

bool StatementBuilder::takeWhole(const CodePiece& piece) {
  if (!text_.empty() || !held_.empty() || piece.hasMacro || piece.irregular || piece.quote != 0)
    return false;
  noteSkippedLines();
  open_ = false;
  emit(piece.code);
  holleriths_.reset();
  return true;
}

void StatementBuilder::appendBlank(Location origin) { (held_.empty() ? text_ : held_).appendProduced(" ", origin); }

void StatementBuilder::expandHeld(bool moreMayFollow) {
  scratch_.clear();
  const Expansion expansion =
      preprocessor_.expander().expand(held_.view(), scratch_, {.quote = heldQuote_, .moreMayFollow = moreMayFollow});
  statement_.damaged |= expansion.failed;
  // A macro may have produced a comment character or a `;`.
  const CodePiece piece = findCode(scratch_.view(), std::exchange(heldQuote_, 0));
  text_.append(piece.code);
  irregular_ |= piece.irregular;
  MappedText rest;
  if (piece.code.text.size() == scratch_.text().size())
    rest.append(held_.view().slice(expansion.consumed));
  if (rest.empty())
    quote_ = piece.quote;
  held_ = std::move(rest);
}

bool StatementBuilder::dropTrailingAmpersand() {
  const llvm::StringRef code = text().take_front(sizeWithoutTrailingBlanks(text()));
  if (!held_.empty() || !code.ends_with("&"))
    return false;
  text_.truncate(code.size() - 1);
  return true;
}

bool StatementBuilder::holdsIncludeLine() const {
  return isOpen(StatementRole::Code) && quote_ == 0 && includedName(text_.view().trimmed());
}

void StatementBuilder::finish() {
  if (!std::exchange(open_, false))
    return;
  if (!held_.empty())
    expandHeld(/*moreMayFollow=*/false);
  if (quote_ != 0)
    closeConstant();
  if (irregular_)
    emitEach();
  else
    emit(text_.view());
  text_.clear();
  quote_ = 0;
  irregular_ = false;
  holleriths_.reset();
}

void StatementBuilder::finishSource() {
  finish();
  placeMissingIncludes();
  placeInactiveBranches();
}

void StatementBuilder::closeConstant() {
  const MappedView all = text_.view();
  if (holleriths_.isOpen())
    return text_.appendProduced("'", all.slice(all.text.size() - 1).location());
  // With `-Mnobackslash`, `\'` does not end a constant.
  const bool mayBeEscaped = all.text.contains("\\'") || all.text.contains("\\\"");
  if (std::exchange(statement_.damaged, true) || mayBeEscaped || statement_.role != StatementRole::Code)
    return;
  const size_t opening = all.text.rfind(quote_);
  findings_.report(source_rules::malformedLine, all.slice(opening).trimmed().location(),
                   "this character constant has no closing quote");
}

/// Splits the text at each `;`, and makes spaces of its other blanks.
void StatementBuilder::emitEach() {
  const MappedView all = text_.view();
  const bool damaged = std::exchange(statement_.damaged, false);
  size_t begin = 0;
  for (size_t at = 0; at < all.text.size(); at = skipConstantOrCharacter(all.text, at)) {
    if (isSourceBlank(all.text[at])) {
      text_.overwrite(at, ' ');
    } else if (all.text[at] == ';' && statement_.role == StatementRole::Code) {
      emit(all.slice(std::exchange(begin, at + 1), at));
      statement_.extent = {};
      statement_.label = 0;
    }
  }
  statement_.damaged = damaged;
  emit(all.slice(begin));
}

void StatementBuilder::emit(MappedView text) {
  text = text.trimmed();
  if (text.text.empty())
    return;
  SourceStatement statement = statement_;
  statement.extent = text.location();
  if (statement_.extent.file == statement.extent.file)
    statement.extent.span.begin = std::min(statement.extent.span.begin, statement_.extent.span.begin);
  if (statement.role == StatementRole::Code) {
    if (statement.label == 0 && llvm::isDigit(text.text.front()))
      statement.label = takeLabel(text);
    if (const auto name = includedName(text))
      return preprocessor_.includeFile(*name);
    statement.damaged |= preprocessor_.sawTemplateDirective() && usesTemplateSyntax(text.text);
  }
  if (source_.statements.size() == source_limits::statements)
    return findings_.refuse(statement.extent,
                            "there are more than " + llvm::Twine(source_limits::statements) + " statements");
  codeBytes_ += text.text.size();
  if (!findings_.checkSize(codeBytes_, source_limits::codeBytes, statement.extent, "the statements add up to"))
    return;
  store(statement, text);
  source_.statements.push_back(statement);
}

void StatementBuilder::store(SourceStatement& statement, MappedView text) {
  Segment only = text.segments.front();
  if (!statement.fixedForm && text.segments.size() == 1 && only.macroLength == 0) {
    only.fileBegin += text.base;
    text = {text.text, only};
  } else {
    scratch_.clear();
    statement.fixedForm ? appendWithoutBlanks(text, scratch_) : scratch_.append(text);
    text = scratch_.view();
  }
  statement.segments = source_.arena.copy(text.segments);
  const Segment& first = statement.segments.front();
  if (lastFile_ == nullptr || lastFile_->id() != first.file)
    lastFile_ = source_.findFile(first.file);
  const llvm::StringRef bytes = lastFile_->text().substr(first.fileBegin, text.text.size());
  statement.text = bytes.data() == text.text.data() || bytes == text.text ? bytes : source_.arena.save(text.text);
}

void StatementBuilder::placeInactiveBranches() {
  for (; placedBranches_ < source_.inactiveBranches.size(); ++placedBranches_)
    source_.inactiveBranches[placedBranches_].statement = source_.statements.size();
}

void StatementBuilder::placeMissingIncludes() {
  std::vector<SourceStatement>& missing = preprocessor_.missingIncludes();
  if (missing.empty())
    return;
  llvm::append_range(source_.statements, missing);
  missing.clear();
}

} // namespace gpuls::fortran
