#include "analysis/fortran/ide/parallel_loops.h"

#include "analysis/fortran/flow/data_placement.h"
#include "analysis/fortran/flow/gpu_model.h"
#include "analysis/fortran/flow/reachability.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/sema/jumps.h"
#include "analysis/fortran/syntax/queries.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;
using Loops = llvm::SmallVector<const Action*, 3>;

/// Each holds only the next, whose bounds do not depend on their indices.
Loops nestOf(const Action& outermost) {
  constexpr size_t mostDimensions = 3;
  Loops loops;
  const auto isIndex = [&](const Value& part) {
    return part.symbol &&
           llvm::any_of(loops, [&](const Action* loop) { return loop->operands[0]->symbol == part.symbol; });
  };
  for (const Action* loop = &outermost; loop && loops.size() < mostDimensions;) {
    if (!isCountedLoop(*loop) ||
        llvm::any_of(loop->operands, [&](const Value* bound) { return contains(*bound, isIndex); }))
      break;
    loops.push_back(loop);
    const bool holdsOne = !loop->children.empty() && llvm::all_of(loop->children.drop_front(), [](const Action* child) {
      return child->kind == Kind::End || child->kind == Kind::Continue;
    });
    loop = holdsOne ? loop->children.front() : nullptr;
  }
  return loops;
}

void collect(const Action& construct, std::vector<const Action*>& actions) {
  for (const Action* child : construct.children) {
    actions.push_back(child);
    collect(*child, actions);
  }
}

bool prints(const Action& action) { return action.kind == Kind::Print || action.kind == Kind::Write; }

/// Whether two different variables may share storage.
bool mayOverlap(const Symbol& one, const Symbol& other) {
  const auto points = [](const Symbol& symbol) {
    return symbol.attributes.hasAny({Attribute::Pointer, Attribute::CrayPointee, Attribute::Equivalence});
  };
  const auto isTarget = [&](const Symbol& symbol) { return points(symbol) || symbol.has(Attribute::Target); };
  return (points(one) && isTarget(other)) || (points(other) && isTarget(one));
}

/// Whether the trips of one loop of a nest are independent.
class Trips {
public:
  /// `isDeadAfter` tells whether nothing after the nest needs a variable's value.
  Trips(const ParsedFile& file, const Action& loop, llvm::function_ref<bool(const Symbol&)> isDeadAfter)
      : file_(file), loop_(loop), isDeadAfter_(isDeadAfter) {
    collect(loop, actions_);
    for (const Action* action : actions_)
      forEachPerhapsDefined(*action, [&](const Symbol& variable, const Value*) { defined_.insert(&variable); });
  }

  bool areIndependent() const {
    const Symbol* index = loop_.operands[0]->symbol;
    return index && isDeadAfter_(*index) &&
           llvm::none_of(
               actions_,
               [&](const Action* action) { return isBroken(*action) || jumps(*action) || prints(*action); }) &&
           llvm::all_of(defined_, [&](const Symbol* variable) { return isEachTripsOwn(*variable); });
  }

private:
  struct Mention {
    const Action* action;
    const Value* designator;
  };

  /// Out of the loop, or to a label, which may lie past the statement that sets a variable.
  bool jumps(const Action& action) const {
    if (action.kind == Kind::Exit || action.kind == Kind::Cycle) {
      const Action* target = constructOfJump(action);
      return !target || target->index < loop_.index || (target == &loop_ && action.kind == Kind::Exit);
    }
    return action.kind == Kind::Return || action.kind == Kind::Stop || action.kind == Kind::ComputedGoTo ||
           !labelsNamedBy(file_, action).empty();
  }

  std::vector<Mention> mentionsOf(const Symbol& variable) const {
    std::vector<Mention> mentions;
    for (const Action* action : actions_)
      forEachValue(*action, [&](const Value& value) {
        walk(value, [&](const Value& part) {
          const bool names = part.isVariable() && &variableOf(part) == &variable;
          if (names)
            mentions.push_back({action, &part});
          return !names;
        });
      });
    return mentions;
  }

  std::string textOf(const Mention& mention) const {
    const Span span = mention.designator->span;
    std::string text = file_.source->statements[mention.action->index].text.slice(span.begin, span.end).lower();
    std::erase(text, ' ');
    return text;
  }

  /// A subscript that is the index, perhaps with an offset that is the same in all trips.
  bool picksByIndex(const Value& designator) const {
    const auto isIndex = [&](const Value* value) { return value->symbol == loop_.operands[0]->symbol; };
    const auto isSteady = [&](const Value* value) {
      return !contains(*value, [&](const Value& part) { return isIndex(&part) || defined_.contains(part.symbol); });
    };
    const auto follows = [&](const Value* subscript) {
      const bool shifts = subscript->kind == ValueKind::Operation &&
                          (subscript->op == Operator::Add || subscript->op == Operator::Subtract);
      return isIndex(subscript) ||
             (shifts && llvm::any_of(subscript->operands, isIndex) && llvm::any_of(subscript->operands, isSteady));
    };
    for (const Value* part = &designator; part != &designator.root(); part = part->operands.front())
      if (llvm::any_of(part->operands.drop_front(), follows))
        return true;
    return false;
  }

  /// The `+` of `s = s + x`, or the `max` of `s = max(s, x)`, which the compiler turns into a reduction. Else empty.
  static llvm::StringRef reductionIn(const Action& action, const Symbol& variable) {
    if (action.kind != Kind::Assignment || action.operands[0]->symbol != &variable)
      return "";
    const Value& source = *action.operands[1];
    const auto isIt = [&](const Value& part) { return part.symbol == &variable; };
    if (llvm::count_if(source.operands, [&](const Value* operand) { return contains(*operand, isIt); }) != 1 ||
        llvm::none_of(llvm::make_pointee_range(source.operands), isIt))
      return "";
    if (source.call && source.call->intrinsic && isOneOf(source.name, {"max", "min"}))
      return source.name.str();
    return source.op == Operator::Add ? "+" : "";
  }

  static bool liesInAnotherBranch(const Action& action, const Action& setter) {
    return llvm::any_of(setter.parent->children, [&](const Action* sibling) {
      return startsBranch(*sibling) && setter.index < sibling->index && sibling->index <= action.index;
    });
  }

  /// Every statement that names it comes after one that sets it, in the same construct or one around.
  bool isSetFirst(llvm::ArrayRef<Mention> mentions) const {
    const Action* setter = nullptr;
    for (const auto [action, designator] : mentions) {
      const Action* outer = action->parent;
      while (setter && outer && outer != setter->parent)
        outer = outer->parent;
      if (setter && outer && action != setter && !liesInAnotherBranch(*action, *setter))
        continue;
      if ((action->kind != Kind::Assignment && action->kind != Kind::Do) || designator != action->operands[0])
        return false;
      setter = action;
    }
    return true;
  }

  bool hasAlias(const Symbol& variable, llvm::ArrayRef<Mention> mentions) const {
    std::vector<const Symbol*> ownParts{&variable};
    for (const Mention& mention : mentions)
      llvm::append_range(ownParts, pathOf(*mention.designator));
    const auto overlapsOwn = [&](const Symbol* other) {
      return llvm::any_of(ownParts, [&](const Symbol* own) { return mayOverlap(*own, *other); });
    };
    const auto overlaps = [&](const Value& part) {
      return part.isVariable() && &variableOf(part) != &variable &&
             (overlapsOwn(&variableOf(part)) || llvm::any_of(pathOf(part), overlapsOwn));
    };
    bool found = false;
    for (const Action* action : actions_)
      forEachValue(*action, [&](const Value& value) { found |= contains(value, overlaps); });
    return found;
  }

  bool isEachTripsOwn(const Symbol& variable) const {
    const std::vector<Mention> mentions = mentionsOf(variable);
    if (variable.owner->begin > loop_.index)
      return !isSaved(variable) && !variable.has(Attribute::Pointer);
    if (hasAlias(variable, mentions))
      return false;
    if (variable.rank != 0 || variable.type.derived || !isHostOnly(variable.memory))
      return llvm::all_of(mentions, [&](const Mention& mention) {
        return picksByIndex(*mention.designator) && textOf(mention) == textOf(mentions.front());
      });
    const llvm::StringRef reduction = mentions.empty() ? "" : reductionIn(*mentions.front().action, variable);
    const auto reducesAlike = [&](const Mention& mention) {
      return reductionIn(*mention.action, variable) == reduction;
    };
    return (!reduction.empty() && llvm::all_of(mentions, reducesAlike)) ||
           (isSetFirst(mentions) && isDeadAfter_(variable));
  }

  const ParsedFile& file_;
  const Action& loop_;
  llvm::function_ref<bool(const Symbol&)> isDeadAfter_;
  std::vector<const Action*> actions_;
  llvm::DenseSet<const Symbol*> defined_;
};

} // namespace

bool isCountedLoop(const Action& action) { return action.kind == Kind::Do && !action.operands.empty(); }

size_t parallelDepthOf(const FileAnalysis& analysis, const Action& outermost) {
  const ParsedFile& file = *analysis.syntax;
  const BodyGraph code(file, *bodyOf(*outermost.scope->enclosingUnit().symbol, analysis));
  const KnownValues values(analysis);
  const flow::Node after = code.graph().successors(code.nodeOf(outermost)).back().to;
  const auto isDeadAfter = [&](const Symbol& variable) { return isDeadAt(variable, after, code, values); };
  const auto mustStayInOrder = [&](const Action* loop) { return !Trips(file, *loop, isDeadAfter).areIndependent(); };
  const Loops loops = nestOf(outermost);
  return llvm::find_if(loops, mustStayInOrder) - loops.begin();
}

} // namespace gpuls::fortran
