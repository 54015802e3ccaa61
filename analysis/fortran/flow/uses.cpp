#include "analysis/fortran/flow/uses.h"

#include "analysis/fortran/sema/intrinsics.h"

namespace gpuls::fortran {
namespace {

void forEachSubscript(const Value& designator, ValueVisitor visit) {
  for (const Value* part = &designator; part != &designator.root(); part = part->operands.front())
    for (const Value* subscript : part->operands.drop_front())
      visit(*subscript);
}

/// An inquiry about the shape of a section has to work out its ranges.
void forEachRangeAsked(const Call& inquiry, ValueVisitor visit) {
  if (!inquiry.intrinsic || !llvm::is_contained({"size", "shape", "ubound"}, inquiry.intrinsic->name))
    return;
  if (const Value* array = intrinsicArgument(inquiry, 0); array && array->isDesignator())
    forEachSubscript(*array, [&](const Value& subscript) {
      if (subscript.kind == ValueKind::Range)
        visit(subscript);
    });
}

using DefinitionVisitor = llvm::function_ref<void(const Symbol&, const Value*)>;

void lend(const Value& value, DefinitionVisitor visit) {
  const Value& bare = value.unwrapped();
  if (bare.isVariable())
    visit(variableOf(bare), nullptr);
  else if (bare.kind == ValueKind::Tuple || bare.kind == ValueKind::ImpliedDo)
    for (const Value* item : bare.operands)
      if (item)
        lend(*item, visit);
}

void lendToCallee(const Value& part, DefinitionVisitor visit) {
  if (part.kind == ValueKind::ImpliedDo)
    lend(*part.operands.front(), visit);
  if (part.kind == ValueKind::Unknown && part.op == Operator::None)
    for (const Value* operand : part.operands)
      if (operand)
        lend(*operand, visit);
  if (!part.call || (part.call->intrinsic && !part.call->intrinsic->mayDefineArguments() && part.name != "loc"))
    return;
  for (const Argument& argument : part.call->arguments)
    if (!argument.dummy || !argument.dummy->attributes.hasAny({Attribute::IntentIn, Attribute::Value}))
      lend(*argument.actual, visit);
}

} // namespace

void forEachVariable(const Value& value, Arguments arguments, ValueVisitor visit) {
  const auto descend = [&](const Value& inner) { forEachVariable(inner, arguments, visit); };
  if (value.isDesignator()) {
    const bool isInquiryPart =
        value.kind == ValueKind::Component && !value.symbol && (value.name == "kind" || value.name == "len");
    if (value.isVariable() && !isInquiryPart)
      visit(value);
    return forEachSubscript(value, descend);
  }
  if (value.kind == ValueKind::Unknown && (value.op == Operator::None || arguments != Arguments::All))
    return;
  const Call* call = value.call;
  if (call && isInquiry(*call))
    return forEachRangeAsked(*call, descend);
  if (call && (call->resolution == Resolution::Unknown ||
               (arguments != Arguments::All && (!call->intrinsic || call->overloaded))))
    return;
  for (const Value* operand : value.operands) {
    if (operand && call && arguments == Arguments::InsideIntrinsics && operand->isDesignator() &&
        operand->memory == Memory::Device)
      forEachSubscript(*operand, descend);
    else if (operand)
      descend(*operand);
  }
}

void forEachValue(const Action& action, ValueVisitor visit) {
  for (const Value* value : action.operands)
    visit(*value);
  for (const Value* value : action.controls)
    visit(*value);
}

void forEachDefined(const Action& action, ValueVisitor visit) {
  const auto define = [&](const Value& value) {
    if (value.isVariable())
      visit(value);
  };
  if ((action.kind == StatementKind::Assignment || action.kind == StatementKind::Do) && !action.operands.empty())
    define(*action.operands.front());
  forEachCall(action, [&](const Value& call) {
    for (const Argument& argument : call.call->arguments)
      if (argument.dummy && argument.dummy->attributes.hasAny({Attribute::IntentOut, Attribute::IntentInOut}))
        define(*argument.actual);
  });
}

void forEachPerhapsDefined(const Action& action, DefinitionVisitor visit) {
  using Kind = StatementKind;
  forEachValue(action, [&](const Value& value) {
    walk(value, [&](const Value& part) {
      lendToCallee(part, visit);
      return true;
    });
  });
  if ((action.kind == Kind::Assignment || action.kind == Kind::Do) && !action.operands.empty()) {
    const Value& target = *action.operands.front();
    if (action.kind == Kind::Assignment && !action.detail && target.kind == ValueKind::Object &&
        target.symbol->kind == SymbolKind::Variable)
      visit(*target.symbol, action.operands[1]);
    else
      lend(target, visit);
  } else if (action.kind == Kind::Read || action.kind == Kind::Namelist || action.kind == Kind::PointerAssignment) {
    for (const Value* operand : action.operands)
      lend(*operand, visit);
  }
  // Specifiers such as `iostat=` and `stat=` are results, and so are the indices of a concurrent loop.
  for (const Value* control :
       action.kind == Kind::Call || action.kind == Kind::CufKernel ? ValueList() : action.controls) {
    lend(*control, visit);
    if (control->kind == ValueKind::Keyword && control->symbol)
      visit(*control->symbol, nullptr);
  }
}

bool isPerhapsDefined(const Symbol& variable, const FileAnalysis& analysis) {
  bool found = false;
  for (const Body& body : analysis.bodies)
    if (body.scope->isWithin(variable.owner->enclosingUnit()))
      for (const Action* action : body.all) {
        found |= isBroken(*action);
        forEachPerhapsDefined(*action, [&](const Symbol& defined, const Value*) { found |= &defined == &variable; });
      }
  return found;
}

bool isBroken(const Action& action) {
  // The source layer may have damaged a statement that parses.
  const auto* statement = action.syntax->as<Executable>();
  return action.syntax->error || (statement && !statement->operands.empty() && action.operands.empty());
}

const Symbol& variableOf(const Value& designator) {
  const Symbol& root = *designator.root().symbol;
  return root.kind == SymbolKind::Associate && root.value->isVariable() ? variableOf(*root.value) : root;
}

llvm::SmallVector<const Symbol*, 4> pathOf(const Value& designator) {
  llvm::SmallVector<const Symbol*, 4> path;
  for (const Value* part = &designator; part && part->isDesignator();
       part = part->operands.empty() ? nullptr : part->operands.front())
    if (part->symbol)
      path.insert(path.begin(), part->symbol);
  return path;
}

bool isLaunch(const Action& action) { return action.kind == StatementKind::Call && !action.controls.empty(); }

} // namespace gpuls::fortran
