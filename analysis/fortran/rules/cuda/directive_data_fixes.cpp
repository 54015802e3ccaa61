#include "analysis/fortran/rules/cuda/directive_data_fixes.h"

#include "analysis/fortran/directives/clause_edits.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

/// The directive then fits a line of either source form.
constexpr size_t longestName = 40;

/// An update of the whole would then go beyond what is on the device.
bool isListedInParts(const ParsedFile& file, const Symbol& variable) {
  for (const Statement* statement : file.statements)
    if (const OffloadDirective* directive = offloadDirectiveOf(*statement))
      for (const OffloadClause& clause : directive->clauses)
        for (const Expr* item : clause.listsVariables() ? clause.items : ExprList())
          if (item->kind != ExprKind::Name && rootNameOf(*item).name == variable.name)
            return true;
  return false;
}

bool lists(const Region& region, const Symbol& variable) {
  return llvm::any_of(region.clauses, [&](const RegionClause& clause) { return clause.lists(variable); });
}

/// The directive that has ended the device's copy between the change and the read. Null if there still is a copy.
const Region* findUnmapping(const FileRegions& regions, const Region& change, StatementIndex read,
                            const Symbol& variable) {
  const Region* unmapping = nullptr;
  int entries = variable.offloaded ? 1 : 0;
  for (const Region* region : regions.of(*change.body)) {
    if (region->dialect() != change.dialect() || region->index >= std::max(read, change.end) ||
        !lists(*region, variable))
      continue;
    if (region->form().hasAny({"enter data", "target enter data"})) {
      ++entries;
    } else if (region->form().hasAny({"exit data", "target exit data"})) {
      entries = std::max(entries - 1, 0);
      unmapping = region->index > change.index ? region : unmapping;
    } else if (region->encloses(read)) {
      return nullptr;
    } else if (!unmapping && (region == &change || region->encloses(change.index))) {
      unmapping = region;
    }
  }
  return entries == 0 ? unmapping : nullptr;
}

/// False if the data is still on the device, so that an update is what it needs.
bool offerCopyBack(RuleContext& context, StatementIndex read, const Symbol& variable, host::Finding& finding) {
  const FileRegions regions(context.analysis);
  const Region* change = regions.at(finding.cause->origin);
  const Region* unmapping = change && change->body ? findUnmapping(regions, *change, read, variable) : nullptr;
  if (!unmapping)
    return false;
  const auto dropsValue = [&](const RegionClause& clause) {
    const DataRole role = roleGivenBy(*clause.syntax, unmapping->dialect());
    return clause.lists(variable) && (role == DataRole::CopiedIn || role == DataRole::Created ||
                                      (role == DataRole::Unknown && (clause.is("delete") || clause.is("map"))));
  };
  const auto clause = llvm::find_if(unmapping->clauses, dropsValue);
  if (clause == unmapping->clauses.end())
    return false;
  if (const Value* item = clause->itemFor(variable))
    finding.diagnostic.fix(
        Safety::Unsafe, "Copy " + inQuotes(variable) + " back",
        moveToClause(context.file, *unmapping, variable,
                     clauseToCopyBack(*unmapping, context.editor(unmapping->index).written(item->span)), dropsValue));
  return true;
}

} // namespace

void offerDirectiveBefore(RuleContext& context, StatementIndex statement, const Symbol* variable,
                          host::Finding& finding) {
  using host::Fault;
  const ParsedFile& file = context.file;
  const bool isOnDevice = finding.fault == Fault::StaleOnDevice;
  const host::Event* onDevice = isOnDevice ? finding.event : finding.cause;
  const OffloadDirective* model = onDevice ? offloadDirectiveOf(*file.statements[onDevice->origin]) : nullptr;
  if (model && variable && finding.fault == Fault::StaleOnHost && offerCopyBack(context, statement, *variable, finding))
    return;
  // A directive ahead of the statement would be parted from it.
  const OffloadDirective* before = statement > 0 ? offloadDirectiveOf(*file.statements[statement - 1]) : nullptr;
  if (!model || (before && !before->isEnd && (!before->form || before->form->association >= Association::Loop)))
    return;
  const bool isOpenAcc = model->dialect == Dialect::OpenAcc;
  const llvm::StringRef words = file.source->statements[onDevice->origin].text;
  const auto offer = [&](const std::string& title, const llvm::Twine& keywords, const llvm::Twine& list) {
    const std::string head = (sentinelOf(model->dialect) + " " + keywords).str();
    const bool isUpperCase = llvm::isUpper(words.front());
    finding.diagnostic.fix(Safety::Unsafe, title,
                           StatementEditor(file, statement)
                               .insertBefore({(isUpperCase ? llvm::StringRef(head).upper() : head) + list.str()}));
  };
  if (finding.fault == Fault::HostDoesNotWait || finding.fault == Fault::StreamsNotOrdered ||
      finding.fault == Fault::ManagedReadTooEarly)
    return offer("Wait for the queues first", isOpenAcc ? "wait" : "taskwait", "");
  // An update would not wait for asynchronous work.
  if ((!isOnDevice && finding.fault != Fault::StaleOnHost) || !variable || variable->spelling.size() > longestName ||
      variable->shape == Shape::AssumedSize || model->find("async") || model->find("nowait") ||
      isListedInParts(file, *variable))
    return;
  const char* update = isOpenAcc ? (isOnDevice ? "update device" : "update self")
                                 : (isOnDevice ? "target update to" : "target update from");
  offer("Update " + inQuotes(*variable) + (isOnDevice ? " on the device first" : " on the host first"), update,
        "(" + variable->spelling + ")");
}

} // namespace gpuls::fortran
