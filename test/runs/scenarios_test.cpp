#include "analysis/runs/scenarios.h"

#include "analysis/runs/judge.h"
#include "test/runs/launches.h"

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

using namespace runs;
using enum Operator;

/// What the term is in the first run, and in each challenge.
std::vector<int64_t> valuesOf(const Launch& launch, Term term) {
  const Scenarios scenarios(launch);
  REQUIRE(scenarios.first());
  std::vector<int64_t> values{scenarios.first()->values[term].number.value()};
  for (const Challenge& challenge : scenarios.challenges())
    values.push_back(challenge.scenario.values[term].number.value());
  return values;
}

/// The faults that stay, of a kernel that has the fault whenever `shows` holds.
size_t witnessesOf(const Launch& launch, const std::function<bool(const Scenario&)>& shows,
                   const Fault& fault = {.kind = Fault::Kind::Subscript, .step = {.site = 1}}) {
  const auto run = [&](const Launch&, const Scenario& scenario, Purpose) {
    RunResult result{.reached = {1, 2}};
    if (shows(scenario))
      result.faults.push_back(fault);
    return result;
  };
  return judge({.launches = {launch}}, run).witnesses.size();
}

TEST_CASE("terms fold constants, are shared, and have no value where the host would fail") {
  TestLaunch launch;
  const Term n = launch.terms.input("n");
  CHECK(launch.terms.constantOf(launch.with(launch.number(7), DivideUp, 2)) == 4);
  CHECK(launch.roundedUp(n) == launch.roundedUp(n));
  CHECK(launch.terms.input("n") != n);
  const Term byZero = launch.with(n, Divide, 0);
  const Term tooLarge = launch.with(n, Multiply, INT64_MAX);
  std::vector<std::optional<int64_t>> values(launch.terms.nodes.size(), 2);
  launch.terms.evaluate(values);
  CHECK(!values[byZero]);
  CHECK(!values[tooLarge]);
  CHECK(launch.terms.inputsOf(byZero) == std::vector{n});
}

TEST_CASE("a grid that rounds up gets a size that leaves its last block partly filled") {
  TestLaunch launch;
  const Term n = launch.terms.input("n");
  const Term whole = launch.with(n, Divide, 256);
  switch (GENERATE(0, 1, 2, 3)) {
  case 0: launch.grid[0] = launch.roundedUp(n); break;
  case 1: launch.grid[0] = launch.with(n, DivideUp, 256); break;
  case 2: launch.grid[0] = launch.with(launch.with(launch.with(n, Subtract, 1), Divide, 256), Add, 1); break;
  default: launch.grid[0] = launch.terms.apply(Add, whole, launch.with(launch.with(n, Remainder, 256), NotEqual, 0));
  }
  for (const int64_t size : valuesOf(launch, n))
    CHECK(size % 256 != 0);
  CHECK(valuesOf(launch, n).front() > 512);
}

TEST_CASE("a grid that rounds down gets only multiples, of each block that is tried") {
  TestLaunch launch;
  const Term n = launch.terms.input("n");
  launch.block[0] = launch.terms.input("threads");
  launch.grid[0] = launch.with(launch.terms.apply(Divide, n, launch.block[0]), Max, 1);
  const std::vector<int64_t> leftOver = valuesOf(launch, launch.terms.apply(Remainder, n, launch.block[0]));
  CHECK(leftOver.size() > 4);
  CHECK(leftOver == std::vector<int64_t>(leftOver.size(), 0));
}

TEST_CASE("every choice meets the conditions around the launch, and the limits of a block") {
  TestLaunch launch;
  const Term n = launch.terms.input("n");
  const Term mode = launch.terms.input("mode");
  launch.block = {launch.terms.input("x"), launch.terms.input("y"), launch.number(1)};
  launch.conditions = {launch.with(n, Less, 33), launch.with(mode, Equal, 7)};
  const Term threads = launch.terms.apply(Multiply, launch.block[0], launch.block[1]);
  CHECK(std::ranges::max(valuesOf(launch, n)) < 33);
  CHECK(llvm::all_of(valuesOf(launch, mode), [](int64_t value) { return value == 7; }));
  CHECK(std::ranges::max(valuesOf(launch, threads)) <= 1024);
}

TEST_CASE("a block that is the size, up to a cap, gets a size above the cap") {
  TestLaunch launch;
  const Term n = launch.terms.input("n");
  const Term block = launch.block[0] = launch.with(n, Min, 256);
  const bool roundsUp = GENERATE(true, false);
  launch.grid[0] =
      launch.terms.apply(Divide, roundsUp ? launch.with(launch.terms.apply(Add, n, block), Subtract, 1) : n, block);
  for (const int64_t size : valuesOf(launch, n)) {
    CHECK(size > 256);
    CHECK((size % 256 != 0) == roundsUp);
  }
}

TEST_CASE("a size that must be a multiple is one, though the grid rounds up") {
  TestLaunch launch;
  const Term n = launch.terms.input("n");
  launch.grid[0] = launch.roundedUp(n);
  launch.conditions = {launch.with(launch.with(n, Remainder, 256), Equal, 0)};
  for (const int64_t size : valuesOf(launch, n))
    CHECK(size % 256 == 0);
}

TEST_CASE("a share of a size is a whole number, and need not fill its blocks") {
  TestLaunch launch;
  const Term total = launch.terms.input("total");
  const Term share = launch.with(total, Divide, 512);
  launch.grid[0] = launch.roundedUp(share);
  for (const int64_t size : valuesOf(launch, total)) {
    CHECK(size % 512 == 0);
    CHECK(size / 512 % 256 != 0);
  }
}

TEST_CASE("a number that only chooses between sizes is no size, and may have to equal another") {
  TestLaunch launch;
  const Term n = launch.terms.input("n");
  const Term direction = launch.terms.input("direction");
  const Term other = launch.terms.input("other");
  launch.grid[0] = launch.roundedUp(launch.terms.apply(Multiply, launch.with(direction, Equal, 3), n));
  launch.conditions = {launch.terms.apply(Equal, direction, other)};
  CHECK(valuesOf(launch, other).front() == 3);
  CHECK(!Scenarios(launch).first()->values[launch.grid[0]].isStandIn);
}

TEST_CASE("a launch that cannot be reached is not run") {
  TestLaunch launch;
  const Term n = launch.terms.input("n");
  launch.conditions = {launch.with(n, Equal, 1), launch.with(n, Equal, 2)};
  unsigned runs = 0;
  const Verdict verdict = judge({.launches = {launch}}, [&](const Launch&, const Scenario&, Purpose) {
    ++runs;
    return RunResult();
  });
  CHECK(runs == 0);
  CHECK(verdict.verified == gpu::Verified::No);
}

TEST_CASE("a fault stays only if it does not hang on a number that the program leaves open") {
  TestLaunch launch;
  const Term n = launch.terms.input("n");
  const Term extent = launch.terms.input("lda");
  launch.grid[0] = launch.roundedUp(n);
  const Term threads = launch.with(launch.grid[0], Multiply, 256);
  const auto exceeds = [](Term one, Term other) {
    return [=](const Scenario& scenario) { return scenario.values[one].number > scenario.values[other].number; };
  };
  CHECK(witnessesOf(launch, exceeds(threads, n)) == 1);
  CHECK(witnessesOf(launch, exceeds(n, extent)) == 0);
  CHECK(witnessesOf(launch, exceeds(extent, launch.number(32))) == 0);
}

TEST_CASE("few trips or blocks do not excuse a race, unless the extent is one that could not be followed") {
  TestLaunch launch;
  const Fault race{.kind = Fault::Kind::Race, .step = {.site = 1}, .other = {.site = 2}};
  const auto isAboveOne = [](Term term) {
    return [=](const Scenario& scenario) { return scenario.values[term].number > 1; };
  };
  const Term tiles = launch.terms.input("tiles");
  launch.grid[0] = launch.roundedUp(launch.terms.input("n"));
  launch.grid[1] = launch.terms.input("grid%y");
  CHECK(witnessesOf(launch, isAboveOne(tiles), race) == 1);
  const Step ofScalar{.site = 1, .kind = Step::Kind::Write, .offset = 0};
  const Step ofElement{.site = 1, .kind = Step::Kind::Write, .subscripts = {33}, .offset = 128};
  CHECK(witnessesOf(launch, isAboveOne(tiles), {.step = ofScalar, .other = ofScalar}) == 1);
  CHECK(witnessesOf(launch, isAboveOne(tiles), {.step = ofElement, .other = ofElement}) == 0);
  CHECK(witnessesOf(launch, isAboveOne(launch.grid[0]), race) == 1);
  CHECK(witnessesOf(launch, isAboveOne(launch.grid[1]), race) == 0);
  CHECK(witnessesOf(launch, isAboveOne(launch.grid[0])) == 0);
  launch.grid[2] = launch.terms.input("grid%z");
  const auto hasPlanes = [&](const Scenario& scenario) {
    return isAboveOne(launch.grid[1])(scenario) || isAboveOne(launch.grid[2])(scenario);
  };
  CHECK(witnessesOf(launch, hasPlanes, race) == 0);
}

TEST_CASE("a kernel that gets the lesser of a size and a tile is also run with half a tile") {
  TestLaunch launch;
  const Term count = launch.with(launch.terms.input("n"), Min, 64);
  const auto isShort = [=](const Scenario& scenario) { return scenario.values[count].number < 64; };
  const auto isOdd = [=](const Scenario& scenario) { return *scenario.values[count].number % 2 != 0; };
  CHECK(witnessesOf(launch, isShort) == 0);
  launch.parameters = {{Datum::Kind::Integer, count}};
  CHECK(witnessesOf(launch, isShort) == 1);
  CHECK(witnessesOf(launch, isOdd) == 0);
}

TEST_CASE("a leading dimension is also tried with a value that is large enough, and does not overflow") {
  TestLaunch launch;
  const Term rows = launch.terms.input("m");
  const Term leading = launch.terms.input("lda");
  const Term column = launch.terms.input("j");
  launch.grid[0] = launch.with(launch.with(rows, Add, 1023), Divide, 1024);
  const auto run = [&](const Launch&, const Scenario& scenario, Purpose) {
    const auto valueOf = [&](Term term) { return scenario.values[term].number.value(); };
    if (valueOf(leading) * (valueOf(column) + 200) > INT32_MAX)
      return RunResult();
    RunResult result{.reached = {1, 2}};
    if (valueOf(leading) < valueOf(rows))
      result.faults.push_back({.kind = Fault::Kind::Race, .step = {.site = 1}, .other = {.site = 2}});
    return result;
  };
  CHECK(judge({.launches = {launch}}, run).witnesses.empty());
}

TEST_CASE("numbers with which a racing access overruns say nothing about the race") {
  TestLaunch launch;
  const Term n = launch.terms.input("n");
  launch.grid[0] = launch.roundedUp(n);
  const Site overrun = GENERATE(1, 3);
  const auto run = [&](const Launch&, const Scenario&, Purpose purpose) {
    const Fault race{.kind = Fault::Kind::Race, .step = {.site = 1}, .other = {.site = 2}};
    const Fault other{.kind = Fault::Kind::Subscript, .step = {.site = overrun}};
    return RunResult{{purpose == Purpose::Record ? race : other}, {1, 2, 3}};
  };
  CHECK(judge({.launches = {launch}}, run).witnesses.size() == (overrun == 1 ? 1 : 0));
}

TEST_CASE("with no launch and no block in sight, only shared memory can race") {
  TestLaunch launch;
  launch.kind = Launch::Kind::Implied;
  const auto racesIn = [&](Space space) {
    return witnessesOf(launch, [](const Scenario&) { return true; },
                       {.step = {.site = 1}, .other = {.site = 2}, .space = space});
  };
  CHECK(racesIn(Space::Global) == 1);
  launch.block[0] = launch.terms.input("");
  CHECK(racesIn(Space::Global) == 0);
  CHECK(racesIn(Space::Shared) == 1);
}

TEST_CASE("the verdict says how much was run") {
  TestLaunch launch;
  const auto verdictWith = [&](const std::string& shortfall) {
    return judge({.launches = {launch}},
                 [&](const Launch&, const Scenario&, Purpose) { return RunResult{.shortfall = shortfall}; });
  };
  CHECK(verdictWith("").verified == gpu::Verified::Run);
  CHECK(verdictWith("too long").verified == gpu::Verified::Partly);
  CHECK(verdictWith("too long").reason == "too long");
  launch.kind = Launch::Kind::Implied;
  CHECK(verdictWith("").verified == gpu::Verified::Partly);
}

} // namespace
} // namespace gpuls::test
