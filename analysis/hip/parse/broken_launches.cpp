#include "analysis/hip/parse/broken_launches.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>

namespace gpuls::hip {
namespace {

using namespace clang;

class NameFinder : public DynamicRecursiveASTVisitor {
public:
  std::vector<UnresolvedLookupExpr*> names;

  /// Names in a template are unresolved as a matter of course.
  bool TraverseDecl(Decl* declaration) override {
    return !declaration || declaration->isTemplated() || DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitUnresolvedLookupExpr(UnresolvedLookupExpr* name) override {
    const FunctionDecl* function = name->getNumDecls() == 1 ? name->decls_begin()->getAsFunction() : nullptr;
    const auto isKnown = [](const TemplateArgumentLoc& each) { return !each.getArgument().isInstantiationDependent(); };
    if (function && function->hasAttr<CUDAGlobalAttr>() && name->hasExplicitTemplateArgs() &&
        llvm::all_of(name->template_arguments(), isKnown) && takesAllFrom(*function, *name))
      names.push_back(name);
    return true;
  }

private:
  /// One that is left out might have been deduced to be other than its default.
  static bool takesAllFrom(const FunctionDecl& function, const OverloadExpr& name) {
    const TemplateParameterList* parameters = function.getDescribedTemplateParams();
    return parameters && !parameters->hasParameterPack() && parameters->size() == name.getNumTemplateArgs();
  }
};

} // namespace

void instantiateKernelsOfBrokenLaunches(Tree& tree) {
  NameFinder finder;
  for (Decl* declaration : std::vector(tree.declarations))
    if (tree.places().isUsers(declaration->getLocation()))
      finder.TraverseDecl(declaration);
  Sema& sema = tree.compiler().getSema();
  for (UnresolvedLookupExpr* name : finder.names)
    if (FunctionDecl* kernel = sema.ResolveSingleFunctionTemplateSpecialization(name))
      sema.MarkFunctionReferenced(name->getNameLoc(), kernel);
  sema.PerformPendingInstantiations();
}

} // namespace gpuls::hip
