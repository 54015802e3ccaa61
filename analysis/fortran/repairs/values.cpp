// The repairs of an overflow, an unset variable and a grid that is too small.
#include "analysis/fortran/flow/known_values.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/repairs/scene.h"
#include "analysis/fortran/slice/slice_text.h"

namespace gpuls::fortran::repairing {
namespace {

using slicing::text;

bool isNarrowArithmetic(const Value& value) {
  return value.kind == ValueKind::Operation && isArithmetic(value.op) && value.operands.size() == 2 &&
         value.type.is(TypeCategory::Integer) && value.type.kind < 8;
}

/// The outermost loop around the statement that holds no later use of the variable.
const Action& accumulatingLoop(const Scene& scene, const Symbol& variable) {
  const Action* loop = &scene.statement;
  for (const Action* outer = loop->parent; outer; outer = outer->parent) {
    const bool usesItToo = llvm::any_of(outer->children, [&](const Action* child) {
      bool uses = false;
      forEachValue(*child, [&](const Value& value) {
        uses |= contains(value,
                         [&](const Value& part) { return part.kind == ValueKind::Object && part.symbol == &variable; });
      });
      return uses && child->index > loop->index;
    });
    if (usesItToo && loop != &scene.statement)
      break;
    if (isDoLoop(outer->kind))
      loop = outer;
  }
  return *loop;
}

std::string asOperand(const StatementEditor& editor, const Value& value) {
  return value.kind == ValueKind::Operation ? "(" + editor.written(value.span) + ")" : editor.written(value.span);
}

/// The launch's integer arguments that are greater than the grid has threads for.
std::vector<std::string> uncoveredCounts(const Scene& scene, const launching::CallSite& site) {
  const runs::Launch& launch = scene.trial.subject.question.launches[scene.witness.launch];
  const auto numberOf = [&](runs::Term term) { return scene.witness.scenario.values[term].number.value_or(0); };
  const uint32_t axis = scene.witness.fault.dimension;
  std::vector<std::string> counts;
  for (const auto [position, datum] : llvm::enumerate(launch.parameters))
    if (const Value* actual = launching::actualAt(*site.call->call, position);
        actual && datum.kind == runs::Datum::Kind::Integer &&
        numberOf(datum.term) > numberOf(launch.grid[axis]) * numberOf(launch.block[axis]))
      counts.push_back(StatementEditor(*site.caller.analysis->syntax, site.action->index).written(actual->span));
  return counts;
}

} // namespace

void offerWiderInteger(Scene& scene) {
  const Action& statement = scene.core();
  const bool assigns = statement.kind == StatementKind::Assignment && statement.operands.size() == 2;
  // The product would be cut off again, and no run would tell.
  const bool isKeptNarrow =
      assigns && statement.operands[0]->type.is(TypeCategory::Integer) && statement.operands[0]->type.kind < 8;
  const StatementEditor editor = scene.editorOf(statement);
  std::vector<const Value*> factors;
  const auto findFactors = [&](const Value& value) {
    if (!isNarrowArithmetic(value) || value.op != Operator::Multiply)
      return true;
    const Value* first = &value;
    while (isNarrowArithmetic(*first) && first->op == Operator::Multiply)
      first = first->operands.front();
    factors.push_back(&withoutParentheses(*first));
    return false;
  };
  for (const Value* value : isKeptNarrow ? statement.operands.take_front() : statement.operands)
    walk(*value, findFactors);
  for (const Value* factor : factors) {
    const std::string wide = text("{0}({1}, 8)", editor.cased("int"), editor.written(factor->span));
    scene.offer(text("Work in 64 bits, from '{0}' on", wide), editor.replace(factor->span, wide));
  }
}

void offerFirstValue(Scene& scene) {
  const Action& assignment = scene.core();
  const Symbol* variable = localOf(scene.trial.slice, scene.witness.fault);
  if (!variable || variable->memory == Memory::Shared || !variable->type.isNumeric() ||
      assignment.kind != StatementKind::Assignment || assignment.operands.size() != 2 ||
      assignment.operands[0]->root().symbol != variable)
    return;
  const Value& source = *assignment.operands[1];
  const std::string name = variable->spelling.str();
  const std::string huge = scene.editorOf(assignment).cased("huge(") + name + ")";
  const std::string value = source.op == Operator::Add || source.op == Operator::Subtract ? "0"
                            : !accumulatedIn(assignment)                                  ? ""
                            : source.op == Operator::Multiply                             ? "1"
                            : source.name == "max"                                        ? "-" + huge
                            : source.name == "min"                                        ? huge
                                                                                          : "";
  if (value.empty())
    return;
  const std::string line = name + " = " + value;
  scene.offer(text("Set '{0}' first", line), scene.editorOf(accumulatingLoop(scene, *variable)).insertBefore({line}));
}

void offerLargerGrid(Scene& scene) {
  if (scene.witness.launch >= scene.trial.launches.size())
    return;
  const launching::CallSite& site = scene.trial.launches[scene.witness.launch];
  const KnownValues values(*site.caller.analysis);
  const auto [extent, action] =
      values.extent({site.action->controls.front(), site.action}, scene.witness.fault.dimension);
  const auto resolved = extent && action ? values.resolve({extent, action}) : KnownValues::Placed();
  if (!resolved.action)
    return;
  const Value& blocks = *resolved.value;
  const StatementEditor editor(*site.caller.analysis->syntax, resolved.action->index);
  if (blocks.op == Operator::Divide && blocks.type.is(TypeCategory::Integer)) {
    const std::string divisor = asOperand(editor, *blocks.operands[1]);
    const std::optional<int64_t> literal =
        blocks.operands[1]->kind == ValueKind::Literal ? blocks.operands[1]->integer() : std::nullopt;
    const std::string rounded = text("({0} + {1}) / {2}", editor.written(withoutParentheses(*blocks.operands[0]).span),
                                     literal ? std::to_string(*literal - 1) : divisor + " - 1", divisor);
    scene.offer(text("Round the grid up: '{0}'", rounded), editor.replace(blocks.span, rounded));
  }
  // The first variable of the quotient is the count that the grid was made for.
  const Value* count = nullptr;
  walk(blocks, [&](const Value& part) {
    count = !count && part.isDesignator() ? &part : count;
    return !count;
  });
  for (const std::string& greater : count ? uncoveredCounts(scene, site) : std::vector<std::string>())
    if (const std::string own = editor.written(count->span); own != greater) {
      const std::string both = text("{0}({1}, {2})", editor.cased("max"), own, greater);
      scene.offer(text("Make the grid cover '{0}'", both), editor.replace(count->span, both));
    }
}

} // namespace gpuls::fortran::repairing
