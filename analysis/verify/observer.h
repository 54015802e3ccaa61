#pragma once

#include "analysis/runs/verdict.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <memory>

namespace llvm {
class Instruction;
class Type;
} // namespace llvm

// The threads of a block run in step, so an event is one instruction as all its threads carry it out. A thread's
// `lane` is its rank in the block, and `lane / Question::lanes` its warp. The iterations of a parallel loop run in
// batches that are told as blocks; each warp of a batch has consecutive iterations of the innermost loop.
namespace gpuls::verify {

/// What every event has.
struct Occurrence {
  /// In the prepared kernel, where calls are inlined and locals promoted. It outlives the observer.
  const llvm::Instruction* instruction = nullptr;
  runs::Site site = 0;
  /// How many like it this one stands for, with the blocks and the trips of loops that were not run.
  double weight = 1;
  /// The weight rests on a stand-in, or on a loop whose number of trips is unknown.
  bool isWeightGuessed = false;
};

struct LaneAccess {
  /// In bytes from the start of the memory, if the address is known.
  int64_t offset = 0;
  /// Tells one buffer or variable from another. 0 if not even that is known.
  uint32_t memory = 0;
  uint16_t lane = 0;
  runs::Space space = runs::Space::Global;
  bool isParameter = false;
  bool isKnown = false;
  bool restsOnStandIn = false;
  /// False in a branch on unknown data, of which both sides are run.
  bool isCertain = false;
};

/// A load, a store or an atomic. A `memcpy` gives a read and a write. A parameter that all threads read alike is not
/// told.
struct AccessEvent : Occurrence {
  runs::Step::Kind kind = runs::Step::Kind::Read;
  uint32_t bytes = 0;
  /// In ascending order of lanes.
  llvm::ArrayRef<LaneAccess> lanes;
};

/// Floating-point arithmetic, a conversion between precisions, or a call of maths. One of a vector is told for each
/// element.
struct ArithmeticEvent : Occurrence {
  /// The scalar type of its result.
  const llvm::Type* precision = nullptr;
  uint32_t certainThreads = 0;
  uint32_t uncertainThreads = 0;
};

/// Watches the first run of a launch.
class Observer {
public:
  virtual ~Observer() = default;

  /// `weight` is how many like it the block stands for.
  virtual void beginBlock(double weight) = 0;
  virtual void access(const AccessEvent& event) = 0;
  virtual void arithmetic(const ArithmeticEvent& event) = 0;
  virtual void endBlock() = 0;
  /// All weights are to be multiplied by `scale`, which is above 1 if the budget left out blocks of the sample.
  virtual std::vector<runs::Traffic> finish(double scale) = 0;
};

/// May give null, for a launch that is not to be watched.
using ObserverFactory = llvm::function_ref<std::unique_ptr<Observer>(const runs::Launch&, const runs::Scenario&)>;

} // namespace gpuls::verify
