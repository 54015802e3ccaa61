#include "analysis/fortran/directives/loop_sequences.h"

#include "analysis/fortran/directives/dependence.h"
#include "analysis/fortran/directives/exposure.h"
#include "analysis/fortran/directives/hidden_text.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/sema/linear_sum.h"

namespace gpuls::fortran {
namespace {

/// Ranges that are no further apart than this are taken to overlap, as those of a stencil do.
constexpr int64_t widestShift = 4;
/// The work grows with the square of this.
constexpr size_t mostAccesses = 100;

bool sharesOut(const Region& loop) {
  if (!runsSideBySide(loop) || loop.inDoubt() || !loop.parent)
    return false;
  if (!loop.isOpenAcc())
    return loop.form().leaves.front() == "do";
  return loop.parent->form().name == "parallel" && !loop.parent->hasOne("num_gangs") &&
         (loop.levels.gang || !loop.levels.any());
}

bool endsWithoutBarrier(const ParsedFile& file, const Region& loop) {
  return loop.isOpenAcc() || loop.find("nowait") ||
         (loop.endDirective != noStatement && offloadDirectiveOf(*file.statements[loop.endDirective])->find("nowait"));
}

/// The parallel loop right ahead of this one, if no thread waits for the others at its end.
const Region* loopAhead(const ParsedFile& file, const Region& second) {
  const auto own = llvm::find(second.parent->children, &second);
  const Region* first = own != second.parent->children.begin() ? own[-1] : nullptr;
  return first && first->construct == second.construct && first->actions.end() == second.actions.begin() &&
                 sharesOut(*first) && endsWithoutBarrier(file, *first)
             ? first
             : nullptr;
}

std::optional<int64_t> smallGap(const Value& from, const Value& to) {
  LinearSum sum;
  sum.add(to);
  sum.add(from, -1);
  const std::optional<int64_t> gap = sum.constant();
  return gap && *gap >= -widestShift && *gap <= widestShift ? gap : std::nullopt;
}

/// A subscript that is the index of a long loop with no step, plus a constant.
struct Sweep {
  const Action* loop;
  int64_t offset;
};

std::optional<Sweep> sweepOf(const Value& subscript, const Access& access, const Region& region) {
  for (const Action* loop = access.action->parent; loop && region.encloses(loop->index); loop = loop->parent)
    if (loop->kind == StatementKind::Do && loop->operands.size() == 3 &&
        tripCountOf(*loop).value_or(INT64_MAX) > 2 * widestShift)
      if (const std::optional<int64_t> offset = smallGap(*loop->operands[0], subscript))
        return Sweep{loop, *offset};
  return std::nullopt;
}

class LoopPair {
public:
  LoopPair(const Region& first, const Region& second) : first_(first), second_(second) {
    for (const Action* action : llvm::ArrayRef(first.actions.begin(), second.actions.end()))
      forEachPerhapsDefined(*action, [&](const Symbol& variable, const Value*) { changed_.insert(&variable); });
  }

  bool meetInOtherIterations(const Access& early, const Access& late) const {
    const auto ahead = subscriptsOf(*early.designator);
    const auto behind = subscriptsOf(*late.designator);
    if (ahead.size() != behind.size() || pathOf(*early.designator) != pathOf(*late.designator))
      return false;
    bool isShifted = false;
    llvm::DenseSet<const Action*> swept;
    for (const auto [left, right] : llvm::zip(ahead, behind)) {
      if (areAlike(left, right) && isSteady(*left))
        continue;
      const std::optional<Sweep> one = sweepOf(*left, early, first_);
      const std::optional<Sweep> other = sweepOf(*right, late, second_);
      const std::optional<int64_t> gap = one && other ? gapBetween(*one->loop, *other->loop) : std::nullopt;
      if (!gap || !swept.insert(one->loop).second || !swept.insert(other->loop).second)
        return false;
      isShifted |= *gap + other->offset != one->offset && llvm::is_contained(first_.loops, one->loop) &&
                   llvm::is_contained(second_.loops, other->loop);
    }
    return isShifted && guardsOf(*early.action, first_).empty() && guardsOf(*late.action, second_).empty();
  }

private:
  bool isSteady(const Value& value) const {
    return !contains(value, [&](const Value& part) { return part.symbol && changed_.contains(part.symbol); });
  }

  /// How much later the second loop starts, if both run over nearly the same range.
  std::optional<int64_t> gapBetween(const Action& one, const Action& other) const {
    const auto isFixed = [&](const Value* bound) { return isSteady(*bound); };
    return llvm::all_of(one.operands.drop_front(), isFixed) && smallGap(*one.operands[2], *other.operands[2])
               ? smallGap(*one.operands[1], *other.operands[1])
               : std::nullopt;
  }

  const Region& first_;
  const Region& second_;
  llvm::DenseSet<const Symbol*> changed_;
};

} // namespace

std::vector<EarlyStart> findEarlyStarts(const FileRegions& regions, const Region& second) {
  const FileAnalysis& analysis = regions.analysis();
  const Region* first = !second.loops.empty() && sharesOut(second) ? loopAhead(*analysis.syntax, second) : nullptr;
  if (!first || HiddenText(analysis, second.dialect(), first->index, second.index + 1).has("barrier"))
    return {};
  const LoopPair pair(*first, second);
  const Accesses ahead = accessesIn(first->actions);
  const auto counts = [&](const Region& loop, const Symbol& variable, const Access& access) {
    const Region& inner = *regions.around(access.action->index, loop.dialect());
    return access.kind != Access::Kind::Lent && !isSheltered(regions, loop, *access.action) &&
           exposureOf(inner, variable, sharingInLoop(regions, inner, variable)) == Exposure::Shared;
  };
  const auto findOver = [&](const Symbol& variable, llvm::ArrayRef<Access> inFirst,
                            llvm::ArrayRef<Access> inSecond) -> std::optional<EarlyStart> {
    for (const Access& late : inSecond.take_front(mostAccesses))
      for (const Access& early : inFirst.take_front(mostAccesses))
        if (early.writes() != late.writes() && pair.meetInOtherIterations(early, late) &&
            counts(*first, variable, early) && counts(second, variable, late))
          return EarlyStart{first, early, late};
    return std::nullopt;
  };
  std::vector<EarlyStart> starts;
  for (const auto& [variable, inSecond] : accessesIn(second.actions))
    if (const auto inFirst = ahead.find(variable); inFirst != ahead.end())
      if (const auto start = findOver(*variable, inFirst->second, inSecond))
        starts.push_back(*start);
  return starts;
}

} // namespace gpuls::fortran
