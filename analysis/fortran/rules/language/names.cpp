#include "analysis/fortran/rules/language/names.h"

#include "analysis/base/wording.h"
#include "analysis/fortran/edit/declarations.h"
#include "analysis/fortran/rules/language/families.h"
#include "analysis/fortran/rules/language/spelling.h"
#include "analysis/fortran/sema/module_search.h"
#include "analysis/fortran/syntax/queries.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace gpuls::fortran {
namespace {

constexpr Rule kindNotImported{"kind-not-imported", Severity::Warning, /*pedantic=*/true};
constexpr Rule subscriptCount{"subscript-count", Severity::Error};
constexpr Rule moduleCycle{"module-cycle", Severity::Error};
constexpr Rule missingModule{"missing-module", Severity::Note};
constexpr Rule conflictingDataAttributes{"conflicting-data-attributes", Severity::Error};
constexpr Rule dataAttributeOnUseAssociated{"data-attribute-on-use-associated", Severity::Error};

bool isInCapitals(const RuleContext& context, const Site& site) {
  return llvm::none_of(context.inQuotes(site), llvm::isLower);
}

/// As a size that the build passes with `-D`: `integer, parameter :: r = RADIUS`.
bool seemsMacroOfBuild(const RuleContext& context, const Site& site) {
  const FileSettings& settings = context.analysis.settings;
  const auto* declaration = context.file.statements[site.statement]->as<Declaration>();
  const llvm::StringRef text = context.file.source->statements[site.statement].text;
  return settings.mayLackMacros && declaration && hasAttribute(*declaration, Attribute::Parameter) &&
         text.find('=', text.find("::")) < site.span.begin && site.span.size() > 1 && isInCapitals(context, site) &&
         llvm::any_of(text, llvm::isLower) && hasUpperCaseExtension(context.file);
}

void reportUnknownName(RuleContext& context, const Fault& fault) {
  // Such a line is compiled only in a CUDA build, whose macros may declare more than we see.
  const SourceStatement& source = context.file.source->statements[fault.site.statement];
  if (context.file.cudaIsGuessed && (source.conditional || source.role == StatementRole::CufDirective))
    return;
  // A build that switches directives on defines these.
  if (context.analysis.settings.mayLackMacros && isOneOf(fault.name, {"_openacc", "_openmp"}))
    return;
  if (seemsMacroOfBuild(context, fault.site)) {
    context.report(macroNotDefined, fault.site,
                   context.inQuotes(fault.site) +
                       " is not declared; if it is a macro of your build, give it in the settings");
    return;
  }
  const bool isType = fault.kind == Fault::Kind::UnknownType;
  Diagnostic& finding =
      isType ? context.report(unknownType, fault.site, "there is no type " + context.inQuotes(fault.site) + " here")
             : context.report(undeclaredName, fault.site, context.inQuotes(fault.site) + " is not declared");
  const Name name = fault.name;
  if (name == "threadidx" || name == "blockidx" || name == "blockdim" || name == "griddim") {
    finding.message += "; it exists only in a procedure with attributes(global) or attributes(device)";
    return;
  }
  suggestSpelling(context, finding, fault.site, name, [&](NameVisitor visit, NameFilter wanted) {
    const auto visitFitting = [&](Name candidate, const Symbol& symbol) {
      if (!isType || symbol.kind == SymbolKind::DerivedType || symbol.shadowed)
        visit(candidate, symbol);
    };
    forEachVisible(*fault.scope, visitFitting, wanted);
    if (const Scope* device = fault.scope->unit->deviceModule(); device && runsOnDevice(fault.scope->space))
      forEachExported(*device, visitFitting, wanted);
  });
  if ((name == "dim3" || name.str().starts_with("cuda")) && finding.fixes.empty() &&
      !usesModule(*fault.scope, "cudafor"))
    finding.fix(Safety::Unsafe, "Add 'use cudafor'", addUse(context.file, *fault.scope, "cudafor"));
}

void reportNotExported(RuleContext& context, const Fault& fault) {
  const Symbol* hidden = lookupWithoutHost(*fault.scope, fault.name).first();
  const std::string module = inQuotes(*fault.scope->symbol);
  if (hidden) {
    noteDeclaration(context.report(nameNotExported, fault.site,
                                   context.inQuotes(fault.site) + " is private to the module " + module),
                    *hidden);
    return;
  }
  Diagnostic& finding =
      context.report(nameNotExported, fault.site, "the module " + module + " has no " + context.inQuotes(fault.site));
  noteDeclaration(finding, *fault.scope->symbol, "is defined here");
  suggestSpelling(context, finding, fault.site, fault.name,
                  [&](NameVisitor visit, NameFilter wanted) { forEachExported(*fault.scope, visit, wanted); });
}

void reportConflictingMemory(RuleContext& context, const Fault& fault) {
  const Symbol& symbol = *fault.symbol;
  const std::string first = context.inQuotes(symbol.memorySite);
  const std::string second = context.inQuotes(fault.site);
  context
      .report(conflictingDataAttributes, fault.site, inQuotes(symbol) + " cannot be both " + first + " and " + second)
      .note(context.file.locate(symbol.memorySite.statement, symbol.memorySite.span), "it gets " + first + " here")
      .fix(Safety::Unsafe, "Keep " + first, removeAttributeAt(symbol, fault.site))
      .fix(Safety::Unsafe, "Keep " + second, removeAttributeAt(symbol, symbol.memorySite));
}

/// As written; empty if the statement gives the name no type.
std::string typeAt(const RuleContext& context, StatementIndex index) {
  const Statement& statement = *context.file.statements[index];
  const TypeSpec* type = statement.kind == StatementKind::TypeDeclaration ? statement.as<Declaration>()->type
                         : statement.as<ProcedureHeader>()                ? statement.as<ProcedureHeader>()->type
                                                                          : nullptr;
  return type ? llvm::StringRef(context.inQuotes({index, type->span})).lower() : "";
}

void reportDuplicate(RuleContext& context, const Fault& fault) {
  const Symbol& earlier = *fault.symbol;
  Diagnostic& finding = noteDeclaration(
      context.report(duplicateDeclaration, fault.site, context.inQuotes(fault.site) + " is already declared"), earlier);
  // nvfortran only warns of a type that is repeated as it was.
  const std::string type = typeAt(context, fault.site.statement);
  if (context.file.cuda && earlier.owner == fault.scope && earlier.isData() && !type.empty() &&
      type == typeAt(context, earlier.site.statement))
    finding.severity = Severity::Warning;
}

void reportSubscriptCount(RuleContext& context, const Fault& fault) {
  const Symbol& symbol = *fault.symbol;
  const std::string takes =
      symbol.rank == 0 ? " is a scalar and takes no subscripts" : " takes " + counted(symbol.rank, "subscript");
  noteDeclaration(context.report(subscriptCount, fault.site, inQuotes(symbol) + takes), symbol);
}

/// Empty if there is none. For a submodule's parent, no such file is looked at.
std::string findUnreadableModuleFile(const RuleContext& context, const Fault& fault) {
  const auto* use = context.file.statements[fault.site.statement]->as<Use>();
  if (!use || ModuleSearch::prefersBuiltin(fault.name.str()))
    return "";
  const llvm::StringRef folder = llvm::sys::path::parent_path(context.file.mainFile().path());
  for (std::string& path : ModuleSearch::moduleFilePaths(fault.name, folder, context.analysis.settings))
    if (llvm::sys::fs::exists(path))
      return std::move(path);
  return "";
}

void reportMissingModule(RuleContext& context, const Fault& fault) {
  const std::string unreadable = findUnreadableModuleFile(context, fault);
  const std::string cause =
      unreadable.empty() ? " was not found"
                         : " is in '" + unreadable + "', which is damaged or from a compiler that gpuls cannot read";
  context.report(missingModule, fault.site,
                 "the module " + context.inQuotes(fault.site) + cause +
                     ", so the names that it could supply are not checked; name the folder of its source" +
                     (unreadable.empty() ? " or its .mod file" : "") +
                     " with -I or \"includeDirs\", or list what you take from it with 'only:'");
}

} // namespace

void checkNames(RuleContext& context, const Fault& fault) {
  // What was read of a broken statement may not be what was meant.
  if (context.file.statements[fault.site.statement]->error)
    return;
  const bool namesMember = fault.kind == Fault::Kind::UnknownComponent || fault.kind == Fault::Kind::NotExported;
  if (namesMember && context.file.source->statements[fault.site.statement].mayUseUnknownMacros &&
      isInCapitals(context, fault.site))
    return;
  const std::string name = context.inQuotes(fault.site);
  switch (fault.kind) {
  case Fault::Kind::UndeclaredName:
  case Fault::Kind::UnknownType: return reportUnknownName(context, fault);
  case Fault::Kind::UntypedName:
    context.report(undeclaredName, fault.site, name + " has no type, and IMPLICIT NONE gives it none");
    return;
  case Fault::Kind::DuplicateDeclaration: return reportDuplicate(context, fault);
  case Fault::Kind::ConflictingMemory: return reportConflictingMemory(context, fault);
  case Fault::Kind::MemoryOnUseAssociated:
    noteDeclaration(context.report(dataAttributeOnUseAssociated, fault.site,
                                   name + " comes from a module, and only that module can give it a CUDA attribute"),
                    *fault.symbol)
        .fix(Safety::Unsafe, "Remove " + name + " from this statement",
             removeEntity(context.file, fault.site.statement, fault.name));
    return;
  case Fault::Kind::NotExported: return reportNotExported(context, fault);
  case Fault::Kind::UnknownComponent: {
    Diagnostic& finding = context.report(unknownComponent, fault.site,
                                         "the type " + inQuotes(*fault.symbol) + " has no component " + name);
    noteDeclaration(finding, *fault.symbol, "is defined here");
    return suggestSpelling(context, finding, fault.site, fault.name,
                           [&](NameVisitor visit, NameFilter) { forEachMember(*fault.symbol, visit); });
  }
  case Fault::Kind::SubscriptCount: return reportSubscriptCount(context, fault);
  case Fault::Kind::KindNotImported:
    noteDeclaration(context.report(kindNotImported, fault.site,
                                   "no USE brings in the kind " + name + ", and only some compilers find it anyway"),
                    *fault.symbol);
    return;
  case Fault::Kind::MissingModule: return reportMissingModule(context, fault);
  case Fault::Kind::ModuleCycle:
    context.report(moduleCycle, fault.site, "the module " + name + " needs this one, so neither can be compiled first");
    return;
  }
}

} // namespace gpuls::fortran
