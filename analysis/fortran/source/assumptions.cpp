#include "analysis/fortran/source/assumptions.h"

#include "analysis/fortran/source/characters.h"

namespace gpuls::fortran {
namespace {

/// Starts the name of a setting that holds an outcome. No macro can be named so.
constexpr llvm::StringLiteral settingMark = "#if ";
constexpr llvm::StringLiteral definedMark = "defined ";
/// A longer condition counts as one test, which bounds the depth of recursion.
constexpr size_t longestSplit = 1000;

struct Formula {
  enum class Kind : uint8_t { Test, Not, And, Or };
  Kind kind;
  llvm::SmallVector<llvm::StringRef, 2> parts;
};

llvm::SmallVector<llvm::StringRef, 2> splitOutsideParentheses(llvm::StringRef text, llvm::StringRef separator) {
  llvm::SmallVector<llvm::StringRef, 2> parts;
  size_t begin = 0;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
    if (depth == 0 && at >= begin && text.substr(at).starts_with(separator))
      parts.push_back(text.slice(std::exchange(begin, at + separator.size()), at));
  }
  parts.push_back(text.substr(begin));
  return parts;
}

Formula parse(llvm::StringRef text) {
  text = trimBlanks(text.split("//").first);
  if (text.size() > longestSplit)
    return {Formula::Kind::Test, {text}};
  while (text.starts_with("(") && findClosingParenthesis(text, 0) + 1 == text.size())
    text = trimBlanks(text.drop_front().drop_back());
  if (auto parts = splitOutsideParentheses(text, "||"); parts.size() > 1)
    return {Formula::Kind::Or, std::move(parts)};
  if (auto parts = splitOutsideParentheses(text, "&&"); parts.size() > 1)
    return {Formula::Kind::And, std::move(parts)};
  const Formula::Kind kind = text.consume_front("!") ? Formula::Kind::Not : Formula::Kind::Test;
  return {kind, {text}};
}

bool isOneWord(llvm::StringRef text) { return !text.empty() && llvm::all_of(text, isWordCharacter); }

bool isConstant(llvm::StringRef test) { return !test.empty() && llvm::all_of(test, llvm::isDigit); }

/// One spelling for each test.
std::string normalised(llvm::StringRef test) {
  if (const llvm::StringRef name = test.substr(wordAt(test, 0).size()).trim(" \t()");
      wordAt(test, 0) == "defined" && isOneWord(name))
    return (definedMark + name).str();
  std::string text = test.str();
  llvm::erase_if(text, isSourceBlank);
  return text;
}

} // namespace

Assumptions::Assumptions(const FileSettings& settings) {
  for (const MacroSetting& setting : settings.macros)
    if (llvm::StringRef test = setting.name; test.consume_front(settingMark))
      outcomes_[test.str()] = setting.value.has_value();
}

void Assumptions::applyTo(FileSettings& settings) const {
  for (const auto& [test, holds] : outcomes_) {
    settings.macros.push_back({(settingMark + test).str(), holds ? std::optional<std::string>("") : std::nullopt});
    if (test == "defined _CUDA")
      settings.cuda = holds;
    else if (test == "defined _OPENMP")
      settings.openMp = holds;
    else if (test == "defined _OPENACC")
      settings.openAcc = holds;
  }
}

bool Assumptions::assume(const std::string& test, bool holds) {
  if (const auto [known, added] = outcomes_.try_emplace(test, holds); !added)
    return known->second == holds;
  llvm::StringRef text = test;
  if (holds && isOneWord(text) && !isConstant(text))
    return assume((definedMark + text).str(), true);
  if (!holds && text.consume_front(definedMark))
    return assume(text.str(), false);
  // A macro has one value.
  const auto isRival = [&](const auto& other) {
    return other.second && other.first != test && llvm::StringRef(other.first).contains("==") &&
           llvm::StringRef(other.first).split("==").first == text.split("==").first;
  };
  return !holds || !text.contains("==") || llvm::none_of(outcomes_, isRival);
}

bool Assumptions::require(llvm::StringRef condition, bool holds) {
  const Formula formula = parse(condition);
  if (formula.kind == Formula::Kind::Not)
    return require(formula.parts.front(), !holds);
  std::optional<Assumptions> best;
  if (formula.kind == Formula::Kind::Test || (formula.kind == Formula::Kind::And) == holds) {
    Assumptions trial = *this;
    if (formula.kind == Formula::Kind::Test
            ? trial.assume(normalised(formula.parts.front()), holds)
            : llvm::all_of(formula.parts, [&](llvm::StringRef part) { return trial.require(part, holds); }))
      best = std::move(trial);
  } else {
    const auto cost = [](const Assumptions& way) { return std::pair(way.isImpossible(), way.outcomes_.size()); };
    for (const llvm::StringRef part : formula.parts)
      if (Assumptions trial = *this; trial.require(part, holds) && (!best || cost(trial) < cost(*best)))
        best = std::move(trial);
  }
  if (!best)
    return false;
  *this = std::move(*best);
  return true;
}

bool Assumptions::decide(llvm::StringRef condition, llvm::function_ref<bool(llvm::StringRef)> evaluate) const {
  const Formula formula = parse(condition);
  const auto holds = [&](llvm::StringRef part) { return decide(part, evaluate); };
  switch (formula.kind) {
  case Formula::Kind::Not: return !holds(formula.parts.front());
  case Formula::Kind::And: return llvm::all_of(formula.parts, holds);
  case Formula::Kind::Or: return llvm::any_of(formula.parts, holds);
  case Formula::Kind::Test: break;
  }
  const auto known = outcomes_.find(normalised(formula.parts.front()));
  return known != outcomes_.end() ? known->second : evaluate(formula.parts.front());
}

bool Assumptions::isImpossible() const {
  return llvm::any_of(outcomes_, [](const auto& outcome) {
    return isConstant(outcome.first) && outcome.second == (outcome.first == "0");
  });
}

std::vector<std::string> Assumptions::testsIn(llvm::StringRef condition) {
  const Formula formula = parse(condition);
  std::vector<std::string> tests;
  if (formula.kind != Formula::Kind::Test)
    for (const llvm::StringRef part : formula.parts)
      llvm::append_range(tests, testsIn(part));
  else if (!isConstant(formula.parts.front()))
    tests.push_back(normalised(formula.parts.front()));
  return tests;
}

} // namespace gpuls::fortran
