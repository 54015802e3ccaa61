#include "analysis/hip/host/translator.h"

namespace gpuls::hip {
namespace {

/// What a node stands for that adds nothing to it; null for any other.
const Expr* wrappedBy(const Expr& expression) {
  switch (expression.getStmtClass()) {
  case Stmt::ParenExprClass: return cast<ParenExpr>(expression).getSubExpr();
  case Stmt::ExprWithCleanupsClass:
  case Stmt::ConstantExprClass: return cast<FullExpr>(expression).getSubExpr();
  case Stmt::CXXBindTemporaryExprClass: return cast<CXXBindTemporaryExpr>(expression).getSubExpr();
  case Stmt::CXXDefaultArgExprClass: return cast<CXXDefaultArgExpr>(expression).getExpr();
  case Stmt::CXXDefaultInitExprClass: return cast<CXXDefaultInitExpr>(expression).getExpr();
  case Stmt::SubstNonTypeTemplateParmExprClass: return cast<SubstNonTypeTemplateParmExpr>(expression).getReplacement();
  case Stmt::CXXRewrittenBinaryOperatorClass: return cast<CXXRewrittenBinaryOperator>(expression).getSemanticForm();
  case Stmt::InitListExprClass: {
    const auto& list = cast<InitListExpr>(expression);
    return list.isSemanticForm() && list.isTransparent() ? list.getInit(0) : nullptr;
  }
  default: break;
  }
  const auto* conversion = dyn_cast<CastExpr>(&expression);
  return conversion && llvm::is_contained({CK_NoOp, CK_ConstructorConversion, CK_UserDefinedConversion},
                                          conversion->getCastKind())
             ? conversion->getSubExpr()
             : nullptr;
}

bool isNullLiteral(const Expr& expression) {
  const auto* number = dyn_cast<IntegerLiteral>(bare(&expression));
  return isa<CXXNullPtrLiteralExpr, GNUNullExpr>(bare(&expression)) || (number && number->getValue().isZero());
}

} // namespace

const Expr& unwrapped(const Expr& expression) {
  const Expr* core = &expression;
  while (const Expr* inner = wrappedBy(*core))
    core = inner;
  return *core;
}

Value Translator::evaluate(const Expr* expression) {
  if (!expression || !timeline_.isLive())
    return {};
  ++steps_;
  const Expr& node = unwrapped(*expression);
  const QualType type = node.getType();
  if (node.isPRValue() && (type->isRecordType() || type->isArrayType()) && !isScalar(type)) {
    Object& object = objects_.make(type, "", nullptr);
    construct(object, node);
    return Objects::addressOf(addToScope(object));
  }
  if (const auto* conversion = dyn_cast<CastExpr>(&node))
    return evaluateCast(*conversion);
  if (const auto* call = dyn_cast<CallExpr>(&node))
    return evaluateCall(*call);
  if (const auto* operation = dyn_cast<BinaryOperator>(&node))
    return evaluateBinary(*operation);
  switch (node.getStmtClass()) {
  case Stmt::DeclRefExprClass: return evaluateName(cast<DeclRefExpr>(node));
  case Stmt::MemberExprClass: return evaluateMember(cast<MemberExpr>(node));
  case Stmt::UnaryOperatorClass: return evaluateUnary(cast<UnaryOperator>(node));
  case Stmt::ConditionalOperatorClass: return evaluateChoice(cast<ConditionalOperator>(node));
  case Stmt::CXXNewExprClass: return evaluateNew(cast<CXXNewExpr>(node));
  case Stmt::StmtExprClass: return evaluateBlock(cast<StmtExpr>(node));
  case Stmt::CXXThisExprClass: return frame().self;
  case Stmt::ArraySubscriptExprClass: {
    const auto& element = cast<ArraySubscriptExpr>(node);
    const Value first = evaluate(element.getBase());
    return objects_.advanced(first, evaluate(element.getIdx()).amount, type);
  }
  case Stmt::MaterializeTemporaryExprClass: {
    const Value value = evaluate(cast<MaterializeTemporaryExpr>(node).getSubExpr());
    return isScalar(type) ? constantAt(type, value) : value;
  }
  case Stmt::CXXDeleteExprClass: {
    const Expr* operand = cast<CXXDeleteExpr>(node).getArgument();
    const Value pointer = evaluate(operand);
    at(node);
    deleteAt(pointer, elementOf(operand->getType()));
    return {};
  }
  case Stmt::CXXThrowExprClass:
    objects_.escape(evaluate(cast<CXXThrowExpr>(node).getSubExpr()));
    timeline_.leave();
    return {};
  default: return evaluateLeaf(node);
  }
}

Value Translator::evaluateLeaf(const Expr& expression) {
  const Shape shape = shapeOf(expression.getType());
  if (const auto* iterator = dyn_cast<CXXConstructExpr>(&expression); iterator && iterator->getNumArgs() == 1)
    return valueOf({evaluate(iterator->getArg(0)), iterator->getArg(0)});
  if (const auto* list = dyn_cast<InitListExpr>(&expression); list && list->getNumInits() == 1)
    return evaluate(list->getInit(0));
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr>(expression))
    return Value::null();
  if (isa<InitListExpr, ImplicitValueInitExpr, CXXScalarValueInitExpr>(expression) && expression.children().empty())
    return shape == Shape::Integer ? Value::of(0) : Value::null();
  if (const std::optional<int64_t> constant = program_.values.constant(&expression))
    return Value::of(*constant);
  return giveUpOn(expression);
}

Value Translator::evaluateName(const DeclRefExpr& name) {
  if (const auto* variable = dyn_cast<VarDecl>(name.getDecl()))
    return addressOf(*variable);
  if (const auto* function = dyn_cast<FunctionDecl>(name.getDecl()))
    return {.function = function};
  const std::optional<int64_t> constant = name.isPRValue() ? program_.values.constant(&name) : std::nullopt;
  return constant ? Value::of(*constant) : Value();
}

Value Translator::evaluateMember(const MemberExpr& member) {
  const Value base = evaluate(member.getBase());
  if (const auto* variable = dyn_cast<VarDecl>(member.getMemberDecl()))
    return addressOf(*variable);
  const auto* field = dyn_cast<FieldDecl>(member.getMemberDecl());
  if (!field)
    return member.isPRValue() ? objects_.unknown(member.getType()) : Value();
  const bool isFollowed = base.object && shapeOf(base.object->type) == Shape::Record &&
                          !field->getParent()->isUnion() && !isFromLibrary(*field) && !field->isBitField();
  if (!isFollowed) {
    if (base.object && holdsHandles(base.object->type) && shapeOf(base.object->type) != Shape::Record)
      objects_.escape(*base.object);
    return field->getType()->isReferenceType() ? Value() : base.anywhere();
  }
  Object& part = objects_.field(*base.object, *field);
  at(member);
  if (field->getType()->isReferenceType())
    return objects_.load(part);
  // Behind a pointer, the bytes are those of what it points to.
  return base.hasData() ? Value{{}, base.place, &part} : Objects::addressOf(part);
}

Value Translator::evaluateCast(const CastExpr& conversion) {
  const Expr& operand = *conversion.getSubExpr();
  const QualType type = conversion.getType();
  Value value = evaluate(&operand);
  switch (conversion.getCastKind()) {
  case CK_LValueToRValue: at(operand); return objects_.load(value, operand.getType());
  case CK_ArrayToPointerDecay: return objects_.elementsOf(value, operand.getType());
  case CK_NullToPointer: return Value::null();
  case CK_IntegralCast: return fitted(value, type);
  case CK_IntegralToBoolean:
    zeroSizes_.noteTest(value.amount);
    return value.amount.constant() ? Value::of(value.amount.constant() != 0 ? 1 : 0) : objects_.unknown(type);
  case CK_IntegralToPointer: return value.amount.constant() == 0 ? Value::null() : Value();
  case CK_PointerToIntegral: objects_.escape(value); return objects_.unknown(type);
  case CK_PointerToBoolean: return value.isNull ? Value::of(0) : objects_.unknown(type);
  case CK_BitCast:
    return (shapeOf(type) == Shape::Handle) == (shapeOf(operand.getType()) == Shape::Handle) ? value : Value();
  case CK_LValueBitCast:
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr: return value;
  case CK_Dynamic:
  case CK_LValueToRValueBitCast: objects_.escape(value); return objects_.unknown(type);
  default: return conversion.isPRValue() ? objects_.unknown(type) : Value();
  }
}

Value Translator::evaluateChoice(const ConditionalOperator& choice) {
  const QualType type = choice.isGLValue() ? ast_.getPointerType(choice.getType()) : choice.getType();
  Object& result = temporary(type);
  const auto choose = [&](const Expr* side) {
    const Value value = evaluate(side);
    at(*side);
    if (!type->isVoidType())
      objects_.store(result, value);
  };
  Flow otherwise = test(choice.getCond());
  choose(choice.getTrueExpr());
  Flow then = timeline_.leave();
  timeline_.join(std::move(otherwise));
  choose(choice.getFalseExpr());
  timeline_.join(std::move(then));
  return type->isVoidType() ? Value() : objects_.load(result);
}

Value Translator::evaluateBlock(const StmtExpr& block) {
  Value last;
  for (const Stmt* statement : block.getSubStmt()->body())
    if (isa<Expr>(statement))
      last = evaluate(cast<Expr>(statement));
    else
      run(statement);
  return last;
}

Flow Translator::test(const Expr* condition) {
  if (!condition || !timeline_.isLive())
    return {};
  const Expr& node = unwrapped(*condition);
  const auto negated = [&](Flow otherwise) {
    Flow holds = timeline_.leave();
    timeline_.join(std::move(otherwise));
    return holds;
  };
  if (const auto* negation = dyn_cast<UnaryOperator>(&node); negation && negation->getOpcode() == UO_LNot)
    return negated(test(negation->getSubExpr()));
  if (const auto* conversion = dyn_cast<CastExpr>(&node);
      conversion && conversion->getCastKind() == CK_PointerToBoolean)
    return testValue(evaluate(conversion->getSubExpr()), conversion->getSubExpr()->getType());
  const auto* operation = dyn_cast<BinaryOperator>(&node);
  if (operation && operation->isLogicalOp()) {
    // `a || b` is `!(!a && !b)`.
    const auto side = [&](Flow otherwise) {
      return operation->getOpcode() == BO_LOr ? negated(std::move(otherwise)) : std::move(otherwise);
    };
    const ZeroSizes::Mark start = zeroSizes_.mark(timeline_.code.procedure);
    Flow first = side(test(operation->getLHS()));
    Flow holds = negated(side(test(operation->getRHS())));
    zeroSizes_.excuseTestsSince(start, timeline_.code.procedure);
    timeline_.join(std::move(first));
    return side(negated(std::move(holds)));
  }
  if (operation && operation->isEqualityOp() && operation->getLHS()->getType()->isPointerType())
    for (const auto [pointer, other] :
         {std::pair(operation->getLHS(), operation->getRHS()), std::pair(operation->getRHS(), operation->getLHS())})
      if (isNullLiteral(*other)) {
        Flow isNull = testValue(evaluate(pointer), pointer->getType());
        return operation->getOpcode() == BO_NE ? std::move(isNull) : negated(std::move(isNull));
      }
  const Value value = evaluate(&node);
  at(node);
  return testValue(value, node.getType());
}

Flow Translator::testValue(const Value& value, QualType type) {
  const Shape shape = shapeOf(type);
  const std::optional<int64_t> number = shape == Shape::Integer ? value.amount.constant() : std::nullopt;
  if (value.isNull || number == 0)
    return timeline_.leave();
  if (number || value.function || (value.object && value.object->lifetime == Object::Lifetime::Local))
    return {};
  if (shape == Shape::Pointer && value.hasData())
    return timeline_.split(host::Assumption{.place = value.place});
  return timeline_.split();
}

} // namespace gpuls::hip
