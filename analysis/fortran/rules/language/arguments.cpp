#include "analysis/fortran/rules/language/families.h"
#include "analysis/fortran/rules/language/spelling.h"
#include "analysis/fortran/sema/matching.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

constexpr Rule argumentCount{"argument-count", Severity::Error};
constexpr Rule argumentKeyword{"argument-keyword", Severity::Error};
constexpr Rule argumentType{"argument-type", Severity::Error};
constexpr Rule argumentRank{"argument-rank", Severity::Error};
constexpr Rule noMatchingSpecific{"no-matching-specific", Severity::Error};
constexpr Rule genericRank{"generic-rank-mismatch", Severity::Warning, /*pedantic=*/true};

std::string rankInWords(int rank) { return rank == 0 ? "a scalar" : "an array of rank " + std::to_string(rank); }

void reportBinding(RuleContext& context, const Action& action, const Call& call, const BindingFault& fault) {
  using Kind = BindingFault::Kind;
  const Symbol& callee = *call.procedure->interface;
  const std::string name = context.inQuotes({action.index, call.name.span});
  if (fault.kind == Kind::Missing) {
    noteDeclaration(context.report(argumentCount, action, call.name.span,
                                   "this call of " + name + " gives no argument for " + inQuotes(*fault.dummy)),
                    callee);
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
  // A Hollerith constant has whatever type is wanted.
  const bool mayBeHollerith = actual.kind == ValueKind::Literal && actual.type.is(TypeCategory::Character) &&
                              !context.file.source->statements[action.index].isVerbatim(actual.span);
  if (!argument.passed && !mayBeHollerith && typeFit(actual, dummy) == Fit::No) {
    const std::string wanted = dummy.isData() ? spellingOf(dummy.type) : "a procedure";
    noteDeclaration(
        context.report(argumentType, action, actual.span, subject() + spellingOf(actual.type) + contrast() + wanted),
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
  if (call.named && call.named->kind == SymbolKind::Generic && isFlattened(actual, dummy))
    noteDeclaration(context.report(genericRank, action, actual.span,
                                   subject() + rankInWords(actual.rank) + contrast() +
                                       "of rank 1; only some compilers let a generic choose such a procedure"),
                    dummy);
  return true;
}

void reportNoSpecific(RuleContext& context, const Action& action, const Call& call) {
  llvm::SmallVector<std::string> given;
  for (const Argument& argument : call.arguments) {
    const Value& actual = *argument.actual;
    given.push_back((argument.keyword ? argument.keyword.name.str().str() + "=" : "") +
                    (actual.type.known() ? spellingOf(actual.type) : "?") +
                    (actual.rank > 0 ? " of rank " + std::to_string(actual.rank) : ""));
  }
  noteDeclaration(context.report(noMatchingSpecific, action, call.name.span,
                                 "no specific procedure of " + context.inQuotes({action.index, call.name.span}) +
                                     " takes (" + llvm::join(given, ", ") + ")"),
                  *call.named);
}

} // namespace

void checkArguments(RuleContext& context, const Action& action, const Call& call,
                    llvm::function_ref<void(const Argument&)> checkFurther) {
  if (call.resolution == Resolution::NoSpecific)
    return reportNoSpecific(context, action, call);
  if (!call.procedure || call.procedure->interface->isBuiltin())
    return;
  llvm::SmallVector<Argument, 8> arguments(call.arguments);
  if (const auto fault = bindArguments(*call.procedure, arguments))
    return reportBinding(context, action, call, *fault);
  for (const Argument& argument : call.arguments)
    if (argument.dummy && checkTypeAndRank(context, action, call, argument))
      checkFurther(argument);
}

} // namespace gpuls::fortran
