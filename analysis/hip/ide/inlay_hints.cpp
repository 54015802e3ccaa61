#include "analysis/hip/ide/inlay_hints.h"

#include "analysis/hip/facts/syntax.h"
#include "analysis/hip/ide/occurrences.h"
#include "analysis/hip/ide/size_hints.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>

namespace gpuls::hip {
namespace {

constexpr size_t longestType = 32;

/// In a template, a call is not resolved, but a name with one declaration leaves no doubt.
const FunctionDecl* calleeOf(const CallExpr& call) {
  const auto* overloads = dyn_cast<OverloadExpr>(call.getCallee()->IgnoreParenImpCasts());
  return overloads && overloads->getNumDecls() == 1 ? overloads->decls_begin()->getUnderlyingDecl()->getAsFunction()
                                                    : call.getDirectCallee();
}

/// As it is written, with its parameter packs.
const FunctionDecl* patternOf(const FunctionDecl& function) {
  const FunctionTemplateDecl* pattern = function.getPrimaryTemplate();
  return pattern ? pattern->getTemplatedDecl() : &function;
}

llvm::StringRef parameterName(const FunctionDecl& function, unsigned index) {
  for (const FunctionDecl* declaration : function.redecls())
    if (index < declaration->getNumParams() && declaration->getParamDecl(index)->getIdentifier())
      return declaration->getParamDecl(index)->getName().ltrim('_');
  return {};
}

bool spellsItsType(const Expr* value) {
  return value &&
         isa<ExplicitCastExpr, CXXNewExpr, CXXTemporaryObjectExpr, LambdaExpr>(value->IgnoreUnlessSpelledInSource());
}

class NameHinter : public ConstDynamicRecursiveASTVisitor {
public:
  NameHinter(const Tree& tree, FileId file, std::vector<InlayHint>& hints)
      : places_(tree.places()), file_(file), hints_(hints) {}

  bool TraverseDecl(const Decl* declaration) override {
    const auto* function = dyn_cast_or_null<FunctionDecl>(declaration);
    return (function && function->isTemplateInstantiation()) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitCUDAKernelCallExpr(const CUDAKernelCallExpr* launch) override {
    constexpr std::array<llvm::StringRef, 4> parts{"grid", "block", "bytes", "stream"};
    if (const CallExpr* configuration = launch->getConfig())
      for (const auto [operand, name] : llvm::zip(configuration->arguments(), parts))
        nameArgument(*operand, name);
    return true;
  }

  bool VisitCallExpr(const CallExpr* call) override {
    const FunctionDecl* callee = isa<CXXOperatorCallExpr, UserDefinedLiteral>(call) ? nullptr : calleeOf(*call);
    if (callee && callee->getIdentifier() && writtenPlace(*call->getCallee(), places_).file == file_ &&
        llvm::StringRef(places_.text(call->getCallee()->IgnoreParenImpCasts()->getSourceRange()))
            .contains(callee->getName()))
      nameArguments(*callee, {call->getArgs(), call->getNumArgs()});
    return true;
  }

  bool VisitCXXConstructExpr(const CXXConstructExpr* construction) override {
    if (const SourceRange brackets = construction->getParenOrBraceRange();
        brackets.isValid() && places_.editable(brackets).file == file_ &&
        !construction->isStdInitListInitialization() && !construction->getConstructor()->isCopyOrMoveConstructor())
      nameArguments(*construction->getConstructor(), {construction->getArgs(), construction->getNumArgs()});
    return true;
  }

  bool VisitVarDecl(const VarDecl* variable) override {
    const AutoType* deduced = variable->getType()->getContainedAutoType();
    if (deduced && deduced->isDeduced() && !spellsItsType(variable->getInit()))
      addType(*variable);
    return true;
  }

  bool VisitBindingDecl(const BindingDecl* binding) override {
    addType(*binding);
    return true;
  }

private:
  void nameArguments(const FunctionDecl& callee, llvm::ArrayRef<const Expr*> arguments) {
    const FunctionDecl& pattern = *patternOf(callee);
    const bool isLibrarys = isFromLibrary(callee);
    // Nobody needs to be told what `printf` takes.
    if (isLibrarys && callee.isVariadic())
      return;
    for (unsigned index = 0; index < std::min<size_t>(arguments.size(), pattern.getNumParams()); ++index) {
      if (pattern.getParamDecl(index)->isParameterPack() || isa<PackExpansionExpr>(arguments[index]))
        return;
      // Nor that `sqrt` takes `x`.
      if (const llvm::StringRef name = parameterName(pattern, index); name.size() > (isLibrarys ? 1 : 0))
        nameArgument(*arguments[index], name);
    }
  }

  void nameArgument(const Expr& argument, llvm::StringRef name) {
    const Location place = writtenPlace(argument, places_);
    if (isa<CXXDefaultArgExpr>(argument) || place.file != file_)
      return;
    const llvm::StringRef text = places_.fileText(argument.getBeginLoc());
    llvm::StringRef written = text.slice(place.span.begin, place.span.end);
    const bool saysIt = written.consume_back(name) &&
                        (written.empty() || written == "&" || written.ends_with(".") || written.ends_with("->"));
    if (!saysIt && !text.take_front(place.span.begin).rtrim(" ").ends_with("*/"))
      hints_.push_back({place.span.begin, name.str() + ":", /*namesArgument=*/true});
  }

  void addType(const ValueDecl& variable) {
    const QualType type = variable.getType();
    if (!variable.getIdentifier() || variable.isImplicit() || variable.isInvalidDecl() || type.isNull() ||
        type->isDependentType())
      return;
    const Location name = places_.editable(SourceRange(variable.getLocation()));
    const std::string text = typeName(type, variable.getASTContext());
    if (name.file == file_ && text.size() <= longestType && !llvm::StringRef(text).contains("(lambda"))
      hints_.push_back({name.span.end, ": " + text});
  }

  Places places_;
  FileId file_;
  std::vector<InlayHint>& hints_;
};

} // namespace

std::vector<InlayHint> inlayHints(llvm::ArrayRef<const Tree*> trees, FileId file) {
  std::vector<InlayHint> all;
  for (const Tree* tree : trees) {
    NameHinter hinter(*tree, file, all);
    for (const Decl* declaration : declarationsIn(*tree, file))
      hinter.TraverseDecl(declaration);
  }
  llvm::append_range(all, sizeHints(*trees.front(), file));
  // Of several for one place, the first pass has its say.
  std::map<std::pair<uint32_t, bool>, InlayHint> byPlace;
  for (const InlayHint& hint : all)
    byPlace.try_emplace({hint.offset, hint.namesArgument}, hint);
  const auto hints = llvm::make_second_range(byPlace);
  return {hints.begin(), hints.end()};
}

} // namespace gpuls::hip
