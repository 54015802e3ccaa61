#include "analysis/hip/host/translator.h"

#include "analysis/hip/facts/assignments.h"

#include <clang/AST/Attr.h>
#include <llvm/Support/SaveAndRestore.h>

namespace gpuls::hip {
namespace {

using Lifetime = Object::Lifetime;

/// Past these, calls are no longer followed.
constexpr size_t maxSteps = 40'000;
constexpr size_t maxDepth = 12;

host::Memory memoryOf(const VarDecl& variable) {
  switch (spaceOf(variable)) {
  case Space::Host: return host::Memory::Pageable;
  case Space::Managed: return host::Memory::Managed;
  default: return host::Memory::Device;
  }
}

/// A declaration with no initialiser, or with a constructor that does nothing.
bool startsUnset(const VarDecl& variable) {
  const auto* construction = dyn_cast_or_null<CXXConstructExpr>(variable.getInit());
  return !variable.hasInit() ||
         (construction && construction->getNumArgs() == 0 && construction->getConstructor()->isTrivial() &&
          !construction->requiresZeroInitialization());
}

} // namespace

Translator::Translator(FileFacts& facts)
    : facts_(facts), program_(facts.program), ast_(program_.ast),
      timeline_(program_.places, facts.loopChanges, [this](const Value& lost) { objects_.escape(lost); }),
      objects_(ast_, timeline_) {}

HostCode Translator::translate(const FunctionDecl& function) {
  followsCalls_ = facts_.callees.usesHip(function);
  timeline_.code.procedure.isMain = function.isMain();
  timeline_.code.activations.push_back({&function});
  timeline_.origin.range = function.getLocation();
  frames_.emplace_back().function = &function;
  openScope(function.getBody());
  if (const auto* method = dyn_cast<CXXMethodDecl>(&function); method && method->isInstance() && !isLambda(function))
    frame().self = Objects::addressOf(
        objects_.make(method->getFunctionObjectParameterType(), "", method->getParent(), Lifetime::Parameter));
  for (const ParmVarDecl* parameter : function.parameters())
    if (parameter->getType()->isPointerType())
      frame().addresses[parameter] = Objects::addressOf(addToScope(makeOuter(*parameter)));
  runBody(function);
  timeline_.finish();
  return std::move(timeline_.code);
}

void Translator::at(const Stmt& node) {
  timeline_.origin.node = &node;
  timeline_.origin.range = node.getSourceRange();
}

bool Translator::hasRoom() const { return steps_ < maxSteps; }

bool Translator::canFollow(const FunctionDecl* definition) {
  return definition && followsCalls_ && hasRoom() && frames_.size() < maxDepth && mayRunOnHost(*definition) &&
         llvm::none_of(
             frames_, [&](const Frame& each) { return each.function == definition; }) &&
         facts_.callees.canFollow(*definition) &&
         (isFromLibrary(*definition) || facts_.callees.isWorthFollowing(*definition));
}

Value Translator::follow(const FunctionDecl& definition, const Call& call) {
  const QualType type = definition.getReturnType();
  Object* result = call.result;
  if (!result && !type->isVoidType())
    result = &temporary(type);
  const HostCode::Origin caller = timeline_.origin;
  timeline_.origin.activation = timeline_.code.activations.size();
  timeline_.code.activations.push_back({&definition, caller.activation, caller.range});
  frames_.emplace_back().function = &definition;
  frame().self = call.self.value_or(Value());
  frame().result = result;
  frame().returns.scopes = scopes_.size();
  openScope(definition.getBody());
  for (const auto [parameter, argument] : llvm::zip(definition.parameters(), call.arguments))
    bindParameter(*parameter, argument.value);
  if (isLambda(definition))
    bindCaptures(*cast<CXXMethodDecl>(definition).getParent());
  runBody(definition);
  frames_.pop_back();
  timeline_.origin = caller;
  return result && isScalar(type) ? objects_.load(*result) : Value();
}

void Translator::bindParameter(const ParmVarDecl& parameter, const Value& argument) {
  const QualType type = parameter.getType();
  if (type->isReferenceType() || !isScalar(type)) {
    frame().addresses[&parameter] = argument;
    return;
  }
  const bool isNamedByCaller = shapeOf(type) == Shape::Pointer && argument.hasData();
  Object& copy = addToScope(objects_.make(type, isNamedByCaller ? "" : parameter.getNameAsString(), &parameter));
  if (isPlain(type) && !writesOf(parameter, program_))
    objects_.addStorage(copy);
  objects_.store(copy, argument);
  frame().addresses[&parameter] = Objects::addressOf(copy);
}

void Translator::bindCaptures(const CXXRecordDecl& closure) {
  Object* object = std::exchange(frame().self, {}).object;
  for (const auto [capture, field] : llvm::zip(closure.captures(), closure.fields())) {
    Value address;
    if (object) {
      Object& part = objects_.field(*object, *field);
      const bool isPointer = field->getType()->isReferenceType() || capture.getCaptureKind() == LCK_This;
      address = isPointer ? objects_.load(part) : Objects::addressOf(part);
    }
    if (capture.capturesThis())
      frame().self = address;
    else if (capture.capturesVariable())
      frame().addresses[capture.getCapturedVar()] = address;
  }
}

void Translator::runBody(const FunctionDecl& definition) {
  frame().lacksHeader = !facts_.unknowns.whyUnknown(definition).empty();
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&definition))
    runInitialisers(*constructor);
  const ZeroSizes::Mark start = zeroSizes_.mark(timeline_.code.procedure);
  runParts(definition.getBody());
  const llvm::SaveAndRestore ending(isEnding_, isEnding_ || definition.isMain());
  closeScope();
  const bool waysMeet = frame().returns.flows.size() > (timeline_.isLive() ? 0U : 1U);
  arrive(frame().returns.flows);
  if (waysMeet && frames_.size() > 1)
    zeroSizes_.excuseTestsSince(start, timeline_.code.procedure);
}

void Translator::closeScope() {
  if (const Stmt* statement = scopes_.back().statement; isa_and_nonnull<CompoundStmt>(statement))
    timeline_.origin = {nullptr, statement->getEndLoc(), timeline_.origin.activation};
  unwindTo(scopes_.size() - 1);
  scopes_.pop_back();
}

void Translator::unwindTo(size_t scopes) {
  // A destructor opens scopes of its own, so none is held by reference.
  for (size_t scope = scopes_.size(); scope-- > scopes && timeline_.isLive();)
    for (size_t index = scopes_[scope].objects.size(); index-- > 0;)
      destroy(*scopes_[scope].objects[index]);
}

Object& Translator::addToScope(Object& object) {
  object.isExact = true;
  scopes_.back().objects.push_back(&object);
  return object;
}

Object& Translator::temporary(QualType type) { return addToScope(objects_.make(type, "", nullptr)); }

/// The address of a temporary that holds the value.
Value Translator::constantAt(QualType type, const Value& value) {
  Object& object = temporary(type);
  object.isImmutable = true;
  objects_.store(object, value);
  return Objects::addressOf(object);
}

void Translator::declare(const VarDecl& variable) {
  const QualType type = variable.getType();
  if (!variable.hasLocalStorage() || isa<DecompositionDecl>(variable)) {
    if (variable.hasInit() && !variable.getType().isConstQualified())
      giveUpOn(*variable.getInit());
    return;
  }
  if (type->isReferenceType()) {
    Value address = evaluate(variable.getInit());
    if (!address.object && address.hasData()) {
      // The pointer that leads there may be changed while the reference lasts.
      Object& pointer = temporary(type);
      objects_.store(pointer, address);
      address = objects_.load(pointer);
    }
    frame().addresses[&variable] = address;
    return;
  }
  const bool isResult = variable.isNRVOVariable() && frame().result && !isScalar(type);
  Object& object = isResult ? *frame().result : addToScope(objects_.make(type, variable.getNameAsString(), &variable));
  frame().addresses[&variable] = {};
  if (const auto* array = dyn_cast_or_null<VariableArrayType>(type->getAsArrayTypeUnsafe()))
    evaluate(array->getSizeExpr());
  const bool isUnset = startsUnset(variable);
  if (!isResult && isPlain(type) && (isUnset || !isScalar(type) || !writesOf(variable, program_)))
    objects_.addStorage(object).startsEmpty = isUnset && (isScalar(type) || shapeOf(type) == Shape::Array);
  frame().addresses[&variable] = Objects::addressOf(object);
  timeline_.origin = {nullptr, variable.getLocation(), timeline_.origin.activation};
  openScope(nullptr);
  if (isUnset)
    startPointers(object, type);
  else
    initialise(object, variable.getInit());
  closeScope();
  if (variable.hasAttr<CleanupAttr>())
    objects_.escape(object);
}

Object& Translator::makeOuter(const VarDecl& variable) {
  const QualType type = variable.getType().getNonReferenceType();
  const bool isGlobal = variable.hasGlobalStorage() && !variable.getType()->isReferenceType();
  Object& object =
      objects_.make(type, variable.getNameAsString(), &variable, isGlobal ? Lifetime::Global : Lifetime::Parameter);
  const bool isConstant = type.isConstQualified() && !isa<ParmVarDecl>(variable);
  if (const auto constant = program_.values.constant(isConstant ? variable.getAnyInitializer() : nullptr))
    object.initial = Value::of(*constant);
  const Expr* start = variable.getAnyInitializer();
  const bool isAtStart = isGlobal && timeline_.code.procedure.isMain && variable.getDefinition() &&
                         !variable.isStaticLocal() && !facts_.callees.hasStartUpCode();
  if (isPlain(type) && !(isConstant && isScalar(type)) && (isGlobal || variable.getType()->isReferenceType())) {
    host::Place& place = objects_.addStorage(object);
    if (isGlobal)
      place.memory = memoryOf(variable);
    // Other globals start as zero, and may be meant to.
    place.startsEmpty = isAtStart && spaceOf(variable) == Space::Constant && startsUnset(*variable.getDefinition());
  } else if (isAtStart && shapeOf(type) == Shape::Pointer && spaceOf(variable) == Space::Host) {
    objects_.place(objects_.pointeeOf(object)).startsEmpty =
        !start || isa<CXXNullPtrLiteralExpr, GNUNullExpr, IntegerLiteral>(bare(start));
  }
  return object;
}

Value Translator::addressOf(const VarDecl& variable) {
  if (const auto bound = frame().addresses.find(&variable); bound != frame().addresses.end())
    return bound->second;
  if (isFromLibrary(variable) && !variable.getType()->isIntegralOrEnumerationType())
    return {};
  const VarDecl* first = variable.getCanonicalDecl();
  if (!outer_.contains(first))
    outer_[first] = &makeOuter(variable);
  return Objects::addressOf(*outer_[first]);
}

} // namespace gpuls::hip
