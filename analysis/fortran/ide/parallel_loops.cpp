#include "analysis/fortran/ide/parallel_loops.h"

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

/// Whether the trips of one loop of a nest are independent.
class Trips {
public:
  Trips(const ParsedFile& file, const Action& loop) : file_(file), loop_(loop) { collect(loop, actions_); }

  bool areIndependent() const {
    llvm::DenseSet<const Symbol*> defined;
    for (const Action* action : actions_) {
      if (isBroken(*action) || leaves(*action))
        return false;
      forEachPerhapsDefined(*action, [&](const Symbol& variable, const Value*) { defined.insert(&variable); });
    }
    return llvm::all_of(defined, [&](const Symbol* variable) { return isEachTripsOwn(*variable); });
  }

private:
  struct Mention {
    const Action* action;
    const Value* designator;
  };

  bool leaves(const Action& action) const {
    if (action.kind == Kind::Exit || action.kind == Kind::Cycle) {
      const Action* target = constructOfJump(action);
      return !target || target->index < loop_.index || (target == &loop_ && action.kind == Kind::Exit);
    }
    const auto isOutside = [&](uint32_t label) {
      return llvm::none_of(actions_,
                           [&](const Action* each) { return file_.source->statements[each->index].label == label; });
    };
    return action.kind == Kind::Return || action.kind == Kind::Stop || action.kind == Kind::ComputedGoTo ||
           llvm::any_of(labelsNamedBy(file_, action), isOutside);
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

  /// A subscript that is the index, perhaps with an offset.
  bool picksByIndex(const Value& designator) const {
    const auto isIndex = [&](const Value* value) { return value->symbol == loop_.operands[0]->symbol; };
    const auto follows = [&](const Value* subscript) {
      const bool shifts = subscript->kind == ValueKind::Operation &&
                          (subscript->op == Operator::Add || subscript->op == Operator::Subtract);
      return isIndex(subscript) || (shifts && llvm::count_if(subscript->operands, isIndex) == 1);
    };
    for (const Value* part = &designator; part != &designator.root(); part = part->operands.front())
      if (llvm::any_of(part->operands.drop_front(), follows))
        return true;
    return false;
  }

  /// `s = s + x` or `s = max(s, x)`, which the compiler turns into a reduction.
  static bool accumulates(const Action& action, const Symbol& variable) {
    if (action.kind != Kind::Assignment || action.operands[0]->symbol != &variable)
      return false;
    const Value& source = *action.operands[1];
    const bool reduces =
        source.op == Operator::Add || (source.call && source.call->intrinsic && isOneOf(source.name, {"max", "min"}));
    return reduces && llvm::any_of(source.operands, [&](const Value* operand) { return operand->symbol == &variable; });
  }

  /// Every statement that names it comes after one that sets it, in the same construct or one around.
  bool isSetFirst(llvm::ArrayRef<Mention> mentions) const {
    const Action* setter = nullptr;
    for (const auto [action, designator] : mentions) {
      const Action* outer = action->parent;
      while (setter && outer && outer != setter->parent)
        outer = outer->parent;
      if (setter && outer && action != setter)
        continue;
      if ((action->kind != Kind::Assignment && action->kind != Kind::Do) || designator != action->operands[0])
        return false;
      setter = action;
    }
    return true;
  }

  bool isEachTripsOwn(const Symbol& variable) const {
    const std::vector<Mention> mentions = mentionsOf(variable);
    if (variable.owner->begin > loop_.index)
      return true;
    if (variable.rank != 0 || variable.type.derived || !isHostOnly(variable.memory))
      return llvm::all_of(mentions, [&](const Mention& mention) {
        return picksByIndex(*mention.designator) && textOf(mention) == textOf(mentions.front());
      });
    const bool isReduced =
        llvm::all_of(mentions, [&](const Mention& mention) { return accumulates(*mention.action, variable); });
    return isReduced || isSetFirst(mentions);
  }

  const ParsedFile& file_;
  const Action& loop_;
  std::vector<const Action*> actions_;
};

} // namespace

bool isCountedLoop(const Action& action) { return action.kind == Kind::Do && !action.operands.empty(); }

size_t parallelDepthOf(const ParsedFile& file, const Action& outermost) {
  const Loops loops = nestOf(outermost);
  return llvm::find_if(loops, [&](const Action* loop) { return !Trips(file, *loop).areIndependent(); }) - loops.begin();
}

} // namespace gpuls::fortran
