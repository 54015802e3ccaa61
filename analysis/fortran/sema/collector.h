#pragma once

#include "analysis/fortran/sema/resolver.h"

namespace gpuls::fortran {

/// Gathers the declarations of one scope into drafts, and those of the scopes in it.
/// `collect_data.cpp` has the statements that declare objects; `collect_scopes.cpp` those that open or link scopes.
/// `collect_inactive.cpp` reads inactive branches.
class Collector {
public:
  static const Scope& collectUnit(Resolver& resolver, const UnitExtent& extent);
  static const Scope& collectBlock(Resolver& resolver, const Scope& host, StatementIndex opener);

private:
  Collector(Resolver& resolver, Scope& scope)
      : resolver_(resolver), file_(resolver.file), scope_(scope), at_(scope.begin) {}

  // collector.cpp
  void collect(StatementIndex first);
  void statement(const Statement& statement);
  void noteBroken(const Statement& statement);
  void directive(const Directive& directive);
  void finish();
  void markCalledDummies();
  /// The scope's own draft of that name, made if need be.
  Draft& declare(const Ident& name);
  /// A new entity. A clash with an earlier one is reported, and leaves that one in doubt.
  Draft& define(SymbolKind kind, const Ident& name);
  Draft& enter(SymbolKind kind, const Ident& name);
  void reportDuplicate(const Ident& name, const Symbol& earlier);
  Draft* ownDraft(Name name) const { return resolver_.draftOf(scope_.symbols.lookup(name)); }

  // collect_inactive.cpp
  void doubtInactiveAttributes();
  void noteInactiveNames();
  bool isInChild(StatementIndex statement) const;
  /// The inactive branches inside a construct; none if the settings say which macros the build has.
  llvm::ArrayRef<InactiveBranch> branchesOfUnknownBuild(StatementIndex opener, StatementIndex end) const;

  // collect_data.cpp
  void typeDeclaration(const Declaration& declaration);
  void attributeStatement(const Declaration& declaration);
  void accessStatement(const Declaration& declaration, bool isPublic);
  void procedureDeclaration(const Declaration& declaration);
  void crayPointers(const Declaration& declaration);
  void enumerators(StatementIndex opener);
  void implicitStatement(const Implicit& implicit);
  void storageStatement(const Executable& statement);
  void describe(Draft& draft, const Declaration& declaration, const Entity& entity);
  void addAttribute(Draft& draft, const AttributeSpec& spec);

  // collect_scopes.cpp
  void useStatement(const Use& use);
  void missingInclude();
  const ModuleLink& link(Name key, const Ident& name);
  void interfaceBlock(const Declaration& opener);
  Draft& generic(const Ident& name);
  void addSpecifics(Draft& generic, const Declaration& list);
  void typeDefinition(const Declaration& definition);
  Draft& declareProcedure(const Ident& name, bool isInterfaceBody, bool isSeparate);
  const Symbol& procedure(const ProcedureHeader& header, ScopeKind kind);
  void separateProcedure(const Statement& header);
  void entry(const ProcedureHeader& header);
  void signature(Draft& procedure, const ProcedureHeader& header, bool isFunction);
  void collectProcedure(Draft& procedure, const ProcedureHeader& header);
  Space spaceOf(const ProcedureHeader& header) const;
  Scope& childScope(ScopeKind kind, Symbol& symbol);

  Resolver& resolver_;
  const ParsedFile& file_;
  Scope& scope_;
  StatementIndex at_;
  Collector* host_ = nullptr;
  bool afterContains_ = false;
  bool afterExecutable_ = false;
  bool bindingsArePrivate_ = false;
  /// Names in DATA, and in `!dir$ ignore_tkr`, which may come before their declarations.
  std::vector<Name> initialised_;
  std::vector<Clause> ignoredChecks_;
};

} // namespace gpuls::fortran
