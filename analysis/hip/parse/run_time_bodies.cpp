#include "analysis/hip/parse/run_time_bodies.h"

#include <clang/AST/ASTLambda.h>
#include <clang/Sema/TemplateInstCallback.h>

namespace gpuls::hip {
namespace {

using namespace clang;

/// Clang reads the initialiser of a local constant as it does any other expression.
bool lastLocalIsConstant(const FunctionDecl& function) {
  const VarDecl* last = nullptr;
  for (const Decl* declaration : function.decls())
    last = dyn_cast<VarDecl>(declaration);
  return last && last->mightBeUsableInConstantExpressions(function.getASTContext());
}

bool isRunTimeCode(const Sema& sema) {
  const auto* caller = dyn_cast<FunctionDecl>(sema.CurContext);
  // A lambda is found to be `constexpr` only at its end. A skipped destructor still names those of its members.
  return caller && !sema.isConstantEvaluatedContext() && !lastLocalIsConstant(*caller) &&
         (caller->hasSkippedBody() || (!caller->isConstexpr() && !isLambdaCallOperator(caller)));
}

/// An object with a destructor is hardly ever a constant, so no type hangs on what its methods return.
bool worksOnRunTimeObject(const CXXMethodDecl& method) {
  return method.isInstance() && !method.isConsteval() && method.getParent()->hasNonTrivialDestructor() &&
         !method.getReturnType()->isUndeducedType();
}

/// Clang skips the body of an instantiation if that of its pattern is marked as skipped.
class BodySkipper : public TemplateInstantiationCallback {
public:
  void initialize(const Sema& /*sema*/) override {}
  void finalize(const Sema& /*sema*/) override {}

  void atTemplateBegin(const Sema& sema, const Sema::CodeSynthesisContext& step) override {
    const auto* method = dyn_cast_or_null<CXXMethodDecl>(step.Entity);
    if (step.Kind != Sema::CodeSynthesisContext::TemplateInstantiation || !method || !worksOnRunTimeObject(*method) ||
        !isRunTimeCode(sema))
      return;
    if (FunctionDecl* pattern = method->getTemplateInstantiationPattern(); pattern && !pattern->hasSkippedBody()) {
      pattern->setHasSkippedBody(true);
      marked_[method] = pattern;
    }
  }

  void atTemplateEnd(const Sema& /*sema*/, const Sema::CodeSynthesisContext& step) override {
    if (FunctionDecl* pattern = marked_.lookup(step.Entity)) {
      pattern->setHasSkippedBody(false);
      marked_.erase(step.Entity);
    }
  }

private:
  llvm::DenseMap<const Decl*, FunctionDecl*> marked_;
};

} // namespace

void skipRunTimeBodies(clang::Sema& sema) { sema.TemplateInstCallbacks.push_back(std::make_unique<BodySkipper>()); }

} // namespace gpuls::hip
