#include "analysis/fortran/rules/language/families.h"
#include "analysis/fortran/rules/language/syntax_rules.h"
#include "analysis/fortran/rules/language/syntax_slips.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

Construct constructOf(const Statement& opener) {
  return opener.kind == StatementKind::ModuleProcedure ? Construct::SeparateProcedure : opener.opens;
}

/// `end do outer`, in the opener's letter case.
std::string endFor(const RuleContext& context, StatementIndex index) {
  const Statement& opener = *context.file.statements[index];
  const StatementEditor editor = context.editor(index);
  const std::string words = editor.cased("end " + spellingOf(constructOf(opener)).str());
  return opener.name && opener.opens != Construct::Structure ? words + " " + editor.written(opener.name.span) : words;
}

void reportMissingEnd(RuleContext& context, const NestingFault& fault) {
  const ParsedFile& file = context.file;
  const Statement& opener = *file.statements[fault.statement];
  const auto* loop = opener.as<Executable>();
  const Site site = wholeStatement(file, fault.statement);
  if (loop && !loop->labels.empty()) {
    context.report(missingEnd, site,
                   "no statement with the label " + llvm::Twine(loop->labels.front()) + " ends this loop");
    return;
  }
  const std::string end = endFor(context, fault.statement);
  const SourceFile& source = file.textOf(file.locate(fault.statement).file);
  const llvm::StringRef indent =
      source.text(source.lineSpan(source.lineOf(file.locate(fault.statement).span.begin))).take_while(llvm::isSpace);
  const std::string line = (indent + end + source.lineEnd()).str();
  if (fault.other != noStatement) {
    Diagnostic& finding = context.report(missingEnd, site, "this has no " + inQuotes(end))
                              .note(file.locate(fault.other), "it is still open here");
    // Where a construct should end is anyone's guess, but a unit ends before the next.
    if (const Location next = context.editor(fault.other).wholeLines(); next.valid() && isUnit(constructOf(opener)))
      finding.fix(Safety::Unsafe, "Insert " + inQuotes(end), {{{next.file, {next.span.begin, next.span.begin}}, line}});
    return;
  }
  const SourceFile& main = file.mainFile();
  const auto size = static_cast<uint32_t>(main.text().size());
  const Location fileEnd{main.id(), {size, size}};
  const std::string newLine = main.lineSpan(main.lineCount() - 1).empty() ? "" : main.lineEnd().str();
  Diagnostic finding(missingEnd, fileEnd, "the file ends without " + inQuotes(end));
  finding.note(file.locate(fault.statement), "this is still open")
      .fix(Safety::Unsafe, "Insert " + inQuotes(end), {{fileEnd, newLine + line}});
  context.add(std::move(finding));
}

/// A name in capitals among keywords that are not, in a file that is meant for the preprocessor.
bool mayNameMacro(const ParsedFile& file, StatementIndex index) {
  const llvm::StringRef text = file.source->statements[index].text;
  const Span name = file.statements[index]->name.span;
  return !name.empty() && llvm::none_of(text.slice(name.begin, name.end), llvm::isLower) &&
         llvm::any_of(text, llvm::isLower) && hasUpperCaseExtension(file);
}

/// Whether the END is meant for the construct that it closes here, and that has the same name in every build.
bool isSurelyItsEnd(const RuleContext& context, const NestingFault& fault) {
  const ParsedFile& file = context.file;
  const auto isWrongEnd = [](const NestingFault& other) {
    return other.kind == NestingFault::Kind::WrongEndName || other.kind == NestingFault::Kind::WrongEndKind;
  };
  const Name written = file.statements[fault.statement]->name.name;
  const auto mayBeMeant = [&](const Statement* other) {
    return other != file.statements[fault.other] &&
           (other->kind == StatementKind::Unrecognised ||
            (written && constructOf(*other) != Construct::None && other->name.name == written));
  };
  const auto mayHoldHeader = [&](const InactiveBranch& branch) {
    return branch.statement + 1 >= fault.other && branch.statement <= fault.statement + 1;
  };
  return context.worthSuggesting() && llvm::all_of(file.nesting.faults, isWrongEnd) &&
         llvm::none_of(file.statements, mayBeMeant) && llvm::none_of(file.source->inactiveBranches, mayHoldHeader) &&
         llvm::all_of(std::array{fault.other, fault.statement}, [&](StatementIndex index) {
           return context.safetyIn(index) == Safety::Safe && !file.statements[index]->error &&
                  !mayNameMacro(file, index);
         });
}

void reportWrongEnd(RuleContext& context, const NestingFault& fault) {
  const Site site = wholeStatement(context.file, fault.statement);
  if (fault.other == noStatement)
    return;
  const Statement& opener = *context.file.statements[fault.other];
  const auto& end = *context.file.statements[fault.statement]->as<End>();
  const StatementEditor editor = context.editor(fault.statement);
  const std::string right = endFor(context, fault.other);
  const bool onlyName = fault.kind == NestingFault::Kind::WrongEndName;
  const std::string name = opener.name ? context.editor(fault.other).written(opener.name.span) : "";
  Edits edits = editor.replace(site.span, right);
  if (onlyName)
    edits = !end.name ? editor.insert(site.span.end, " " + name)
                      : editor.replace(opener.name ? end.name.span : Span{end.keyword.end, site.span.end}, name);
  context
      .report(mismatchedEnd, onlyName && end.name ? Site{fault.statement, end.name.span} : site,
              "expected " + inQuotes(right) + " here")
      .note(context.file.locate(fault.other), "it closes this")
      .fix((onlyName || isUnit(constructOf(opener))) && isSurelyItsEnd(context, fault) ? Safety::Safe : Safety::Unsafe,
           "Change to " + inQuotes(right), std::move(edits));
}

void reportNesting(RuleContext& context, const NestingFault& fault) {
  using Kind = NestingFault::Kind;
  const Site site = wholeStatement(context.file, fault.statement);
  switch (fault.kind) {
  case Kind::MissingEnd: return reportMissingEnd(context, fault);
  case Kind::WrongEndKind:
  case Kind::WrongEndName: return reportWrongEnd(context, fault);
  case Kind::Stray:
    if (context.file.statements[fault.statement]->kind == StatementKind::End)
      context.report(mismatchedEnd, site, "nothing is open that " + context.inQuotes(site) + " could close");
    else
      context.report(misplacedStatement, site, "this statement is outside the construct that it belongs to");
    return;
  case Kind::DeclarationAfterExecutable:
    context.report(misplacedStatement, site, "a declaration cannot follow an executable statement");
    return;
  case Kind::ExecutableOutsideProcedure:
    context.report(misplacedStatement, site, "an executable statement must stand in a procedure or a program");
    return;
  case Kind::StatementAfterContains:
    context.report(misplacedStatement, site, "only procedures can follow CONTAINS");
    return;
  case Kind::MissingContains:
    context.report(misplacedStatement, site, "a module's procedures must follow CONTAINS")
        .fix(Safety::Unsafe, "Insert CONTAINS",
             context.editor(fault.statement).insertBefore({context.editor(fault.statement).cased("contains")}));
    return;
  case Kind::TooDeep:
    context.report(nestedTooDeeply, site,
                   "constructs are nested more than " + llvm::Twine(Nesting::maxDepth) +
                       " deep; the rest of the file is not checked");
    return;
  }
}

void reportError(RuleContext& context, StatementIndex index, const SyntaxError& error) {
  // With `-Mnobackslash`, `\'` does not end a constant.
  if (const llvm::StringRef text = context.file.source->statements[index].text; text.count("\\'") > 1)
    return;
  Diagnostic& finding =
      context.report(error.tooDeep ? nestedTooDeeply : syntaxError, {index, error.span}, error.message);
  if (!error.tooDeep)
    explainSlip(context, index, finding);
}

void checkRepeatedAttributes(RuleContext& context, StatementIndex index, const Declaration& declaration) {
  const StatementEditor editor = context.editor(index);
  for (const auto [position, spec] : llvm::enumerate(declaration.attributes)) {
    const auto same = [&spec = spec](const AttributeSpec& other) { return other.attribute == spec.attribute; };
    const auto earlier = declaration.attributes.take_front(position);
    const auto* first = llvm::find_if(earlier, same);
    if (first == earlier.end() || isCudaDataAttribute(spec.attribute))
      continue;
    const bool identical = llvm::StringRef(editor.written(first->span)).equals_insensitive(editor.written(spec.span));
    context.report(duplicateAttribute, {index, spec.span}, inQuotes(spellingOf(spec.attribute)) + " is given twice")
        .fix(identical ? context.safetyIn(index) : Safety::Unsafe, "Remove the repeat", editor.removeItem(spec.span));
  }
}

void checkInactiveCuda(RuleContext& context) {
  const InactiveBranch* branch = context.file.inactiveCuda.firstBranch;
  const auto hasAttribute = [](const Statement* statement) {
    return statement->usesCuda && (statement->as<Declaration>() || statement->as<ProcedureHeader>());
  };
  if (!branch || context.file.statements.empty() || llvm::any_of(context.file.statements, hasAttribute))
    return;
  Diagnostic finding(inactiveCudaCode, branch->directive,
                     "this file's CUDA attributes are inactive because " + inQuotes(branch->enablingMacro) +
                         " is not defined, so the CUDA rules are silent on what they declare");
  context.add(std::move(finding));
}

void checkNeededBranch(RuleContext& context) {
  const InactiveBranch* branch = context.file.neededBranch;
  if (!branch)
    return;
  Diagnostic finding(macroNotDefined, branch->directive,
                     "the code needs a macro or a line that only an inactive branch such as this one has, so little of "
                     "the file is checked; give the macros of your build in the settings");
  context.add(std::move(finding));
}

} // namespace

void checkSyntax(RuleContext& context) {
  const ParsedFile& file = context.file;
  for (const Diagnostic& finding : file.source->diagnostics)
    context.add(finding);
  bool macrosKnown = !file.lacksMacros && !context.analysis.lacksContext;
  for (const auto [index, statement] : llvm::enumerate(file.statements)) {
    const SourceStatement& source = file.source->statements[index];
    macrosKnown &= !source.mayUseUnknownMacros;
    if (const SyntaxError* error = statement->error; error && !source.damaged && macrosKnown)
      reportError(context, index, *error);
    else if (const auto* declaration = statement->as<Declaration>())
      checkRepeatedAttributes(context, index, *declaration);
  }
  for (const NestingFault& fault : file.nesting.faults)
    if (macrosKnown || fault.kind == NestingFault::Kind::WrongEndName)
      reportNesting(context, fault);
  checkInactiveCuda(context);
  checkNeededBranch(context);
}

} // namespace gpuls::fortran
