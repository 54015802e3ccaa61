#include "analysis/fortran/directives/variable_conflict.h"

#include "analysis/fortran/directives/dependence.h"
#include "analysis/fortran/directives/exposure.h"
#include "analysis/fortran/flow/uses.h"

namespace gpuls::fortran {
namespace {

using Kind = Conflict::Kind;
using AccessList = llvm::ArrayRef<Access>;

/// The work grows with the square of this.
constexpr size_t maxAccessesCompared = 500;

bool isRead(const Access& access) { return access.kind == Access::Kind::Read; }
bool isUpdate(const Access& access) { return access.kind == Access::Kind::Update; }

/// One names a component of the other, or both the same.
bool overlap(const Access& left, const Access& right) {
  return llvm::all_of(llvm::zip(pathOf(*left.designator), pathOf(*right.designator)),
                      [](const auto& pair) { return std::get<0>(pair) == std::get<1>(pair); });
}

/// Neither their components nor constant subscripts keep them apart.
bool mayMeet(const Access& left, const Access& right) {
  const auto differ = [](const auto& pair) {
    const auto [one, other] = pair;
    return one->integer() && other->integer() && one->integer() != other->integer();
  };
  return overlap(left, right) &&
         (pathOf(*left.designator).size() > 1 ||
          llvm::none_of(llvm::zip(subscriptsOf(*left.designator), subscriptsOf(*right.designator)), differ));
}

bool names(const Value& value, const Symbol* variable) {
  return contains(value, [&](const Value& part) { return part.kind == ValueKind::Object && part.symbol == variable; });
}

/// Both stand in one IF, and its ELSE lies between them.
bool isInLaterBranch(const Action& later, const Action& earlier) {
  return later.parent && later.parent == earlier.parent &&
         llvm::any_of(later.parent->children, [&](const Action* between) {
           return between->kind == StatementKind::Else && earlier.index < between->index &&
                  between->index < later.index;
         });
}

class VariableJudge {
public:
  VariableJudge(const ConflictSetting& setting, const Symbol& variable, const Sharing& sharing, AccessList accesses)
      : setting_(setting), region_(setting.region), variation_(setting.variation), variable_(variable),
        sharing_(sharing), exposure_(exposureOf(region_, variable, sharing)), accesses_(accesses) {}

  std::optional<Conflict> judge() const {
    if (exposure_ == Exposure::OwnClause && isNeverSet())
      return conflict(Kind::Unset, accesses_.front());
    if (exposure_ == Exposure::OwnClause)
      return setting_.loop ? judgeOwnCopy() : std::nullopt;
    for (const Access& write : accesses_)
      if (write.writes() && isRepeated(write) && !isSheltered(write))
        if (auto found =
                exposure_ != Exposure::Elements && isCommon(write) ? judgeCommon(write) : findDependence(write))
          return found;
    return std::nullopt;
  }

private:
  Conflict conflict(Kind kind, const Access& access, const Access& other = {}, int64_t distance = 0) const {
    return {kind, &variable_, sharing_, access, other, setting_.loop, distance};
  }
  bool isSheltered(const Access& access) const {
    return fortran::isSheltered(setting_.regions, region_, *access.action);
  }
  /// A statement between two collapsed loops is no part of the inner one.
  bool isRepeated(const Access& access) const {
    const Action* loop = setting_.loop;
    return !loop || (loop->index < access.action->index &&
                     access.action->index < setting_.regions.analysis().syntax->nesting.next[loop->index]);
  }
  auto guards(const Access& access) const { return guardsOf(*access.action, region_); }
  bool isConditional(const Access& access) const {
    return llvm::any_of(guards(access), [&](const Guard& guard) { return variation_.mayVary(*guard.condition); });
  }
  bool hasOnePlace(const Access& access) const {
    return llvm::none_of(subscriptsOf(*access.designator),
                         [&](const Value* each) { return variation_.mayVary(*each); });
  }

  /// Several iterations are sure to write the same place.
  bool isCommon(const Access& write) const {
    const auto sharesOutElements = [&](const Guard& guard) {
      return variation_.mayVary(*guard.condition) && guard.condition->op != Operator::NotEqual &&
             llvm::any_of(subscriptsOf(*write.designator), [&](const Value* subscript) {
               return contains(*subscript, [&](const Value& part) {
                 return part.isVariable() && names(*guard.condition, part.symbol);
               });
             });
    };
    // The iterations that a guard keeps away may write it in the other branch.
    const bool isWrittenOtherwise =
        write.kind == Access::Kind::Write && llvm::any_of(accesses_, [&](const Access& other) {
          return other.kind == Access::Kind::Write && isInLaterBranch(*other.action, *write.action) &&
                 areAlike(other.designator, write.designator);
        });
    const bool anyGuardMayPickOne = !setting_.loop || tripCountOf(*setting_.loop) == 2;
    return hasOnePlace(write) && !(anyGuardMayPickOne && isConditional(write)) &&
           llvm::none_of(guards(write), [&](const Guard& guard) {
             return (!isWrittenOtherwise && variation_.singlesOut(guard)) || sharesOutElements(guard);
           });
  }

  bool storesOwnValue(const Access& write) const {
    if (!setting_.loop)
      return write.stored ? variation_.depends(*write.stored) : write.action->kind == StatementKind::Allocate;
    return !write.stored || variation_.mayVary(*write.stored);
  }

  static bool onlyAccumulates(AccessList accesses) {
    return llvm::all_of(accesses, [&](const Access& access) {
      return isUpdate(access) && access.operation == accesses.front().operation;
    });
  }

  /// The access sees what the variable held when the iteration began.
  bool readsOldValue(const Access& first, AccessList related) const {
    const bool isInInnerLoop = [&] {
      const Action* outer = first.action->parent;
      while (outer && !isDoLoop(outer->kind))
        outer = outer->parent;
      return !llvm::is_contained(region_.loops, outer);
    }();
    const auto resets = [](const Access& access) { return !isRead(access) && !isUpdate(access); };
    return (isRead(first) || isUpdate(first)) && !setting_.hasJumps &&
           !(isInInnerLoop && !guards(first).empty() && llvm::any_of(related, resets));
  }

  /// It is private, and the access would see a value that it does not have.
  bool needsValue(const Access& access) const {
    // Shipped code lists the index of a loop around in `private`, and compilers keep its value.
    return sharing_.role == DataRole::Private && !variable_.type.derived && !variable_.isAllocatableOrPointer() &&
           !(variable_.rank != 0 && isHandedOver(access)) && !loopOver(variable_, *access.action);
  }

  bool isNeverSet() const {
    const auto calls = [](const Action* action) { return callsProcedure(*action); };
    return llvm::all_of(accesses_, isRead) && needsValue(accesses_.front()) &&
           !(isStatic(variable_) && llvm::any_of(region_.actions, calls));
  }

  std::optional<Conflict> judgeOwnCopy() const {
    const Access& first = accesses_.front();
    if (onlyAccumulates(accesses_) && sharing_.role == DataRole::Reduced) {
      const OffloadClause& clause = *sharing_.clause->syntax;
      const Name written = clause.words.empty() ? Name() : clause.words.back().name;
      const bool isBuiltIn = llvm::is_contained(keywordsOf(Dialect::OpenAcc, Name::of("reduction")), written.str());
      const bool differs = written != first.operation && !(written == "-" && first.operation == "+");
      return isBuiltIn && differs && !variable_.type.derived ? std::optional(conflict(Kind::OtherOperator, first))
                                                             : std::nullopt;
    }
    if (sharing_.role == DataRole::Reduced || (sharing_.clause->is("linear")) || variable_.type.derived)
      return std::nullopt;
    if (onlyAccumulates(accesses_) && isReadAfterwards())
      return conflict(Kind::Accumulation, first);
    const bool isUnset = needsValue(first) && first.action->kind == StatementKind::Assignment && !isHandedOver(first) &&
                         guards(first).empty();
    return isUnset && readsOldValue(first, accesses_) ? std::optional(conflict(Kind::Unset, first)) : std::nullopt;
  }

  /// It is an argument of the user's procedure, which may touch any part of it, or none.
  static bool isHandedOver(const Access& access) {
    bool found = false;
    forEachCall(*access.action, [&](const Value& call) {
      found |= !call.call->intrinsic && llvm::is_contained(call.operands, access.designator);
    });
    return found;
  }

  /// What the first statement after the region that names the variable does with it.
  std::optional<Access::Kind> nextUse() const {
    const Accesses later = accessesIn({region_.actions.end(), llvm::ArrayRef(region_.body->all).end()});
    const auto own = later.find(&variable_);
    return own != later.end() ? std::optional(own->second.front().kind) : std::nullopt;
  }

  bool isReadAfterwards() const {
    return variable_.isDummy || variable_.isResult || variable_.owner->isModule() ||
           nextUse().value_or(Access::Kind::Write) != Access::Kind::Write;
  }

  Conflict temporary(const Access& write, const Access& use) const {
    Conflict found = conflict(Kind::Temporary, write, use);
    found.needsFirstValue = llvm::any_of(accesses_, [&](const Access& read) {
      return llvm::none_of(accesses_, [&](const Access& other) { return !isRead(other) && mayMeet(read, other); });
    });
    found.needsLastValue = nextUse() == Access::Kind::Read;
    return found;
  }

  /// The read that takes the value which the first access, a write, has stored. Null if there is none for sure.
  const Access* findUseOfTemporary(AccessList related) const {
    const Access& first = related.front();
    const auto writeGuards = guards(first);
    bool isAlwaysWritten = !isConditional(first);
    for (const Access& next : related.drop_front()) {
      if (next.kind == Access::Kind::Write) {
        isAlwaysWritten = true;
        continue;
      }
      const auto readGuards = guards(next);
      const bool follows = isAlwaysWritten || llvm::all_of(writeGuards, [&](const Guard& guard) {
                             return llvm::is_contained(readGuards, guard);
                           });
      // A callee may fill only the iteration's own part of an array.
      const bool mayBePartial =
          variable_.rank != 0 && isHandedOver(first) && (isHandedOver(next) || !hasOnePlace(next));
      if (follows && !mayBePartial && (variable_.rank == 0 || !isUpdate(next)))
        return &next;
    }
    return nullptr;
  }

  std::optional<Conflict> judgeCommon(const Access& write) const {
    const auto related =
        llvm::to_vector(llvm::make_filter_range(accesses_, [&](const Access& other) { return overlap(write, other); }));
    const auto writes = llvm::to_vector(llvm::make_filter_range(related, std::mem_fn(&Access::writes)));
    const Access& first = related.front();
    if (onlyAccumulates(related))
      return conflict(Kind::Accumulation, write);
    if (readsOldValue(first, related) && hasOnePlace(first) && areAlike(first.designator, write.designator) &&
        (isUpdate(write) || storesOwnValue(write)) &&
        (exposure_ == Exposure::Shared || first.action->kind == StatementKind::Assignment) && !isHandedOver(write))
      return conflict(Kind::Carried, write, first);
    if (exposure_ != Exposure::Shared)
      return std::nullopt;
    const bool differs =
        llvm::any_of(writes, [&](const Access& each) { return storesOwnValue(each) || changesInTime(write, each); });
    if (first.designator == write.designator && !isUpdate(first) && differs &&
        llvm::all_of(writes, [&](const Access& each) { return hasOnePlace(each); }))
      if (const Access* use = findUseOfTemporary(related))
        return temporary(write, *use);
    const bool clobbers =
        isUpdate(write) || (write.stored && variation_.depends(*write.stored) && !isConditional(write));
    return clobbers && (isUpdate(write) || isReadAfterwards()) ? std::optional(conflict(Kind::Overwritten, write))
                                                               : std::nullopt;
  }

  /// The iterations store the same values, but more than one, so that one iteration may see another's.
  bool changesInTime(const Access& first, const Access& write) const {
    if (!setting_.loop || !write.stored)
      return false;
    const bool replacesFirst = !areAlike(first.stored, write.stored) && (isConditional(first) || guards(first).empty());
    return isUpdate(write) || (variable_.rank == 0 && (replacesFirst || namesInnerVariable(*write.stored)));
  }

  /// The value names something that the region assigns, or the index of a loop in it.
  bool namesInnerVariable(const Value& value) const {
    return llvm::any_of(region_.actions, [&](const Action* action) {
      const bool assigns = action->kind == StatementKind::Do || action->kind == StatementKind::Assignment;
      return assigns && !action->operands.empty() && names(value, action->operands.front()->root().symbol);
    });
  }

  std::optional<Conflict> findDependence(const Access& write) const {
    if (!setting_.loop || !write.stored || setting_.hasJumps)
      return std::nullopt;
    const DependenceTest test(region_, *setting_.loop, variation_, setting_.all);
    for (const Access& other : accesses_) {
      const bool storesTheSame = !isUpdate(write) && other.kind == Access::Kind::Write &&
                                 (!other.stored || (!storesOwnValue(write) && areAlike(write.stored, other.stored)));
      if (&other == &write || other.kind == Access::Kind::Lent || storesTheSame ||
          pathOf(*other.designator) != pathOf(*write.designator))
        continue;
      const std::optional<int64_t> distance = test.distance(write, other);
      const bool meets =
          distance || (isRead(other) && !areAlike(write.stored, other.designator) && test.meetsAtBound(write, other));
      if (meets && !isSheltered(other))
        return conflict(Kind::Dependence, write, other, distance.value_or(0));
    }
    return std::nullopt;
  }

  const ConflictSetting& setting_;
  const Region& region_;
  const Variation& variation_;
  const Symbol& variable_;
  const Sharing& sharing_;
  Exposure exposure_;
  AccessList accesses_;
};

} // namespace

std::optional<Conflict> findConflictOver(const Symbol& variable, const Sharing& sharing, AccessList accesses,
                                         const ConflictSetting& setting) {
  if (accesses.size() > maxAccessesCompared)
    return std::nullopt;
  return VariableJudge(setting, variable, sharing, accesses).judge();
}

} // namespace gpuls::fortran
