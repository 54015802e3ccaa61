#include "analysis/fortran/directives/clause_edits.h"
#include "analysis/fortran/directives/hidden_text.h"
#include "analysis/fortran/rules/directives/families.h"
#include "analysis/fortran/rules/language/syntax_rules.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

bool mayPairElsewhere(const RuleContext& context, const Scope& scope, const DirectiveForm& form, bool lacksEnd) {
  const Scope& unit = scope.enclosingUnit();
  const HiddenText hidden(context.analysis, form.dialect, unit);
  const llvm::StringRef word = form.name.split(' ').first;
  return hasGaps(context, unit, form.dialect) ||
         (hidden.directiveHas(word) && (!lacksEnd || hidden.directiveHas("end"))) ||
         hidden.directiveHas(("end" + word).str());
}

/// After the one statement or loop that the region holds, or that follows its directive; other places are a guess.
Edits insertEnd(const RuleContext& context, const Region& region) {
  const ParsedFile& file = context.file;
  const auto direct = llvm::make_filter_range(region.actions, [&](const Action* action) {
    return action->parent == region.construct && action->kind != Kind::End;
  });
  if (std::distance(direct.begin(), direct.end()) != 1 && !region.form().computes() && !region.has("host_data"))
    return {};
  if (direct.empty())
    return {};
  const Action& first = **direct.begin();
  const Location lines = context.editor(first).wholeLines();
  const Location opener = file.source->statements[region.index].extent;
  const SourceFile& source = file.textOf(opener.file);
  const llvm::StringRef line = source.text(source.lineSpan(source.lineOf(opener.span.begin)));
  const size_t dollar = line.find('$');
  if (!lines.valid() || lines.file != opener.file || dollar == llvm::StringRef::npos ||
      llvm::any_of(region.children, [&](const Region* inner) { return inner->end > file.nesting.next[first.index]; }))
    return {};
  const std::string words = context.editor(region.index).cased(("end " + region.form().name).str());
  return {{{lines.file, {lines.span.end, lines.span.end}},
           (line.take_front(dollar + 4) + " " + words + source.lineEnd()).str()}};
}

void reportWrongEnd(RuleContext& context, const Region& region, const StrayDirective& stray) {
  const StatementEditor editor = context.editor(stray.index);
  const std::string right = editor.cased(region.form().name);
  context
      .report(mismatchedEnd, wholeStatement(context.file, stray.index),
              "expected " + titleOf(region.form(), "end ") + " here")
      .note(context.file.locate(region.index), "it closes this")
      .fix(Safety::Unsafe, "Change to " + inQuotes(editor.cased("end ") + right),
           replaceInDirective(context.file, stray.index, stray.syntax->name, right));
}

} // namespace

void checkEnds(RuleContext& context, const FileRegions& regions) {
  const auto isTooDeep = [](const StrayDirective& stray) { return stray.syntax->form && !stray.syntax->isEnd; };
  if (const auto* stray = llvm::find_if(regions.strays(), isTooDeep); stray != regions.strays().end()) {
    context.report(nestedTooDeeply, {stray->index, stray->syntax->name}, "regions are nested too deeply to be checked");
    return;
  }
  std::vector<const StrayDirective*> ends;
  for (const StrayDirective& stray : regions.strays())
    if (stray.syntax->form && stray.syntax->isEnd && stray.syntax->form->association != Association::Declaration)
      ends.push_back(&stray);
  for (const Region* region : llvm::reverse(regions.all())) {
    if (!region->lacksEnd || !context.worthSuggesting())
      continue;
    const auto isInPlace = [&](const StrayDirective* stray) {
      return stray->syntax->dialect == region->dialect() && region->encloses(stray->index);
    };
    const auto isOfItsKind = [&](const StrayDirective* stray) {
      return stray->syntax->form == &region->form() && stray->index > region->index &&
             &stray->scope->enclosingUnit() == &region->scope->enclosingUnit();
    };
    auto end = llvm::find_if(ends, isOfItsKind);
    end = end != ends.end() ? end : llvm::find_if(ends, isInPlace);
    const StrayDirective* stray = end != ends.end() ? *end : nullptr;
    llvm::erase(ends, stray);
    if (mayPairElsewhere(context, *region->scope, region->form(), /*lacksEnd=*/true))
      continue;
    if (stray && !isOfItsKind(stray)) {
      reportWrongEnd(context, *region, *stray);
    } else if (stray) {
      context
          .report(mismatchedEnd, wholeStatement(context.file, stray->index),
                  titleOf(region->form(), "end ") + " must stand in the same construct as its " +
                      titleOf(region->form()))
          .note(context.file.locate(region->index), "the region starts here");
    } else {
      context.report(missingEnd, siteOf(*region), "this has no " + titleOf(region->form(), "end "))
          .fix(Safety::Unsafe, "Insert " + titleOf(region->form(), "end "), insertEnd(context, *region));
    }
  }
  for (const StrayDirective* stray : ends) {
    const DirectiveForm& form = *stray->syntax->form;
    // nvfortran passes over an optional END wherever it stands.
    const bool isIgnored = form.dialect == Dialect::OpenAcc && form.association != Association::Block;
    if (isIgnored || !context.worthSuggesting() || mayPairElsewhere(context, *stray->scope, form, /*lacksEnd=*/false))
      continue;
    // As `end parallel` after the loop of a `parallel do`.
    const Region* loop = regions.around(stray->index - 1, form.dialect);
    while (loop && loop->end == stray->index && !loop->has(form.leaves.front()))
      loop = loop->parent;
    if (loop && loop->end == stray->index && loop->endDirective == noStatement && !loop->loops.empty())
      reportWrongEnd(context, *loop, *stray);
    else
      context.report(mismatchedEnd, wholeStatement(context.file, stray->index),
                     "nothing is open that " + titleOf(form, "end ") + " could close");
  }
}

} // namespace gpuls::fortran
