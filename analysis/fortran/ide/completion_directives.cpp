#include "analysis/fortran/ide/completion_directives.h"

#include "analysis/fortran/directives/regions.h"
#include "analysis/fortran/ide/completion_ranking.h"
#include "analysis/fortran/ide/directive_docs.h"
#include "analysis/fortran/syntax/queries.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

using Place = CompletionPlace;

constexpr llvm::StringLiteral reductionOperators[] = {"+",    "*",     "max",  "min",   "iand",  "ior",
                                                      "ieor", ".and.", ".or.", ".eqv.", ".neqv."};

/// LLVM's tables also have what compilers do not know yet, which has no summary.
bool isProposed(const DirectiveForm& form) {
  return !form.isExtension && documentationOf(form).size() == form.leaves.size();
}

/// What may follow the colon of OpenMP's `default`.
bool isCategory(llvm::StringRef keyword) {
  return llvm::is_contained({"aggregate", "all", "allocatable", "pointer", "scalar"}, keyword);
}

class DirectiveCompleter {
public:
  DirectiveCompleter(const FileView& view, Span word, Dialect dialect, llvm::StringRef before, const LooseText& loose)
      : view_(view), word_(word), dialect_(dialect), before_(before.rtrim()), loose_(loose) {
    for (const LooseText::Word& each : loose.words)
      if (each.depth == 0)
        words_.push_back(each.name.str());
    isEnd_ = !words_.empty() && words_.front() == "end";
    if (isEnd_)
      words_.erase(words_.begin());
    phrase_ = words_.empty() ? "" : llvm::join(words_, " ") + " ";
    for (const DirectiveForm& form : directiveForms(dialect))
      if (phrase_.starts_with(form.name.str() + " ") && (!form_ || form.name.size() > form_->name.size()))
        form_ = &form;
  }

  DirectiveOffers run() {
    if (loose_.endsInString || loose_.endsInPercent || loose_.open.size() > 1)
      return {.names = loose_.endsInString ? Place::Nothing : loose_.endsInPercent ? Place::Member : Place::Expression};
    if (const LooseText::Word* head = loose_.openHead()) {
      offers_.names = addOperands(*head);
    } else if (loose_.open.empty()) {
      addDirectives();
      addClauses();
    }
    const llvm::StringRef line = view_.text().text(view_.text().lineSpan(view_.text().lineOf(word_.begin)));
    if (line.contains(sentinelOf(dialect_).drop_front().upper()))
      for (Completion& item : offers_.words) {
        item.label = llvm::StringRef(item.label).upper();
        item.snippet = llvm::StringRef(item.snippet).upper();
      }
    return std::move(offers_);
  }

private:
  Completion& add(llvm::StringRef label, Origin origin, std::string documentation = "") {
    return offers_.words.emplace_back(Completion{
        .label = label.str(), .kind = EntityKind::Keyword, .documentation = std::move(documentation), .rank = origin});
  }

  /// The innermost region that has no END yet, or else the loop that has just ended.
  const DirectiveForm* formToEnd(const FileRegions& regions) const {
    const StatementIndex at = view_.statementAt({view_.analysis.file, word_});
    if (at == noStatement)
      return nullptr;
    const StatementIndex own = view_.extentOf(at).span.touches(word_.begin) || isEnd_ ? at : at + 1;
    const DirectiveForm* loop = nullptr;
    for (const Region* region : llvm::reverse(regions.all())) {
      if (region->dialect() != dialect_ || region->index >= own)
        continue;
      if (region->lacksEnd && own <= region->end)
        return &region->form();
      if (isEnd_ && region->end == own && region->endDirective == noStatement && !region->loops.empty())
        loop = &region->form();
    }
    return loop;
  }

  /// The rest of each directive's name that starts with the words so far.
  void addDirectives() {
    const FileRegions regions(view_.analysis, FileRegions::Dialects::All);
    const DirectiveForm* open = formToEnd(regions);
    for (const DirectiveForm& form : directiveForms(dialect_)) {
      llvm::StringRef rest = form.name;
      if (!isProposed(form) || !rest.consume_front(phrase_) || (isEnd_ && form.association < Association::Block))
        continue;
      const Origin origin = isEnd_ && &form == open ? Best : form.computes() || words_.empty() ? Local : Keyword;
      add(rest, origin, llvm::join(documentationOf(form), "\n\n")).detail = "directive";
    }
    if (words_.empty() && !isEnd_)
      add(open ? "end " + open->name.str() : "end", open ? Best : Keyword);
  }

  bool isUsedUp(const ClauseForm& clause) const {
    const bool takesOneValue = clause.operands == Operands::None || clause.operands == Operands::Expressions;
    return llvm::is_contained(words_, clause.spelling) &&
           (llvm::is_contained(form_->once, clause.name) ||
            (takesOneValue && !llvm::is_contained(words_, "device_type")));
  }

  void addClauses() {
    if (!form_ || (isEnd_ && (form_->has("parallel") || form_->computes())))
      return;
    const llvm::StringRef next = view_.text().text().drop_front(word_.end).drop_while(isNameCharacter).ltrim(" \t");
    for (const ClauseForm& clause : clauseForms(dialect_)) {
      const llvm::StringRef summary = summaryOfClause(dialect_, clause.name);
      if (clause.isExtension || summary.empty() || !form_->allows(clause.name) || isUsedUp(clause) ||
          (isEnd_ && !isOneOf(clause.name, {"nowait", "copyprivate"})))
        continue;
      Completion& item = add(clause.spelling, Keyword, summary.str());
      item.detail = "clause";
      if (clause.needsOperands && !next.starts_with("("))
        item.snippet = item.label + "($1)";
    }
  }

  Place addOperands(const LooseText::Word& head) {
    if (form_ && phrase_ == form_->name.str() + " ")
      return form_->association == Association::Declaration ? Place::AnyName
             : form_->operands == Operands::Variables       ? Place::Variable
             : form_->operands == Operands::Expressions     ? Place::Expression
                                                            : Place::Nothing;
    const ClauseForm* clause = findClauseForm(dialect_, head.name.str());
    if (!clause)
      return Place::Nothing;
    const llvm::StringRef inside = before_.drop_front(head.span.end);
    const bool isPastColon = inside.contains(':');
    if (clause->name.str().ends_with("reduction") && !isPastColon) {
      for (const llvm::StringRef op : reductionOperators)
        add(op, Keyword).snippet = op.str() + ":";
      return Place::Nothing;
    }
    const bool takesOnlyKeywords =
        clause->operands == Operands::Keywords || (clause->operands == Operands::Schedule && !inside.contains(','));
    // A variable among the words so far shows that the modifiers are over.
    const bool hasVariable = llvm::any_of(llvm::ArrayRef(&head + 1, std::to_address(loose_.words.end())),
                                          [](const LooseText::Word& word) { return word.found.first(); });
    if (takesOnlyKeywords || (!isPastColon && !hasVariable && clause->operands != Operands::Schedule))
      for (const llvm::StringRef keyword : keywordsOf(dialect_, clause->name))
        if (clause->name != "default" || isPastColon == isCategory(keyword))
          add(keyword, Keyword);
    if (takesOnlyKeywords)
      return Place::Nothing;
    if (form_ && form_->has("declare target"))
      return Place::AnyName;
    const bool takesValues = clause->operands == Operands::Expressions || clause->operands == Operands::Schedule;
    return takesValues ? Place::Expression : Place::Variable;
  }

  const FileView& view_;
  Span word_;
  Dialect dialect_;
  llvm::StringRef before_;
  const LooseText& loose_;
  /// Those outside parentheses, without END; and the same with a blank after each.
  llvm::SmallVector<llvm::StringRef> words_;
  std::string phrase_;
  bool isEnd_ = false;
  /// The longest directive that they start with.
  const DirectiveForm* form_ = nullptr;
  DirectiveOffers offers_;
};

} // namespace

std::optional<DirectiveOffers> offersInDirective(const FileView& view, Span word, const TypedStatement& typed,
                                                 const LooseText& loose) {
  if (typed.role != StatementRole::AccDirective && typed.role != StatementRole::OmpDirective)
    return std::nullopt;
  const Dialect dialect = typed.role == StatementRole::AccDirective ? Dialect::OpenAcc : Dialect::OpenMp;
  return DirectiveCompleter(view, word, dialect, typed.text, loose).run();
}

} // namespace gpuls::fortran
