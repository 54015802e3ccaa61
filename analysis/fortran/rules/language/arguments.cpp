#include "analysis/fortran/rules/language/designators.h"
#include "analysis/fortran/rules/language/families.h"
#include "analysis/fortran/rules/language/spelling.h"
#include "analysis/fortran/sema/exactness.h"
#include "analysis/fortran/sema/matching.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

constexpr Rule noMatchingSpecific{"no-matching-specific", Severity::Error};
constexpr Rule genericRank{"generic-rank-mismatch", Severity::Warning, /*pedantic=*/true};

std::string describeType(const Value& actual) {
  return actual.kind == ValueKind::Procedure ? "a procedure" : spellingOf(actual.type);
}
std::string describeType(const Symbol& dummy) { return dummy.isData() ? spellingOf(dummy.type) : "a procedure"; }

void reportBinding(RuleContext& context, const Action& action, const Call& call, const BindingFault& fault) {
  using Kind = BindingFault::Kind;
  const Symbol& callee = *call.procedure->interface;
  const std::string name = context.inQuotes({action.index, call.name.span});
  if (fault.kind == Kind::Missing) {
    Diagnostic& finding =
        noteDeclaration(context.report(argumentCount, action, call.name.span,
                                       "this call of " + name + " gives no argument for " + inQuotes(*fault.dummy)),
                        callee);
    // An argument that is left out shifts the later ones, so the gap is likely to be where the types stop fitting.
    const auto* shifted = llvm::find_if(call.arguments, [](const Argument& argument) {
      return argument.dummy && !argument.keyword && !argument.passed &&
             typeFit(*argument.actual, *argument.dummy) == Fit::No;
    });
    if (shifted != call.arguments.end())
      finding.note(context.file.locate(action.index, shifted->actual->span),
                   "this does not fit " + inQuotes(*shifted->dummy) + ", so the gap may be ahead of it");
    return;
  }
  const Argument& argument = call.arguments[fault.argument];
  // The fault is then in the binding's declaration.
  if (argument.passed)
    return;
  const size_t hidden = call.arguments.front().passed ? 1 : 0;
  if (fault.kind == Kind::TooMany) {
    noteDeclaration(context.report(argumentCount, action, argument.actual->span,
                                   "too many arguments: " + name + " takes " +
                                       llvm::Twine(callee.dummies.size() - hidden) + ", and this call gives " +
                                       llvm::Twine(call.arguments.size() - hidden)),
                    callee);
  } else if (fault.kind == Kind::UnknownKeyword) {
    const Site site{action.index, argument.keyword.span};
    Diagnostic& finding = noteDeclaration(
        context.report(argumentKeyword, site, name + " has no dummy " + context.inQuotes(site)), callee);
    suggestSpelling(context, finding, site, argument.keyword.name, [&](NameVisitor visit, NameFilter) {
      for (const Symbol* dummy : callee.dummies)
        if (dummy)
          visit(dummy->name, *dummy);
    });
  } else if (fault.kind == Kind::GivenTwice) {
    context.report(argumentKeyword, action, argument.keyword.span,
                   inQuotes(*fault.dummy) + " already has an argument in this call");
  } else {
    context.report(argumentKeyword, action, argument.actual->span,
                   "an argument without a keyword cannot follow one that has one");
  }
}

/// A number can simply be written in the right kind.
Edits rewriteLiteral(const StatementEditor& editor, const Value& actual, const Type& wanted) {
  const std::string text = editor.written(actual.span);
  if (actual.kind != ValueKind::Literal || !actual.type.isNumeric() || wanted.is(TypeCategory::Complex) ||
      !wanted.isNumeric() || wanted.category < actual.type.category ||
      text.find_first_not_of("0123456789.") != std::string::npos)
    return {};
  if (wanted.is(TypeCategory::Integer))
    return editor.insert(actual.span.end, "_" + std::to_string(wanted.kind));
  const std::string point = actual.type.is(TypeCategory::Integer) ? ".0" : "";
  return editor.insert(actual.span.end,
                       point + (wanted.kind == 8 ? editor.cased("d0") : "_" + std::to_string(wanted.kind)));
}

/// False if it is reported.
bool checkTypeAndRank(RuleContext& context, const Action& action, const Call& call, const Argument& argument) {
  const Value& actual = *argument.actual;
  const Symbol& dummy = *argument.dummy;
  const auto subject = [&] { return context.inQuotes(action, actual) + " is "; };
  const auto contrast = [&] { return ", but the dummy " + inQuotes(dummy) + " is "; };
  if (!argument.passed && typeFit(actual, dummy) == Fit::No) {
    const std::string wanted = describeType(dummy);
    noteDeclaration(
        context.report(argumentType, action, actual.span, subject() + describeType(actual) + contrast() + wanted),
        dummy)
        .fix(Safety::Unsafe, "Write the constant as " + wanted,
             rewriteLiteral(context.editor(action), actual, dummy.type));
    return false;
  }
  if (!argument.passed && rankFit(actual, dummy, *call.procedure) == Fit::No) {
    noteDeclaration(context.report(argumentRank, action, actual.span,
                                   subject() + rankInWords(actual.rank) + contrast() + rankInWords(dummy.rank)),
                    dummy);
    return false;
  }
  if (call.named && call.named->kind == SymbolKind::Generic && !dummy.isBuiltin() && isFlattened(actual, dummy))
    noteDeclaration(context.report(genericRank, action, actual.span,
                                   subject() + rankInWords(actual.rank) + contrast() +
                                       "of rank 1; only some compilers let a generic choose such a procedure"),
                    dummy);
  return true;
}

/// What keeps the nearest specific from fitting. Empty if nothing can be named.
std::string explain(const RuleContext& context, const Action& action, const Call& call, const NearMiss& miss) {
  using Kind = BindingFault::Kind;
  const Symbol& callee = *miss.procedure->interface;
  // The names of a library's specifics are not the user's concern.
  const std::string nearest = callee.isBuiltin() ? "the nearest" : "the nearest, " + inQuotes(callee) + ",";
  if (miss.wrongKind)
    return nearest +
           (callee.result ? " is a function, so it cannot follow CALL" : " is a subroutine, so it has no value");
  if (miss.fault) {
    const size_t hidden = miss.procedure->isComponent() && !miss.procedure->has(Attribute::NoPass) ? 1 : 0;
    if (miss.fault->kind == Kind::Missing)
      return nearest + " also needs an argument for " + inQuotes(*miss.fault->dummy);
    if (miss.fault->argument < hidden)
      return {};
    if (miss.fault->kind == Kind::TooMany)
      return nearest + " takes " + std::to_string(callee.dummies.size() - hidden) + ", and this call gives " +
             std::to_string(call.arguments.size()) + " arguments";
    const Ident keyword = call.arguments[miss.fault->argument - hidden].keyword;
    return miss.fault->kind == Kind::UnknownKeyword
               ? nearest + " has no dummy " + context.inQuotes({action.index, keyword.span})
               : std::string();
  }
  if (!miss.argument.dummy)
    return {};
  const Value& actual = *miss.argument.actual;
  const Symbol& dummy = *miss.argument.dummy;
  const bool byType = typeFit(actual, dummy) == Fit::No;
  return context.inQuotes(action, actual) + " is " + (byType ? describeType(actual) : rankInWords(actual.rank)) +
         ", but " + nearest + " takes " + (byType ? describeType(dummy) : rankInWords(dummy.rank)) + " for " +
         inQuotes(dummy);
}

std::optional<NearMiss> findNearest(const Action& action, const Call& call) {
  Lookup found = call.named->isComponent() ? Lookup() : lookup(*action.scope, call.name.name);
  found.symbols.push_back(call.named);
  llvm::SmallVector<const Symbol*, 8> specifics;
  for (const Symbol* generic : found.symbols)
    llvm::append_range(specifics, generic->specifics);
  const Value object;
  const bool followsCall = action.kind == StatementKind::Call && action.operands.front()->call == &call;
  return nearestSpecific(specifics, call.arguments, call.named->isComponent() ? &object : nullptr, !followsCall,
                         action.space());
}

void reportNoSpecific(RuleContext& context, const Action& action, const Call& call) {
  const std::string start = "no specific procedure of " + context.inQuotes({action.index, call.name.span});
  const auto miss = findNearest(action, call);
  if (const std::string why = miss ? explain(context, action, call, *miss) : ""; !why.empty()) {
    const bool blamesArgument = !miss->wrongKind && !miss->fault;
    noteDeclaration(context.report(noMatchingSpecific, action,
                                   blamesArgument ? miss->argument.actual->span : call.name.span,
                                   start + " fits: " + why),
                    *call.named);
    return;
  }
  llvm::SmallVector<std::string> given;
  for (const Argument& argument : call.arguments) {
    const Value& actual = *argument.actual;
    given.push_back((argument.keyword ? argument.keyword.name.str().str() + "=" : "") +
                    (actual.type.known() ? spellingOf(actual.type) : "?") +
                    (actual.rank > 0 ? " of rank " + std::to_string(actual.rank) : ""));
  }
  noteDeclaration(
      context.report(noMatchingSpecific, action, call.name.span, start + " takes (" + llvm::join(given, ", ") + ")"),
      *call.named);
}

} // namespace

void checkArguments(RuleContext& context, const Action& action, const Call& call,
                    llvm::function_ref<void(const Argument&)> checkFurther) {
  if (call.resolution == Resolution::NoSpecific)
    return reportNoSpecific(context, action, call);
  if (!call.procedure || isApproximate(*call.procedure->interface))
    return;
  llvm::SmallVector<Argument, 8> arguments(call.arguments);
  if (const auto fault = bindArguments(*call.procedure, arguments))
    return reportBinding(context, action, call, *fault);
  for (const Argument& argument : call.arguments)
    if (argument.dummy && checkTypeAndRank(context, action, call, argument))
      checkFurther(argument);
}

} // namespace gpuls::fortran
