#include "analysis/hip/rules/mask_widening.h"

#include "analysis/hip/facts/assignments.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/TypeLoc.h>

namespace gpuls::hip {
namespace {

constexpr llvm::StringLiteral wideType = "unsigned long long";

class Widening {
public:
  Widening(const Body& body, Program& program) : body_(body), program_(program) {}

  Fix run(const Expr& mask) {
    start_ = &mask;
    return carry(mask) ? std::move(fix_) : Fix();
  }

private:
  bool isWide(const Expr& value) const { return bitsOf(value, program_.ast) >= 64; }

  /// Follows a value that has become wide to what uses it.
  bool carry(const Expr& value) {
    const Stmt* user = body_.parentOf(&value);
    if (const auto* conversion = dyn_cast_or_null<CastExpr>(user))
      return carryThrough(*conversion);
    if (const auto* operation = dyn_cast_or_null<BinaryOperator>(user))
      return carryThrough(*operation, value);
    if (isa_and_nonnull<ParenExpr, UnaryOperator, ConditionalOperator, FullExpr>(user))
      return carry(*cast<Expr>(user));
    if (isWide(value))
      return true;
    if (const auto* call = dyn_cast_or_null<CallExpr>(user))
      return widenCall(*call);
    if (const auto* declarations = dyn_cast_or_null<DeclStmt>(user))
      return declarations->isSingleDecl() && widenVariable(dyn_cast<VarDecl>(declarations->getSingleDecl()));
    // In braces, to narrow is an error.
    return !isa_and_nonnull<InitListExpr, CXXConstructExpr>(user) && mayStayCut();
  }

  bool carryThrough(const CastExpr& conversion) {
    if (bitsOf(conversion, program_.ast) <= 1)
      return true;
    if (const auto* written = dyn_cast<ExplicitCastExpr>(&conversion); written && !isWide(conversion))
      if (isa<CXXFunctionalCastExpr>(written) || !widen(written->getTypeInfoAsWritten(), "Cast to '" + wideType + "'"))
        return mayStayCut();
    return carry(conversion);
  }

  bool carryThrough(const BinaryOperator& operation, const Expr& value) {
    const Expr* other = operation.getLHS() == &value ? operation.getRHS() : operation.getLHS();
    const auto isNarrowShift = [&](const Stmt& part) {
      const auto* shift = dyn_cast<BinaryOperator>(&part);
      return shift && shift != start_ && shift->getOpcode() == BO_Shl && !isWide(*shift) &&
             !program_.values.constant(shift);
    };
    if (anyPartOf(other, isNarrowShift))
      return false;
    // What is left after `& 1` fits where it did.
    if (const auto kept = program_.values.constant(other);
        operation.getOpcode() == BO_And && kept && llvm::isUInt<31>(*kept))
      return true;
    if (operation.isComparisonOp() || (operation.isAssignmentOp() && operation.getLHS() == &value) ||
        (operation.isShiftOp() && operation.getRHS() == &value))
      return true;
    if (!operation.isAssignmentOp())
      return carry(operation);
    if (isWide(operation))
      return true;
    const VarDecl* target = variableOf(operation.getLHS());
    return target && target->isLocalVarDecl() ? widenVariable(target) : mayStayCut();
  }

  /// Once a local is wide, a store of it that is not gets a finding of its own.
  bool mayStayCut() const { return !variables_.empty(); }

  bool widenCall(const CallExpr& call) {
    const llvm::StringRef callee = libraryCallee(&call);
    // `31 - __clz(m)` would be off by 32.
    const auto* outer = dyn_cast_or_null<BinaryOperator>(body_.parents.getParentIgnoreParenCasts(&call));
    if (callee.ends_with("clz") && outer && outer->getOpcode() == BO_Sub)
      return false;
    return llvm::is_contained({"__popc", "__clz", "__ffs", "__brev", "__builtin_popcount", "__builtin_ctz",
                               "__builtin_clz", "__builtin_ffs"},
                              callee) &&
           replace(call.getCallee()->getSourceRange(), callee + "ll", "Call '" + callee + "ll'");
  }

  bool widenVariable(const VarDecl* variable) {
    if (!variable || !variables_.insert(variable).second)
      return variable != nullptr;
    const bool standsAlone = llvm::any_of(body_.all<DeclStmt>(), [&](const DeclStmt* declaration) {
      return declaration->isSingleDecl() && declaration->getSingleDecl() == variable;
    });
    return standsAlone && writesOf(*variable, program_) &&
           widen(variable->getTypeSourceInfo(), "Declare '" + variable->getName() + "' as '" + wideType + "'") &&
           llvm::all_of(body_.all<DeclRefExpr>(),
                        [&](const DeclRefExpr* use) { return use->getDecl() != variable || carry(*use); });
  }

  bool widen(const TypeSourceInfo* type, const llvm::Twine& title) {
    return type && replace(type->getTypeLoc().getSourceRange(), wideType, title);
  }

  /// The first edit names the fix.
  bool replace(SourceRange tokens, const llvm::Twine& text, const llvm::Twine& title) {
    const Location place = program_.places.editable(tokens);
    if (!place.valid())
      return false;
    if (fix_.edits.empty())
      fix_.title = title.str();
    if (llvm::none_of(fix_.edits, [&](const TextEdit& edit) { return edit.location == place; }))
      fix_.edits.push_back({place, text.str()});
    return true;
  }

  const Body& body_;
  Program& program_;
  const Expr* start_ = nullptr;
  Fix fix_;
  llvm::DenseSet<const VarDecl*> variables_;
};

} // namespace

unsigned bitsOf(const Expr& expression, const ASTContext& ast) {
  const QualType type = expression.getType();
  return !type.isNull() && type->isIntegerType() ? ast.getIntWidth(type) : 0;
}

Fix wideningOf(const Expr& mask, const Body& body, Program& program) { return Widening(body, program).run(mask); }

} // namespace gpuls::hip
