#include "analysis/fortran/directives/accesses.h"
#include "analysis/fortran/directives/atomic_updates.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/launch/host_values.h"
#include "analysis/fortran/repairs/scene.h"
#include "analysis/fortran/slice/expression_writer.h"

namespace gpuls::fortran::repairing {
namespace {

using Kind = StatementKind;
using slicing::text;

/// What one subscript must keep to.
struct Limit {
  /// The subscript's variable, if it is that plus a constant.
  const Symbol* variable = nullptr;
  /// The variable, or else the whole subscript, and the last value that it may have.
  std::string index;
  std::string bound;
  bool isShifted = false;
};

std::string shifted(const std::string& bound, int64_t offset) {
  if (int64_t number = 0; !llvm::StringRef(bound).getAsInteger(10, number))
    return std::to_string(number + offset);
  return offset == 0 ? bound : text("{0} {1} {2}", bound, offset < 0 ? '-' : '+', std::abs(offset));
}

bool isVariable(const Value& value, const Symbol* variable) {
  return value.kind == ValueKind::Object && value.symbol == variable;
}

class Guards {
public:
  Guards(Scene& scene, const Value& reference)
      : scene_(scene), fault_(scene.witness.fault), reference_(reference), array_(*reference.operands.front()->symbol),
        isBelow_(fault_.kind == runs::Fault::Kind::Subscript ? fault_.value < fault_.lower : fault_.step.offset < 0) {}

  void offer() {
    const size_t rank = reference_.operands.size() - 1;
    const std::optional<Limit> limit =
        limitOf(fault_.kind == runs::Fault::Kind::Subscript ? fault_.dimension : rank - 1);
    if (!limit)
      return;
    if (limit->isShifted && othersNeedEachValueOf(limit->variable))
      return guardStatement(*limit);
    bool isTested = false;
    if (limit->variable)
      isTested = correctTests(*limit);
    if (isTested)
      return;
    addGuard(*limit);
    std::vector<Limit> all;
    for (size_t dimension = 0; dimension < rank; ++dimension)
      if (const std::optional<Limit> each = limitOf(dimension);
          each && each->variable && !loopOver(*each->variable, scene_.statement))
        all.push_back(*each);
    if (all.size() > 1 && !isBelow_)
      addGuard(all);
  }

private:
  std::optional<Limit> limitOf(size_t dimension) const {
    const Value& subscript = withoutParentheses(*reference_.operands[dimension + 1]);
    const std::string bound = boundOf(dimension);
    if (bound.empty() || subscript.kind == ValueKind::Range || subscript.rank != 0 || subscript.integer())
      return std::nullopt;
    const Value* variable = &subscript;
    int64_t offset = 0;
    if (subscript.operands.size() == 2 && (subscript.op == Operator::Add || subscript.op == Operator::Subtract))
      if (const std::optional<int64_t> number = subscript.operands[1]->integer(); number && llvm::isInt<32>(*number)) {
        variable = subscript.operands[0];
        offset = subscript.op == Operator::Add ? *number : -*number;
      }
    if (variable->kind != ValueKind::Object)
      return Limit{nullptr, scene_.textOf(scene_.statement, subscript), bound};
    return Limit{variable->symbol, scene_.textOf(scene_.statement, *variable), shifted(bound, -offset), offset != 0};
  }

  /// As the declaration has it, where its names are sure to be the same.
  std::string declaredText(const Value* bound) const {
    if (bound && !array_.isComponent() && scene_.statement.scope->isWithin(*array_.owner))
      for (const DeclaredValue& declared : array_.owner->unit->facts.declaredValues)
        if (declared.value == bound)
          return StatementEditor(*scene_.analysis.syntax, declared.statement).written(bound->span);
    return "";
  }

  std::string boundOf(size_t dimension) const {
    const Bounds declared =
        dimension < array_.bounds.size() && !array_.isAllocatableOrPointer() ? array_.bounds[dimension] : Bounds();
    if (!isBelow_ && dimension + 1 == static_cast<size_t>(array_.rank) && slicing::hasOpenEnd(array_))
      return countingDummy();
    if (std::string written = declaredText(isBelow_ ? declared.lower : declared.upper); !written.empty())
      return written;
    const bool startsAtOne = array_.isAllocatableOrPointer() ? dimension == fault_.dimension && fault_.lower == 1
                                                             : launching::declaredLowerBound(array_, dimension) == 1;
    if (isBelow_ && startsAtOne)
      return "1";
    const std::string inquiry = scene_.editorOf(scene_.statement)
                                    .cased(isBelow_      ? "lbound"
                                           : startsAtOne ? "size"
                                                         : "ubound");
    const std::string array = scene_.textOf(scene_.statement, *reference_.operands.front());
    return startsAtOne && array_.rank == 1 ? text("{0}({1})", inquiry, array)
                                           : text("{0}({1}, {2})", inquiry, array, dimension + 1);
  }

  /// The kernel's dummy that has the number of the array's elements.
  std::string countingDummy() const {
    const Trial& trial = scene_.trial;
    const uint32_t unit = trial.subject.sites[fault_.step.site].elementBytes;
    if (trial.site.loop || array_.owner != trial.site.body->scope || array_.rank != 1 || unit == 0)
      return "";
    const runs::Launch& launch = trial.subject.question.launches[scene_.witness.launch];
    for (const auto [dummy, datum] :
         llvm::zip(launching::dummiesOf({trial.site.analysis, trial.site.body}), launch.parameters))
      if (datum.kind == runs::Datum::Kind::Integer &&
          scene_.witness.scenario.values[datum.term].number == fault_.upper / unit)
        return dummy->spelling.str();
    return "";
  }

  const Body& body() const {
    const Scope* unit = &scene_.statement.scope->enclosingUnit();
    return *std::ranges::find(scene_.analysis.bodies, unit, &Body::scope);
  }

  /// Another assignment has the index as it is, and would lose an element if fewer threads came to it.
  bool othersNeedEachValueOf(const Symbol* index) const {
    const auto isIndex = [&](const Value& part) { return isVariable(part, index); };
    const auto shiftsIndex = [&](const Value& part) {
      return (part.op == Operator::Add || part.op == Operator::Subtract) && part.operands.size() == 2 &&
             isIndex(*part.operands[0]);
    };
    const Action* loop = loopOver(*index, scene_.statement);
    return llvm::any_of(body().all, [&](const Action* other) {
      return other->kind == Kind::Assignment && other->index != scene_.statement.index && other->operands.size() == 2 &&
             loopOver(*index, *other) == loop && other->operands[0]->kind == ValueKind::Part &&
             contains(*other->operands[0], isIndex) &&
             llvm::none_of(other->operands, [&](const Value* side) { return contains(*side, shiftsIndex); });
    });
  }

  /// False if nothing limits the variable on that side.
  bool correctTests(const Limit& limit) {
    if (const Action* loop = loopOver(*limit.variable, scene_.statement)) {
      const bool descends = loop->operands.size() > 3 && loop->operands[3]->integer().value_or(1) < 0;
      const bool isLast = isBelow_ == descends;
      scene_.offer(text("{0} the loop at '{1}'", isLast ? "End" : "Start", limit.bound),
                   scene_.editorOf(*loop).replace(loop->operands[isLast ? 2 : 1]->span, limit.bound));
      return true;
    }
    bool isTested = false;
    for (const Action* action : body().all) {
      if ((action->kind != Kind::If && action->kind != Kind::IfThen) || action->operands.empty() ||
          action->index > scene_.statement.index)
        continue;
      const bool encloses = scene_.statement.index < scene_.analysis.syntax->nesting.next[action->index];
      if (encloses || llvm::any_of(action->children, [](const Action* child) { return launching::leaves(*child); }))
        walk(*action->operands.front(), [&](const Value& test) {
          isTested |= correctTest(*action, test, encloses, limit);
          return test.op == Operator::And || test.op == Operator::Or || test.kind == ValueKind::Parentheses;
        });
    }
    return isTested;
  }

  bool correctTest(const Action& action, const Value& test, bool admits, const Limit& limit) {
    if (test.op < Operator::Less || test.op > Operator::GreaterEqual)
      return false;
    const bool isLeft = isVariable(*test.operands[0], limit.variable);
    const bool holdsForSmall = isLeft == (test.op <= Operator::LessEqual);
    if ((!isLeft && !isVariable(*test.operands[1], limit.variable)) || (holdsForSmall == admits) == isBelow_)
      return false;
    const bool isDotted = llvm::StringRef(scene_.textOf(action, test)).count('.') >= 2;
    const std::string corrected = comparison(limit, admits, isDotted);
    scene_.offer(text("Change the test to '{0}'", corrected), scene_.editorOf(action).replace(test.span, corrected));
    return true;
  }

  std::string comparison(const Limit& limit, bool admits, bool isDotted) const {
    constexpr const char* operators[2][2][2] = {{{">", ".gt."}, {"<=", ".le."}}, {{"<", ".lt."}, {">=", ".ge."}}};
    return text("{0} {1} {2}", limit.index,
                scene_.editorOf(scene_.statement).cased(operators[isBelow_][admits][isDotted]), limit.bound);
  }

  std::string condition(llvm::ArrayRef<Limit> limits, bool admits) const {
    slicing::Words tests;
    for (const Limit& limit : limits)
      tests.push_back(comparison(limit, admits, false));
    return llvm::join(tests, scene_.editorOf(scene_.statement).cased(admits ? " .and. " : " .or. "));
  }

  /// The last assignment to the variables, if each has just one and a thread may leave there.
  const Action* pointOfReturn(llvm::ArrayRef<Limit> limits) const {
    const Trial& trial = scene_.trial;
    const bool cooperates = llvm::any_of(llvm::make_second_range(trial.slice.externals), [](llvm::StringRef name) {
      return name.contains("sync") || name.contains("shfl") || name.contains("ballot") || name.ends_with("thread") ||
             name.ends_with("threads");
    });
    if (trial.site.loop || &body() != trial.site.body || cooperates || isBelow_)
      return nullptr;
    const Action* last = nullptr;
    for (const Limit& limit : limits) {
      std::vector<const Action*> setters;
      for (const Action* action : body().all)
        forEachPerhapsDefined(*action, [&](const Symbol& variable, const Value*) {
          if (&variable == limit.variable)
            setters.push_back(action);
        });
      if (setters.size() != 1 || setters.front()->parent || setters.front()->kind != Kind::Assignment)
        return nullptr;
      last = !last || last->index < setters.front()->index ? setters.front() : last;
    }
    return last;
  }

  void addGuard(llvm::ArrayRef<Limit> limits) {
    const StatementEditor editor = scene_.editorOf(scene_.statement);
    if (const Action* setter = pointOfReturn(limits)) {
      const std::string guard = editor.cased("if (") + condition(limits, false) + editor.cased(") return");
      return scene_.offer(text("Add '{0}'", guard), scene_.editorOf(*setter).insertAfter({guard}));
    }
    guardStatement(limits);
  }

  void guardStatement(llvm::ArrayRef<Limit> limits) {
    const StatementEditor editor = scene_.editorOf(scene_.statement);
    const std::string guard = editor.cased("if (") + condition(limits, true) + ")";
    if (scene_.statement.kind == Kind::Assignment && !mayBeAtomic(*scene_.analysis.syntax, scene_.statement))
      scene_.offer(text("Guard the statement with '{0}'", guard), editor.insert(0, guard + " "));
  }

  Scene& scene_;
  const runs::Fault& fault_;
  const Value& reference_;
  const Symbol& array_;
  bool isBelow_;
};

} // namespace

void offerGuards(Scene& scene) {
  if (const Marks::Reference* reference = referenceAt(scene.trial.slice, scene.witness.fault.step.site))
    Guards(scene, *reference->value).offer();
}

} // namespace gpuls::fortran::repairing
