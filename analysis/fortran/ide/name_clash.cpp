#include "analysis/fortran/ide/name_clash.h"

#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/sema/resolver.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace gpuls::fortran {
namespace {

using Role = Occurrence::Role;

/// What a name denotes in a scope, and how many hosts out it is found.
struct Visible {
  const Symbol* symbol = nullptr;
  size_t distance = SIZE_MAX;
};

bool isInNoTable(const Symbol& symbol) { return !symbol.owner || symbol.isExternalEntry(); }

class ClashFinder {
public:
  ClashFinder(const FileView& view, const NameChange& change) : view_(view), change_(change) {}

  std::string run() {
    const std::vector<Occurrence>& occurrences = occurrencesIn(view_);
    for (const Occurrence& occurrence : occurrences)
      if (const Scope* scope =
              occurrence.isConstruct() && occurrence.name == change_.to ? view_.scopeAt(occurrence.entity) : nullptr)
        haveSuchConstruct_.insert(&scope->enclosingUnit());
    for (const Occurrence& occurrence : occurrences) {
      if (occurrence.role != Role::Written)
        continue;
      if (occurrence.isCommonBlock || change_.isCommonBlock)
        checkCommonBlock(occurrence);
      else if (change_.places.contains(occurrence.location))
        checkRenamed(occurrence);
      else if (writtenName(view_, occurrence) == change_.to)
        checkNamesake(occurrence);
    }
    for (const Body& body : view_.analysis.bodies)
      for (const Action* action : body.all)
        forEachCall(*action, [&](const Value& value) { checkCall(*action, *value.call); });
    forEachType(view_.analysis, [&](const Symbol& type) { checkMembers(type); });
    return clash_;
  }

private:
  bool isRenamed(const Symbol* symbol) const {
    return symbol && symbol->name == change_.entity.name && change_.entity.declarations.contains(symbol->location);
  }

  Visible visible(const Scope* scope, Name name) const {
    for (size_t distance = 0; scope; scope = scope->host, ++distance) {
      if (const Symbol* symbol = lookupWithoutHost(*scope, name).first())
        return {symbol, distance};
      for (const Symbol* symbol : view_.implicitVariables(*scope))
        if (symbol->name == name)
          return {symbol, distance};
    }
    return {};
  }

  void report(Location place, const std::string& why) {
    const SourceFile& file = view_.syntax.textOf(place.file);
    if (clash_.empty())
      clash_ = llvm::formatv("{0} ({1}, line {2})", why, llvm::sys::path::filename(file.path()),
                             file.lineOf(place.span.begin) + 1);
  }

  std::string newName() const { return "'" + change_.to.str().str() + "'"; }

  /// The new name must reach the entity from here, and nothing else.
  void checkRenamed(const Occurrence& occurrence) {
    const Scope* scope = view_.scopeAt(occurrence.location);
    const Symbol* symbol = occurrence.symbol;
    if (!scope || (symbol && symbol->isComponent()))
      return;
    if (symbol && occurrence.location == symbol->location)
      checkImplicitType(*symbol);
    const Visible before = visible(scope, change_.from);
    const Visible other = visible(scope, change_.to);
    checkConstructs(occurrence, *scope, before);
    // Units, externals and constructs are in no scope's table. Keywords and the far side of a USE rename are not
    // looked up here at all.
    const bool isGlobal = !symbol || isInNoTable(*symbol);
    if (other.symbol && (isRenamed(before.symbol) ? other.distance <= before.distance : isGlobal))
      report(occurrence.location, newName() + " already names something else where this name is used");
  }

  /// A construct's name holds for all of the procedure around it, but for what an inner scope declares.
  void checkConstructs(const Occurrence& occurrence, const Scope& scope, const Visible& before) {
    if (occurrence.isConstruct() && scope.enclosingUnit().symbol->name == change_.to)
      report(occurrence.location, newName() + " is the name of the program unit around this construct");
    const bool isLookedUp = isRenamed(before.symbol);
    const size_t reach = isLookedUp ? before.distance : SIZE_MAX;
    const Scope* level = &scope;
    for (size_t distance = 0; level && distance <= reach; level = level->host, ++distance)
      if (haveSuchConstruct_.contains(level) &&
          (isLookedUp || (level == &scope.enclosingUnit() && (!occurrence.symbol || isInNoTable(*occurrence.symbol)))))
        report(occurrence.location, newName() + " names a construct where this name is used");
  }

  /// A block's name is global. Of the local names, only variables may share it.
  void checkCommonBlock(const Occurrence& occurrence) {
    const Scope* scope = view_.scopeAt(occurrence.location);
    const auto conflicts = [](const Symbol* symbol) {
      return symbol && (symbol->kind == SymbolKind::Constant || symbol->kind == SymbolKind::Procedure ||
                        symbol->kind == SymbolKind::Unit);
    };
    if (change_.places.contains(occurrence.location)) {
      if (change_.isCommonBlock && scope && conflicts(visible(scope, change_.to).symbol))
        report(occurrence.location, newName() + " already names something else where this block is used");
    } else if (occurrence.name == change_.to && occurrence.isCommonBlock) {
      const Symbol* renamed = visible(scope, change_.from).symbol;
      if (change_.isGlobal || (isRenamed(renamed) && conflicts(renamed)))
        report(occurrence.location, newName() + " is the name of a COMMON block");
    } else if (occurrence.name == change_.to && occurrence.symbol && isInNoTable(*occurrence.symbol)) {
      report(occurrence.location, "the project already has a program unit named " + newName());
    }
  }

  void checkImplicitType(const Symbol& symbol) {
    const bool typedByName = !symbol.hasDeclaredType && symbol.owner && change_.from == symbol.name &&
                             (symbol.kind == SymbolKind::Variable || symbol.has(Attribute::Parameter));
    if (typedByName && implicitType(*symbol.owner, change_.from) != implicitType(*symbol.owner, change_.to))
      report(symbol.location, "the name has no type declaration, and " + newName() + " would give it another type");
  }

  /// What has the new name already must not be hidden by the entity.
  void checkNamesake(const Occurrence& occurrence) {
    const Scope* scope = view_.scopeAt(occurrence.location);
    const Symbol* symbol = occurrence.symbol;
    if (occurrence.isMacro && view_.textAt(occurrence.location) == change_.spelling && hasRenamedPlace())
      return report(occurrence.location, newName() + " is a macro");
    if (!scope || occurrence.isMacro || (symbol && symbol->isComponent()))
      return;
    const bool isGlobal = !symbol || isInNoTable(*symbol);
    const Visible other = visible(scope, change_.to);
    const Visible entity = visible(scope, change_.from);
    if (symbol && isGlobal && change_.isGlobal && occurrence.location == symbol->location)
      report(occurrence.location, "the project already has a program unit named " + newName());
    const bool isLookedUp = isGlobal || (other.symbol && other.symbol->location == symbol->location);
    if (isLookedUp && isRenamed(entity.symbol) && entity.distance <= other.distance && (symbol || entity.distance == 0))
      report(occurrence.location, newName() + " is already in use where the renamed entity is visible");
  }

  bool hasRenamedPlace() const {
    return llvm::any_of(change_.places, [&](Location place) { return view_.syntax.source->findFile(place.file); });
  }

  /// Intrinsics and unknown externals have no symbol.
  void checkCall(const Action& action, const Call& call) {
    const Location place = view_.syntax.locate(action.index, call.name.span);
    if (call.name.name == change_.to && !call.named && isRenamed(visible(action.scope, change_.from).symbol))
      report(place, "the renamed entity would hide the procedure " + newName());
    if (call.intrinsic && change_.places.contains(place))
      report(place, "the name stands for an intrinsic procedure too");
  }

  void checkMembers(const Symbol& type) {
    const auto member = [&](Name name) { return lookupMemberOrParent(type, name).first(); };
    if (isRenamed(member(change_.from)) && member(change_.to))
      report(type.location, "the type '" + type.spelling.str() + "' already has a member " + newName());
  }

  const FileView& view_;
  const NameChange& change_;
  llvm::SmallPtrSet<const Scope*, 2> haveSuchConstruct_;
  std::string clash_;
};

} // namespace

std::string findClash(const FileView& view, const NameChange& change) { return ClashFinder(view, change).run(); }

} // namespace gpuls::fortran
