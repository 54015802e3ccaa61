#include "analysis/fortran/slice/missing_parts.h"

#include "analysis/fortran/slice/slice_text.h"

#include <llvm/ADT/SetVector.h>

namespace gpuls::fortran {
namespace {

using slicing::Obstacle;
using slicing::text;

bool holds(Location outer, Location inner) { return outer.file == inner.file && outer.span.contains(inner.span); }
bool holds(Location outer, const Inclusion& inner) { return holds(outer, inner.name) || holds(outer, inner.outermost); }

/// In the file of the first statement.
Location extentOf(const ParsedFile& file, StatementIndex begin, StatementIndex end) {
  const llvm::ArrayRef statements = llvm::ArrayRef(file.source->statements).slice(begin, end - begin);
  Location extent = statements.empty() ? Location() : statements.front().extent;
  for (const SourceStatement& statement : llvm::reverse(statements))
    if (statement.extent.file == extent.file) {
      extent.span.end = std::max(extent.span.end, statement.extent.span.end);
      break;
    }
  return extent;
}

Location extentOf(const ParsedFile& file, const Scope& scope) { return extentOf(file, scope.begin, scope.end); }

std::string nameOf(const ParsedFile& file, const Inclusion& inclusion) {
  const Span span = inclusion.name.span;
  return file.textOf(inclusion.name.file).text().slice(span.begin, span.end).trim("'\"<>").str();
}

bool isHeader(const ParsedFile& file, const Inclusion& inclusion) {
  const SourceFile& including = file.textOf(inclusion.name.file);
  const uint32_t name = inclusion.name.span.begin;
  return including.text().slice(including.lineSpan(including.lineOf(name)).begin, name).contains('#');
}

} // namespace

void MissingParts::check(Slice& slice) {
  if (!slice.obstacle.empty())
    return;
  seen_.clear();
  pending_.clear();
  try {
    for (const StatementRange& range : slice.code) {
      const Gaps& gaps = gapsOf(range.analysis->syntax);
      const Location extent = extentOf(*gaps.file, range.begin, range.end);
      checkText(gaps, extent, extent);
      // Following the names would parse every module that they come from.
      if (standIns_.empty() &&
          llvm::none_of(range.analysis->units, [&](const UnitPtr& unit) { return lacksMacros(*unit); }))
        continue;
      for (const Facts* facts : range.analysis->allFacts())
        checkNames(*facts, extent);
    }
    while (!pending_.empty()) {
      const Symbol* symbol = pending_.back();
      pending_.pop_back();
      checkSymbol(*symbol);
    }
  } catch (const Obstacle& obstacle) {
    slice.obstacle = obstacle.what();
    slice.text.clear();
  }
}

const MissingParts::Gaps& MissingParts::gapsOf(const ParsedFilePtr& file) {
  const auto [entry, isNew] = gaps_.try_emplace(file.get(), Gaps{file});
  Gaps& gaps = entry->second;
  if (!isNew)
    return gaps;
  for (const Inclusion& inclusion : file->source->inclusions) {
    if (inclusion.file != FileId::None && !standIns_.contains(inclusion.file))
      continue;
    gaps.includes.push_back(inclusion);
    if (!gaps.header && isHeader(*file, inclusion))
      gaps.header = inclusion;
  }
  if (gaps.header)
    gaps.conditionals = findOpenConditionals(*file->source, *gaps.header, settings_);
  return gaps;
}

const MissingParts::Gaps* MissingParts::gapsOf(const Unit& unit) {
  const auto [entry, isNew] = unitGaps_.try_emplace(&unit);
  if (const ParsedFilePtr file = isNew && !unit.builtin ? unit.syntax() : nullptr)
    entry->second = &gapsOf(file);
  return entry->second;
}

bool MissingParts::lacksMacros(const Unit& unit) {
  if (const auto known = lacksMacros_.find(&unit); known != lacksMacros_.end())
    return known->second;
  const bool lacks = !unit.builtin && (unit.scope->open || llvm::any_of(unit.links, [&](const auto& link) {
                                         return link.second.unit && lacksMacros(*link.second.unit);
                                       }));
  return lacksMacros_[&unit] = lacks;
}

void MissingParts::checkText(const Gaps& gaps, Location part, Location whole) const {
  for (const Inclusion& inclusion : gaps.includes)
    if (holds(part, inclusion))
      throw Obstacle(text("it depends on the include file '{0}', which was not found", nameOf(*gaps.file, inclusion)));
  for (const OpenConditional& conditional : gaps.conditionals) {
    const Location lines = conditional.lines;
    const bool choosesText = lines.file == part.file && lines.span.begin < part.span.end &&
                             part.span.begin < lines.span.end && !holds(lines, whole);
    const bool choosesMacro = llvm::any_of(gaps.file->source->macroUses, [&](const MacroUse& use) {
      return holds(part, use.name) && holds(lines, use.definition) && !holds(lines, whole);
    });
    if (gaps.header && (choosesText || choosesMacro))
      throw Obstacle(text("it depends on the macro '{0}', which the missing '{1}' may define", conditional.macro,
                          nameOf(*gaps.file, *gaps.header)));
  }
}

void MissingParts::checkNames(const Facts& facts, Location part) {
  for (const Reference& reference : facts.references)
    if (holds(part, reference.location) && seen_.insert(reference.symbol).second)
      pending_.push_back(reference.symbol);
}

void MissingParts::checkSymbol(const Symbol& symbol) {
  const bool isData = symbol.kind == SymbolKind::Variable || symbol.kind == SymbolKind::Constant;
  const bool isType = symbol.kind == SymbolKind::DerivedType && symbol.scope;
  const Gaps* gaps = (isData || isType) && symbol.owner ? gapsOf(*symbol.owner->unit) : nullptr;
  if (!gaps)
    return;
  // An enumerator is an integer whatever the IMPLICIT rules.
  const bool isEnumerator =
      symbol.site.valid() && gaps->file->statements[symbol.site.statement]->kind == StatementKind::Enumerator;
  if (isData && !symbol.hasDeclaredType && !isEnumerator && !symbol.has(Attribute::CrayPointer))
    checkImplicit(symbol, *gaps);
  if (!symbol.site.valid())
    return;
  const Location declaration = isType ? extentOf(*gaps->file, *symbol.scope)
                                      : extentOf(*gaps->file, symbol.site.statement, symbol.site.statement + 1);
  checkText(*gaps, declaration, extentOf(*gaps->file, *symbol.owner));
  // Not every name of the statement, which may declare others that the slice has no use for.
  const Facts& facts = symbol.owner->unit->facts;
  for (const Reference& reference : facts.references)
    if (const Symbol* named = reference.symbol; holds(declaration, reference.location) &&
                                                (isType || named->kind != SymbolKind::Variable) &&
                                                seen_.insert(named).second)
      pending_.push_back(named);
}

void MissingParts::checkImplicit(const Symbol& symbol, const Gaps& gaps) {
  llvm::SetVector<const Scope*> scopes;
  for (const Scope* scope = symbol.owner; scope; scope = scope->host)
    scopes.insert(scope);
  // A module can supply a name, but neither a dummy nor IMPLICIT rules.
  const bool mayBeUsed = !symbol.isDummy && !symbol.isResult && symbol.rank == 0 && !symbol.value;
  std::string gap;
  for (size_t index = 0; gap.empty() && index < scopes.size(); ++index) {
    gap = gapIn(*scopes[index]);
    for (const UsedModule& use : scopes[index]->uses)
      if (use.module && mayBeUsed)
        scopes.insert(use.module);
  }
  if (gap.empty() && gaps.header && mayBeUsed)
    gap = text("the include file '{0}'", nameOf(*gaps.file, *gaps.header));
  if (!gap.empty())
    throw Obstacle(
        text("'{0}' has no declared type, and may get one from {1}, which was not found", symbol.spelling, gap));
}

std::string MissingParts::gapIn(const Scope& scope) {
  if (standIns_.contains(scope.unit->file))
    return text("the module '{0}'", scope.symbol->spelling);
  const Gaps* gaps = gapsOf(*scope.unit);
  if (!gaps)
    return "";
  for (const Inclusion& inclusion : gaps->includes) {
    const auto holdsIt = [&](const Scope* each) { return holds(extentOf(*gaps->file, *each), inclusion); };
    if (holdsIt(&scope) && llvm::none_of(scope.children, holdsIt))
      return text("the include file '{0}'", nameOf(*gaps->file, inclusion));
  }
  return "";
}

} // namespace gpuls::fortran
