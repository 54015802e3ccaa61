#include "analysis/runs/scenarios.h"

#include "analysis/gpu/target.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace gpuls::runs {
namespace {

using Role = Input::Role;

constexpr std::array<int64_t, 3> mostBlocks{INT32_MAX, 65535, 65535};
constexpr int64_t smallSize = 4;
constexpr size_t mostCandidates = 32;
/// From one choice.
constexpr size_t mostDetoursTried = 4;

} // namespace

Scenarios::Scenarios(const Launch& launch) : launch_(launch), inputs_(classifyInputs(launch)) {
  for (const int64_t blockSize : {256, 16, 8, 4})
    if (Choice plain = settled(plainChoice(launch, inputs_, blockSize)); objectionsTo(plain).empty()) {
      first_ = std::move(plain);
      return;
    }
  for (const unsigned detours : {0, 2})
    for (const int64_t blockSize : {256, 16, 8}) {
      first_ = repaired(plainChoice(launch, inputs_, blockSize), {}, detours);
      if (first_)
        return;
    }
}

Choice Scenarios::settled(Choice choice) const {
  launch_.terms.evaluate(choice);
  for (const Input& input : inputs_)
    choice[input.term] = input.fitted(*choice[input.term], choice);
  launch_.terms.evaluate(choice);
  return choice;
}

Scenarios::Objections Scenarios::objectionsTo(const Choice& values) const {
  Objections objections;
  const auto require = [&](bool holds, llvm::ArrayRef<Term> terms) {
    if (!holds)
      objections.push_back(terms);
  };
  for (const Term& condition : launch_.conditions)
    require(values[condition].value_or(0) != 0, condition);
  int64_t threads = 1;
  for (const auto [blocks, extent, most] : llvm::zip_equal(launch_.grid, launch_.block, mostBlocks)) {
    const bool isLimited = launch_.kind != Launch::Kind::Iterations;
    require(values[blocks].value_or(0) >= 1 && values[blocks] <= (isLimited ? most : INT32_MAX), blocks);
    require(values[extent].value_or(0) >= 1, extent);
    threads *= std::clamp<int64_t>(values[extent].value_or(1), 1, gpu::maxBlockThreads + 1);
  }
  require(threads <= gpu::maxBlockThreads, launch_.block);
  if (const std::optional<Term>& bytes = launch_.dynamicBytes)
    require(values[*bytes].value_or(0) >= 0, *bytes);
  for (const Buffer& buffer : launch_.buffers)
    if (buffer.bytes && !launch_.terms.constantOf(*buffer.bytes))
      require(values[*buffer.bytes].value_or(1) >= 1, *buffer.bytes);
  return objections;
}

std::vector<int64_t> Scenarios::candidatesAgainst(llvm::ArrayRef<Term> objected, const Choice& values) const {
  llvm::SmallSetVector<int64_t, mostCandidates> candidates(llvm::from_range, std::array<int64_t, 5>{1, 2, 0, 8, 32});
  const std::vector<Term> parts = launch_.terms.partsOf(objected);
  for (const Term part : llvm::reverse(parts))
    if (const Terms::Node& node = launch_.terms.nodes[part]; node.isComparison())
      for (const Term side : {node.left, node.right})
        if (const int64_t value = values[side].value_or(0);
            value > -largestSize && value < largestSize && candidates.size() < mostCandidates)
          candidates.insert_range(std::array{value, value + 1, value - 1});
  candidates.insert_range(std::array{plainSize * 4, plainSize * 64});
  return {candidates.begin(), candidates.end()};
}

std::optional<Choice> Scenarios::repaired(Choice choice, std::vector<Term> kept, unsigned detoursLeft) const {
  choice = settled(std::move(choice));
  for (Objections objections = objectionsTo(choice); !objections.empty(); objections = objectionsTo(choice)) {
    std::vector<Term> objected;
    for (const llvm::ArrayRef<Term> terms : objections)
      llvm::append_range(objected, terms);
    const std::vector<int64_t> candidates = candidatesAgainst(objected, choice);
    size_t fewest = objections.size();
    std::optional<Choice> best;
    std::vector<std::pair<Term, Choice>> detours;
    std::vector<Term> free = launch_.terms.inputsOf(objected);
    std::erase_if(free, [&](Term input) { return llvm::is_contained(kept, input); });
    for (const Term input : free)
      for (const int64_t candidate : candidates) {
        Choice tried = choice;
        tried[input] = candidate;
        tried = settled(std::move(tried));
        const Objections left = objectionsTo(tried);
        if (left.size() < fewest) {
          fewest = left.size();
          best = std::move(tried);
        } else if (detoursLeft > 0 && detours.size() < mostDetoursTried &&
                   !llvm::is_contained(left, objections.front())) {
          detours.emplace_back(input, std::move(tried));
        }
      }
    if (best) {
      choice = std::move(*best);
      continue;
    }
    kept.emplace_back();
    for (auto& [input, detour] : detours) {
      kept.back() = input;
      if (std::optional<Choice> sound = repaired(std::move(detour), kept, detoursLeft - 1))
        return sound;
    }
    return std::nullopt;
  }
  return choice;
}

Scenario Scenarios::scenarioOf(const Choice& values) const {
  Scenario scenario{std::vector<Scenario::Value>(values.size())};
  for (const Input& input : inputs_)
    scenario.values[input.term].isStandIn = input.role == Role::StandIn;
  // Whichever way such a test goes, the grid that it chooses is a real one.
  const std::vector<Term> ofGrid = launch_.terms.partsOf(launch_.grid, Terms::Reach::UpToComparisons);
  for (auto [term, node, number, value] : llvm::enumerate(launch_.terms.nodes, values, scenario.values)) {
    value.number = number;
    if (node.hasOperands() && !std::ranges::binary_search(ofGrid, term))
      value.isStandIn = scenario.values[node.left].isStandIn || scenario.values[node.right].isStandIn;
  }
  return scenario;
}

std::optional<Scenario> Scenarios::first() const { return first_ ? std::optional(scenarioOf(*first_)) : std::nullopt; }

int64_t Scenarios::roomyRow() const {
  int64_t longest = plainSize;
  const auto cover = [&](int64_t size) { longest = std::max(longest, std::min(size, largestSize / 2)); };
  const auto valueOf = [&](Term term) { return first_.value()[term].value_or(0); };
  for (const auto [blocks, extent] : llvm::zip_equal(launch_.grid, launch_.block))
    cover(valueOf(blocks) * valueOf(extent));
  for (const Input& input : inputs_)
    cover(valueOf(input.term));
  return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(2 * longest)));
}

std::vector<Challenge> Scenarios::challenges() const {
  if (!first_)
    return {};
  std::vector<Challenge> challenges;
  std::vector<Choice> tried{*first_};
  const auto add = [&](Choice choice, std::vector<Term> kept, bool hidesRaces) {
    const std::optional<Choice> sound = repaired(std::move(choice), std::move(kept), /*detoursLeft=*/1);
    if (!sound || llvm::is_contained(tried, *sound))
      return;
    tried.push_back(*sound);
    challenges.push_back({scenarioOf(*sound), hidesRaces});
  };
  // A shape that could not be followed may well have one row, or be a single block.
  for (const bool keepsRow : {true, false}) {
    Choice choice = *first_;
    for (const Input& input : inputs_)
      if (input.isBareExtent && input.term != launch_.block[0] && !(keepsRow && input.term == launch_.grid[0]))
        choice[input.term] = 1;
    add(std::move(choice), {}, false);
  }
  // Strides and offsets grow from one to the next, in an order that is not known.
  for (const bool ascends : {true, false}) {
    Choice choice = *first_;
    int64_t size = plainSize;
    for (size_t place = 0; place < inputs_.size(); ++place)
      if (const Input& input = inputs_[ascends ? place : inputs_.size() - 1 - place]; input.role == Role::StandIn)
        choice[input.term] = size = std::min(size * 16, largestSize);
    add(std::move(choice), {}, false);
  }
  for (const int64_t size : {int64_t{1} << 16, smallSize, int64_t{1}}) {
    Choice choice = *first_;
    for (const Input& input : inputs_)
      if (input.role == Role::StandIn || (size < plainSize && input.role != Role::BlockSize))
        choice[input.term] = size;
    add(std::move(choice), {}, size < plainSize);
  }
  const int64_t row = roomyRow();
  for (const Input& input : inputs_) {
    const auto change = [&](std::initializer_list<int64_t> others, bool hidesRaces) {
      for (const int64_t other : others) {
        Choice choice = *first_;
        choice[input.term] = other;
        add(std::move(choice), {input.term}, hidesRaces);
      }
    };
    if (input.isBareExtent && input.term != launch_.block[0])
      change({1}, false);
    if (input.role == Role::BlockSize) {
      change({32, 64, 128, 256, 512, 1024, 16, 8}, false);
    } else if (input.role == Role::StandIn) {
      // The largest may make an address overflow, and then shows nothing.
      change({row, std::min(row * row, largestSize), largestSize}, false);
      change({0, 1, 2, 3, smallSize}, true);
    } else {
      change({(*first_)[input.term].value_or(1) * 5}, false);
      change({smallSize, 2}, true);
    }
  }
  return challenges;
}

} // namespace gpuls::runs
