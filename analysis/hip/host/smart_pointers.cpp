#include "analysis/hip/host/translator.h"

#include <clang/AST/ASTContext.h>

namespace gpuls::hip {
namespace {

bool isUnique(const Object& owner) { return libraryClass(owner.type) == "unique_ptr"; }

/// The one `operator()` of a class; of a template, its one instantiation.
const FunctionDecl* callOperatorOf(const CXXRecordDecl& record) {
  llvm::SmallVector<const FunctionDecl*, 2> found;
  for (const NamedDecl* member : record.lookup(record.getASTContext().DeclarationNames.getCXXOperatorName(OO_Call)))
    if (const auto* pattern = dyn_cast<FunctionTemplateDecl>(member))
      llvm::append_range(found, pattern->specializations());
    else
      found.push_back(member->getAsFunction());
  return found.size() == 1 ? found[0] : nullptr;
}

} // namespace

Object& Translator::pointerOf(Object& owner) {
  return objects_.part(owner, Object::pointerPart, ast_.getPointerType(elementOf(owner.type)));
}

void Translator::constructSmartPointer(Object& owner, const Call& call) {
  const auto& arguments = call.arguments;
  const QualType given = arguments.empty() ? ast_.NullPtrTy : arguments[0].expression->getType();
  if (shapeOf(given) == Shape::SmartPointer && arguments.size() == 1 && arguments[0].expression->isXValue() &&
      arguments[0].value.object) {
    takeOver(owner, *arguments[0].value.object);
    return;
  }
  // A shared pointer calls its deleter even for null, which makes it a scope guard.
  const bool isGuard = !isUnique(owner) && arguments.size() == 2 && arguments[0].value.isNull;
  // The count of a shared pointer's copies is not followed, nor is a deleter's own type of pointer.
  if (isGuard || !isScalar(given) || shapeOf(given) != Shape::Pointer || arguments.size() > 2) {
    callUnknown(call, /*reachesGlobals=*/false);
    return;
  }
  objects_.store(pointerOf(owner), arguments.empty() ? Value::null() : valueOf(arguments[0]));
  if (arguments.size() < 2)
    return;
  const QualType type = arguments[1].expression->getType();
  if (type->isFunctionType() || isScalar(type))
    objects_.store(objects_.part(owner, Object::deleterPart, ast_.VoidPtrTy), valueOf(arguments[1]));
  else if (const QualType own = isUnique(owner) ? templateArgumentOf(owner.type, 1) : type;
           ASTContext::hasSameUnqualifiedType(own, type) && type.isTriviallyCopyableType(ast_))
    copyObject(Objects::addressOf(objects_.part(owner, Object::deleterPart, type)), arguments[1].value, type);
  else
    callUnknown(call, /*reachesGlobals=*/false);
}

void Translator::takeOver(Object& owner, Object& source) {
  if (source.hasEscaped || shapeOf(source.type) != Shape::SmartPointer || isUnique(owner) != isUnique(source)) {
    objects_.escape(owner);
    objects_.escape(source);
    return;
  }
  objects_.store(pointerOf(owner), objects_.load(pointerOf(source)));
  objects_.store(pointerOf(source), Value::null());
  if (Object* deleter = source.parts.lookup({nullptr, Object::deleterPart})) {
    Object& own = objects_.part(owner, Object::deleterPart, deleter->type);
    if (ASTContext::hasSameUnqualifiedType(own.type, deleter->type))
      copyObject(Objects::addressOf(own), Objects::addressOf(*deleter), deleter->type);
    else
      objects_.escape(owner);
  }
}

/// Releases what it has, and takes the pointer.
void Translator::reset(Object& owner, const Value& pointer) {
  Object& held = pointerOf(owner);
  const Value old = objects_.load(held);
  Object* deleter = owner.parts.lookup({nullptr, Object::deleterPart});
  const QualType type = deleter ? deleter->type : templateArgumentOf(owner.type, 1);
  const CXXRecordDecl* functor = shapeOf(type) == Shape::Record ? type->getAsCXXRecordDecl() : nullptr;
  const FunctionDecl* function = functor   ? callOperatorOf(*functor)
                                 : deleter ? objects_.load(*deleter).function
                                           : nullptr;
  const FunctionDecl* definition = function ? definitionFor({.callee = function}) : nullptr;
  const bool isDefault =
      type.isNull() ? owner.lifetime == Object::Lifetime::Local : libraryClass(type) == "default_delete";
  if (old.isNull) {
    objects_.store(held, pointer);
    return;
  }
  if (isDefault) {
    deleteAt(old, elementOf(owner.type));
  } else if (function && isFromLibrary(*function) && function->getIdentifier() &&
             function->getName().contains_insensitive("free")) {
    objects_.release(old);
  } else if (canFollow(definition) && !isFromLibrary(*definition)) {
    follow(*definition, {.self = deleter ? Objects::addressOf(*deleter) : Value(), .arguments = {{old}}});
  } else {
    callUnknown({.self = old});
  }
  objects_.store(held, isEnding_ ? Value() : pointer);
}

std::optional<Value> Translator::callSmartPointer(const Call& call, llvm::StringRef name, Object& owner) {
  const OverloadedOperatorKind operation = call.callee->getOverloadedOperator();
  if (name == "get" || operation == OO_Star || operation == OO_Arrow)
    return objects_.load(pointerOf(owner));
  if (operation == OO_Subscript)
    return objects_.advanced(objects_.load(pointerOf(owner)), integerAt(call, 0), elementOf(owner.type));
  if (isa<CXXConversionDecl>(call.callee))
    return objects_.load(pointerOf(owner)).isNull ? Value::of(0) : objects_.unknown(ast_.BoolTy);
  if (!isUnique(owner) && !(name == "reset" && call.arguments.empty() && owner.lifetime == Object::Lifetime::Local))
    return std::nullopt;
  if (name == "release") {
    Object& result = temporary(pointerOf(owner).type);
    objects_.store(result, objects_.load(pointerOf(owner)));
    objects_.store(pointerOf(owner), Value::null());
    return objects_.load(result);
  }
  if (name == "reset") {
    reset(owner, call.arguments.empty() ? Value::null() : valueOf(call.arguments[0]));
    return Value();
  }
  if (operation != OO_Equal)
    return std::nullopt;
  const bool isNull = call.arguments[0].expression->getType()->isNullPtrType();
  Object* source = call.arguments[0].value.object;
  if (!isNull && (!source || source == &owner))
    return std::nullopt;
  reset(owner, Value::null());
  if (!isNull)
    takeOver(owner, *source);
  return Objects::addressOf(owner);
}

} // namespace gpuls::hip
