#include "analysis/hip/ide/occurrences.h"

#include "analysis/hip/facts/syntax.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Index/IndexDataConsumer.h>
#include <clang/Index/IndexingAction.h>
#include <clang/Index/IndexingOptions.h>

namespace gpuls::hip {
namespace {

class OccurrenceReader : public index::IndexDataConsumer {
public:
  OccurrenceReader(const Tree& tree, llvm::function_ref<void(const Occurrence&)> visit, llvm::StringRef onlyName)
      : tree_(tree), visit_(visit), onlyName_(onlyName) {}

  bool handleDeclOccurrence(const Decl* declaration, index::SymbolRoleSet roles,
                            llvm::ArrayRef<index::SymbolRelation> /*relations*/, SourceLocation at,
                            ASTNodeInfo /*node*/) override {
    const auto* named = dyn_cast<NamedDecl>(declaration);
    if (!named || !named->getIdentifier() || (!onlyName_.empty() && named->getName() != onlyName_))
      return true;
    // Of a name inside a macro, only an argument is written at the place of use.
    const SourceManager& sources = tree_.ast().getSourceManager();
    const SourceLocation written = sources.getFileLoc(at);
    if (written != sources.getSpellingLoc(at))
      return true;
    const auto has = [&](index::SymbolRole role) { return (roles & static_cast<index::SymbolRoleSet>(role)) != 0; };
    // An implicit call, such as a conversion, lies at another name's place.
    if (const Location place = tree_.places().of(written);
        tree_.places().fileText(written).slice(place.span.begin, place.span.end) == named->getName())
      visit_({*named, place, !has(index::SymbolRole::Reference), has(index::SymbolRole::Write)});
    return true;
  }

private:
  const Tree& tree_;
  llvm::function_ref<void(const Occurrence&)> visit_;
  llvm::StringRef onlyName_;
};

} // namespace

void forEachOccurrence(const Tree& tree, llvm::ArrayRef<const Decl*> declarations,
                       llvm::function_ref<void(const Occurrence&)> visit, llvm::StringRef onlyName) {
  OccurrenceReader reader(tree, visit, onlyName);
  index::IndexingOptions options;
  options.SystemSymbolFilter = index::IndexingOptions::SystemSymbolFilterKind::All;
  options.IndexFunctionLocals = true;
  options.IndexParametersInDeclarations = true;
  options.IndexTemplateParameters = true;
  options.IndexMacros = false;
  index::indexTopLevelDecls(tree.ast(), tree.compiler().getPreprocessor(), declarations, reader, options);
}

std::vector<const Decl*> declarationsIn(const Tree& tree, FileId file) {
  std::vector<const Decl*> found;
  llvm::copy_if(tree.usersDeclarations, std::back_inserter(found),
                [&](const Decl* declaration) { return tree.places().of(declaration->getLocation()).file == file; });
  return found;
}

Location writtenPlace(const Expr& expression, const Places& places) {
  // A macro puts parentheses of its own around an argument.
  const Expr* written = expression.IgnoreUnlessSpelledInSource();
  for (const Expr* each : {&expression, written, written->IgnoreParenImpCasts()})
    if (const Location place = places.editable(each->getSourceRange()); place.valid())
      return place;
  return {};
}

EntityKind kindOf(const NamedDecl& declaration) {
  const NamedDecl* meant = declaration.getUnderlyingDecl();
  if (const FunctionDecl* function = meant->getAsFunction())
    return isKernel(*function)            ? EntityKind::Kernel
           : isa<CXXMethodDecl>(function) ? EntityKind::Method
                                          : EntityKind::Function;
  if (isa<NamespaceDecl, NamespaceAliasDecl>(meant))
    return EntityKind::Module;
  if (isa<FieldDecl, IndirectFieldDecl, MSPropertyDecl>(meant))
    return EntityKind::Field;
  if (isa<ParmVarDecl>(meant))
    return EntityKind::Parameter;
  if (isa<LabelDecl>(meant))
    return EntityKind::Label;
  if (isa<EnumConstantDecl, NonTypeTemplateParmDecl>(meant) ||
      (isa<VarDecl>(meant) && cast<VarDecl>(meant)->isConstexpr()))
    return EntityKind::Constant;
  return isa<TypeDecl, TemplateDecl>(meant) && !isa<VarTemplateDecl>(meant) ? EntityKind::Type : EntityKind::Variable;
}

} // namespace gpuls::hip
