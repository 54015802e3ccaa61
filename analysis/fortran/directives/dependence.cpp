#include "analysis/fortran/directives/dependence.h"

#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/sema/linear_sum.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

/// A loop of unknown length is taken to have more iterations than this.
constexpr int64_t surelyReached = 4;
/// Keeps sums and products of factors far from overflow.
constexpr int64_t maxFactor = 1 << 20;
constexpr unsigned maxSubstitutions = 16;

bool isModest(std::optional<int64_t> number) { return number && *number > -maxFactor && *number < maxFactor; }

std::optional<int64_t> stepOf(const Action& loop) {
  const std::optional<int64_t> step = loop.operands.size() > 3 ? loop.operands[3]->integer() : 1;
  return isModest(step) && step != 0 ? step : std::nullopt;
}

bool reaches(const Action& loop, int64_t distance) {
  return std::abs(distance) < tripCountOf(loop).value_or(surelyReached + 1);
}

const Action* innerLoopOver(const Symbol& index, const Action& inner, const Region& region) {
  const Action* loop = loopOver(index, inner);
  return loop && region.encloses(loop->index) ? loop : nullptr;
}

} // namespace

/// One access's subscript less the other's, with each index taken to have the same value in both.
class DependenceTest::Difference {
public:
  Difference(const DependenceTest& test, const Access& write, const Access& other)
      : test_(test), write_(write), other_(other) {}

  /// `index`, if given, stands for the loop's index in the write.
  std::optional<int64_t> between(const Value& written, const Value& touched, const Value* index = nullptr) {
    if (written.kind == ValueKind::Range || touched.kind == ValueKind::Range)
      return areAlike(&written, &touched) && isSteady(written) ? std::optional<int64_t>(0) : std::nullopt;
    index_ = index;
    add(written, 1, write_);
    index_ = nullptr;
    add(touched, -1, other_);
    const std::optional<int64_t> constant = sum_.constant();
    return !failed_ && isModest(constant) ? constant : std::nullopt;
  }

  /// In the write's subscript, the factor of the loop's index and those of the other loops in the region.
  int64_t factor = 0;
  llvm::SmallMapVector<const Action*, int64_t, 2> otherLoops;

private:
  void add(const Value& value, int64_t times, const Access& access) {
    const ValueList operands = value.operands;
    if (!isModest(times)) {
      failed_ = true;
    } else if (value.integer()) {
      sum_.add(value, times);
    } else if (value.kind == ValueKind::Parentheses) {
      add(*operands.front(), times, access);
    } else if (value.op == Operator::Add || value.op == Operator::Subtract) {
      if (operands.size() == 2)
        add(*operands.front(), times, access);
      add(*operands.back(), value.op == Operator::Add ? times : -times, access);
    } else if (value.op == Operator::Multiply &&
               (isModest(operands[0]->integer()) || isModest(operands[1]->integer()))) {
      const size_t scale = isModest(operands[0]->integer()) ? 0 : 1;
      add(*operands[1 - scale], times * operands[scale]->integer().value_or(0), access);
    } else {
      addTerm(value, times, access);
    }
  }

  void addTerm(const Value& term, int64_t times, const Access& access) {
    const Symbol* variable = term.kind == ValueKind::Object ? term.symbol : nullptr;
    const bool isOfWrite = &access == &write_;
    if (variable && variable == test_.loop_.operands.front()->symbol) {
      factor += isOfWrite ? times : 0;
      return sum_.add(index_ ? *index_ : term, times);
    }
    if (const Value* defined = variable ? onlyDefinition(*variable, *access.action) : nullptr;
        defined && ++substitutions_ < maxSubstitutions)
      return add(*defined, times, access);
    if (const Action* loop = variable && isOfWrite ? innerLoopOver(*variable, *access.action, test_.region_) : nullptr)
      otherLoops[loop] += times;
    failed_ |= !isSteady(term);
    sum_.add(term, times);
  }

  /// The value of a scalar that the region assigns once, on the way to the statement.
  const Value* onlyDefinition(const Symbol& variable, const Action& use) const {
    const auto own = test_.accesses_.find(&variable);
    const auto defines = [](const Access& access) { return access.kind != Access::Kind::Read; };
    if (own == test_.accesses_.end() || llvm::count_if(own->second, defines) != 1)
      return nullptr;
    const Access& first = own->second.front();
    for (const Action* outer = use.parent; outer && first.kind == Access::Kind::Write; outer = outer->parent)
      if (outer == first.action->parent && outer->kind == Kind::Do)
        return first.stored;
    return nullptr;
  }

  /// It can have the same value at both accesses, in any two iterations.
  bool isSteady(const Value& value) const {
    return !test_.variation_.mayVary(value) &&
           !contains(value, [&](const Value& part) { return part.kind == ValueKind::Object && changes(*part.symbol); });
  }

  bool changes(const Symbol& variable) const {
    const Action* first = innerLoopOver(variable, *write_.action, test_.region_);
    const Action* second = innerLoopOver(variable, *other_.action, test_.region_);
    if (first || second)
      return !first || !second || !llvm::equal(first->operands, second->operands, areAlike) ||
             llvm::any_of(first->operands, [&](const Value* bound) { return test_.variation_.depends(*bound); });
    const auto own = test_.accesses_.find(&variable);
    return own != test_.accesses_.end() && llvm::any_of(own->second, std::mem_fn(&Access::writes));
  }

  const DependenceTest& test_;
  const Access& write_;
  const Access& other_;
  LinearSum sum_;
  const Value* index_ = nullptr;
  unsigned substitutions_ = 0;
  bool failed_ = false;
};

/// No condition keeps it from most iterations. `if (i > 1)` only spares the first.
bool DependenceTest::runsThroughout(const Access& access) const {
  return llvm::all_of(guardsOf(*access.action, region_), [&](const Guard& guard) {
    const Value& condition = withoutParentheses(*guard.condition);
    const auto isBound = [&](const Value* side) {
      return areAlike(side, loop_.operands[1]) || areAlike(side, loop_.operands[2]);
    };
    const bool isStrict =
        guard.holds ? llvm::is_contained({Operator::Less, Operator::Greater, Operator::NotEqual}, condition.op)
                    : llvm::is_contained({Operator::LessEqual, Operator::GreaterEqual, Operator::Equal}, condition.op);
    const bool sparesBound =
        isStrict && areAlike(condition.operands.front(), loop_.operands[0]) && isBound(condition.operands.back());
    const bool namesInnerIndex = contains(condition, [&](const Value& part) {
      return part.kind == ValueKind::Object && innerLoopOver(*part.symbol, *access.action, region_);
    });
    return sparesBound || (!variation_.mayVary(condition) && !namesInnerIndex);
  });
}

std::optional<int64_t> DependenceTest::distance(const Access& write, const Access& other) const {
  const auto written = subscriptsOf(*write.designator);
  const auto touched = subscriptsOf(*other.designator);
  const std::optional<int64_t> step = stepOf(loop_);
  if (!step || written.size() != touched.size())
    return std::nullopt;
  std::optional<int64_t> found;
  llvm::SmallVector<const Action*, 4> shifted;
  llvm::SmallVector<const Action*, 4> named;
  for (const auto [left, right] : llvm::zip(written, touched)) {
    Difference difference(*this, write, other);
    const std::optional<int64_t> gap = difference.between(*left, *right);
    if (!gap)
      return std::nullopt;
    llvm::append_range(named, llvm::make_first_range(difference.otherLoops));
    if (const int64_t stride = difference.factor * *step) {
      if (*gap % stride != 0 || found.value_or(*gap / stride) != *gap / stride)
        return std::nullopt;
      found = *gap / stride;
    } else if (*gap != 0) {
      // Another loop must make up for the gap.
      if (difference.otherLoops.size() != 1)
        return std::nullopt;
      const auto [loop, factor] = difference.otherLoops.front();
      const int64_t ownStride = factor * stepOf(*loop).value_or(0);
      if (ownStride == 0 || *gap % ownStride != 0 || !reaches(*loop, *gap / ownStride))
        return std::nullopt;
      shifted.push_back(loop);
    }
  }
  const bool isFree = llvm::all_of(shifted, [&](const Action* loop) { return llvm::count(named, loop) == 1; });
  return found && *found != 0 && isFree && reaches(loop_, *found) && runsThroughout(write) && runsThroughout(other)
             ? found
             : std::nullopt;
}

bool DependenceTest::meetsAtBound(const Access& write, const Access& other) const {
  const auto written = subscriptsOf(*write.designator);
  const auto touched = subscriptsOf(*other.designator);
  const auto meetsAt = [&](const Value* bound) {
    return llvm::all_of(llvm::zip(written, touched), [&](const auto& pair) {
      return Difference(*this, write, other).between(*std::get<0>(pair), *std::get<1>(pair), bound) == 0;
    });
  };
  return written.size() == touched.size() && variation_.depends(*write.designator) &&
         (meetsAt(loop_.operands[1]) || (stepOf(loop_) == 1 && meetsAt(loop_.operands[2]))) &&
         guardsOf(*write.action, region_).empty() && runsThroughout(other);
}

std::optional<int64_t> tripCountOf(const Action& loop) {
  const std::optional<int64_t> step = loop.operands.size() > 2 ? stepOf(loop) : std::nullopt;
  if (!step)
    return std::nullopt;
  LinearSum span(*step);
  span.add(*loop.operands[2]);
  span.add(*loop.operands[1], -1);
  const std::optional<int64_t> length = span.constant();
  return length && *length != INT64_MIN ? std::optional(std::max<int64_t>(*length / *step, 0)) : std::nullopt;
}

} // namespace gpuls::fortran
