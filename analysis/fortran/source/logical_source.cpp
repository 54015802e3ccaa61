#include "analysis/fortran/source/logical_source.h"

#include "analysis/fortran/source/fixed_form.h"
#include "analysis/fortran/source/free_form.h"
#include "analysis/fortran/source/source_form.h"

namespace gpuls::fortran {
namespace {

/// Real code has about one statement in this many bytes.
constexpr size_t bytesPerStatement = 64;

MappedView viewOf(const SourceStatement& statement, Span range) {
  return MappedView{statement.text, statement.segments}.slice(range.begin, range.end);
}

/// A file that is included twice, and a macro's argument that is used twice, give the same entry again.
template <typename T, typename Key>
void sortAndDropRepeats(std::vector<T>& items, Key key) {
  if (!std::ranges::is_sorted(items, {}, key))
    std::ranges::sort(items, {}, key);
  items.erase(std::ranges::unique(items, {}, key).begin(), items.end());
}

void readStatements(LogicalSource& source, const FileSettings& settings, bool cuda, FileStore& files,
                    SourceFindings& findings, Reading reading) {
  Preprocessor preprocessor(source, settings, cuda, files, findings);
  StatementBuilder builder(source, preprocessor, settings, cuda, findings);
  if (source.form == SourceForm::Free)
    readFreeForm(preprocessor, builder, reading);
  else
    readFixedForm(preprocessor, builder, settings.fixedLineLength, findings);
  builder.finishSource();
}

/// The file that shows the form, if the main one only includes others. Else null.
const SourceFile* wrappedFile(const LogicalSource& source) {
  const SourceStatement* last = nullptr;
  for (const SourceStatement& statement : source.statements) {
    if (statement.role != StatementRole::Code)
      continue;
    if (statement.extent.file == source.files.front()->id())
      return nullptr;
    last = &statement;
  }
  return last ? source.findFile(last->extent.file) : nullptr;
}

} // namespace

Location SourceStatement::locate(Span range) const { return viewOf(*this, range).location(); }

bool SourceStatement::isVerbatim(Span range) const { return viewOf(*this, range).isVerbatim(); }

llvm::ArrayRef<InactiveBranch> LogicalSource::inactiveBranchesWithin(uint32_t opener, uint32_t end) const {
  const llvm::ArrayRef all(inactiveBranches);
  const auto firstFrom = [&](uint32_t index) {
    return llvm::partition_point(all, [&](const InactiveBranch& branch) { return branch.statement < index; });
  };
  return {firstFrom(opener + 1), firstFrom(std::max(opener + 1, end))};
}

const SourceFile* LogicalSource::findFile(FileId id) const {
  const auto found = llvm::find_if(files, [&](const SourceFilePtr& file) { return file->id() == id; });
  return found == files.end() ? nullptr : found->get();
}

std::unique_ptr<LogicalSource> readSource(const SourceFilePtr& file, const FileSettings& settings, bool cuda,
                                          FileStore& files, Reading reading) {
  auto source = std::make_unique<LogicalSource>();
  source->files.push_back(file);
  source->form = settings.form ? *settings.form : detectForm(*file);
  if (reading == Reading::All)
    source->statements.reserve(file->text().size() / bytesPerStatement);
  SourceFindings findings(source->diagnostics);
  if (file->text().contains('\0'))
    findings.refuse({file->id(), {}}, "the content is UTF-16 or binary, not UTF-8 text");
  findings.checkSize(file->text().size(), FileStore::maxFileBytes, {file->id(), {}}, "the text has");
  readStatements(*source, settings, cuda, files, findings, reading);
  if (!settings.form && source->form == SourceForm::Fixed) {
    if (const SourceFile* wrapped = wrappedFile(*source); wrapped && detectForm(*wrapped) == SourceForm::Free) {
      FileSettings asFree = settings;
      asFree.form = SourceForm::Free;
      return readSource(file, asFree, cuda, files, reading);
    }
  }
  if (findings.refused()) {
    source->statements = {};
    source->inactiveBranches = {};
  }
  sortAndDropRepeats(source->comments, std::identity());
  sortAndDropRepeats(source->macroDefinitions, std::identity());
  sortAndDropRepeats(source->macroUses, &MacroUse::name);
  return source;
}

} // namespace gpuls::fortran
