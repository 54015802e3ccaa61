#include "analysis/fortran/sema/lookup.h"

#include "analysis/fortran/sema/exactness.h"
#include "analysis/fortran/sema/unit.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/GlobPattern.h>

namespace gpuls::fortran {
namespace {

bool matchesGlob(llvm::StringRef pattern, llvm::StringRef name) {
  // Compiling the glob is the costly part, and its fixed start rules out nearly every name.
  if (!name.starts_with(pattern.take_until([](char c) { return c == '*' || c == '?' || c == '['; })))
    return false;
  thread_local llvm::DenseMap<const char*, llvm::GlobPattern> compiled;
  const auto [entry, added] = compiled.try_emplace(pattern.data());
  if (added)
    entry->second = llvm::cantFail(llvm::GlobPattern::create(pattern));
  return entry->second.match(name);
}

bool isGeneric(const Symbol* symbol) { return symbol->kind == SymbolKind::Generic; }

/// A `.mod` file of gfortran has its own copy of what it takes from other modules.
bool areOneEntity(const Symbol& left, const Symbol& right) {
  return &left == &right || (left.kind == right.kind && !isGeneric(&left) && left.name == right.name &&
                             (left.unit().fromElsewhere || right.unit().fromElsewhere));
}

class Search {
public:
  Lookup finish() {
    const auto isExact = [](const Symbol* symbol) { return symbol->isBuiltin() && !isApproximate(*symbol); };
    result_.uncertain =
        (doubts_.library && llvm::none_of(result_.symbols, isExact)) || doubts_.missingModule || doubts_.other;
    // A built-in module may declare more than the real one, so it yields to the project's.
    if (llvm::any_of(result_.symbols, [](const Symbol* symbol) { return !symbol->isBuiltin() && !isGeneric(symbol); }))
      llvm::erase_if(result_.symbols, [](const Symbol* symbol) { return symbol->isBuiltin(); });
    if (result_.symbols.size() > 1)
      dropCopiesBehindGenerics();
    // Beside a generic, only a type of the same name can be right.
    if (const auto* generic = llvm::find_if(result_.symbols, isGeneric); generic != result_.symbols.end())
      std::swap(result_.symbols.front(), result_.symbols[generic - result_.symbols.begin()]);
    else if (!result_.symbols.empty())
      result_.uncertain = false;
    return std::move(result_);
  }

  const Doubts& doubts() const { return doubts_; }

  void searchScope(const Scope& scope, Name name) {
    const Symbol* own = scope.symbols.lookup(name);
    if (own && (scope.kind != ScopeKind::DerivedType || own->kind == SymbolKind::Constant))
      add(own);
    if (scope.kind == ScopeKind::DerivedType && !own)
      searchInheritedParameters(*scope.symbol, name);
    if (scope.kind == ScopeKind::DerivedType || (own && !isGeneric(own) && own->kind != SymbolKind::DerivedType))
      return;
    searchUses(scope, name);
    doubts_.other |= scope.open || scope.doubtfulNames.contains(name);
    doubts_.library |=
        llvm::any_of(scope.partialPatterns, [&](Name pattern) { return matchesGlob(pattern.str(), name.str()); });
  }

  void searchUses(const Scope& scope, Name name) {
    if (const auto listed = scope.imported.find(name); listed != scope.imported.end()) {
      for (const ImportedName& import : listed->second)
        searchModule(import.module, import.remote);
      // The USE has been reported if it is wrong.
      doubts_.other |= result_.symbols.empty();
      // For nvfortran, a name that a USE makes up hides what whole modules have under it.
      if (listed->second.front().remote != name && result_.symbols.size() == 1 && result_.symbols.front()->isData() &&
          scope.unit->deviceModule())
        return;
    }
    for (const UsedModule& use : scope.uses) {
      if (llvm::is_contained(use.renamed, name))
        continue;
      searchModule(use.module, name);
      doubts_.other |= use.guessed;
    }
    for (const Scope* module : scope.inactiveUses)
      doubts_.other |= !lookupExported(*module, name).missing();
  }

  void searchModule(const Scope* module, Name name) {
    if (module && module->exports(name) && visited_.insert({module, name}).second)
      searchScope(*module, name);
    if (module)
      doubts_.other |= (module->open && !module->isPublic.contains(name)) || module->inactiveNames.contains(name);
    else
      doubts_.missingModule = true;
  }

private:
  void add(const Symbol* symbol) {
    if (llvm::none_of(result_.symbols, [&](const Symbol* known) { return areOneEntity(*known, *symbol); }))
      result_.symbols.push_back(symbol);
  }

  void searchInheritedParameters(const Symbol& type, Name name) {
    const Symbol* member = type.parentType ? lookupMember(*type.parentType, name).first() : nullptr;
    if (member && member->kind == SymbolKind::Constant)
      add(member);
  }

  void dropCopiesBehindGenerics() {
    const auto found = result_.symbols;
    llvm::erase_if(result_.symbols, [&](const Symbol* symbol) {
      return llvm::any_of(found, [&](const Symbol* generic) {
        return generic->shadowed && generic->shadowed != symbol && areOneEntity(*generic->shadowed, *symbol);
      });
    });
  }

  Lookup result_;
  Doubts doubts_;
  llvm::SmallDenseSet<std::pair<const Scope*, Name>, 16> visited_;
};

/// The scopes that names may come from, through USE without ONLY.
llvm::SetVector<const Scope*> closureOf(const Scope& scope, bool withHosts) {
  llvm::SetVector<const Scope*> scopes;
  for (const Scope* level = &scope; level; level = withHosts ? level->host : nullptr)
    scopes.insert(level);
  for (size_t index = 0; index < scopes.size(); ++index)
    for (const UsedModule& use : scopes[index]->uses)
      if (use.module)
        scopes.insert(use.module);
  return scopes;
}

void visitNames(const llvm::SetVector<const Scope*>& scopes, llvm::function_ref<Lookup(Name)> resolve,
                NameVisitor visit, NameFilter wanted) {
  llvm::SetVector<Name> names;
  const auto isWanted = [&](Name name) { return !wanted || wanted(name); };
  for (const Scope* scope : scopes) {
    names.insert_range(llvm::make_filter_range(llvm::make_first_range(scope->symbols), isWanted));
    names.insert_range(llvm::make_filter_range(llvm::make_first_range(scope->imported), isWanted));
  }
  for (const Name name : names)
    if (const Symbol* symbol = resolve(name).first())
      visit(name, *symbol);
}

} // namespace

const Symbol* Lookup::ofKind(SymbolKind kind) const {
  for (const Symbol* symbol : symbols)
    for (const Symbol* candidate : {symbol, symbol->shadowed})
      if (candidate && candidate->kind == kind)
        return candidate;
  return nullptr;
}

Lookup lookupWithoutHost(const Scope& scope, Name name) {
  Search search;
  search.searchScope(scope, name);
  Lookup found = search.finish();
  // An external procedure has no host to find itself in.
  if (!found.first() && !scope.host && scope.kind == ScopeKind::Procedure && scope.symbol->name == name)
    return {{scope.symbol}};
  return found;
}

Lookup lookupUsed(const Scope& scope, Name name) {
  Search search;
  search.searchUses(scope, name);
  return search.finish();
}

Lookup lookupExported(const Scope& module, Name name) {
  Search search;
  search.searchModule(&module, name);
  return search.finish();
}

Lookup lookupMember(const Symbol& type, Name name) {
  Lookup found;
  for (const Symbol* level = &type; level; level = level->parentType) {
    if (const Symbol* member = level->scope->symbols.lookup(name)) {
      if (!isGeneric(member))
        return {{member}};
      found.symbols.push_back(member);
    }
    // The vendor's types have more fields than ours.
    found.uncertain |= level->doubtful || level->scope->open || level->scope->doubtfulNames.contains(name) ||
                       level->scope->inactiveNames.contains(name) || (level->isBuiltin() && level->name != "dim3");
  }
  return found;
}

Lookup lookupMemberOrParent(const Symbol& type, Name name) {
  Lookup found = lookupMember(type, name);
  for (const Symbol* parent = type.parentType; parent && !found.first(); parent = parent->parentType)
    if (parent->name == name)
      return {{parent}};
  return found;
}

void mergeHost(Lookup& inner, const Lookup& host) {
  if (inner.first() && host.first() && !isGeneric(host.first()) && host.first()->kind != SymbolKind::DerivedType)
    return;
  inner.symbols.append(host.symbols);
  inner.uncertain |= host.uncertain;
}

Lookup lookup(const Scope& scope, Name name) {
  Lookup found = lookupWithoutHost(scope, name);
  if (scope.host && (!found.first() || isGeneric(found.first())))
    mergeHost(found, lookup(*scope.host, name));
  return found;
}

Doubts doubtsAbout(const Scope& scope, Name name) {
  Search search;
  for (const Scope* level = &scope; level; level = level->host)
    search.searchScope(*level, name);
  return search.doubts();
}

Doubts doubtsAboutExport(const Scope& module, Name name) {
  Search search;
  search.searchModule(&module, name);
  return search.doubts();
}

void forEachVisible(const Scope& scope, NameVisitor visit, NameFilter wanted) {
  visitNames(closureOf(scope, /*withHosts=*/true), [&](Name name) { return lookup(scope, name); }, visit, wanted);
}

void forEachExported(const Scope& module, NameVisitor visit, NameFilter wanted) {
  visitNames(
      closureOf(module, /*withHosts=*/false), [&](Name name) { return lookupExported(module, name); }, visit, wanted);
}

void forEachMember(const Symbol& type, NameVisitor visit) {
  llvm::DenseSet<Name> seen;
  for (const Symbol* level = &type; level; level = level->parentType)
    for (const Symbol* member : level->scope->declared)
      if (seen.insert(member->name).second)
        visit(member->name, *member);
}

bool usesModule(const Scope& scope, llvm::StringRef module) {
  llvm::SetVector<const Scope*> scopes;
  for (const Scope* level = &scope; level; level = level->host)
    scopes.insert(level);
  for (size_t index = 0; index < scopes.size(); ++index) {
    const Scope& next = *scopes[index];
    if (next.kind == ScopeKind::Module && next.symbol->name == module)
      return true;
    for (const UsedModule& use : next.uses)
      if (use.module)
        scopes.insert(use.module);
    for (const auto& [name, imports] : next.imported)
      if (imports.front().module)
        scopes.insert(imports.front().module);
  }
  return false;
}

} // namespace gpuls::fortran
