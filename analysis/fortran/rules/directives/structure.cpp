#include "analysis/base/wording.h"
#include "analysis/fortran/directives/clause_edits.h"
#include "analysis/fortran/directives/declarations.h"
#include "analysis/fortran/directives/hidden_text.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/rules/directives/families.h"
#include "analysis/fortran/rules/language/syntax_rules.h"
#include "analysis/fortran/sema/jumps.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

constexpr Rule needsLoop{"directive-needs-loop", Severity::Error};
constexpr Rule branchOutOfRegion{"branch-out-of-region", Severity::Error};

/// A file that is included ahead of a declaration, as `mpif.h` is, can hold no region.
bool isAheadOfDeclaration(const ParsedFile& file, StatementIndex include) {
  const auto rest = llvm::ArrayRef(file.statements).drop_front(include).drop_while([](const Statement* each) {
    return each->kind == Kind::MissingInclude || each->kind == Kind::Ignored;
  });
  return !rest.empty() && rest.front()->kind >= Kind::Use && rest.front()->kind <= Kind::TypeDefinition;
}

/// Whether the procedure may have statements or directives that we cannot see or read.
bool hasGaps(const RuleContext& context, const Scope& unit, Dialect dialect) {
  const ParsedFile& file = context.file;
  for (StatementIndex index = unit.begin; index < unit.end; ++index) {
    const Statement& statement = *file.statements[index];
    const OffloadDirective* directive = offloadDirectiveOf(statement);
    const auto isUnknown = [&](const OffloadClause& clause) { return !clause.form && !directive->isOwnList(clause); };
    if (directive ? directive->dialect == dialect && (!directive->form || llvm::any_of(directive->clauses, isUnknown) ||
                                                      file.source->statements[index].damaged)
                  : statement.error || (statement.kind == Kind::MissingInclude && !isAheadOfDeclaration(file, index)))
      return true;
  }
  return file.lacksMacros || llvm::any_of(file.nesting.faults, [&](const NestingFault& fault) {
           return unit.begin <= fault.statement && fault.statement < unit.end;
         });
}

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

void checkLoop(RuleContext& context, const Region& region) {
  const std::string title = titleOf(region.form());
  const ParsedFile& file = context.file;
  if (region.loops.empty()) {
    const HiddenText hidden(context.analysis, region.dialect(), region.index, region.index + 1);
    if (!hidden.has("do") && !hasGaps(context, region.scope->enclosingUnit(), region.dialect()))
      context.report(needsLoop, siteOf(region), title + " must be followed by a DO loop");
    return;
  }
  unsigned found = 0;
  for (const Action* loop : region.loops) {
    const bool isCounted = loop->kind == Kind::DoConcurrent || (loop->kind == Kind::Do && !loop->operands.empty());
    if (isBroken(*loop))
      return;
    if (!isCounted && (!region.isOpenAcc() || region.mode == LoopMode::Parallel)) {
      context.report(needsLoop, {loop->index, loop->syntax->keyword}, title + " needs a DO loop with an index")
          .note(file.locate(region.index), "it claims this loop");
      return;
    }
    found += std::max<unsigned>(loop->controls.size(), 1);
  }
  // A transformation such as `tile` makes loops of its own.
  const bool isTransformed = llvm::any_of(region.children, [](const Region* inner) {
    return !inner->isOpenAcc() && inner->form().hasAny({"tile", "stripe", "unroll", "split"});
  });
  const RegionClause* collapse = region.find("collapse");
  const RegionClause* clause = collapse ? collapse : region.find("tile");
  if (clause && found < region.depth && !isTransformed &&
      !HiddenText(context.analysis, region.dialect(), region.index, region.end).has("do")) {
    const Site site{region.index, clause->syntax->span};
    context
        .report(needsLoop, site,
                context.inQuotes(site) + " needs " + counted(region.depth, "nested loop") + ", but the nest has " +
                    llvm::Twine(found))
        .fix(Safety::Unsafe, "Collapse " + counted(found, "loop"),
             collapse
                 ? replaceInDirective(file, region.index, collapse->syntax->items.front()->span, std::to_string(found))
                 : Edits());
  }
}

/// The region that the directive may not stand in, if it does.
const Region* findForbiddenHost(const Region& region) {
  const DirectiveForm& form = region.form();
  for (const Region* outer = region.parent; outer; outer = outer->parent) {
    const DirectiveForm& around = outer->form();
    if (region.isOpenAcc()) {
      const bool movesData = form.hasAny({"data", "enter data", "exit data", "update", "host_data"});
      const bool isTooCoarse = (region.levels.gang && (outer->levels.worker || outer->levels.vector)) ||
                               (region.levels.worker && outer->levels.vector);
      const Region* compute = outer->computeRegion();
      if ((around.computes() && (form.computes() || movesData)) ||
          (compute && compute->has("parallel") && !outer->find("tile") && isTooCoarse))
        return outer;
      continue;
    }
    if (form.leaves.front() == "teams")
      return around.leaves.back() == "target" || around.name.ends_with("metadirective") ? nullptr : outer;
    if (form.leaves.front() == "distribute")
      return llvm::is_contained({"target", "parallel", "do"}, around.leaves.back()) ? outer : nullptr;
    const bool sharesWork =
        llvm::is_contained({"do", "sections", "single", "workshare", "barrier"}, form.leaves.front());
    if (!sharesWork)
      return nullptr;
    if (llvm::is_contained({"do", "sections", "single", "critical", "master", "masked", "task", "taskloop", "simd"},
                           around.leaves.back()))
      return outer;
    if (around.hasAny({"parallel", "target"}))
      return nullptr;
  }
  return nullptr;
}

bool isOnlyLoopOfOpenAcc(const Region& region) {
  return region.isOpenAcc() && !region.form().computes() && region.has("loop");
}

/// `!$acc loop` does nothing outside device code.
void checkIdleLoop(RuleContext& context, const Region& region) {
  const Scope& unit = region.scope->enclosingUnit();
  if (!isOnlyLoopOfOpenAcc(region) || region.mode == LoopMode::Sequential || region.computeRegion() ||
      region.inDoubt() || region.innermost({"data"}) != region.parent || unit.space != Space::Host ||
      region.loops.front()->cufLoop || (unit.kind != ScopeKind::Program && !region.parent))
    return;
  const DeclaredByDirective declared = directiveOn(*unit.symbol, Dialect::OpenAcc, unit, context.analysis);
  const HiddenText hidden(context.analysis, Dialect::OpenAcc, unit);
  if (declared.form || declared.uncertain || hidden.hasAny({"parallel", "kernels"}) ||
      hasGaps(context, unit, Dialect::OpenAcc))
    return;
  const Span name = region.syntax->name;
  const std::string combined = context.editor(region.index).cased("parallel loop");
  context
      .report({misplacedDirective.code, Severity::Warning}, siteOf(region),
              "'!$acc loop' is outside any compute region, so the loop runs on the host")
      .fix(Safety::Unsafe, "Change to " + inQuotes(combined),
           replaceInDirective(context.file, region.index, name, combined));
}

bool isStructured(const Region& region) {
  const bool isSerialLoop = isOnlyLoopOfOpenAcc(region) && !(region.mode == LoopMode::Parallel && region.levels.any());
  return !region.doubtful && !isSerialLoop && !region.form().hasAny({"unroll", "assume"}) &&
         region.form().association != Association::Statement;
}

/// The innermost region that the jump leaves. CYCLE may go on with the innermost loop that a directive claims.
const Region* findLeftRegion(const Region* inner, const Action& jump, StatementIndex target) {
  for (const Region* region = inner; region; region = region->parent) {
    const bool leavesLoop = !region->loops.empty() && jump.kind == Kind::Exit && target <= region->loops.back()->index;
    const bool isSequential = region->isOpenAcc() && !region->loops.empty() && region->mode != LoopMode::Parallel;
    if (isStructured(*region) && (!region->encloses(target) || (leavesLoop && !isSequential)))
      return region;
  }
  return nullptr;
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

void checkPlacement(RuleContext& context, const Region& region) {
  const DirectiveForm& form = region.form();
  if (context.file.source->statements[region.index].damaged)
    return;
  if (region.scope->isModule() && form.association != Association::Declaration &&
      !form.hasAny({"error", "nothing", "metadirective"})) {
    context.report(misplacedDirective, siteOf(region), titleOf(form) + " must stand in a procedure or a program");
    return;
  }
  if (form.association == Association::Loop)
    checkLoop(context, region);
  checkIdleLoop(context, region);
  if (const Region* host = region.inDoubt() ? nullptr : findForbiddenHost(region);
      host && !hasGaps(context, region.scope->enclosingUnit(), region.dialect())) {
    const std::string message = region.levels.any() && region.isOpenAcc() && !form.computes()
                                    ? "a " + std::string(region.levels.gang ? "gang" : "worker") +
                                          " loop cannot stand in a " + (host->levels.vector ? "vector" : "worker") +
                                          " loop"
                                    : titleOf(form) + " cannot stand in " + titleOf(host->form());
    context.report(misplacedDirective, siteOf(region), message)
        .note(context.file.locate(host->index), "that starts here");
  }
}

void checkBranches(RuleContext& context, const FileRegions& regions, const Body& body) {
  if (regions.of(body).empty())
    return;
  const auto labelled = labelledActions(context.file, body);
  for (const Action* jump : body.all) {
    llvm::SmallVector<StatementIndex, 3> targets;
    if (jump->kind == Kind::Return)
      targets.push_back(body.scope->end);
    else if (const Action* construct =
                 jump->kind == Kind::Exit || jump->kind == Kind::Cycle ? constructOfJump(*jump) : nullptr)
      targets.push_back(construct->index);
    for (const uint32_t label : labelsNamedBy(context.file, *jump))
      if (const Action* target = labelled.lookup(label))
        targets.push_back(target->index);
    for (const Dialect dialect : {Dialect::OpenAcc, Dialect::OpenMp}) {
      for (const StatementIndex target : targets) {
        const Region* left = findLeftRegion(regions.around(jump->index, dialect), *jump, target);
        const Region* entered = left ? nullptr : findLeftRegion(regions.around(target, dialect), *jump, jump->index);
        const Region* crossed = left ? left : entered;
        if (!crossed || crossed->inDoubt() || hasGaps(context, *body.scope, dialect))
          continue;
        // nvfortran compiles a jump out of a data region or a loop.
        const bool isCompiled = left && left->isOpenAcc() && (!left->form().computes() || left->encloses(target)) &&
                                context.analysis.settings.compiler == FortranCompiler::Nvidia;
        context
            .report({branchOutOfRegion.code, isCompiled ? Severity::Warning : Severity::Error}, *jump,
                    jump->syntax->keyword,
                    context.inQuotes({jump->index, jump->syntax->keyword}) +
                        (left ? " cannot leave " : " cannot enter ") + titleOf(crossed->form()))
            .note(context.file.locate(crossed->index), "the region starts here");
        break;
      }
    }
  }
}

} // namespace gpuls::fortran
