#include "analysis/fortran/ide/rename.h"

#include "analysis/fortran/ide/name_clash.h"
#include "analysis/fortran/ide/navigation.h"
#include "analysis/fortran/ide/rename_layout.h"
#include "analysis/fortran/syntax/queries.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

using Role = Occurrence::Role;

bool hasLabel(const ParsedFile& file, StatementIndex index, const AttributeSpec& bind) {
  return file.source->statements[index].text.slice(bind.span.begin, bind.span.end).contains('=');
}

bool hasBindingLabel(const Symbol& procedure) {
  const ParsedFilePtr file = procedure.unit().syntax();
  const auto* header = file ? file->statements[procedure.site.statement]->as<ProcedureHeader>() : nullptr;
  const AttributeSpec* bind = header ? header->findPrefix(Attribute::Bind) : nullptr;
  return bind && hasLabel(*file, procedure.site.statement, *bind);
}

bool isInternal(const Symbol& procedure) { return procedure.scope && procedure.scope->isInternalProcedure(); }

bool hasUnlabelledBind(const ParsedFile& file, StatementIndex index) {
  const auto* declaration = index != noStatement ? file.statements[index]->as<Declaration>() : nullptr;
  return declaration && llvm::any_of(declaration->attributes, [&](const AttributeSpec& spec) {
           return spec.attribute == Attribute::Bind && !hasLabel(file, index, spec);
         });
}

std::string whyBound(llvm::StringRef spelling) {
  return inQuotes(spelling) + " is also its name in C; to keep that, first write bind(c, name='" + spelling.lower() +
         "')";
}

/// BIND(C) without NAME= on something that is linked.
bool isBoundByName(const Symbol& symbol) {
  if (!symbol.has(Attribute::Bind) || symbol.isDummy || symbol.isComponent() ||
      symbol.attributes.hasAny({Attribute::Abstract, Attribute::Pointer}))
    return false;
  if (symbol.kind == SymbolKind::Procedure)
    return symbol.interface == &symbol && !isInternal(symbol) && !hasBindingLabel(symbol);
  const ParsedFilePtr file = symbol.kind == SymbolKind::Variable ? symbol.owner->unit->syntax() : nullptr;
  for (StatementIndex index = symbol.owner ? symbol.owner->begin : 0; file && index < symbol.owner->end; ++index) {
    const auto* declaration = file->statements[index]->as<Declaration>();
    if (hasUnlabelledBind(*file, index) && findEntity(*declaration, symbol.name))
      return true;
  }
  return false;
}

std::string whyFixed(const Query& query, const NameAt& name) {
  const std::string shown = inQuotes(query.view.text().text(name.span));
  if (name.meanings.empty())
    return shown + (name.call->intrinsic ? " is an intrinsic procedure" : " is not defined in this project");
  const Occurrence& first = name.meanings.front();
  if (first.isMacro)
    return shown + " is a macro, which other builds may define or test too";
  const Name written = writtenName(query.view, first);
  if (!llvm::all_of(written.str(), isNameCharacter))
    return "an operator cannot be renamed";
  for (const Occurrence& meaning : name.meanings) {
    const Symbol* symbol = meaning.symbol;
    if (!symbol || written != symbol->name)
      continue;
    if (symbol->isBuiltin() || symbol->has(Attribute::Intrinsic))
      return shown + " belongs to the compiler or one of its libraries";
    if (isDeclaredOnly(*symbol) && !symbol->has(Attribute::Module) && !hasBindingLabel(*symbol) &&
        bodyOf(query.workspace, *symbol).symbol == symbol)
      return shown + " is defined outside this project, and is linked by its name";
    if (isBoundByName(*bodyOf(query.workspace, *symbol).symbol))
      return whyBound(query.view.text().text(name.span));
  }
  return "";
}

std::string whyNoName(llvm::StringRef name) {
  if (name.empty() || !llvm::isAlpha(name.front()) || !llvm::all_of(name, isNameCharacter))
    return inQuotes(name) + " is no Fortran name: a letter must come first, then letters, digits or '_'";
  return name.size() > maxNameLength ? "a Fortran name has at most 63 characters" : "";
}

std::string whyNoTypeName(const NameAt& name, llvm::StringRef newName) {
  static constexpr llvm::StringLiteral intrinsicTypes[] = {"integer",       "real",    "doubleprecision", "complex",
                                                           "doublecomplex", "logical", "character"};
  const bool isType = llvm::any_of(name.meanings, [](const Occurrence& meaning) {
    const Symbol* symbol = meaning.symbol && meaning.symbol->shadowed ? meaning.symbol->shadowed : meaning.symbol;
    return symbol && symbol->kind == SymbolKind::DerivedType;
  });
  return isType && llvm::is_contained(intrinsicTypes, newName.lower())
             ? inQuotes(newName) + " is the name of an intrinsic type"
             : "";
}

/// The unit or procedure whose USE statement gives an entity the other name. Invalid if the name is its own.
Location originOfAlias(const Scope& scope, Name alias) {
  llvm::SmallVector<const Scope*> modules;
  for (const ImportedName& import : scope.imported.lookup(alias)) {
    if (import.remote != alias)
      return scope.enclosingUnit().symbol->location;
    modules.push_back(import.module);
  }
  for (const UsedModule& use : scope.uses)
    modules.push_back(use.module);
  for (const Scope* module : modules)
    if (module && lookupExported(*module, alias).first())
      return originOfAlias(*module, alias);
  return scope.host ? originOfAlias(*scope.host, alias) : Location();
}

Location originOfAlias(const FileView& view, Location place, Name alias) {
  const Scope* scope = view.scopeAt(place);
  if (!scope)
    return {};
  // In a USE statement, the name may be the far side of a further rename.
  const auto* use = view.syntax.statements[view.statementAt(place)]->as<Use>();
  const UnitPtr module = use ? scope->unit->links.lookup(use->name.name).unit : nullptr;
  return originOfAlias(module && !scope->imported.contains(alias) ? *module->scope : *scope, alias);
}

/// A module, an external procedure or an ENTRY of one.
bool isGlobal(const Symbol& symbol) {
  return symbol.owner ? symbol.isExternalEntry() : symbol.scope->kind != ScopeKind::Program;
}

class Renamer {
public:
  Renamer(const Query& query, const NameAt& name, llvm::StringRef newName)
      : query_(query), start_(name.meanings.front()), from_(writtenName(query.view, start_)), newName_(newName),
        entity_(findUses(query, name.meanings, Reach::Namesakes)) {
    if (from_ != entity_.name)
      aliasOrigin_ = originOfAlias(query.view, start_.location, from_);
    isGlobal_ = llvm::any_of(name.meanings, [&](const Occurrence& meaning) {
      const Symbol* symbol = meaning.symbol ? bodyOf(query.workspace, *meaning.symbol).symbol : nullptr;
      return meaning.isCommonBlock || (symbol && isGlobal(*symbol) && from_ == entity_.name);
    });
  }

  Renaming run() {
    llvm::SetVector<FileId> files;
    for (const EntityUses::Use& use : entity_.uses) {
      files.insert(use.analysed);
      usesByFile_[use.analysed].push_back(use);
    }
    query_.forEachFile(files.getArrayRef(), [&](const FileView& view) { planEdits(view); });
    const NameChange change{entity_, places_, from_, Name::of(newName_), newName_, isGlobal_, start_.isCommonBlock};
    if (change.to != from_) {
      // What is local can clash only where it is used.
      if (isGlobal_ || !start_.symbol || !start_.symbol->owner || !start_.symbol->owner->isProcedure())
        files.insert_range(query_.filesMentioning(change.to));
      query_.forEachFile(files.getArrayRef(), [&](const FileView& view) { refuse(findClash(view, change)); });
    }
    if (!result_.refusal.empty())
      result_.edits.clear();
    return std::move(result_);
  }

private:
  void refuse(const std::string& why) {
    if (result_.refusal.empty())
      result_.refusal = why;
  }

  void planEdits(const FileView& view) {
    std::vector<Location> places;
    for (const EntityUses::Use& use : usesByFile_.lookup(view.analysis.file)) {
      if (use.role == Role::Selected ||
          writtenName(view, {.location = use.location, .name = entity_.name, .role = use.role}) != from_)
        continue;
      if (start_.isCommonBlock && hasUnlabelledBind(view.syntax, view.statementAt(use.location)))
        refuse(whyBound(view.textAt(use.location)));
      if (use.role == Role::Expanded) {
        checkMacro(view, use.location);
      } else if ((!aliasOrigin_.valid() || originOfAlias(view, use.location, from_) == aliasOrigin_) &&
                 places_.insert(use.location).second) {
        places.push_back(use.location);
      }
    }
    llvm::append_range(result_.edits, replaceNames(view, places, newName_));
    if (from_ == entity_.name)
      for (const Occurrence& occurrence : occurrencesOf(view, from_))
        if (occurrence.symbol && occurrence.symbol->isBuiltin() && entity_.entities.contains(keyOf(occurrence)))
          refuse(inQuotes(from_.str()) + " extends a generic of the compiler or one of its libraries");
  }

  /// The name is edited in the `#define`, so there must be one that has it.
  void checkMacro(const FileView& view, Location use) {
    for (const MacroUse& macro : view.syntax.source->macroUses)
      if (macro.name.file == use.file && macro.name.span.begin == use.span.begin &&
          (!macro.definition.valid() || macro.replacement.contains("##")))
        refuse("the macro " + inQuotes(view.textAt(macro.name)) + " produces this name, and cannot be changed with it");
  }

  const Query& query_;
  const Occurrence& start_;
  Name from_;
  llvm::StringRef newName_;
  EntityUses entity_;
  llvm::DenseMap<FileId, std::vector<EntityUses::Use>> usesByFile_;
  Location aliasOrigin_;
  bool isGlobal_ = false;
  std::set<Location> places_;
  Renaming result_;
};

} // namespace

RenameTarget prepareRename(const Query& query) {
  const NameAt name = nameAt(query.view, query.offset);
  return {name.span, name.span.empty() ? "" : whyFixed(query, name)};
}

Renaming rename(const Query& query, llvm::StringRef newName) {
  const NameAt name = nameAt(query.view, query.offset);
  if (name.span.empty())
    return {.refusal = "there is no name here that can be renamed"};
  for (const std::string& why : {whyFixed(query, name), whyNoName(newName), whyNoTypeName(name, newName)})
    if (!why.empty())
      return {.refusal = why};
  return Renamer(query, name, newName).run();
}

} // namespace gpuls::fortran
