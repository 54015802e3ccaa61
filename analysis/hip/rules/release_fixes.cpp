#include "analysis/hip/rules/release_fixes.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

namespace gpuls::hip {
namespace {

using Kind = Origin::Kind;

class ReleaseFix {
public:
  ReleaseFix(const Body& body, Program& program) : body_(body), program_(program), places_(program.places) {}

  void offer(const Expr& release, const Expr& pointer, const Origin& origin, Diagnostic& finding) {
    const llvm::StringRef matching = releaseFor(origin);
    // Where a template's arguments choose the allocator, no one call is right.
    if (matching.empty() || (isInTemplate() && hasDecidedBranch()))
      return;
    finding.fix(isOnlyRepair(release, pointer, origin) ? Safety::Safe : Safety::Unsafe,
                "Release it with '" + matching.str() + "'", replaceRelease(release, pointer, matching));
  }

private:
  bool isInTemplate() const {
    for (const DeclContext* scope = &body_.function; scope; scope = scope->getParent())
      if (const auto* function = dyn_cast<FunctionDecl>(scope); function && function->isTemplateInstantiation())
        return true;
    return false;
  }

  /// With another value of the constant, the memory may come from elsewhere.
  bool hasDecidedBranch() {
    return anyPartOf(body_.function.getBody(), [&](const Stmt& node) {
      const Expr* condition = loopBodyOf(node) ? nullptr : conditionOf(node);
      return condition && !condition->isValueDependent() && program_.values.constant(condition);
    });
  }

  /// The same two calls meet in every configuration, and the new one runs the same destructors as the old.
  bool isOnlyRepair(const Expr& release, const Expr& pointer, const Origin& origin) {
    const auto isFromMacro = [&](const Stmt& call) {
      return places_.sources().getSpellingLoc(call.getBeginLoc()) != places_.sources().getFileLoc(call.getBeginLoc());
    };
    const Location function = places_.of(body_.function.getSourceRange());
    const llvm::StringRef text = places_.fileText(release.getBeginLoc()).slice(function.span.begin, function.span.end);
    const bool hasError = llvm::any_of(program_.tree.log.messages, [&](const ClangMessage& message) {
      return message.isError() && contains(function, message.diagnostic.location);
    });
    const bool macroHasPointer = llvm::any_of(body_.all<DeclRefExpr>(), [&](const DeclRefExpr* reference) {
      return reference->getDecl() == variableOf(&pointer) && isFromMacro(*reference);
    });
    if (!origin.allocation || isFromMacro(*origin.allocation) || isFromMacro(release) || macroHasPointer || hasError ||
        text.contains('#') || isInTemplate() || hasDecidedBranch())
      return false;
    const QualType pointee = pointer.IgnoreParenCasts()->getType()->getPointeeType();
    const auto* allocation = dyn_cast<CXXNewExpr>(origin.allocation);
    return !pointee.isNull() && pointee.isDestructedType() == QualType::DK_none &&
           (!allocation || ASTContext::hasSameUnqualifiedType(allocation->getAllocatedType(), pointee));
  }

  /// Only where nothing uses the call's result: HIP's functions return a status and the others do not.
  std::vector<TextEdit> replaceRelease(const Expr& release, const Expr& pointer, llvm::StringRef matching) const {
    const Stmt* whole = &release;
    if (const auto* discard = dyn_cast_or_null<ExplicitCastExpr>(body_.parentOf(whole));
        discard && discard->getCastKind() == CK_ToVoid)
      whole = discard;
    const Stmt* parent = body_.parentOf(whole);
    const Expr* operand = matching.starts_with("delete") ? pointer.IgnoreParenCasts() : pointer.IgnoreImpCasts();
    const std::string text = places_.text(operand->getSourceRange());
    if (text.empty() || !parent || isa<Expr, DeclStmt, ReturnStmt>(parent) || conditionOf(*parent) == whole)
      return {};
    if (matching.starts_with("delete"))
      return operand->getType()->isVoidPointerType() || !isa<DeclRefExpr>(operand)
                 ? std::vector<TextEdit>()
                 : places_.replace(whole->getSourceRange(), matching + " " + text);
    if (operand->getType()->getPointeeType().hasQualifiers())
      return {};
    return places_.replace(whole->getSourceRange(), (matching == "free" ? "" : "(void)") + matching + "(" + text + ")");
  }

  const Body& body_;
  Program& program_;
  const Places& places_;
};

} // namespace

llvm::StringRef releaseFor(const Origin& origin) {
  switch (origin.kind) {
  case Kind::Malloc: return "free";
  case Kind::New: return "delete";
  case Kind::NewArray: return "delete[]";
  case Kind::Device:
  case Kind::Managed: return "hipFree";
  case Kind::Pinned: return "hipHostFree";
  default: return "";
  }
}

void offerMatchingRelease(const Expr& release, const Expr& pointer, const Origin& origin, const Body& body,
                          Program& program, Diagnostic& finding) {
  ReleaseFix(body, program).offer(release, pointer, origin, finding);
}

} // namespace gpuls::hip
