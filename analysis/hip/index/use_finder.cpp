#include "analysis/hip/index/use_finder.h"

#include "analysis/hip/facts/syntax.h"

#include <clang/AST/ASTConcept.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Index/IndexDataConsumer.h>
#include <clang/Index/IndexingAction.h>
#include <llvm/Support/SaveAndRestore.h>

namespace gpuls::hip {
namespace {

using backend::UseRole;
using index::SymbolRole;

bool has(index::SymbolRoleSet roles, SymbolRole role) { return (roles & static_cast<index::SymbolRoleSet>(role)) != 0; }

/// Takes what Clang's indexing library reports.
class LibraryUses : public index::IndexDataConsumer {
public:
  explicit LibraryUses(UseRecorder& recorder) : recorder_(recorder) {}

  bool handleDeclOccurrence(const Decl* declaration, index::SymbolRoleSet roles,
                            llvm::ArrayRef<index::SymbolRelation> relations, SourceLocation at,
                            ASTNodeInfo node) override {
    if (has(roles, SymbolRole::Reference)) {
      // Only `FurtherUses` can tell whether a function is called.
      recorder_.add({declaration, at, node.Parent});
    } else if (node.OrigD && !node.OrigD->isImplicit()) {
      const auto* variable = dyn_cast<VarDecl>(node.OrigD);
      const bool defines = has(roles, SymbolRole::Definition) || (variable && spaceOf(*variable) == Space::Shared);
      recorder_.add(
          {node.OrigD, at, cast<Decl>(node.OrigD->getDeclContext()), defines ? UseRole::Defines : UseRole::Declares});
    }
    for (const index::SymbolRelation& relation : relations)
      if (has(relation.Roles, SymbolRole::RelationOverrideOf))
        recorder_.add({relation.RelatedSymbol, at, declaration, UseRole::Overridden});
    return true;
  }

private:
  UseRecorder& recorder_;
};

/// Finds calls, launches and base classes, and what the library passes over: instantiations, where dependent names get
/// their meaning, the operands of attributes such as `__launch_bounds__`, and a few rarer places.
class FurtherUses : public ConstDynamicRecursiveASTVisitor {
public:
  explicit FurtherUses(UseRecorder& recorder) : recorder_(recorder) { ShouldVisitTemplateInstantiations = true; }

  bool TraverseDecl(const Decl* declaration) override {
    if (!declaration)
      return true;
    const bool staysOutside = isLocal(*declaration) || !isa<NamedDecl>(declaration);
    const llvm::SaveAndRestore around(around_, staysOutside ? around_ : declaration);
    const llvm::SaveAndRestore inside(isInInstantiation_, isInInstantiation_ || isInstantiation(*declaration));
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitLambdaExpr(const LambdaExpr* lambda) override {
    if (const FunctionTemplateDecl* generic = lambda->getDependentCallOperator())
      for (const FunctionDecl* instance : generic->specializations())
        TraverseDecl(instance);
    return true;
  }

  bool VisitFunctionDecl(const FunctionDecl* function) override {
    // An explicit instantiation leaves no other trace of its name.
    if (llvm::is_contained({TSK_ExplicitInstantiationDeclaration, TSK_ExplicitInstantiationDefinition},
                           function->getTemplateSpecializationKind()) &&
        function->getPrimaryTemplate())
      recorder_.add({function, function->getPointOfInstantiation(), nullptr, UseRole::Refers, true});
    if (const auto* method = dyn_cast<CXXMethodDecl>(function); method && isInInstantiation_)
      for (const CXXMethodDecl* overridden : method->overridden_methods())
        add(overridden, method->getLocation(), UseRole::Overridden);
    return true;
  }

  bool VisitCXXRecordDecl(const CXXRecordDecl* record) override {
    if (!record->isThisDeclarationADefinition())
      return true;
    for (const CXXBaseSpecifier& base : record->bases()) {
      const auto* dependent = base.getType()->getAs<TemplateSpecializationType>();
      const NamedDecl* parent = base.getType()->getAsCXXRecordDecl();
      if (!parent && dependent)
        parent = dyn_cast_or_null<ClassTemplateDecl>(dependent->getTemplateName().getAsTemplateDecl());
      // At the derived class's name, since the base may be written as an alias or a parameter.
      recorder_.add({parent, record->getLocation(), record, UseRole::Inherited, isInInstantiation_});
    }
    return true;
  }

  bool VisitNamedDecl(const NamedDecl* declaration) override {
    if (!isInInstantiation_ && (isa<BindingDecl, NamespaceAliasDecl>(declaration) ||
                                declaration->isTemplateParameter() || isa<ParmVarDecl>(declaration)))
      add(declaration, declaration->getLocation(), UseRole::Defines);
    return true;
  }

  bool VisitUsingDecl(const UsingDecl* declaration) override {
    for (const UsingShadowDecl* shadow : declaration->shadows())
      add(shadow, declaration->getLocation());
    return true;
  }

  bool VisitCallExpr(const CallExpr* call) override {
    addNamedBy(call->getCallee()->IgnoreParenImpCasts(), UseRole::Calls);
    if (libraryCallee(call).contains("Launch") && call->getNumArgs() > 0) {
      const Expr* kernel = call->getArg(0)->IgnoreParenCasts();
      if (const auto* address = dyn_cast<UnaryOperator>(kernel))
        kernel = address->getSubExpr()->IgnoreParenCasts();
      addNamedBy(kernel, UseRole::Calls);
    }
    return true;
  }

  bool VisitExpr(const Expr* expression) override { return addNamedBy(expression, UseRole::Refers); }
  bool VisitCXXConstructExpr(const CXXConstructExpr* made) override {
    return add(made->getConstructor(), made->getLocation(), UseRole::Calls);
  }
  bool VisitSizeOfPackExpr(const SizeOfPackExpr* size) override { return add(size->getPack(), size->getPackLoc()); }
  bool VisitLabelStmt(const LabelStmt* label) override {
    return add(label->getDecl(), label->getIdentLoc(), UseRole::Defines);
  }
  bool VisitGotoStmt(const GotoStmt* jump) override { return add(jump->getLabel(), jump->getLabelLoc()); }
  bool VisitConceptReference(const ConceptReference* use) override {
    return add(use->getNamedConcept(), use->getConceptNameLoc());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc type) override { return add(type.getDecl(), type.getNameLoc()); }
  bool VisitUsingTypeLoc(UsingTypeLoc type) override { return add(type.getDecl(), type.getNameLoc()); }
  bool VisitTagTypeLoc(TagTypeLoc type) override {
    return type.isDefinition() || add(type.getDecl(), type.getNameLoc());
  }
  bool VisitTemplateTypeParmTypeLoc(TemplateTypeParmTypeLoc type) override {
    return type.getDecl() && type.getDecl()->isImplicit() ? true : add(type.getDecl(), type.getNameLoc());
  }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc type) override {
    return add(type.getTypePtr()->getTemplateName().getAsTemplateDecl(), type.getTemplateNameLoc());
  }

  bool VisitDesignatedInitExpr(const DesignatedInitExpr* initialiser) override {
    for (const DesignatedInitExpr::Designator& designator : initialiser->designators())
      if (designator.isFieldDesignator())
        add(designator.getFieldDecl(), designator.getFieldLoc());
    return true;
  }

private:
  /// True, so that the traversal goes on.
  bool add(const NamedDecl* declaration, SourceLocation at, UseRole role = UseRole::Refers) {
    if (!declaration || (role == UseRole::Calls && !declaration->getUnderlyingDecl()->getAsFunction()))
      return true;
    // The template has those already. An instantiation's copies may stand at the place of a prototype's parameter.
    if (isInInstantiation_ && isLocal(*declaration) && !declaration->isCXXClassMember())
      return true;
    // In an instantiation, a type also stands at the name of each parameter that it is substituted for.
    recorder_.add({declaration, at, around_, role, isInInstantiation_,
                   /*needsName=*/isa<TypeDecl, TemplateDecl>(declaration) && isInInstantiation_});
    return true;
  }

  bool addNamedBy(const Expr* expression, UseRole role) {
    if (const auto* name = dyn_cast<DeclRefExpr>(expression))
      add(name->getDecl(), name->getLocation(), role);
    else if (const auto* member = dyn_cast<MemberExpr>(expression))
      add(member->getMemberDecl(), member->getMemberLoc().isValid() ? member->getMemberLoc() : member->getBeginLoc(),
          role);
    else if (const auto* overloads = dyn_cast<OverloadExpr>(expression);
             overloads && overloads->getName().isIdentifier())
      for (const NamedDecl* candidate : overloads->decls())
        add(candidate, overloads->getNameLoc(), role);
    return true;
  }

  UseRecorder& recorder_;
  const Decl* around_ = nullptr;
  bool isInInstantiation_ = false;
};

} // namespace

void findUses(const Tree& tree, UseRecorder& recorder) {
  std::vector<const Decl*> written = tree.usersDeclarations;
  // These are reached through their templates.
  std::erase_if(written, [](const Decl* each) { return isa<FunctionDecl, VarDecl>(each) && isInstantiation(*each); });
  LibraryUses consumer(recorder);
  index::indexTopLevelDecls(tree.ast(), tree.compiler().getPreprocessor(), written, consumer,
                            {.SystemSymbolFilter = index::IndexingOptions::SystemSymbolFilterKind::All,
                             .IndexFunctionLocals = true,
                             .IndexMacros = false,
                             .IndexParametersInDeclarations = true,
                             .IndexTemplateParameters = true});
  FurtherUses further(recorder);
  for (const Decl* declaration : written)
    further.TraverseDecl(declaration);
  recorder.addMacros();
}

} // namespace gpuls::hip
