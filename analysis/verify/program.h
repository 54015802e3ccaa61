#pragma once

#include "analysis/verify/operations.h"
#include "analysis/verify/value.h"

#include <stdexcept>

// A prepared kernel as a program on scalar registers. Structures and vectors take a register for each scalar.
namespace gpuls::verify {

/// The number of a register.
using Slot = uint32_t;
using BlockId = uint32_t;
inline constexpr uint32_t none = UINT32_MAX;

/// The kernel has something that cannot be run.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct MathsFunction;

struct Op {
  enum class Code : uint8_t {
    /// What LLVM's `opcode` does. `GetElementPtr` is `base + index * scale`.
    Compute,
    /// A function of all operands.
    Maths,
    /// Gives an unknown pointer a buffer of its own.
    AsPointer,
    ReadMark,
    Operation,
    UnknownCall,
    // The operands of the rest are the address, the size, each subscript with its bounds, and then the values.
    Load,
    Store,
    Atomic,
    /// The two halves of a copy.
    CopyIn,
    CopyOut,
    Fill,
  };

  Code code = Code::Compute;
  Operation operation{};
  uint8_t opcode = 0;
  /// A comparison's predicate, or an axis.
  uint8_t detail = 0;
  /// In bits, of the result and of the first operand.
  uint8_t width = 64;
  uint8_t operandWidth = 64;
  bool checksOverflow = false;
  /// An index into `Program::accesses`, or for a comparison into its loop's tests.
  uint32_t index = none;
  runs::Site site = 0;
  BlockId block = 0;
  llvm::SmallVector<Slot, 3> operands;
  llvm::SmallVector<Slot, 1> results;
  /// Null if known operands do not give a known result.
  const MathsFunction* function = nullptr;
  /// Tells one function from another in the identity of an unknown result.
  uint64_t salt = 0;
  const llvm::Instruction* source = nullptr;
  /// Set for floating-point work.
  const llvm::Type* precision = nullptr;
};

struct Access {
  struct Piece {
    uint32_t offset = 0;
    uint8_t bytes = 0;
    uint8_t width = 0;
  };

  runs::Step::Kind kind = runs::Step::Kind::Read;
  /// One for each value that is loaded or stored.
  llvm::SmallVector<Piece, 1> pieces;
  /// One for each subscript.
  llvm::SmallVector<uint32_t, 3> dimensions;
  bool isVolatile = false;
  /// It is at fault if it meets an unset value that comes to matter.
  bool needsValue = false;
  /// Even an overrun is a fault only if the value comes to matter.
  bool mayBeLeftOut = false;
  /// It is how threads signal to each other, so it races with nothing.
  bool isSignal = false;
  /// What the thread does next may be ordered after what any other has done.
  bool acquires = false;
  /// It is repeated until another thread lets this one go on, as for a lock.
  bool waits = false;
};

struct Edge {
  struct Move {
    Slot to = 0;
    Slot from = 0;
  };

  BlockId target = 0;
  llvm::SmallVector<Move, 2> moves;
};

struct Phi {
  Slot value = 0;
  /// Edges write here, and the block takes it over when it starts.
  Slot incoming = 0;
  uint8_t width = 64;
  bool isInduction = false;
};

/// Blocks are in an order in which only a loop's back edge goes backwards, and each loop is contiguous.
struct BasicBlock {
  std::vector<Phi> phis;
  std::vector<Op> ops;
  /// With two edges, the first is for true.
  Slot condition = 0;
  llvm::SmallVector<Edge, 2> edges;
  /// Where the ways from here meet again, if they do.
  BlockId join = none;
  /// The first block with a barrier that lies on any way from here.
  BlockId firstBarrier = none;
  /// The loop that starts here.
  uint32_t loop = none;
  /// Its condition only compares reals.
  bool testsReals = false;
  /// Every way from here ends in a trap.
  bool traps = false;
  /// Nothing from here on has an effect.
  bool onlyLeaves = false;
};

struct Loop {
  BlockId header = 0;
  BlockId end = 0;
  unsigned tests = 0;
  bool synchronises = false;
};

struct Variable {
  struct Field {
    uint64_t offset = 0;
    uint8_t bytes = 0;
    Value value;
  };

  std::string name;
  runs::Space space = runs::Space::Local;
  std::optional<int64_t> bytes;
  bool isDynamicShared = false;
  bool escapes = true;
  std::vector<Field> fields;
};

struct Program {
  struct Parameter {
    llvm::SmallVector<Slot, 1> slots;
    uint8_t width = 64;
    bool isPointer = false;
  };

  std::vector<BasicBlock> blocks;
  std::vector<Loop> loops;
  std::vector<Access> accesses;
  /// By the number of their object; the first is none.
  std::vector<Variable> variables{1};
  std::vector<std::string> promotedNames{1};
  std::vector<Parameter> parameters;
  std::vector<std::pair<Slot, Value>> constants;
  Slot slots = 0;
  /// A bit for each axis that the kernel reads, by the `Operation` from `ThreadIndex` to `GridSize`.
  std::array<uint8_t, 4> axesRead{};

  bool reads(Operation index, unsigned axis) const { return (axesRead[static_cast<size_t>(index)] >> axis & 1U) != 0; }
};

} // namespace gpuls::verify
