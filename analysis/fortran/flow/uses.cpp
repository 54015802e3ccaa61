#include "analysis/fortran/flow/uses.h"

#include "analysis/fortran/flow/data_placement.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/sema/jumps.h"
#include "analysis/fortran/sema/lookup.h"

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
  for (const Value* value : llvm::concat<const Value* const>(action.operands, action.controls))
    visit(*value);
}

void forEachCall(const Action& action, ValueVisitor visit) {
  forEachValue(action, [&](const Value& value) {
    walk(value, [&](const Value& part) {
      if (part.call)
        visit(part);
      return true;
    });
  });
  if (action.kind == StatementKind::Assignment && action.detail && action.detail->call)
    visit(*action.detail);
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

const Symbol& placingSymbol(const Value& designator) {
  const auto path = pathOf(designator);
  for (const Symbol* symbol : llvm::reverse(llvm::drop_begin(path)))
    if (symbol->memorySite.valid() || symbol->isAllocatableOrPointer())
      return *symbol;
  const Symbol& root = *path.front();
  return root.kind == SymbolKind::Associate && root.value->isVariable() ? placingSymbol(*root.value) : root;
}

Memory trustedMemory(const Value& value) {
  if (!value.isVariable() || value.memory == Memory::Host)
    return value.memory;
  return isBadlyDeclared(placingSymbol(value)) ? Memory::Unknown : value.memory;
}

bool isHostArray(const Value& value) {
  if (!value.isVariable() || !isHostOnly(trustedMemory(value)))
    return false;
  const auto path = pathOf(value);
  const Symbol& root = *path.front();
  return llvm::any_of(path, [](const Symbol* symbol) { return symbol->rank > 0; }) ||
         (root.kind == SymbolKind::Associate && root.owner->space != Space::Host && isHostArray(*root.value));
}

bool overloadsDeviceArrays(const Scope& scope) { return usesModule(scope, "cutensorex"); }

bool isLaunch(const Action& action) { return action.kind == StatementKind::Call && !action.controls.empty(); }

llvm::SmallVector<const Action*, 3> mappedLoops(const Action& directive) {
  llvm::SmallVector<const Action*, 3> loops;
  int64_t remaining = std::max<int64_t>(directive.detail ? directive.detail->integer().value_or(1) : 1, 1);
  for (const Action* outer = &directive; remaining > 0;) {
    const auto* loop = llvm::find_if(outer->children, [](const Action* child) { return isDoLoop(child->kind); });
    if (loop == outer->children.end())
      break;
    outer = loops.emplace_back(*loop);
    remaining -= std::max<int64_t>(std::ssize(outer->controls), 1);
  }
  return loops;
}

bool leavesMappedLoop(const ParsedFile& file, const Action& branch) {
  static constexpr StatementKind branches[] = {StatementKind::Exit, StatementKind::Cycle, StatementKind::GoTo,
                                               StatementKind::ComputedGoTo, StatementKind::ArithmeticIf};
  if (!branch.cufLoop || !llvm::is_contained(branches, branch.kind))
    return false;
  const auto loops = mappedLoops(*branch.cufLoop);
  const auto encloses = [&](const Action* loop) {
    return loop->index < branch.index && branch.index < file.nesting.next[loop->index];
  };
  const auto innermost = llvm::find_if(llvm::reverse(loops), encloses);
  if (innermost == loops.rend() || branch.syntax->error)
    return false;
  if (branch.kind == StatementKind::Exit || branch.kind == StatementKind::Cycle) {
    const Action* target = constructOfJump(branch);
    return target && target->index <= (branch.kind == StatementKind::Exit ? *innermost : branch.cufLoop)->index;
  }
  const auto inside =
      llvm::ArrayRef(file.source->statements)
          .slice((*innermost)->index + 1, file.nesting.next[(*innermost)->index] - (*innermost)->index - 1);
  return llvm::any_of(branch.syntax->as<Executable>()->labels, [&](uint32_t label) {
    return llvm::none_of(inside, [&](const SourceStatement& statement) { return statement.label == label; });
  });
}

Space spaceOf(const Action& action) {
  const bool isMapped = action.cufLoop && isDoLoop(action.kind) && action.scope->space == Space::Host &&
                        llvm::is_contained(mappedLoops(*action.cufLoop), &action);
  return isMapped ? Space::Unknown : action.space();
}

} // namespace gpuls::fortran
