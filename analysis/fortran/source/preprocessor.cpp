#include "analysis/fortran/source/preprocessor.h"

#include "analysis/base/file_system.h"
#include "analysis/fortran/source/library_includes.h"
#include "analysis/fortran/source/source_form.h"

namespace gpuls::fortran {
namespace {

constexpr llvm::StringLiteral ignoredDirectives[] = {"line", "pragma", "ident", "sccs"};
constexpr size_t maxQuotedMessage = 200;

/// The name between the quotes or angle brackets that open `operand`.
std::optional<MappedView> headerName(MappedView operand) {
  if (operand.text.empty() || !(isQuoteMark(operand.text.front()) || operand.text.front() == '<'))
    return std::nullopt;
  const size_t close = operand.text.find(operand.text.front() == '<' ? '>' : operand.text.front(), 1);
  if (close == llvm::StringRef::npos || close == 1)
    return std::nullopt;
  return operand.slice(1, close);
}

} // namespace

Preprocessor::Preprocessor(LogicalSource& source, const FileSettings& settings, bool cuda, FileStore& files,
                           SourceFindings& findings)
    : source_(source), includes_(*source.files.front(), settings.includeDirs, files), findings_(findings),
      macros_(source, settings, cuda), expander_(macros_, source, findings), assumptions_(settings) {
  open(*source.files.front());
}

void Preprocessor::open(const SourceFile& file) {
  open_.push_back({FileLines(file, source_), ConditionalStack(source_, findings_), macros_.version()});
}

std::optional<MappedView> Preprocessor::nextLine(char quote) {
  while (!open_.empty() && !findings_.refused()) {
    OpenFile& current = open_.back();
    if (current.lines.atEnd()) {
      current.conditionals.onEndOfFile(current.lines.offset());
      open_.pop_back();
      continue;
    }
    const Span line = current.lines.take();
    const llvm::StringRef text = current.lines.file().text(line);
    const size_t first = skipBlanks(text);
    const Location start{current.lines.file().id(), {line.begin, line.begin}};
    if (first == text.size() || !findings_.checkSize(text.size(), source_limits::statementBytes, start, "a line has"))
      continue;
    if (text[first] == '#' && isDirective(text, first, quote)) {
      readDirective(line, line.begin + first);
    } else if (current.conditionals.active()) {
      if (current.lines.mayHoldCComment(line) && (source_.form == SourceForm::Free || !opensFixedComment(text.front())))
        return withoutCComments(line, quote);
      lineSegment_ = {0, start.file, line.begin};
      return MappedView{text, lineSegment_};
    }
  }
  return std::nullopt;
}

bool Preprocessor::isDirective(llvm::StringRef line, size_t hash, char quote) const {
  if (source_.form == SourceForm::Fixed)
    return !line.starts_with("     #");
  // A character constant may go on without a leading `&`.
  const llvm::StringRef name = wordAt(line, skipBlanks(line, hash + 1));
  return quote == 0 || name.starts_with("if") || name.starts_with("el") || name == "endif" || name == "include";
}

MappedView Preprocessor::withoutCComments(Span line, char quote) {
  FileLines& lines = open_.back().lines;
  const bool fixed = source_.form == SourceForm::Fixed;
  const uint32_t margin = fixed && lines.file().text(line).starts_with("     ") ? fixedMargin : 0;
  lineText_.clear();
  lines.readCode(line, line.begin + margin, quote, lineText_);
  return lineText_.view();
}

void Preprocessor::readDirective(Span line, uint32_t hash) {
  FileLines& lines = open_.back().lines;
  lineText_.clear();
  lines.readDirective({hash, line.end}, lineText_);
  const MappedView text = lineText_.view().trimmed();
  const DirectivePlace place{text.location(), line.begin, lines.offset()};
  directiveBytes_ += text.text.size();
  if (!findings_.checkSize(directiveBytes_, source_limits::directiveBytes, place.location, "directives add up to"))
    return;
  const size_t nameBegin = skipBlanks(text.text, 1);
  const llvm::StringRef spelling = wordAt(text.text, nameBegin);
  const MappedView operand = text.slice(nameBegin + spelling.size()).trimmed();
  const std::string name = spelling.lower();
  if (!obeyConditional(name, operand, place) && open_.back().conditionals.active())
    obey(name, operand, place.location);
}

bool Preprocessor::obeyConditional(llvm::StringRef name, MappedView operand, const DirectivePlace& place) {
  ConditionalStack& conditionals = open_.back().conditionals;
  const auto test = [&] {
    if (name.ends_with("def"))
      return testDefined(operand, !name.ends_with("ndef"), place.location);
    if (assumptions_.empty())
      return testExpression(operand, place.location);
    return Condition{.holds = assumptions_.decide(operand.text, [&](llvm::StringRef part) {
      const size_t begin = part.data() - operand.text.data();
      return !part.empty() && testExpression(operand.slice(begin, begin + part.size()), place.location).holds;
    })};
  };
  if (name == "if" || name == "ifdef" || name == "ifndef")
    conditionals.onIf(place, test);
  else if (name == "elif" || name == "elifdef" || name == "elifndef")
    conditionals.onElif(place, test);
  else if (name == "else")
    conditionals.onElse(place);
  else if (name == "endif")
    conditionals.onEndif(place);
  else
    return false;
  return true;
}

void Preprocessor::obey(llvm::StringRef name, MappedView operand, Location place) {
  const bool isLineMarker = name.empty() ? operand.text.empty() : llvm::isDigit(name.front());
  if (name == "define")
    define(operand, place);
  else if (name == "undef")
    macros_.undefine(wordAt(operand.text, 0));
  else if (name == "include" || name == "include_next")
    includeHeader(operand, place);
  else if (name == "pragma" && operand.text == "once")
    includedOnce_.push_back(place.file);
  else if (name == "error" || name == "warning")
    reportMessage(name, operand.text, place);
  else if (!isLineMarker && !llvm::is_contained(ignoredDirectives, name))
    reportUnknown(name, operand, place);
}

Condition Preprocessor::testExpression(MappedView text, Location place) {
  MappedText expanded;
  const Expansion expansion = expander_.expand(text, expanded, {.condition = true});
  Condition condition = evaluateCondition(expanded.view(), macros_);
  if (condition.malformed && !expansion.failed && !missesHeader_)
    findings_.report(source_rules::preprocessorError, place, "this condition is not an integer expression");
  condition.decidingMacro = source_.arena.save(condition.decidingMacro);
  return condition;
}

Condition Preprocessor::testDefined(MappedView operand, bool wanted, Location place) {
  if (operand.text.starts_with("("))
    operand = operand.slice(1).trimmed();
  const MappedView name = operand.slice(0, skipWord(operand.text, 0));
  if (name.text.empty()) {
    findings_.report(source_rules::preprocessorError, place, "expected the name of a macro");
    return {};
  }
  const Macro* macro = macros_.find(name.text);
  if (!assumptions_.empty())
    return {.holds = assumptions_.decide(("defined " + name.text).str(),
                                         [&](llvm::StringRef) { return macro != nullptr; }) == wanted};
  if (macro == nullptr)
    return {.holds = !wanted, .decidingMacro = source_.arena.save(name.text)};
  macros_.recordUse(*macro, name);
  return {.holds = wanted};
}

void Preprocessor::define(MappedView operand, Location place) {
  const Location name = operand.slice(0, skipWord(operand.text, 0)).location();
  if (macros_.define(operand.text, name))
    source_.macroDefinitions.push_back(name);
  else
    findings_.report(source_rules::preprocessorError, place,
                     "expected '#define NAME text' or '#define NAME(a, b) text'");
}

void Preprocessor::reportMessage(llvm::StringRef directive, llvm::StringRef message, Location place) {
  source_.hasErrorDirective |= directive == "error";
  findings_.report(source_rules::preprocessorMessage, place,
                   "#" + directive +
                       " is reached with the macros that gpuls knows: " + message.take_front(maxQuotedMessage));
}

void Preprocessor::reportUnknown(llvm::StringRef name, MappedView operand, Location place) {
  const bool isTemplate = name.empty() && (operand.text.starts_with(":") || operand.text.starts_with("!"));
  sawTemplateDirective_ |= isTemplate;
  if (std::exchange(reportedUnknown_, true))
    return;
  findings_.report(source_rules::unknownDirective, place,
                   isTemplate ? "fypp templates are not expanded, so results for this file are incomplete"
                              : "unknown preprocessor directive; such lines are skipped");
}

void Preprocessor::includeHeader(MappedView operand, Location place) {
  MappedText expanded;
  if (!headerName(operand)) {
    expander_.expand(operand, expanded);
    operand = expanded.view().trimmed();
  }
  if (const std::optional<MappedView> name = headerName(operand))
    include(*name, /*isHeader=*/true);
  else if (!wordAt(operand.text, 0).empty())
    skipInclude(operand, /*isHeader=*/true, "it is no file name; define the macro with -D or \"defines\"");
  else
    findings_.report(source_rules::preprocessorError, place, "expected '#include \"file\"' or '#include <file>'");
}

void Preprocessor::include(MappedView name, bool isHeader) {
  const Location place = name.location();
  // A dangling `&` may leave an INCLUDE line to be finished when no file is open.
  if (open_.empty())
    return;
  if (source_.inclusions.size() == source_limits::inclusions)
    return findings_.refuse(place, "there are more than " + llvm::Twine(source_limits::inclusions) + " includes");
  if (open_.size() == 1)
    outermostInclude_ = place;
  const auto& file = includes_.find(name.text, currentFile());
  source_.inclusions.push_back({place, file ? (*file)->id() : FileId::None, outermostInclude_});
  if (file.getError() == std::errc::no_such_file_or_directory)
    skipInclude(name, isHeader, "it was not found; add its folder with -I, or to \"includeDirs\" in .gpuls.json");
  else if (!file)
    skipInclude(name, isHeader, whyUnreadable(file.getError()));
  else if ((*file)->text().contains('\0'))
    skipInclude(name, isHeader, "it is UTF-16 or binary; save it as UTF-8");
  else if (!llvm::is_contained(includedOnce_, (*file)->id()))
    enter(*file, place);
}

void Preprocessor::enter(const SourceFilePtr& file, Location name) {
  // A file may include itself with other macros, as guarded headers and templates do.
  const auto repeats = [&](const OpenFile& other) {
    return other.lines.file().id() == file->id() && other.macroVersion == macros_.version();
  };
  if (llvm::any_of(open_, repeats))
    return findings_.report(source_rules::includeCycle, name, "this file is already being included");
  if (open_.size() > source_limits::includeDepth)
    return findings_.refuse(outermostInclude_,
                            "includes are nested more than " + llvm::Twine(source_limits::includeDepth) + " deep");
  includedBytes_ += file->text().size();
  if (!findings_.checkSize(includedBytes_, source_limits::includedBytes, outermostInclude_, "includes add up to"))
    return;
  // The text that was seen first stays, should the file change while it is read.
  const SourceFile* known = source_.findFile(file->id());
  open(known != nullptr ? *known : *source_.files.emplace_back(file));
}

void Preprocessor::skipInclude(MappedView name, bool isHeader, const llvm::Twine& advice) {
  const Location place = name.location();
  const bool isBuiltIn = !moduleForInclude(name.text).empty();
  if (!isBuiltIn && reportedMissing_.insert(name.text).second)
    findings_.report(source_rules::missingInclude, place,
                     "cannot include '" + name.text + "', so the names in it are unknown: " + advice);
  missesHeader_ |= isHeader && !isBuiltIn;
  MappedText text;
  text.append(name);
  missingIncludes_.push_back({.text = source_.arena.save(name.text),
                              .segments = source_.arena.copy(text.view().segments),
                              .extent = place,
                              .role = StatementRole::MissingInclude});
}

} // namespace gpuls::fortran
