#include "analysis/hip/facts/pointer_origins.h"

#include "analysis/hip/facts/object_access.h"
#include "analysis/hip/facts/pointer_access.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringSwitch.h>

namespace gpuls::hip {
namespace {

using Kind = Origin::Kind;

/// For a function that stores an allocation through its first argument.
std::optional<Kind> kindAllocatedBy(llvm::StringRef callee) {
  return llvm::StringSwitch<std::optional<Kind>>(callee)
      .Cases({"hipMalloc", "hipMallocAsync", "hipMallocPitch"}, Kind::Device)
      .Cases({"hipHostMalloc", "hipHostAlloc", "hipMallocHost"}, Kind::Pinned)
      .Case("hipMallocManaged", Kind::Managed)
      .Default(std::nullopt);
}

bool isLocalPointer(const VarDecl* variable) {
  return variable && variable->hasLocalStorage() && variable->getType()->isPointerType();
}

/// Another allocator may well hand out pinned or managed memory.
bool hasStandardAllocator(const CXXRecordDecl& vector) {
  const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(&vector);
  return instance && instance->getTemplateArgs().size() == 2 &&
         libraryClass(instance->getTemplateArgs()[1].getAsType()) == "allocator";
}

bool usesStandardNew(const CXXNewExpr& allocation) {
  const FunctionDecl* function = allocation.getOperatorNew();
  const FunctionDecl* definition = nullptr;
  if (function && function->hasBody(definition) &&
      !function->getASTContext().getSourceManager().isInSystemHeader(definition->getLocation()))
    return false;
  return function && function->isReplaceableGlobalAllocationFunction();
}

} // namespace

bool PointerFacts::join(const PointerFacts& other) {
  const size_t registeredBefore = registered.size();
  for (const Origin& origin : other.registered)
    if (!llvm::is_contained(registered, origin))
      registered.push_back(origin);
  const size_t forgotten = std::erase_if(origins, [&](const auto& entry) {
    const auto match = other.origins.find(entry.first);
    return match == other.origins.end() || match->second.kind != entry.second.kind ||
           llvm::is_contained(registered, match->second);
  });
  return llvm::set_union(escaped, other.escaped) || forgotten > 0 || registered.size() > registeredBefore;
}

void OriginWalk::run() {
  const flow::Solution solution(code_.graph(), *this);
  isSolved_ = true;
  solution.forEach([](flow::Node, const PointerFacts&) {});
}

void OriginWalk::transfer(flow::Node node, PointerFacts& facts) {
  state_ = &facts;
  for (const FunctionGraph::Step step : code_.stepsAt(node)) {
    if (const auto* variable = dyn_cast<const VarDecl*>(step))
      declare(*variable);
    else
      visit(*cast<const Stmt*>(step));
  }
}

std::optional<Origin> OriginWalk::unlessRegistered(std::optional<Origin> origin) {
  return origin && llvm::is_contained(state().registered, *origin) ? std::nullopt : origin;
}

std::optional<Origin> OriginWalk::originOf(const Expr* pointer) {
  if (!pointer)
    return std::nullopt;
  while (const Expr* source = derivedFrom(*pointer))
    pointer = source;
  return unlessRegistered(sourceOf(*pointer));
}

std::optional<Origin> OriginWalk::originOf(const VarDecl& variable) {
  if (spaceOf(variable) == Space::Device || spaceOf(variable) == Space::Constant)
    return Origin{Kind::DeviceVariable, nullptr, &variable};
  const bool isOurs = variable.hasLocalStorage() && variable.getParentFunctionOrMethod() == &body.function;
  if (spaceOf(variable) != Space::Host || variable.getType()->isReferenceType() || (!isOurs && registersMemory_))
    return std::nullopt;
  return unlessRegistered(Origin{Kind::Variable, nullptr, &variable});
}

std::optional<Origin> OriginWalk::sourceOf(const Expr& pointer) {
  if (pointer.getType().isNull() || pointer.containsErrors())
    return std::nullopt;
  if (pointer.getType()->isArrayType())
    return storageOf(pointer);
  if (!pointer.getType()->isPointerType())
    return std::nullopt;
  if (isa<DeclRefExpr>(pointer)) {
    const auto known = state().origins.find(variableOf(&pointer));
    return known == state().origins.end() ? std::nullopt : std::optional(known->second);
  }
  if (const auto* unary = dyn_cast<UnaryOperator>(&pointer); unary && unary->getOpcode() == UO_AddrOf)
    return storageOf(*unary->getSubExpr());
  if (const auto* allocation = dyn_cast<CXXNewExpr>(&pointer); allocation && usesStandardNew(*allocation))
    return Origin{allocation->isArray() ? Kind::NewArray : Kind::New, allocation};
  if (const auto* choice = dyn_cast<ConditionalOperator>(&pointer)) {
    const std::optional<Origin> first = originOf(choice->getTrueExpr());
    const std::optional<Origin> second = originOf(choice->getFalseExpr());
    return first && second && first->kind == second->kind ? first : std::nullopt;
  }
  const llvm::StringRef callee = libraryCallee(&pointer);
  if (const auto* method = dyn_cast<CXXMemberCallExpr>(&pointer))
    return callee == "data" || callee == "begin" ? elementsOf(method->getImplicitObjectArgument()) : std::nullopt;
  if (llvm::is_contained({"malloc", "calloc", "realloc", "aligned_alloc"}, callee))
    return Origin{Kind::Malloc, &pointer};
  return std::nullopt;
}

std::optional<Origin> OriginWalk::storageOf(const Expr& object) {
  const Expr* part = object.IgnoreParenImpCasts();
  if (const auto* member = dyn_cast<MemberExpr>(part)) {
    const auto* field = dyn_cast<FieldDecl>(member->getMemberDecl());
    if (!field || field->getType()->isReferenceType())
      return std::nullopt;
    return member->isArrow() ? originOf(member->getBase()) : storageOf(*member->getBase());
  }
  if (const Expr* pointer = dereferencedPointer(*part))
    return originOf(pointer);
  if (const auto* call = dyn_cast<CXXOperatorCallExpr>(part); call && call->getOperator() == OO_Subscript)
    return elementsOf(call->getArg(0));
  if (const auto* method = dyn_cast<CXXMemberCallExpr>(part))
    return llvm::is_contained({"front", "back", "at"}, libraryCallee(method))
               ? elementsOf(method->getImplicitObjectArgument())
               : std::nullopt;
  const VarDecl* variable = isa<DeclRefExpr>(part) ? variableOf(part) : nullptr;
  return variable ? originOf(*variable) : std::nullopt;
}

std::optional<Origin> OriginWalk::elementsOf(const Expr* container) {
  const CXXRecordDecl* type = container ? container->getType()->getAsCXXRecordDecl() : nullptr;
  if (!type || !type->isInStdNamespace())
    return std::nullopt;
  const bool isVector = type->getName() == "vector" && hasStandardAllocator(*type);
  if (!isVector && type->getName() != "array")
    return std::nullopt;
  if (const std::optional<Origin> storage = storageOf(*container))
    return storage->isPageable() ? storage : std::nullopt;
  // Wherever a vector lies, its elements are on the heap.
  const ValueDecl* name = variableOf(container);
  if (const auto* member = dyn_cast<MemberExpr>(bare(container)))
    name = member->getMemberDecl();
  if (!isVector || !name || registersMemory_)
    return std::nullopt;
  return Origin{Kind::Variable, nullptr, name};
}

void OriginWalk::assign(const VarDecl* variable, std::optional<Origin> origin) {
  if (origin && isLocalPointer(variable) && !state().escaped.contains(variable))
    state().origins[variable] = *origin;
  else
    state().origins.erase(variable);
}

void OriginWalk::declare(const VarDecl& variable) {
  state().escaped.erase(&variable);
  assign(&variable, originOf(variable.getInit()));
}

void OriginWalk::visit(const Stmt& node) {
  if (isSolved_)
    check(node);
  if (const auto* operation = dyn_cast<BinaryOperator>(&node); operation && operation->getOpcode() == BO_Assign)
    assign(variableOf(operation->getLHS()), originOf(operation->getRHS()));
  else if (const auto* reference = dyn_cast<DeclRefExpr>(&node))
    visitReference(*reference);
  else if (const auto* call = dyn_cast<CallExpr>(&node))
    visitCall(*call);
}

/// A pointer variable escapes by any use but reading it, assigning it and allocating into it.
void OriginWalk::visitReference(const DeclRefExpr& reference) {
  const VarDecl* variable = variableOf(&reference);
  if (!isLocalPointer(variable) || variable->getType().isConstQualified() || directAccessTo(reference, body.parents))
    return;
  const Stmt* user = body.parents.getParentIgnoreParenCasts(&reference);
  if (const auto* address = dyn_cast_or_null<UnaryOperator>(user))
    user = body.parents.getParentIgnoreParenCasts(address);
  if (kindAllocatedBy(libraryCallee(user)) || isa_and_nonnull<CompoundStmt>(user))
    return;
  state().escaped.insert(variable);
  state().origins.erase(variable);
}

void OriginWalk::visitCall(const CallExpr& call) {
  if (const std::optional<Kind> kind = kindAllocatedBy(libraryCallee(&call)); kind && call.getNumArgs() > 0) {
    if (const auto* address = dyn_cast<UnaryOperator>(bare(call.getArg(0)));
        address && address->getOpcode() == UO_AddrOf)
      assign(variableOf(address->getSubExpr()), Origin{*kind, &call});
    return;
  }
  // The call may be one of the user's wrappers, which may take a container.
  const FunctionDecl* callee = call.getDirectCallee();
  const bool mayRegister = libraryCallee(&call) == "hipHostRegister" ||
                           (registersMemory_ && callee && !isFromLibrary(*callee) && !isKernel(*callee));
  if (!mayRegister)
    return;
  for (const Expr* argument : call.arguments())
    for (const std::optional<Origin>& origin : {originOf(argument), storageOf(*argument)})
      if (origin && origin->isPageable())
        state().registered.push_back(*origin);
}

} // namespace gpuls::hip
