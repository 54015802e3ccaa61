#include "analysis/fortran/slice/statement_writer.h"
#include "analysis/fortran/flow/localities.h"

#include <llvm/Support/SaveAndRestore.h>

namespace gpuls::fortran::slicing {
namespace {

using Kind = StatementKind;

/// It cannot clash with the other names of a slice, which end in a number.
std::string constructName(const Action& action) {
  std::string name = action.syntax->name ? text("c_{0}_c", action.syntax->name.name.str().take_front(50)) : "";
  std::ranges::replace(name, '$', '_');
  return name;
}

std::string constructLabel(const Action& action) { return action.syntax->name ? constructName(action) + ": " : ""; }

std::string labelList(const Action& action) {
  Words labels;
  for (const uint32_t label : action.syntax->as<Executable>()->labels)
    labels.push_back(std::to_string(label));
  return commaList(labels);
}

ExpressionWriter::Context contextOf(const FileAnalysis& analysis, const Action& action) {
  const llvm::StringRef text = analysis.syntax->source->statements[action.index].text;
  if (action.kind == Kind::Equivalence || action.kind == Kind::Case)
    return {text};
  bool isMasked = false;
  for (const Action* outer = &action; outer; outer = outer->parent)
    isMasked |= outer->kind == Kind::Where || outer->kind == Kind::Forall;
  return {text, &analysis, &action, !isMasked && !action.definesStatementFunction};
}

} // namespace

llvm::SmallVector<Counter, 1> countersOf(const Action& loop) {
  llvm::SmallVector<Counter, 1> counters;
  const ValueList operands = loop.operands;
  if (loop.kind == Kind::Do && operands.size() >= 3)
    counters.push_back({operands[0]->symbol, operands[1], operands[2], operands.size() > 3 ? operands[3] : nullptr});
  if (loop.kind == Kind::DoConcurrent)
    for (const Value* control : loop.controls)
      if (const ValueList range = control->unwrapped().operands; range.size() == 3 && range[0] && range[1])
        counters.push_back({control->symbol, range[0], range[1], range[2]});
  if (llvm::any_of(counters, [](const Counter& counter) { return !counter.variable; }))
    throw Obstacle("the index of a loop in it is not known");
  return counters;
}

Lines StatementWriter::write(llvm::ArrayRef<const Action*> actions) {
  Lines outer = std::exchange(lines_, {});
  for (const Action* action : actions)
    writeAction(*action);
  return std::exchange(lines_, std::move(outer));
}

void StatementWriter::add(const Action& action, std::string text) {
  Words texts = expressions_.takePrelude();
  texts.push_back(std::move(text));
  for (std::string& line : texts)
    lines_.push_back({std::move(line), {&analysis_, action.index, action.index + 1}});
}

void StatementWriter::writeLabel(const Action& action) {
  const bool isGuarded = action.parent && action.parent->index == action.index;
  if (const uint32_t label = analysis_.syntax->source->statements[action.index].label; label != 0 && !isGuarded)
    add(action, text("{0} continue", label));
}

void StatementWriter::writeAction(const Action& action) {
  const SourceStatement& source = analysis_.syntax->source->statements[action.index];
  if (action.syntax->error || source.damaged || action.kind == Kind::Unrecognised)
    throw Obstacle("a statement in it cannot be read");
  expressions_.setContext(contextOf(analysis_, action));
  if (action.kind < Kind::Assignment && action.kind != Kind::End && action.kind != Kind::CufKernel)
    return writeSpecification(action);
  // A branch to an END IF leaves the construct; `writeConstruct` puts that label after it.
  if (action.kind != Kind::End || !action.parent || isDoLoop(action.parent->kind))
    writeLabel(action);
  if (action.definesStatementFunction)
    writeSpecification(action);
  else if (isDoLoop(action.kind))
    writeLoop(action);
  else if (action.kind == Kind::Block)
    writeBlock(action);
  else if (action.kind == Kind::SelectType)
    writeSelectType(action);
  else if (action.kind == Kind::CufKernel)
    llvm::append_range(lines_, write(action.children));
  else if (action.syntax->opens != Construct::None || !action.children.empty())
    writeConstruct(action);
  else if (action.kind != Kind::End)
    add(action, statementOf(action));
}

void StatementWriter::writeSpecification(const Action& action) {
  if (action.kind == Kind::Equivalence)
    for (const Value* set : action.operands)
      locals_.addSpecification(text("equivalence ({0})", expressions_.writeList(set->operands)));
  if (!action.definesStatementFunction)
    return;
  // Its dummies are in the scope that begins at this statement.
  Words dummies;
  for (const Scope& scope : analysis_.facts.scopes)
    if (scope.kind == ScopeKind::Construct && scope.begin == action.index)
      for (const Symbol* dummy : scope.declared)
        dummies.push_back(locals_.name(*dummy));
  const std::string function = locals_.name(*action.operands[0]->symbol);
  locals_.addSpecification(text("{0}({1}) = {2}", function, commaList(dummies), operand(action, 1)));
}

/// A statement that guards another is written as a construct too.
void StatementWriter::writeConstruct(const Action& action) {
  std::string opening;
  llvm::StringRef keyword;
  switch (action.kind) {
  case Kind::If:
  case Kind::IfThen: opening = text("{0} ({1}) then", keyword = "if", condition(action)); break;
  case Kind::Where: opening = text("{0} ({1})", keyword = "where", operand(action, 0)); break;
  case Kind::Forall: opening = text("{0} ({1})", keyword = "forall", forallHeader(action)); break;
  case Kind::SelectCase: opening = text("{0} case ({1})", keyword = "select", operand(action, 0)); break;
  case Kind::Associate: {
    Words pairs;
    for (const Value* pair : action.operands)
      if (pair->kind == ValueKind::Keyword && pair->symbol)
        pairs.push_back(text("{0} => {1}", locals_.name(*pair->symbol), expressions_.write(pair->unwrapped())));
    opening = text("{0} ({1})", keyword = "associate", commaList(pairs));
    break;
  }
  default: opening = statementOf(action);
  }
  add(action, constructLabel(action) + opening);
  llvm::append_range(lines_, write(action.children));
  for (unsigned count = nestedIfs_.lookup(&action); count > 0; --count)
    add(action, "end if");
  add(action, text("end {0} {1}", keyword, constructName(action)));
  if (!action.children.empty() && action.children.back()->kind == Kind::End)
    writeLabel(*action.children.back());
}

void StatementWriter::writeLoop(const Action& action) {
  const auto counters = countersOf(action);
  // In a parallel loop, each iteration has its own already.
  const bool hasOwnIndices = action.kind == Kind::DoConcurrent && !mapLoop_;
  if (hasOwnIndices) {
    add(action, "block");
    for (const Counter& counter : counters)
      declareHiding(action, *counter.variable);
  }
  if (action.kind == Kind::DoWhile)
    writeWhile(action);
  else if (counters.empty())
    add(action, constructLabel(action) + "do");
  for (const Counter& counter : counters) {
    const std::string label = &counter == &counters.back() ? constructLabel(action) : "";
    Words opening = mapLoop_ ? mapLoop_(counter, label) : Words();
    if (opening.empty()) {
      const Words parts{locals_.name(*counter.variable), expressions_.write(*counter.first),
                        expressions_.write(*counter.last), counter.step ? expressions_.write(*counter.step) : "1"};
      opening.push_back(text("{0}do {1} = {2}, {3}, {4}", label, parts[0], parts[1], parts[2], parts[3]));
    }
    for (std::string& line : opening)
      add(action, std::move(line));
  }
  if (const Value* mask = action.kind == Kind::DoConcurrent ? maskOf(*analysis_.syntax, action) : nullptr)
    add(action, text("if (.not. ({0})) cycle", expressions_.write(*mask)));
  writeIteration(action);
  add(action, "end do " + constructName(action));
  for (size_t i = 1; i < counters.size(); ++i)
    add(action, "end do");
  if (hasOwnIndices)
    add(action, "end block");
}

void StatementWriter::declareHiding(const Action& loop, const Symbol& variable) {
  add(loop, locals_.declarationHiding(variable));
  lines_.back().declared = &variable;
}

void StatementWriter::writeIteration(const Action& loop) {
  // The outermost of a parallel loop has its own variables already.
  const auto own = mapLoop_ && !isInLoop_ ? llvm::SmallVector<IterationLocal>() : localsOf(*analysis_.syntax, loop);
  const llvm::SaveAndRestore inLoop(isInLoop_, true);
  Words started;
  for (const auto [variable, isInitialised] : own)
    if (isInitialised)
      add(loop, text("associate ({0}_o => {0})", started.emplace_back(locals_.name(*variable))));
  if (!own.empty())
    add(loop, "block");
  for (const IterationLocal& local : own)
    declareHiding(loop, *local.variable);
  for (const std::string& name : started)
    add(loop, text("{0} = {0}_o", name));
  llvm::append_range(lines_, write(loop.children));
  if (!own.empty())
    add(loop, "end block");
  for (size_t open = started.size(); open > 0; --open)
    add(loop, "end associate");
}

void StatementWriter::writeWhile(const Action& action) {
  const std::string test = condition(action);
  const Words prelude = expressions_.takePrelude();
  if (prelude.empty())
    return add(action, text("{0}do while ({1})", constructLabel(action), test));
  add(action, constructLabel(action) + "do");
  for (const std::string& line : prelude)
    add(action, line);
  add(action, text("if (.not. ({0})) exit", test));
}

std::string StatementWriter::elseIf(const Action& action) {
  const std::string test = condition(action);
  const Words prelude = expressions_.takePrelude();
  if (prelude.empty())
    return text("else if ({0}) then", test);
  ++nestedIfs_[action.parent];
  add(action, "else");
  for (const std::string& line : prelude)
    add(action, line);
  return text("if ({0}) then", test);
}

/// A slice has no dynamic types. The branch is chosen by data that is not known, and sees the selector through a
/// pointer.
void StatementWriter::writeSelectType(const Action& action) {
  const Value& selector = action.operands.front()->unwrapped();
  const std::string object = expressions_.writeUnmarked(selector);
  const std::string address = locals_.addTemporary("address", "integer(8)");
  const std::string shape =
      selector.rank > 0 ? locals_.addTemporary("shape", "integer(8)", text("({0})", int{selector.rank})) : "";
  add(action, text("{0} = loc({1})", address, object));
  if (!shape.empty())
    add(action, text("{0} = shape({1})", shape, object));
  add(action, text("{0}select case ({1})", constructLabel(action),
                   expressions_.libraryCall("dynamic_type", {TypeCategory::Integer, 8}, address, defaultInteger)));
  for (const Action* child : action.children) {
    if (child->kind != Kind::TypeGuard) {
      writeAction(*child);
      continue;
    }
    add(*child, child->syntax->as<Executable>()->type ? text("case ({0})", lines_.size()) : "case default");
    for (const Symbol* view : child->scope->declared)
      add(*child, expressions_.writePointing(address, locals_.addView(*view), shape));
  }
  add(action, "end select " + constructName(action));
}

void StatementWriter::writeBlock(const Action& action) {
  const Lines body = write(action.children);
  add(action, constructLabel(action) + "block");
  if (!action.children.empty())
    llvm::append_range(lines_, locals_.takeOpening(action.children.front()->scope));
  llvm::append_range(lines_, body);
  add(action, "end block " + constructName(action));
}

std::string StatementWriter::condition(const Action& action) {
  const Value& value = *action.operands.front();
  return value.type.is(TypeCategory::Integer) ? expressions_.writeAs(value, defaultLogical) : expressions_.write(value);
}

std::string StatementWriter::forallHeader(const Action& action) {
  Words parts;
  for (const Value* control : action.controls) {
    if (!control->symbol)
      throw Obstacle("the index of a FORALL in it is not known");
    const std::string index = locals_.name(*control->symbol);
    parts.push_back(index + " = " + expressions_.write(control->unwrapped()));
  }
  if (!action.operands.empty())
    parts.push_back(operand(action, 0));
  return commaList(parts);
}

std::string StatementWriter::statementOf(const Action& action) {
  switch (action.kind) {
  case Kind::Assignment:
    if (isTile(action.operands[0]->type) && action.operands[1]->type.isNumeric()) {
      const std::string elements = expressions_.elementsOfTile(*action.operands[0]);
      return elements + " = " + operand(action, 1);
    }
    if (action.detail && action.detail->kind == ValueKind::Call)
      return expressions_.writeCallStatement(*action.detail);
    [[fallthrough]];
  case Kind::PointerAssignment: {
    const bool points = action.kind == Kind::PointerAssignment;
    const std::string target = points ? expressions_.writeUnmarked(*action.operands[0]) : operand(action, 0);
    return target + (points ? " => " : " = ") + operand(action, 1);
  }
  case Kind::Call:
    if (!action.syntax->as<Executable>()->chevrons.empty())
      return expressions_.writeLaunch(action);
    return expressions_.writeCallStatement(*action.operands.front());
  case Kind::ElseIf: return elseIf(action);
  case Kind::Else: return "else";
  case Kind::ElseWhere: return action.operands.empty() ? "elsewhere" : text("elsewhere ({0})", operand(action, 0));
  case Kind::Case:
    return action.operands.empty() ? "case default" : text("case ({0})", expressions_.writeList(action.operands));
  case Kind::Allocate:
  case Kind::Deallocate:
  case Kind::Nullify: {
    Words items;
    for (const Value* item : llvm::concat<const Value* const>(action.operands, action.controls))
      items.push_back(expressions_.writeUnmarked(*item));
    const llvm::StringRef verb = action.kind == Kind::Allocate  ? "allocate"
                                 : action.kind == Kind::Nullify ? "nullify"
                                                                : "deallocate";
    return text("{0} ({1})", verb, commaList(items));
  }
  case Kind::Write:
  case Kind::Print: return action.operands.empty() ? "print *" : "print *, " + expressions_.writeList(action.operands);
  case Kind::FileWait:
  case Kind::Continue: return "continue";
  default: return branchOf(action);
  }
}

std::string StatementWriter::branchOf(const Action& action) {
  switch (action.kind) {
  case Kind::GoTo: return "go to " + labelList(action);
  case Kind::ComputedGoTo: return text("go to ({0}) {1}", labelList(action), operand(action, 0));
  case Kind::ArithmeticIf: return text("if ({0}) {1}", operand(action, 0), labelList(action));
  case Kind::Exit: return "exit " + constructName(action);
  case Kind::Cycle: return "cycle " + constructName(action);
  case Kind::Return: return "return";
  case Kind::Stop: return "stop";
  default: break;
  }
  const Span keyword = action.syntax->keyword;
  const llvm::StringRef words =
      analysis_.syntax->source->statements[action.index].text.slice(keyword.begin, keyword.end);
  throw Obstacle(text("it has a {0} statement", words.trim().upper()));
}

} // namespace gpuls::fortran::slicing
