#include "analysis/fortran/directives/clause_edits.h"
#include "analysis/fortran/rules/directives/families.h"
#include "analysis/fortran/rules/language/spelling.h"
#include "analysis/fortran/rules/language/syntax_rules.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

using llvm::StringRef;

constexpr Rule invalidDirective{"invalid-directive", Severity::Error};

/// Of the users of one model, who write its words in the other.
StringRef counterpartOf(StringRef word, Dialect dialect) {
  static constexpr std::pair<StringRef, StringRef> pairs[] = {{"deviceptr", "is_device_ptr"},
                                                              {"use_device", "use_device_addr"},
                                                              {"async", "nowait"},
                                                              {"num_gangs", "num_teams"},
                                                              {"vector_length", "thread_limit"}};
  for (const auto& [openAcc, openMp] : pairs)
    if (word == (dialect == Dialect::OpenAcc ? openMp : openAcc))
      return dialect == Dialect::OpenAcc ? openAcc : openMp;
  return {};
}

std::string withAlternatives(llvm::ArrayRef<StringRef> words) {
  const auto quoted = llvm::to_vector(llvm::map_range(words, [](StringRef word) { return inQuotes(word); }));
  return quoted.size() == 1 ? quoted.front() : llvm::join(llvm::drop_end(quoted), ", ") + " or " + quoted.back();
}

class WordCheck {
public:
  WordCheck(RuleContext& context, const OffloadDirective& directive, StatementIndex index)
      : context_(context), directive_(directive), index_(index), text_(context.file.source->statements[index].text) {}

  void run() {
    if (!directive_.form)
      return reportUnknownDirective();
    if (reportFalseCombination())
      return;
    bool isKnown = true;
    for (const OffloadClause& clause : directive_.clauses)
      if (!clause.form && !directive_.isOwnList(clause) && std::exchange(isKnown, false))
        reportUnknownClause(clause);
    if (!isKnown)
      return;
    if (const SyntaxError* error = directive_.error) {
      if (!mayBeMacro(context_, {index_, error->span}))
        context_.report(syntaxError, {index_, error->span}, error->message);
      return;
    }
    for (const OffloadClause& clause : directive_.clauses)
      if (clause.form && checkAllowed(clause))
        checkKeywords(clause);
    for (const OffloadClause& clause : directive_.clauses)
      if (clause.is("map") && form().name.starts_with("target"))
        checkMapType(clause);
    if (!directive_.isEnd)
      checkCombination();
  }

private:
  std::string quoted(Span span) const { return context_.inQuotes({index_, span}); }
  std::string lowerCase(Span span) const { return text_.slice(span.begin, span.end).lower(); }
  const DirectiveForm& form() const { return *directive_.form; }

  void offer(Diagnostic& finding, Span span, StringRef meant) {
    if (meant.empty())
      return;
    const std::string spelt =
        llvm::none_of(text_.slice(span.begin, span.end), llvm::isLower) ? meant.upper() : meant.str();
    finding.message += "; did you mean " + inQuotes(spelt) + "?";
    finding.fix(Safety::Unsafe, "Change to " + inQuotes(spelt), replaceInDirective(context_.file, index_, span, spelt));
  }

  /// The words that make a longer directive of the name.
  std::vector<StringRef> wordsAfter(StringRef name) const {
    std::vector<StringRef> words;
    for (const DirectiveForm& longer : directiveForms(directive_.dialect))
      if (StringRef rest = longer.name;
          !longer.isExtension && rest.consume_front(name) && (name.empty() || rest.consume_front(" ")))
        words.push_back(rest.split(' ').first);
    return words;
  }

  /// Its first line has been made a comment, or is inactive. Compilers pass over the rest.
  bool startsWithAmpersand() const {
    const Location extent = context_.file.source->statements[index_].extent;
    const StringRef bytes = context_.file.textOf(extent.file).text(extent.span);
    return bytes.substr(sentinelOf(directive_.dialect).size()).ltrim().starts_with("&");
  }

  void reportUnknownDirective() {
    const Span span = directive_.name;
    if (mayBeMacro(context_, {index_, span}) || startsWithAmpersand())
      return;
    if (span.empty()) {
      context_.report(invalidDirective, wholeStatement(context_.file, index_), "expected the name of a directive");
      return;
    }
    const std::string written = lowerCase(span);
    const std::vector<StringRef> seconds = wordsAfter(written);
    const Span second = directive_.clauses.empty() ? span : directive_.clauses.front().name.span;
    const Span wrong = seconds.empty() ? span : second;
    Diagnostic& finding =
        context_.report(invalidDirective, {index_, wrong},
                        nameOf(directive_.dialect) + " has no directive " + quoted({span.begin, wrong.end}));
    if (!seconds.empty()) {
      offer(finding, second, nearestWord(lowerCase(second), seconds));
      return;
    }
    std::vector<StringRef> firsts = wordsAfter("");
    firsts.emplace_back("end");
    offer(finding, span, nearestWord(written, firsts));
  }

  /// As in `target parallel for`, or `teams parallel do`.
  bool reportFalseCombination() {
    const auto combines = [&](const OffloadClause& clause) {
      return directive_.dialect == Dialect::OpenMp && !clause.hasParentheses && !form().allows(clause.name.name) &&
             isOneOf(clause.name.name, {"teams", "distribute", "parallel", "do", "for", "loop", "simd"});
    };
    const llvm::ArrayRef<OffloadClause> words = directive_.clauses.take_while(combines);
    if (words.empty())
      return false;
    const Span span{directive_.name.begin, words.back().span.end};
    Diagnostic& finding =
        context_.report(invalidDirective, {index_, span}, "OpenMP has no directive " + quoted(span) + " in Fortran");
    if (const OffloadClause* word = directive_.find("for"))
      offer(finding, word->span, "do");
    return true;
  }

  void reportUnknownClause(const OffloadClause& clause) {
    const StringRef written = clause.name.name.str();
    if (written.starts_with("ompx_") || written.starts_with("__") || mayBeMacro(context_, {index_, clause.name.span}))
      return;
    std::vector<StringRef> candidates;
    if (&clause == &directive_.clauses.front())
      candidates = wordsAfter(form().name);
    for (const ClauseForm& known : clauseForms(directive_.dialect))
      if (form().allows(known.name) && !known.isExtension)
        candidates.push_back(known.spelling);
    Diagnostic& finding = context_.report(invalidClause, {index_, clause.name.span},
                                          titleOf(form()) + " has no clause " + quoted(clause.name.span));
    const StringRef counterpart = counterpartOf(written, directive_.dialect);
    offer(finding, clause.name.span,
          llvm::is_contained(candidates, counterpart) ? counterpart : nearestWord(written, candidates));
  }

  bool checkAllowed(const OffloadClause& clause) {
    if (directive_.isEnd ? isOneOf(clause.name.name, {"nowait", "copyprivate"}) && !form().has("parallel")
                         : form().allows(clause.name.name))
      return true;
    if (directive_.isEnd && (directive_.dialect == Dialect::OpenAcc || form().allows(clause.name.name)) &&
        context_.analysis.settings.compiler == FortranCompiler::Nvidia && !clause.listsVariables())
      return false;
    Diagnostic& finding = context_.report(invalidClause, {index_, clause.name.span},
                                          quoted(clause.name.span) + " cannot stand on " +
                                              titleOf(form(), directive_.isEnd ? "end " : ""));
    llvm::SmallVector<StringRef> homes;
    for (const DirectiveForm& other : directiveForms(directive_.dialect))
      if (other.leaves.size() == 1 && !other.isExtension && other.allows(clause.name.name))
        homes.push_back(other.name);
    constexpr size_t mostWorthListing = 5;
    if (!directive_.isEnd && !homes.empty() && homes.size() <= mostWorthListing)
      finding.message += "; it belongs on " + withAlternatives(homes);
    return false;
  }

  void checkKeywords(const OffloadClause& clause) {
    if (clause.operands == Operands::Other)
      return;
    if (isOneOf(clause.name.name, {"reduction", "in_reduction", "task_reduction"}) && clause.words.empty())
      context_.report(directive_.dialect == Dialect::OpenAcc ? unlessNvfortran(context_, invalidClause) : invalidClause,
                      {index_, clause.span}, "a reduction needs an operator, as in 'reduction(+:total)'");
    const llvm::ArrayRef<StringRef> keywords = keywordsOf(directive_.dialect, clause.name.name);
    for (const Ident& word : keywords.empty() ? llvm::ArrayRef<Ident>() : clause.words) {
      if (llvm::is_contained(keywords, word.name.str()) || word.name.str().starts_with("ompx_") ||
          mayBeMacro(context_, {index_, word.span}))
        continue;
      Diagnostic& finding = context_.report(invalidClause, {index_, word.span},
                                            quoted(clause.name.span) + " cannot take " + quoted(word.span) + " in " +
                                                nameOf(directive_.dialect));
      offer(finding, word.span, nearestWord(word.name.str(), keywords));
    }
  }

  void checkMapType(const OffloadClause& map) {
    const bool isExit = form().has("target exit data");
    for (const Ident& word : map.words)
      if (isExit
              ? word.name == "to"
              : isOneOf(word.name, {"release", "delete"}) || (word.name == "from" && form().has("target enter data")))
        context_.report(invalidClause, {index_, word.span},
                        "the map type " + quoted(word.span) + " cannot stand on " + titleOf(form()));
  }

  void checkCombination() {
    const auto has = [&](Name clause) { return directive_.find(clause.str()) != nullptr; };
    const bool hasOwnList = !directive_.clauses.empty() && directive_.isOwnList(directive_.clauses.front());
    const bool areAllowed = llvm::all_of(directive_.clauses, [&](const OffloadClause& clause) {
      return form().allows(clause.name.name) && !clause.listsVariables();
    });
    if (!form().required.empty() && !hasOwnList && areAllowed && llvm::none_of(form().required, has))
      context_.report(invalidClause, {index_, directive_.name},
                      titleOf(form()) + " needs " +
                          withAlternatives(llvm::to_vector(llvm::map_range(form().required, std::mem_fn(&Name::str)))));
    // Each `device_type` starts afresh.
    if (directive_.find("device_type"))
      return;
    if (const OffloadClause* sequential = directive_.find("seq"))
      for (const OffloadClause& clause : directive_.clauses)
        if (isOneOf(clause.name.name, {"gang", "worker", "vector", "independent", "auto"}))
          context_.report(unlessNvfortran(context_, invalidClause), {index_, clause.span},
                          quoted(clause.span) + " contradicts " + quoted(sequential->span));
    for (const OffloadClause& clause : directive_.clauses) {
      const OffloadClause* first = directive_.find(clause.name.name.str());
      const bool isOnce = llvm::is_contained(form().once, clause.name.name) || clause.is("collapse");
      if (first != &clause && isOnce && clause.form->needsOperands &&
          lowerCase(first->span) != lowerCase(clause.span) &&
          isOneOf(clause.name.name, {"collapse", "default", "schedule", "num_threads", "num_teams", "device"}))
        context_.report(invalidClause, {index_, clause.span},
                        quoted(clause.span) + " contradicts " + quoted(first->span));
    }
  }

  RuleContext& context_;
  const OffloadDirective& directive_;
  StatementIndex index_;
  StringRef text_;
};

} // namespace

bool mayBeMacro(const RuleContext& context, const Site& word) {
  const SourceStatement& statement = context.file.source->statements[word.statement];
  const StringRef text = statement.text.slice(word.span.begin, word.span.end);
  const bool isPreprocessed = hasUpperCaseExtension(context.file);
  const bool isInCapitals = llvm::any_of(text, llvm::isUpper) && llvm::none_of(text, llvm::isLower);
  const bool standsOut = llvm::any_of(statement.text, llvm::isLower) || text.contains('_');
  return isInCapitals && (statement.mayUseUnknownMacros || context.file.lacksMacros ||
                          (standsOut && isPreprocessed && context.analysis.settings.mayLackMacros));
}

void checkWords(RuleContext& context, const OffloadDirective& directive, StatementIndex index) {
  if (!context.file.source->statements[index].damaged)
    WordCheck(context, directive, index).run();
}

} // namespace gpuls::fortran
