#include "analysis/fortran/syntax/parsed_file.h"

#include "analysis/fortran/source/source_findings.h"
#include "analysis/fortran/source/source_form.h"
#include "analysis/fortran/syntax/parser.h"

#include <llvm/ADT/CachedHashString.h>
#include <llvm/ADT/DenseMap.h>

namespace gpuls::fortran {

/// Trees by statement text. It only grows, so earlier versions of a file stay valid.
class StatementCache {
public:
  const Statement* get(const SourceStatement& source, uint32_t& parsed) {
    const auto flavour =
        static_cast<unsigned>(source.role) * 4 + (source.fixedForm ? 1 : 0) + (Parser::hasTellingBlank(source) ? 2 : 0);
    const llvm::CachedHashStringRef text(source.text);
    if (const Statement* known = trees_.lookup({text, flavour}))
      return known;
    ++parsed;
    return trees_[{{arena_.save(source.text), text.hash()}, flavour}] = Parser::parse(source, arena_);
  }

  void reserve(size_t statements) { trees_.reserve(statements); }
  size_t size() const { return trees_.size(); }

private:
  Arena arena_;
  llvm::DenseMap<std::pair<llvm::CachedHashStringRef, unsigned>, const Statement*> trees_;
};

namespace {

void read(ParsedFile& result, const SourceFilePtr& file, const FileSettings& settings, FileStore& files) {
  result.source = readSource(file, settings, result.cuda, files);
  result.statements.clear();
  result.statements.reserve(result.source->statements.size());
  // About half of the statements of real code repeat another.
  result.cache->reserve(result.source->statements.size() / 2);
  for (const SourceStatement& statement : result.source->statements)
    result.statements.push_back(result.cache->get(statement, result.statementsParsed));
}

bool hasSyntaxError(const ParsedFile& file) { return llvm::any_of(file.statements, std::mem_fn(&Statement::error)); }

/// Compilers cut fixed form at column 72 by default, so any remark may stand past it.
void cutLinesIfThatHelps(ParsedFile& result, const SourceFilePtr& file, const FileSettings& settings,
                         FileStore& files) {
  if (result.source->form != SourceForm::Fixed || settings.fixedLineLength || !hasSyntaxError(result) ||
      detectFixedLineLength(*file) == cardLineLength)
    return;
  FileSettings cards = settings;
  cards.fixedLineLength = cardLineLength;
  ParsedFile cut{.cuda = result.cuda, .cache = result.cache};
  read(cut, file, cards, files);
  if (hasSyntaxError(cut) || cut.source->diagnostics.size() > result.source->diagnostics.size())
    return;
  result.source = std::move(cut.source);
  result.statements = std::move(cut.statements);
}

/// Refuses what would make analysis take quadratic time, or memory out of proportion to the text.
void checkCounts(const ParsedFile& file, SourceFindings& findings) {
  const auto check = [&](size_t count, size_t limit, size_t statement, const char* what) {
    if (count > limit)
      findings.refuse(file.source->statements[statement].extent, "there are more than " + llvm::Twine(limit) + what);
  };
  if (const auto& units = file.nesting.units; !units.empty())
    check(units.size(), source_limits::units, units.back().begin, " program units");
  size_t uses = 0;
  for (const auto [index, statement] : llvm::enumerate(file.statements)) {
    if (statement->kind == StatementKind::Use)
      check(++uses, source_limits::uses, index, " USE statements in one scope");
    else if (statement->opens != Construct::None)
      uses = 0;
    if (const auto* header = statement->as<ProcedureHeader>())
      check(header->dummies.size(), source_limits::dummyArguments, index, " dummy arguments");
  }
}

void emptyIfPastLimits(ParsedFile& file) {
  std::vector<Diagnostic> refusal;
  SourceFindings findings(refusal);
  checkCounts(file, findings);
  if (!findings.refused())
    return;
  file.source = std::make_unique<LogicalSource>(
      LogicalSource{.files = file.source->files, .diagnostics = std::move(refusal), .form = file.source->form});
  file.statements = {};
  file.nesting = {};
}

} // namespace

ParsedFilePtr parseFile(const SourceFilePtr& file, const FileSettings& settings, FileStore& files,
                        const ParsedFile* previous) {
  auto result = std::make_shared<ParsedFile>();
  // Texts that were typed and replaced pile up; once they outnumber the file's, starting afresh frees them.
  constexpr size_t spareStatements = 1000;
  const bool reusable = previous && previous->cache->size() <= 2 * previous->statements.size() + spareStatements;
  result->cache = reusable ? previous->cache : std::make_shared<StatementCache>();
  result->cuda = settings.cuda.value_or(false) || llvm::StringRef(file->path()).ends_with_insensitive(".cuf");
  read(*result, file, settings, files);

  const auto usesCuda = [](const Statement* statement) { return statement->usesCuda; };
  if (!result->cuda && !settings.cuda && (result->source->hasCufLines || llvm::any_of(result->statements, usesCuda))) {
    result->cuda = result->cudaIsGuessed = true;
    if (result->source->hasCufLines || result->source->mentionsCudaMacro)
      read(*result, file, settings, files);
  }
  cutLinesIfThatHelps(*result, file, settings, files);
  result->nesting = nest(*result);
  emptyIfPastLimits(*result);
  assert(result->statements.size() == result->source->statements.size());
  assert(result->nesting.next.size() == result->statements.size());
  result->inactiveCuda = findInactiveCuda(*result);
  result->neededBranch = findNeededBranch(*result);
  result->lacksMacros = result->neededBranch || result->source->hasErrorDirective;
  return result;
}

} // namespace gpuls::fortran
