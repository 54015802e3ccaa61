#include "analysis/fortran/ide/completion_ranking.h"

#include "analysis/fortran/ide/completion_expectation.h"
#include "analysis/fortran/ide/completion_usage.h"
#include "analysis/fortran/ide/symbol_index.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace gpuls::fortran {
namespace {

/// Built-in names that are written far more often than their namesakes.
constexpr llvm::StringLiteral commonNames[] = {
    // clang-format off
    "threadidx", "blockidx", "blockdim", "griddim", "syncthreads", "atomicadd", "cudadevicesynchronize", "cudasuccess",
    "abs", "allocated", "cmplx", "cos", "dble", "exp", "int", "log", "max", "min", "mod", "present", "real", "sin",
    "size", "sqrt", "sum", "trim",
    "mpi_allreduce", "mpi_barrier", "mpi_bcast", "mpi_comm_rank", "mpi_comm_size", "mpi_comm_world",
    "mpi_double_precision", "mpi_finalize", "mpi_init", "mpi_integer", "mpi_sum", "mpi_wtime",
    // clang-format on
};

// The points below were fitted to real code. Ten more make a name about three times as likely.

double pointsFor(const Usage& usage) {
  const auto damped = [](double sum) { return std::log2(1 + 50 * sum); };
  constexpr double forAnyMention = 22;
  return forAnyMention + 0.5 * damped(usage.uses) + 2.3 * usage.likeLeadIn + (usage.followsLikeStatement ? 13 : 0) +
         2.4 * damped(usage.followsLast) + 3 * damped(usage.followsLastTwo) + 2.3 * damped(usage.precedesNext);
}

/// `flux_x` goes with `area_x`. `rest` is the part of the name that has not been typed.
double pointsForEnding(llvm::StringRef name, llvm::StringRef rest, const LooseText& loose) {
  constexpr ptrdiff_t mostLetters = 4;
  ptrdiff_t letters = 0;
  for (const LooseText::Word& word : loose.words)
    if (const llvm::StringRef other = word.name.str(); other != name)
      letters = std::max(letters,
                         std::mismatch(rest.rbegin(), rest.rend(), other.rbegin(), other.rend()).first - rest.rbegin());
  return 4.0 * static_cast<double>(std::min(letters, mostLetters));
}

int pointsFor(Origin origin, bool hasLetters, const LooseText& loose) {
  switch (origin) {
  case Best: return hasLetters ? 40 : 200;
  case ArgumentKeyword: {
    const bool needsKeyword = llvm::any_of(loose.open.back().keywords, [](Name given) { return given != Name(); });
    return !hasLetters || needsKeyword ? 110 : 30;
  }
  case Local: return 24;
  case Visible: return 20;
  case Keyword: return 18;
  case BuiltIn: return 16;
  case NeedsUse: return -10;
  }
  return 0;
}

} // namespace

void rankCompletions(llvm::MutableArrayRef<Completion> items, const OfferedSymbols& symbols,
                     const RankingContext& context) {
  const llvm::StringRef typed = context.view.text().text(context.word);
  const llvm::StringMap<Usage> usages = usageAround(context.view, context.word, context.before);
  const Expectation expectation(context.view, context.scope, context.before, context.loose);
  using Key = std::tuple<bool, long, unsigned>;
  std::vector<Key> keys;
  for (const auto [index, item] : llvm::enumerate(items)) {
    const llvm::StringRef label = item.label;
    const std::string word = label.take_while(isNameCharacter).lower();
    double points = pointsFor(static_cast<Origin>(item.rank), !typed.empty(), context.loose);
    if (const auto usage = usages.find(word);
        usage != usages.end() && item.rank != ArgumentKeyword && item.kind != EntityKind::Snippet)
      points += pointsFor(usage->second);
    if (!typed.empty())
      points += pointsForEnding(word, llvm::StringRef(word).substr(typed.size()), context.loose);
    if (item.rank >= BuiltIn && llvm::is_contained(commonNames, word))
      points += typed.empty() ? 3 : 15;
    // Capitals are typed on purpose.
    if (llvm::any_of(typed, llvm::isUpper) && label.starts_with(typed))
      points += 15;
    // Without letters, what the place expects is the best guide.
    if (const Symbol* symbol = symbols.lookup(index))
      points += expectation.pointsFor(*symbol) * (typed.empty() ? 4 : 1);
    keys.emplace_back(!label.starts_with_insensitive(typed), -std::lround(points),
                      fuzzyDistance(typed, label).value_or(0));
  }
  std::vector<Key> order = keys;
  std::ranges::sort(order);
  order.erase(std::ranges::unique(order).begin(), order.end());
  for (auto [item, key] : llvm::zip_equal(items, keys))
    item.rank = std::min<ptrdiff_t>(llvm::lower_bound(order, key) - order.begin(), UINT8_MAX);
}

} // namespace gpuls::fortran
