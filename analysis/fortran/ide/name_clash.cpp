#include "analysis/fortran/ide/name_clash.h"

#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/ide/link_names.h"
#include "analysis/fortran/ide/query.h"
#include "analysis/fortran/sema/intrinsics.h"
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
      else if (isWrittenAs(view_, occurrence, change_.to))
        checkNamesake(occurrence);
    }
    for (const Body& body : view_.analysis.bodies)
      for (const Action* action : body.all)
        forEachValue(*action, [&](const Value& whole) {
          walk(whole, [&](const Value& value) {
            if (value.name == change_.from || value.name == change_.to)
              checkValue(*action, value);
            return true;
          });
        });
    forEachType(view_.analysis, [&](const Symbol& type) { checkMembers(type); });
    return clash_;
  }

private:
  bool isRenamed(const Symbol* symbol) const {
    return symbol && (!change_.entities || change_.entities->contains(keyOf(*symbol)));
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
    if (clash_.empty())
      clash_ = withPlace(why, view_.syntax.textOf(place.file), place.span.begin);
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
    if ((other.symbol && (isRenamed(before.symbol) ? other.distance <= before.distance : isGlobal)) ||
        isListedInMissingModule(*scope, change_.to))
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
                             (symbol.kind == SymbolKind::Variable || symbol.kind == SymbolKind::StatementFunction ||
                              symbol.has(Attribute::Parameter));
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
    if (symbol && change_.isGlobal && occurrence.location == symbol->location && isDeclaredOnly(*symbol) &&
        !symbol->has(Attribute::Module) && !hasBindingLabel(*symbol))
      report(occurrence.location, "the project already uses an external procedure named " + newName());
    const bool isLookedUp = isGlobal || (other.symbol && other.symbol->location == symbol->location);
    if (isLookedUp && isRenamed(entity.symbol) && entity.distance <= other.distance && (symbol || entity.distance == 0))
      report(occurrence.location, newName() + " is already in use where the renamed entity is visible");
  }

  bool hasRenamedPlace() const {
    return llvm::any_of(change_.places, [&](Location place) { return view_.syntax.source->findFile(place.file); });
  }

  /// Intrinsics, unknown externals and what a missing module supplies have no symbol.
  void checkValue(const Action& action, const Value& value) {
    const Call* call = value.call;
    if (call ? call->name.span.begin != value.span.begin : value.kind != ValueKind::Unknown || !value.operands.empty())
      return;
    const Location place = view_.syntax.locate(action.index, call ? call->name.span : value.span);
    if (value.name == change_.to && (!call || !call->named) && isRenamed(visible(action.scope, change_.from).symbol))
      report(place, "the renamed entity would hide " + std::string(call ? "the procedure " : "") + newName());
    if (!call)
      return;
    if (value.name == change_.to && change_.isGlobal && call->resolution == Resolution::Implicit &&
        (!call->named || !call->named->isDummy))
      report(place, "the project already uses an external procedure named " + newName());
    if (value.name == change_.from && change_.places.contains(place))
      checkRenamedCall(action, value, place);
  }

  void checkRenamedCall(const Action& action, const Value& value, Location place) {
    const Call& call = *value.call;
    const Symbol* named = call.named;
    if (call.intrinsic)
      return report(place, "the name stands for an intrinsic procedure too");
    // A type declaration alone does not make a name external.
    const bool isUndeclared = !named || (named->kind == SymbolKind::Variable && !named->isDummy && !named->isResult);
    if (isUndeclared && findIntrinsic(change_.to))
      report(place, "this call would reach the intrinsic procedure " + newName());
    if (isUndeclared && !named && visible(action.scope, change_.to).symbol)
      report(place, newName() + " already names something else where this name is used");
    const bool isFunction = action.kind != StatementKind::Call || &value != action.operands.front();
    const bool isTypedByName = !named || (call.resolution == Resolution::Implicit && !named->hasDeclaredType &&
                                          named->owner && named->type == implicitType(*named->owner, change_.from));
    const Scope& scope = named && named->owner ? *named->owner : *action.scope;
    if (isFunction && isTypedByName && implicitType(scope, change_.from) != implicitType(scope, change_.to))
      report(place, "the function has no type declaration here, and " + newName() + " would give it another type");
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

bool isListedInMissingModule(const Scope& scope, Name name) {
  for (const Scope* level = &scope; level; level = level->host)
    if (const auto listed = level->imported.find(name); listed != level->imported.end())
      return llvm::any_of(listed->second, [](const ImportedName& import) { return !import.module; });
  return false;
}

std::string withPlace(const std::string& why, const SourceFile& file, uint32_t offset) {
  return llvm::formatv("{0} ({1}, line {2})", why, llvm::sys::path::filename(file.path()), file.lineOf(offset) + 1);
}

std::string findClash(const FileView& view, const NameChange& change) { return ClashFinder(view, change).run(); }

} // namespace gpuls::fortran
