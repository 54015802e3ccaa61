// The part of `HostWalk` that finds objects, and reads and initialises them.
#include "analysis/hip/launch/host_walk.h"

#include <llvm/Support/SaveAndRestore.h>

namespace gpuls::hip {
namespace {

constexpr unsigned deepestNesting = 400;
constexpr size_t longestList = 64;

/// What the node only wraps, or null.
const Expr* wrappedBy(const Expr& expression) {
  if (const Expr* inner = expression.IgnoreParens(); inner != &expression)
    return inner;
  if (const auto* full = dyn_cast<FullExpr>(&expression))
    return full->getSubExpr();
  if (const auto* bound = dyn_cast<CXXBindTemporaryExpr>(&expression))
    return bound->getSubExpr();
  if (const auto* argument = dyn_cast<CXXDefaultArgExpr>(&expression))
    return argument->getExpr();
  if (const auto* initialiser = dyn_cast<CXXDefaultInitExpr>(&expression))
    return initialiser->getExpr();
  if (const auto* substituted = dyn_cast<SubstNonTypeTemplateParmExpr>(&expression))
    return substituted->getReplacement();
  if (const auto* list = dyn_cast<CXXStdInitializerListExpr>(&expression))
    return list->getSubExpr();
  const auto* list = dyn_cast<InitListExpr>(&expression);
  return list && list->getNumInits() == 1 && list->isSemanticForm() && list->isTransparent() ? list->getInit(0)
                                                                                             : nullptr;
}

} // namespace

HostValue HostWalk::evaluate(const Expr* expression) {
  const llvm::SaveAndRestore scope(nesting_, nesting_ + 1);
  ++steps_;
  if (!expression || expression->getType().isNull() || nesting_ > deepestNesting)
    return {};
  return evaluateNode(*expression);
}

HostValue HostWalk::evaluateNode(const Expr& expression) {
  if (expression.isInstantiationDependent())
    return evaluateUnknown(expression);
  if (const Expr* inner = wrappedBy(expression))
    return evaluate(inner);
  if (const auto* conversion = dyn_cast<CastExpr>(&expression))
    return converted(*conversion);
  if (const auto* reference = dyn_cast<DeclRefExpr>(&expression);
      reference && !isa<EnumConstantDecl>(reference->getDecl()))
    return addressOf(*reference->getDecl());
  if (const auto* access = dyn_cast<MemberExpr>(&expression); access && !isa<EnumConstantDecl>(access->getMemberDecl()))
    return member(*access);
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(&expression)) {
    const HostValue base = evaluate(element->getBase());
    return advanced(base, element->getType(), evaluate(element->getIdx()));
  }
  if (const auto* operation = dyn_cast<BinaryOperator>(&expression))
    return binary(*operation);
  if (const auto* operation = dyn_cast<UnaryOperator>(&expression))
    return unary(*operation);
  if (const auto* choice = dyn_cast<ConditionalOperator>(&expression))
    return chosen(*choice, /*reads=*/false);
  if (const auto* called = dyn_cast<CallExpr>(&expression))
    return call(*called);
  if (const auto* constructed = dyn_cast<CXXConstructExpr>(&expression))
    return construct(*constructed);
  if (const auto* kept = dyn_cast<MaterializeTemporaryExpr>(&expression))
    return temporary(kept->getType(), evaluate(kept->getSubExpr()));
  if (const auto* lambda = dyn_cast<LambdaExpr>(&expression))
    return closure(*lambda);
  if (const auto* literal = dyn_cast<FloatingLiteral>(&expression))
    return {.kind = HostValue::Kind::Real, .real = literal->getValueAsApproximateDouble()};
  if (isa<CXXThisExpr>(expression))
    return frames_.back().self;
  if (isa<InitListExpr, CXXParenListInitExpr, ImplicitValueInitExpr>(expression) &&
      !expression.getType()->isScalarType()) {
    const HostValue address = memory.create();
    const auto* list = dyn_cast<InitListExpr>(&expression);
    const auto* inParentheses = dyn_cast<CXXParenListInitExpr>(&expression);
    fill(address, expression,
         list            ? list->inits()
         : inParentheses ? inParentheses->getInitExprs()
                         : llvm::ArrayRef<Expr*>());
    return address;
  }
  if (const auto* allocation = dyn_cast<CXXNewExpr>(&expression)) {
    const HostValue address = memory.create();
    if (!allocation->isArray())
      initialise(address, allocation->getAllocatedType(), allocation->getInitializer());
    return address;
  }
  if (const auto* statements = dyn_cast<StmtExpr>(&expression)) {
    run(statements->getSubStmt());
    return memory.fresh(expression.getType(), Source::Unfollowed);
  }
  if (isa<CXXThrowExpr>(expression))
    leave(nullptr);
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr, CXXScalarValueInitExpr, ImplicitValueInitExpr, InitListExpr>(expression))
    return as(expression.getType(), number(0));
  if (const std::optional<int64_t> constant = program_.values.constant(&expression))
    return number(*constant);
  return evaluateUnknown(expression);
}

HostValue HostWalk::evaluateUnknown(const Expr& expression) {
  hasSkippedLauncher_ |= expression.containsErrors();
  if (!isa<UnaryExprOrTypeTraitExpr, CXXThrowExpr>(expression))
    for (const Stmt* child : expression.children())
      if (const auto* operand = dyn_cast_or_null<Expr>(child))
        forgetThrough(*operand, evaluate(operand), Source::Unfollowed);
  return expression.isGLValue() ? memory.create() : memory.fresh(expression.getType(), Source::Unfollowed);
}

Term HostWalk::conditionOf(const Expr* expression) { return terms.truth(termOf(evaluate(expression))); }

void HostWalk::nameAfter(HostValue value, const Expr& expression) {
  if (value.isInteger() && terms.isUnnamedInput(value.term))
    terms.name(value.term, program_.places.text(expression.IgnoreParenImpCasts()->getSourceRange()));
}

HostValue HostWalk::read(const Expr& place) {
  const Expr& inner = *place.IgnoreParens();
  if (const auto* choice = dyn_cast<ConditionalOperator>(&inner))
    return chosen(*choice, /*reads=*/true);
  const auto* reference = dyn_cast<DeclRefExpr>(&inner);
  const auto* variable = reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
  if (isWarpSize(&inner))
    return number(program_.tree.pass.target->lanes);
  if (frames_.back().isDamaged && !place.getType().isConstQualified() &&
      (!program_.tree.log.lacksHeader() || unknowns_.mayMisleadAboutValue(program_.places.of(place.getSourceRange()))))
    return memory.fresh(place.getType(), Source::Unfollowed);
  // An element of a constant table, as a template's argument may be, is a call of its operator.
  const bool mayBeConstant = (variable || isa<CXXOperatorCallExpr>(inner)) && inner.getType().isConstQualified();
  if (Expr::EvalResult result; mayBeConstant && inner.EvaluateAsInt(result, ast_))
    return number(static_cast<int64_t>(result.Val.getInt().extOrTrunc(64).getZExtValue()));
  const HostValue value = memory.load(evaluate(&place), place.getType());
  if (isa<DeclRefExpr, MemberExpr>(inner))
    nameAfter(value, inner);
  return value;
}

HostValue HostWalk::addressOf(const ValueDecl& declaration) {
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration))
    return {.kind = HostValue::Kind::Function, .function = function};
  if (const auto local = frames_.back().variables.find(&declaration); local != frames_.back().variables.end())
    return local->second;
  if (const auto* binding = dyn_cast<BindingDecl>(&declaration); binding)
    return evaluate(binding->getBinding());
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  if (!variable)
    return {};
  if (variable->isConstexpr() && variable->getAnyInitializer() && !variable->getType()->isReferenceType())
    return temporary(variable->getType(), evaluate(variable->getAnyInitializer()));
  const auto [global, isNew] = globals_.try_emplace(variable->getCanonicalDecl());
  if (isNew)
    global->second = memory.create({.isExposed = !variable->getType().isConstQualified(), .source = Source::Outside});
  return global->second;
}

HostValue HostWalk::member(const MemberExpr& access) {
  const HostValue object = evaluate(access.getBase());
  const auto* field = dyn_cast<FieldDecl>(access.getMemberDecl());
  if (!field)
    return addressOf(*access.getMemberDecl());
  const HostValue address = memory.offset(object, offsetOf(*field));
  return field->getType()->isReferenceType() ? memory.load(address, ast_.VoidPtrTy) : address;
}

HostValue HostWalk::converted(const CastExpr& conversion) {
  const Expr& operand = *conversion.getSubExpr();
  if (conversion.getCastKind() == CK_LValueToRValue && conversion.getType()->isScalarType())
    return read(operand);
  HostValue value = evaluate(&operand);
  switch (conversion.getCastKind()) {
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase: {
    QualType derived = operand.getType()->isPointerType() ? operand.getType()->getPointeeType() : operand.getType();
    for (const CXXBaseSpecifier* base : conversion.path())
      value = memory.offset(value, offsetOf(*base, std::exchange(derived, base->getType()), ast_));
    return value;
  }
  case CK_PointerToBoolean:
    // One that is not known to be allocated may be null.
    if (value.isPointer() && !memory[value.object].bytes)
      return memory.fresh(ast_.BoolTy, Source::Unfollowed);
    return value.isInteger() ? value : number(1);
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
  case CK_FloatingCast: return as(conversion.getType(), value);
  case CK_NoOp:
  case CK_BitCast:
  case CK_LValueBitCast:
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_NullToPointer:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
  case CK_ToVoid: return value;
  default: memory.expose(value); return memory.fresh(conversion.getType(), Source::Unfollowed);
  }
}

HostValue HostWalk::chosen(const ConditionalOperator& choice, bool reads) {
  const QualType type = choice.isGLValue() && !reads ? ast_.VoidPtrTy : choice.getType().getUnqualifiedType();
  const HostValue result = memory.create();
  const auto take = [&](const Expr& side) {
    const HostValue value = reads && side.isGLValue() ? read(side) : evaluate(&side);
    if (type->isScalarType())
      memory.store(result, type, value);
    else if (type->isRecordType())
      memory.copy(result, value, type);
  };
  branch(conditionOf(choice.getCond()), [&] { take(*choice.getTrueExpr()); }, [&] { take(*choice.getFalseExpr()); });
  if (!type->isScalarType())
    return result;
  const HostValue value = memory.load(result, type);
  memory.state.objects.erase(result.object);
  return value;
}

HostValue HostWalk::temporary(QualType type, HostValue value) {
  if (!type->isScalarType())
    return value;
  const HostValue address = memory.create();
  memory.store(address, type, value);
  return address;
}

void HostWalk::initialise(HostValue address, QualType type, const Expr* initialiser) {
  if (!initialiser)
    return;
  const HostValue value = evaluate(initialiser);
  if (type->isReferenceType() || type->isScalarType())
    memory.store(address, type->isReferenceType() ? ast_.VoidPtrTy : type, value);
  else
    memory.copy(address, value, type);
}

void HostWalk::fill(HostValue address, const Expr& list, llvm::ArrayRef<Expr*> elements) {
  const QualType type = list.getType();
  const auto* next = elements.begin();
  const auto add = [&](QualType part, std::optional<int64_t> offset) {
    const Expr* element = next == elements.end() ? nullptr : *next++;
    const llvm::SaveAndRestore self(frames_.back().self,
                                    isa_and_nonnull<CXXDefaultInitExpr>(element) ? address : frames_.back().self);
    initialise(memory.offset(address, offset), part, element);
  };
  if (const ArrayType* array = ast_.getAsArrayType(type); array && elements.size() <= longestList) {
    for (size_t index = 0; index < elements.size(); ++index)
      add(array->getElementType(), index * sizeOf(array->getElementType(), ast_).value_or(0));
  } else if (const CXXRecordDecl* record = type->getAsCXXRecordDecl(); record && !record->isUnion()) {
    for (const CXXBaseSpecifier& base : record->bases())
      add(base.getType(), offsetOf(base, type, ast_));
    for (const FieldDecl* field : record->fields())
      if (!field->isUnnamedBitField())
        add(field->getType(), offsetOf(*field));
  }
}

HostValue HostWalk::closure(const LambdaExpr& lambda) {
  const HostValue address = memory.create();
  for (const auto [field, initialiser] : llvm::zip(lambda.getLambdaClass()->fields(), lambda.capture_inits()))
    initialise(memory.offset(address, offsetOf(*field)), field->getType(), initialiser);
  return address;
}

} // namespace gpuls::hip
