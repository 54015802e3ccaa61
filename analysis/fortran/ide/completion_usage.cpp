#include "analysis/fortran/ide/completion_usage.h"

#include "analysis/base/text_search.h"

#include <cmath>

namespace gpuls::fortran {
namespace {

using llvm::StringRef;

/// In statements, either way.
constexpr StatementIndex reach = 300;

/// How many words and marks at the end of two texts are the same, up to a few. Their starts count as a mark.
unsigned commonEnding(StringRef left, StringRef right) {
  constexpr unsigned most = 5;
  const auto takeLast = [](StringRef& text) {
    text = text.rtrim();
    const size_t word = text.size() - wordStart(text, text.size());
    const StringRef last = text.take_back(std::max<size_t>(word, 1));
    text = text.drop_back(last.size());
    return last;
  };
  for (unsigned count = 0; count < most; ++count) {
    const StringRef last = takeLast(left);
    if (!last.equals_insensitive(takeLast(right)))
      return count;
    if (last.empty())
      return count + 1;
  }
  return most;
}

/// Its first word, or the name after CALL.
StringRef subjectOf(StringRef statement) {
  statement = statement.ltrim();
  statement.consume_front_insensitive("call ");
  return statement.ltrim().take_while(isNameCharacter);
}

struct Mention {
  /// Each name has one entry, so this also tells names apart.
  Usage* usage = nullptr;
  /// In statements.
  unsigned distance = 0;
  bool isDeclaration = false;
};

/// `ahead` of the mentions lie ahead of the cursor.
void addNeighbours(llvm::ArrayRef<Mention> mentions, size_t ahead) {
  const auto areAlike = [&](size_t one, size_t other) {
    return one < mentions.size() && other < mentions.size() && mentions[one].usage == mentions[other].usage;
  };
  for (const auto [index, mention] : llvm::enumerate(mentions)) {
    const double weight = 1 / (std::sqrt(mention.distance) + 1);
    if (index != ahead && areAlike(index - 1, ahead - 1)) {
      mention.usage->followsLast += mention.isDeclaration ? 0 : weight;
      mention.usage->followsLastTwo += areAlike(index - 2, ahead - 2) ? weight : 0;
    }
    if (index + 1 != ahead && areAlike(index + 1, ahead) && !mention.isDeclaration)
      mention.usage->precedesNext += weight;
  }
}

} // namespace

llvm::StringMap<Usage> usageAround(const FileView& view, Span word, StringRef before) {
  llvm::StringMap<Usage> usages;
  const StatementIndex last = view.statementAt({view.analysis.file, word});
  if (last == noStatement)
    return usages;
  const llvm::ArrayRef<SourceStatement> statements = view.syntax.source->statements;
  // On an empty line, no statement is the cursor's.
  const StatementIndex own = view.extentOf(last).span.touches(word.begin) ? last : noStatement;
  const auto subjectAbove = [&](size_t index) { return index > 0 ? subjectOf(statements[index - 1].text) : ""; };
  const StringRef above = subjectAbove(own == last ? last : last + 1);
  const StringRef typed = view.text().text(word);

  std::vector<Mention> mentions;
  std::optional<size_t> ahead;
  const size_t end = std::min<size_t>(statements.size(), last + reach);
  for (StatementIndex index = last - std::min(last, reach); index < end; ++index) {
    const StringRef text = index == own ? before : statements[index].text;
    if (index == last + 1)
      ahead = mentions.size();
    if (!containsInAnyCase(text, typed))
      continue;
    const Statement& statement = *view.syntax.statements[index];
    const bool isDeclaration = index != own && (statement.as<Declaration>() || statement.as<Use>() ||
                                                statement.as<ProcedureHeader>() || statement.as<End>());
    const unsigned distance = std::max(index, last) - std::min(index, last);
    forEachWord(text, [&](StringRef name) {
      if (!name.starts_with_insensitive(typed))
        return;
      Usage& usage = usages[name.lower()];
      mentions.push_back({&usage, distance, isDeclaration});
      if (isDeclaration || index == own)
        return;
      const unsigned alike = commonEnding(text.take_front(name.data() - text.data()), before);
      usage.uses += 1.0 / (distance + 3);
      usage.likeLeadIn = std::max(usage.likeLeadIn, alike);
      usage.followsLikeStatement |= alike > 0 && subjectAbove(index).equals_insensitive(above);
    });
  }
  addNeighbours(mentions, ahead.value_or(mentions.size()));
  return usages;
}

} // namespace gpuls::fortran
