#include "analysis/fortran/ide/directive_hover.h"

#include "analysis/fortran/directives/device_copies.h"
#include "analysis/fortran/directives/sharing.h"
#include "analysis/fortran/ide/directive_docs.h"

#include <llvm/Support/Path.h>

namespace gpuls::fortran {
namespace {

llvm::StringRef textOf(const FileView& view, StatementIndex index, Span span) {
  return view.syntax.source->statements[index].text.slice(span.begin, span.end);
}

/// Who gets a copy of a private variable.
llvm::StringRef holderIn(const Region* region) {
  if (!region)
    return "thread";
  if (region->isOpenAcc())
    return region->has("loop") ? "thread" : "gang";
  const llvm::StringRef innermost = region->form().leaves.back();
  return innermost == "teams" || innermost == "distribute" ? "team"
         : innermost == "target"                           ? "run of the region"
         : innermost.starts_with("task")                   ? "task"
                                                           : "thread";
}

std::string roleInWords(const Sharing& sharing) {
  const std::string own = "each " + holderIn(sharing.region).str() + " has its own copy";
  switch (sharing.role) {
  case DataRole::Private:
    return "Private: " + own + (sharing.cause == RoleCause::LoopIndex ? "." : ", which starts with no value.");
  case DataRole::FirstPrivate: return "First-private: " + own + ", which starts with the value from before the region.";
  case DataRole::LastPrivate: return "Last-private: " + own + ", and the value of the last iteration is kept.";
  case DataRole::Reduced: return "Reduced: " + own + ", and all are combined at the end.";
  case DataRole::ThreadPrivate: return "Thread-private: " + own + ", which lasts from one region to the next.";
  case DataRole::Shared: return "Shared: all threads use the same variable.";
  case DataRole::Present: return "Present: it must be on the device already, and nothing is copied.";
  case DataRole::Copied: return "Copied to the device at the start and back at the end, unless it is there already.";
  case DataRole::CopiedIn: return "Copied to the device at the start, unless it is there already, and not back.";
  case DataRole::CopiedOut: return "Copied back from the device at the end, unless it was there already, and not in.";
  case DataRole::Created: return "Created on the device with no value, unless it is there already, and not copied.";
  case DataRole::DevicePointer: return "It is taken to have a device address already, and nothing is copied.";
  case DataRole::DeviceAddress: return "Here the name stands for its copy on the device.";
  case DataRole::DeviceData:
  case DataRole::Unknown: return "";
  }
  return "";
}

std::string lineInWords(const FileView& view, Location place) {
  const SourceFile* file = view.syntax.source->findFile(place.file);
  if (!file)
    return "where it is declared";
  const std::string line = "on line " + std::to_string(file->lineOf(place.span.begin) + 1);
  return place.file == view.analysis.file ? line : line + " of " + llvm::sys::path::filename(file->path()).str();
}

std::string causeInWords(const FileView& view, const Sharing& sharing, const Symbol& variable, Dialect dialect) {
  const std::string line = lineInWords(view, sharing.place);
  switch (sharing.cause) {
  case RoleCause::Clause: return "The clause '" + sharing.clause->name().str().str() + "' " + line + " lists it.";
  case RoleCause::DefaultClause:
    return "No clause lists it, so '" + sharing.clause->name().str().str() + "' " + line + " decides.";
  case RoleCause::Unlisted:
    return "No clause lists it, as '" + sharing.clause->name().str().str() + "(none)' " + line + " demands.";
  case RoleCause::Implicit:
    return "No clause lists it, and this is " + nameOf(dialect).str() + "'s default for " +
           (variable.rank != 0      ? "an array"
            : variable.type.derived ? "a structure"
                                    : "a scalar") +
           (sharing.region ? " in '" + sharing.region->form().name.str() + "'." : ".");
  case RoleCause::LoopIndex: return "It is the index of a loop.";
  case RoleCause::Local: return "It is declared within the code that the threads run.";
  case RoleCause::Declaration: return "A directive " + line + " says so.";
  case RoleCause::Attribute:
  case RoleCause::None: return "";
  }
  return "";
}

} // namespace

std::optional<Hover> directiveHover(const FileView& view, uint32_t offset) {
  const StatementIndex index = view.statementAt({view.analysis.file, {offset, offset}});
  const OffloadDirective* directive =
      index == noStatement ? nullptr : offloadDirectiveOf(*view.syntax.statements[index]);
  if (!directive || !directive->form)
    return std::nullopt;
  const auto touched = [&](Span span) -> std::optional<Span> {
    const Location place = span.empty() ? Location() : view.syntax.locate(index, span);
    return place.file == view.analysis.file && place.span.touches(offset) ? std::optional(place.span) : std::nullopt;
  };
  if (const auto span = touched(directive->name))
    return Hover{*span, (sentinelOf(directive->dialect) + " " + directive->form->name).str(),
                 documentationOf(*directive->form)};
  for (const OffloadClause& clause : directive->clauses) {
    std::optional<Span> span = touched(clause.name.span);
    for (const Ident& word : clause.words)
      span = span ? span : touched(word.span);
    if (const llvm::StringRef summary = summaryOfClause(directive->dialect, clause.name.name); span && !summary.empty())
      return Hover{*span, textOf(view, index, clause.span).str(), {summary.str()}};
  }
  return std::nullopt;
}

RoleInRegions roleInRegions(const FileView& view, uint32_t offset, const Symbol& variable) {
  const StatementIndex index = view.statementAt({view.analysis.file, {offset, offset}});
  if (index == noStatement || variable.kind != SymbolKind::Variable || variable.isComponent())
    return {};
  const FileRegions regions(view.analysis);
  const Region* own = regions.at(index);
  RoleInRegions result;
  for (const Dialect dialect : {Dialect::OpenAcc, Dialect::OpenMp}) {
    const Region* region = !own ? regions.around(index, dialect) : own->dialect() == dialect ? own : nullptr;
    if (!region || region->inDoubt() || region->form().association < Association::Block)
      continue;
    const Sharing sharing = sharingOf(regions, *region, variable);
    const bool isMapped = sharing.role >= DataRole::Present && sharing.role <= DataRole::Created;
    const bool isSharedCopy = dialect == Dialect::OpenMp && sharing.role == DataRole::FirstPrivate &&
                              sharingAmongThreads(regions, *region, variable).role == DataRole::Shared;
    const std::string role = isSharedCopy ? "First-private to the region: its teams and threads share one copy, which "
                                            "starts with the host's value and is not copied back."
                                          : roleInWords(sharing);
    if (role.empty() && sharing.cause != RoleCause::Unlisted)
      continue;
    if (isMapped && !hasTwoCopies(variable, view.analysis.settings.memory))
      continue;
    std::string paragraph = llvm::StringRef(role + " " + causeInWords(view, sharing, variable, dialect)).trim().str();
    if (isMapped && !region->computeRegion() && !own)
      paragraph += " This statement runs on the host, and uses the host's copy.";
    result.isOtherCopy |=
        isMapped ? region->computeRegion() != nullptr : !role.empty() && sharing.role != DataRole::Shared;
    result.paragraphs.push_back(std::move(paragraph));
  }
  return result;
}

} // namespace gpuls::fortran
