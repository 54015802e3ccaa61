#include "analysis/hip/host/kernel_uses.h"

#include "analysis/hip/host/callees.h"
#include "analysis/hip/host/pointer_walk.h"

#include <llvm/Support/Regex.h>

namespace gpuls::hip {
namespace {

using Touch = Touches::Touch;

/// The write of an assignment comes after the reads in it. In a loop, any other may come from an earlier trip.
bool mayComeBefore(const Touch& write, const Touch& read) {
  if (write.site.body == read.site.body && write.site.body->holds(write.operation, read.operation) &&
      llvm::ArrayRef(write.site.positions).drop_back() == llvm::ArrayRef(read.site.positions).drop_back())
    return false;
  return write.site.positions < read.site.positions || (write.site.loop && write.site.loop == read.site.loop);
}

/// The subscript, where the kernel's own parameter has one.
const ArraySubscriptExpr* subscriptOf(const Touch& touch, const KernelInput& input) {
  const auto* first =
      dyn_cast_or_null<Expr>(touch.operation->children().empty() ? nullptr : *touch.operation->child_begin());
  const auto* element = dyn_cast_or_null<ArraySubscriptExpr>(first ? first->IgnoreParens() : nullptr);
  const bool isOwn = element && element->getBase()->IgnoreParenImpCasts() == bare(element->getBase()) &&
                     variableOf(element->getBase()) == input.variable && isa<ParmVarDecl>(input.variable);
  return isOwn ? element : nullptr;
}

bool isCertain(const Touch& touch, const Touches& touches) {
  const auto precedes = [&](const Touch& other) { return other.writes && mayComeBefore(other, touch); };
  return !touches.isRepointed &&
         (touch.writes ? touch.site.hold != Hold::Flag
                       : touch.site.hold == Hold::Threads && llvm::none_of(touches.all, precedes));
}

DataUse summarise(const Touches& touches, const KernelInput& input, Program& program) {
  DataUse use{.mayKeep = touches.mayKeep};
  // A pointer that seems unused is more likely used by a macro that only the device's pass has.
  use.reads.mayHappen = use.writes.mayHappen = touches.all.empty();
  for (const Touch& touch : touches.all) {
    DataUse::Touch& summary = touch.writes ? use.writes : use.reads;
    summary.mayHappen = true;
    if (!isCertain(touch, touches))
      continue;
    summary.isCertain = true;
    const ArraySubscriptExpr* element = touches.isMoved ? nullptr : subscriptOf(touch, input);
    if (!element || !isGridIndex(element->getIdx(), program))
      continue;
    summary.isByThread = true;
    const ParmVarDecl* count = countFor(element->getIdx(), *element, *touch.site.body, program);
    const std::optional<uint64_t> bytes = sizeOf(element->getType(), program.ast);
    if (count && bytes && (!use.count || use.count == count)) {
      summary.isCounted = true;
      use.count = count;
      use.elementBytes = static_cast<int64_t>(*bytes);
    }
  }
  return use;
}

} // namespace

const KernelUses::Facts& KernelUses::factsOf(const FunctionDecl& kernel) {
  static const llvm::Regex passTest(
      "#[ \t]*(el)?if[^\n]*(DEVICE_COMPILE|CUDA_ARCH|__gfx|__GFX|AMDGCN|__HIP_ARCH|has_builtin)");
  const auto [entry, isNew] = facts_.try_emplace(&kernel);
  Facts& facts = entry->second;
  FunctionSet reached;
  if (isNew)
    reached.insert(&kernel);
  for (size_t next = 0; next < reached.size() && facts.isKnown; ++next) {
    const FunctionDecl& function = *reached[next];
    const Span span = program_.places.of(function.getSourceRange()).span;
    facts.isKnown = unknowns_.whyUnknown(function).empty() && !hasOwnError(function, program_, unknowns_) &&
                    !passTest.match(program_.places.fileText(function.getLocation()).slice(span.begin, span.end));
    const Body& body = program_.bodyOf(function);
    for (const FunctionDecl* callee : body.callees)
      if (!isFromLibrary(*callee))
        reached.insert(callee);
    for (const DeclRefExpr* name : body.all<DeclRefExpr>())
      if (const VarDecl* variable = variableOf(name);
          variable && variable->isFileVarDecl() && !isFromLibrary(*variable) &&
          llvm::is_contained({Space::Device, Space::Constant, Space::Managed}, spaceOf(*variable)))
        facts.variables.insert(variable->getCanonicalDecl());
  }
  return facts;
}

const DataUse& KernelUses::useOf(const KernelInput& input) {
  const auto [entry, isNew] = uses_.try_emplace(input);
  if (isNew)
    entry->second = summarise(findTouches(input, program_), input, program_);
  return entry->second;
}

} // namespace gpuls::hip
