#include "analysis/hip/host/translator.h"

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/StringSwitch.h>

namespace gpuls::hip {
namespace {

/// What a function does with each argument: `r` reads from it and `w` writes from it on, `]` ends the range that the
/// argument before starts, `n` counts elements and `b` bytes, `v` is the value to fill with. Others may be used in any
/// way that keeps no pointer.
llvm::StringRef rolesOf(llvm::StringRef function, size_t arguments) {
  function.consume_front("__builtin_");
  return llvm::StringSwitch<llvm::StringRef>(function)
      .Cases({"memcpy", "memmove"}, "wrb")
      .Case("memcmp", "rrb")
      .Case("memset", "wvb")
      .Cases({"fill", "uninitialized_fill"}, "w]v")
      .Cases({"fill_n", "uninitialized_fill_n"}, "wnv")
      .Cases({"iota", "generate"}, "w]")
      .Case("generate_n", "wn")
      .Cases({"copy", "partial_sum", "inclusive_scan", "exclusive_scan", "reverse_copy"}, "r]w")
      .Case("copy_n", "rnw")
      .Case("transform", arguments == 4 ? "r]w" : "r]rw")
      .Cases({"equal", "mismatch", "inner_product"}, "r]r")
      .Cases({"accumulate", "reduce", "count", "count_if", "all_of", "any_of", "none_of", "is_sorted", "find",
              "find_if", "min_element", "max_element"},
             "r]")
      .Case("fwrite", "r")
      .Default("");
}

QualType classOf(const FunctionDecl& callee) {
  const auto* method = dyn_cast<CXXMethodDecl>(&callee);
  return method && method->isInstance() ? method->getFunctionObjectParameterType() : QualType();
}

bool isStream(QualType type) {
  const llvm::StringRef name = libraryClass(type.getNonReferenceType());
  return name.starts_with("basic_") && (name.ends_with("stream") || name == "basic_ios");
}

/// Its methods run the user's code, or wait for it.
bool runsCode(QualType type) {
  return llvm::is_contained({"function", "thread", "jthread", "future", "shared_future", "packaged_task"},
                            libraryClass(type));
}

} // namespace

Value Translator::callLibrary(const Call& call, llvm::StringRef name) {
  const FunctionDecl& callee = *call.callee;
  const QualType owner = classOf(callee);
  const bool isStandard = isInStd(callee) || callee.getBuiltinID() != 0;
  std::optional<Value> result = callIterator(call);
  if (!result && call.self && call.self->object && !call.self->object->hasEscaped &&
      shapeOf(call.self->object->type) == Shape::SmartPointer)
    result = callSmartPointer(call, name, *call.self->object);
  if (!result && call.self)
    result = callContainer(call, name, *call.self, owner);
  if (!result && !call.self && (isStandard || callee.isExternC()))
    result = callUtility(call, name);
  if (!result && !call.self && isStandard)
    result = callAlgorithm(call, name);
  if (result)
    return *result;

  const bool takesPointer = llvm::any_of(call.arguments, [](const Argument& argument) {
    return argument.expression->isGLValue() || holdsHandles(argument.expression->getType());
  });
  const bool isPlainMath =
      isPlain(owner.isNull() ? callee.getReturnType().getNonReferenceType() : owner) &&
      llvm::all_of(call.arguments, [](const Argument& each) { return isPlain(each.expression->getType()); });
  if (runsCode(owner) || (!isStandard && !isPlainMath && (takesPointer || !callee.isExternC())))
    return callUnknown(call, !callee.isExternC());
  const QualType type = callee.getReturnType();
  // `for_each` gives back only the function that it was given.
  const bool givesPointer = name != "for_each" && !type->isVoidType() && !type->isArithmeticType() && !isStream(type);
  const bool mayKeep = givesPointer || (!owner.isNull() && !isStream(owner)) || !isStandard;
  if (call.self &&
      (type->isReferenceType() || holdsHandles(type) || holdsHandles(owner) ||
       (call.self->object && holdsHandles(call.self->object->type))) &&
      !isPlain(owner)) {
    objects_.escape(*call.self);
  } else if (call.self) {
    objects_.access(Kind::Read, call.self->anywhere(), {}, /*perhaps=*/true);
    objects_.access(Kind::Write, owner.isConstQualified() ? Value() : call.self->anywhere(), {}, /*perhaps=*/true);
  }
  for (const Argument& argument : call.arguments)
    hand(argument, mayKeep);
  const bool leadsIntoObject = call.self && isPlain(owner) && (type->isReferenceType() || type->isPointerType());
  return leadsIntoObject ? call.self->anywhere() : resultOfUnknown(call);
}

std::optional<Value> Translator::callUtility(const Call& call, llvm::StringRef name) {
  const auto& arguments = call.arguments;
  if (const FunctionDecl* definition = definitionFor(call); name == "make_unique" && canFollow(definition))
    return follow(*definition, call);
  if (arguments.empty())
    return std::nullopt;
  const Value& first = arguments[0].value;
  const QualType type = arguments[0].expression->getType();
  if (name == "__builtin_expect" ||
      (arguments.size() == 1 && llvm::is_contained({"move", "forward", "addressof", "as_const", "launder"}, name)))
    return first;
  if (name == "malloc" || name == "calloc" || name == "aligned_alloc") {
    const Amount bytes =
        integerAt(call, name == "aligned_alloc" ? 1 : 0) * (name == "calloc" ? integerAt(call, 1) : Amount::of(1));
    return allocate(ast_.VoidPtrTy, host::Memory::Pageable, bytes, name == "calloc");
  }
  if (name == "free") {
    objects_.release(first);
    return Value();
  }
  if (name == "swap" && arguments.size() == 2) {
    swap(first, arguments[1].value, type);
    return Value();
  }
  if (name == "exchange" && isScalar(type) && isScalar(arguments[1].expression->getType())) {
    Object& old = temporary(type);
    objects_.store(old, objects_.load(first, type));
    const bool isNull =
        shapeOf(type) != Shape::Integer && shapeOf(arguments[1].expression->getType()) == Shape::Integer;
    objects_.store(first, type, isNull ? Value::null() : valueOf(arguments[1]));
    return objects_.load(old);
  }
  if ((name == "min" || name == "max") && arguments.size() == 2 && type->isArithmeticType() &&
      call.expression->isGLValue()) {
    const std::optional<int64_t> left = valueOf(arguments[0]).amount.constant();
    const std::optional<int64_t> right = valueOf(arguments[1]).amount.constant();
    return constantAt(type, left && right ? Value::of(name == "min" ? std::min(*left, *right) : std::max(*left, *right))
                                          : objects_.unknown(type));
  }
  return arguments.size() == 1 && llvm::is_contained({"begin", "end", "cbegin", "cend", "data", "size"}, name)
             ? callContainer({call.expression}, name, first, type)
             : std::nullopt;
}

std::optional<Value> Translator::callAlgorithm(const Call& call, llvm::StringRef name) {
  const llvm::StringRef roles = rolesOf(name, call.arguments.size());
  const auto points = [&](size_t index) {
    return shapeOf(call.arguments[index].expression->getType()) == Shape::Pointer;
  };
  if (roles.empty() || roles.size() > call.arguments.size() || !points(0))
    return std::nullopt;
  const Value& first = call.arguments[0].value;
  Amount bytes;
  if (roles.contains(']') && first.place == call.arguments[1].value.place)
    bytes = call.arguments[1].value.amount - first.amount;
  else if (roles.contains('b') || roles.contains('n'))
    bytes =
        integerAt(call, roles.find_first_of("bn")) *
        (roles.contains('b') ? Amount::of(1) : objects_.bytesOf(elementOf(call.arguments[0].expression->getType())));
  const Kind write = roles.contains('v') ? kindOfWrite(call.arguments[roles.find('v')].expression) : Kind::Write;
  const auto sizeOfElement = [&](size_t index) {
    return objects_.bytesOf(elementOf(call.arguments[index].expression->getType()));
  };
  for (const auto [index, argument] : llvm::enumerate(call.arguments))
    if (index >= roles.size() || !llvm::is_contained("rw]", roles[index]) || !points(index))
      hand(argument, /*mayKeep=*/index < roles.size() && roles[index] == 'w');
  Value result = first;
  for (const char role : {'r', 'w'})
    for (size_t index = 0; index < roles.size(); ++index) {
      const Value& pointer = call.arguments[index].value;
      if (roles[index] != role || !points(index))
        continue;
      const Amount own = roles.contains('b') || sizeOfElement(index) == sizeOfElement(0) ? bytes : Amount();
      objects_.access(role == 'r' ? Kind::Read : write, pointer, own);
      if (pointer.object && (role == 'w' || holdsHandles(pointer.object->type)))
        objects_.forget(*pointer.object);
      if (role == 'w')
        result = pointer;
    }
  return shapeOf(call.expression->getType()) == Shape::Pointer ? result.anywhere() : resultOfUnknown(call);
}

std::optional<Value> Translator::callIterator(const Call& call) {
  const QualType type = classOf(*call.callee);
  const OverloadedOperatorKind operation = call.callee->getOverloadedOperator();
  if (!call.self && operation != OO_None && call.arguments.size() == 2 &&
      llvm::all_of(call.arguments, [](const Argument& each) {
        return each.expression->getType()->isRecordType() && isScalar(each.expression->getType());
      }))
    return objects_.unknown(call.expression->getType());
  if (!call.self || shapeOf(type) != Shape::Pointer)
    return std::nullopt;
  const Amount distance = integerAt(call, 0);
  const Amount back = Amount::of(0) - distance;
  switch (operation) {
  case OO_Star:
  case OO_Arrow: return objects_.load(*call.self, type);
  case OO_Subscript:
  case OO_Plus: return objects_.advanced(objects_.load(*call.self, type), distance, elementOf(type));
  case OO_Minus: return objects_.advanced(objects_.load(*call.self, type), back, elementOf(type));
  case OO_PlusEqual: return step(*call.self, type, distance, false);
  case OO_MinusEqual: return step(*call.self, type, back, false);
  case OO_PlusPlus: return step(*call.self, type, Amount::of(1), !call.arguments.empty());
  case OO_MinusMinus: return step(*call.self, type, Amount::of(-1), !call.arguments.empty());
  default: return std::nullopt;
  }
}

void Translator::swap(const Value& left, const Value& right, QualType type) {
  const bool hasObjects = left.object && right.object && !left.object->hasEscaped && !right.object->hasEscaped;
  if (isScalar(type)) {
    const Value spare = Objects::addressOf(temporary(type));
    copyObject(spare, left, type);
    copyObject(left, right, type);
    copyObject(right, spare, type);
  } else if (hasObjects && shapeOf(type) == Shape::Vector) {
    Object& spare = temporary(type);
    moveVector(spare, *left.object);
    moveVector(*left.object, *right.object);
    moveVector(*right.object, spare);
  } else {
    objects_.escape(left);
    objects_.escape(right);
  }
}

} // namespace gpuls::hip
