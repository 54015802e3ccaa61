#include "analysis/fortran/directives/regions.h"

#include "analysis/fortran/directives/declarations.h"
#include "analysis/fortran/directives/region_finder.h"
#include "analysis/fortran/sema/typer.h"

namespace gpuls::fortran {
namespace {

/// Whether the items are expressions in the directive's scope.
bool hasValues(const OffloadDirective& directive, const OffloadClause& clause) {
  return clause.operands != Operands::Other && clause.operands != Operands::None &&
         !(directive.form->has("routine") && directive.isOwnList(clause));
}

using VariablesByUnit = llvm::DenseMap<const Unit*, std::vector<const Symbol*>>;

/// A variable that is typed implicitly is in no scope; only the references of the bodies lead to it.
VariablesByUnit findImplicitVariables(const FileAnalysis& analysis) {
  VariablesByUnit variables;
  for (const Reference& reference : analysis.facts.references)
    if (const Symbol& symbol = *reference.symbol; symbol.kind == SymbolKind::Variable && !symbol.hasDeclaredType &&
                                                  symbol.owner && !symbol.owner->symbols.contains(symbol.name))
      variables[symbol.owner->unit].push_back(&symbol);
  return variables;
}

/// Gives the clauses of one unit their meaning.
class ClauseResolver {
public:
  ClauseResolver(const FileAnalysis& analysis, const Unit& unit, SymbolList implicit, Facts& facts)
      : file_(*analysis.syntax), resolver_(file_, analysis.settings, unit, facts) {
    for (const Symbol* variable : implicit)
      resolver_.bind(*variable->owner, *variable);
  }

  void resolve(Region& region) {
    const OffloadDirective& directive = *region.syntax;
    region.doubtful = directive.error || file_.source->statements[region.index].damaged;
    Typer typer(resolver_, *region.scope, region.index);
    for (const OffloadClause& syntax : directive.clauses) {
      RegionClause& clause = region.clauses.emplace_back(RegionClause{&syntax});
      if (hasValues(directive, syntax))
        clause.values = typer.values(syntax.items);
      std::vector<const Symbol*> members;
      for (const Ident& block : syntax.commonBlocks) {
        const std::vector<const Symbol*> own = membersOfCommon(file_, *region.scope, block.name);
        region.doubtful |= own.empty();
        llvm::append_range(members, own);
      }
      clause.commonMembers = resolver_.facts.arena.copy(members);
      region.doubtful |= !syntax.form && !directive.isOwnList(syntax);
    }
  }

private:
  const ParsedFile& file_;
  Resolver resolver_;
};

bool hasDirective(const ParsedFile& file, const Scope& scope, Dialect dialect) {
  const StatementRole role = dialect == Dialect::OpenAcc ? StatementRole::AccDirective : StatementRole::OmpDirective;
  return llvm::any_of(
      llvm::ArrayRef(file.source->statements).take_front(scope.end).drop_front(firstStatementOf(file, scope)),
      [&](const SourceStatement& statement) { return statement.role == role; });
}

} // namespace

bool RegionClause::lists(const Symbol& variable) const {
  return syntax->listsVariables() && (llvm::is_contained(commonMembers, &variable) || itemFor(variable));
}

const Value* RegionClause::itemFor(const Symbol& variable) const {
  const auto* item = llvm::find_if(values, [&](const Value* value) { return value->root().symbol == &variable; });
  return item != values.end() ? *item : nullptr;
}

bool Region::hasOne(llvm::StringRef clause) const {
  const RegionClause* found = find(clause);
  return found && !found->values.empty() &&
         llvm::all_of(found->values, [](const Value* value) { return value->integer() == 1; });
}

const RegionClause* Region::find(llvm::StringRef clause) const {
  const auto found = llvm::find_if(clauses, [&](const RegionClause& own) { return own.is(clause); });
  return found != clauses.end() ? &*found : nullptr;
}

const Region* Region::innermost(std::initializer_list<llvm::StringRef> leaves) const {
  return form().hasAny(leaves) ? this : parent ? parent->innermost(leaves) : nullptr;
}

const Region* Region::computeRegion() const {
  return form().computes() ? this : parent ? parent->computeRegion() : nullptr;
}

Switch switchOf(Dialect dialect, const FileSettings& settings) {
  const auto defines = [&](llvm::StringRef name) {
    return llvm::any_of(settings.macros, [&](const MacroSetting& macro) { return macro.name == name && macro.value; });
  };
  if (dialect == Dialect::OpenAcc ? settings.openAcc : settings.openMp)
    return Switch::On;
  const bool isUnsaid = settings.mayLackMacros && !settings.openAcc && !settings.openMp;
  return isUnsaid || defines(dialect == Dialect::OpenAcc ? "_OPENACC" : "_OPENMP") ? Switch::Assumed : Switch::Off;
}

FileRegions::FileRegions(const FileAnalysis& analysis, Dialects dialects) : analysis_(analysis) {
  const ParsedFile& file = *analysis.syntax;
  llvm::DenseMap<const Unit*, std::unique_ptr<ClauseResolver>> resolvers;
  VariablesByUnit implicit;
  const auto resolve = [&](Region& region) {
    if (resolvers.empty())
      implicit = findImplicitVariables(analysis);
    std::unique_ptr<ClauseResolver>& resolver = resolvers[region.scope->unit];
    if (!resolver)
      resolver = std::make_unique<ClauseResolver>(analysis, *region.scope->unit, implicit[region.scope->unit], facts_);
    resolver->resolve(region);
  };
  const auto read = [&](const Scope& scope, const Body* body) {
    for (const Dialect dialect : {Dialect::OpenAcc, Dialect::OpenMp})
      if ((dialects == Dialects::All || switchOf(dialect, analysis.settings) != Switch::Off) &&
          hasDirective(file, scope, dialect))
        findRegions(file, scope, body, dialect, {regions_, strays_, resolve});
  };
  for (const Body& body : analysis.bodies)
    read(*body.scope, &body);
  analysis.forEachScope([&](const Scope& scope) {
    if (scope.kind == ScopeKind::InterfaceBody)
      read(scope, nullptr);
  });
  llvm::append_range(ordered_, llvm::make_pointer_range(regions_));
  llvm::sort(ordered_, [](const Region* left, const Region* right) { return left->index < right->index; });
}

std::vector<const Region*> FileRegions::of(const Body& body) const {
  std::vector<const Region*> own;
  const StatementIndex begin = firstStatementOf(*analysis_.syntax, *body.scope);
  const auto first = llvm::partition_point(ordered_, [&](const Region* each) { return each->index < begin; });
  for (auto next = first; next != ordered_.end() && (*next)->index < body.scope->end; ++next)
    if ((*next)->body == &body)
      own.push_back(*next);
  return own;
}

const Region* FileRegions::at(StatementIndex directive) const {
  const auto next = llvm::partition_point(ordered_, [&](const Region* region) { return region->index < directive; });
  if (next != ordered_.end() && (*next)->index == directive)
    return *next;
  for (const Dialect dialect : {Dialect::OpenAcc, Dialect::OpenMp})
    if (const Region* ended = around(directive, dialect); ended && ended->endDirective == directive)
      return ended;
  return nullptr;
}

const Region* FileRegions::around(StatementIndex statement, Dialect dialect) const {
  const auto after = llvm::partition_point(ordered_, [&](const Region* region) { return region->index < statement; });
  const auto last = std::find_if(std::make_reverse_iterator(after), ordered_.rend(),
                                 [&](const Region* region) { return region->dialect() == dialect; });
  const Region* region = last != ordered_.rend() ? *last : nullptr;
  while (region && !region->encloses(statement))
    region = region->parent;
  return region;
}

} // namespace gpuls::fortran
