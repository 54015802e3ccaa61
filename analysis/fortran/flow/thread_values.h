#pragma once

#include "analysis/fortran/sema/file_analysis.h"

// How the value of an expression varies over the threads of a block.
namespace gpuls::fortran {

/// The x, y or z of the built-in `variable%x`; empty for anything else.
Name axisOf(const Value& written, llvm::StringRef variable);
bool isOperation(const Value& value, Operator op);
/// Whether the test holds for a comparison read from either side.
bool eitherWay(const Value& comparison, llvm::function_ref<bool(const Value&, Operator, const Value&)> test);

/// The threads of a block that pass a test which others fail.
struct Subset {
  /// What parts them, as in `Spread`. Nothing if it is not known that they are parted.
  uint8_t sources = 0;
  /// It picks threads by `==` alone.
  bool isSparse = false;

  bool operator==(const Subset&) const = default;
};

/// A value in all the threads of a block. The default is the same in all.
struct Spread {
  /// In the order of `join`.
  enum class Kind : uint8_t { Same, Differs, Unknown };
  /// Bits 0 to 2 of `sources` stand for the axes of `threadIdx`.
  static constexpr uint8_t fromData = 8;

  Kind kind = Kind::Same;
  /// What makes it differ.
  uint8_t sources = 0;
  /// Set if it is exactly one axis of `threadIdx`, plus this.
  std::optional<int32_t> offset;
  /// The axes of `blockDim` whose product it is, as bits.
  uint8_t blockExtent = 0;
  /// It is worked out from `blockDim`.
  bool followsBlock = false;
  /// No thread has less.
  std::optional<int32_t> least;
  /// For a comparison or a logical operation.
  Subset whenTrue;
  Subset whenFalse;

  static Spread unknown() { return {Kind::Unknown}; }
  static Spread differing(uint8_t sources) { return {Kind::Differs, sources}; }

  bool isSame() const { return kind == Kind::Same; }
  bool differs() const { return kind == Kind::Differs; }
  /// The threads in which a logical has that value.
  Subset where(bool outcome) const { return differs() ? Subset{sources} : outcome ? whenTrue : whenFalse; }
  /// Returns whether it changed.
  bool join(const Spread& other);
  bool operator==(const Spread&) const = default;
};

/// Works out the spread of expressions from that of variables and of the user's functions.
class SpreadEvaluator {
public:
  virtual ~SpreadEvaluator() = default;

  Spread of(const Value& value);
  /// Of the number of trips of a counted DO.
  Spread ofTrips(const Action& loop);
  /// Whether a DO WHILE may take every thread as far, though its counter differs.
  bool stridesEvenly(const Action& loop);

protected:
  virtual Spread ofVariable(const Symbol& variable) = 0;
  virtual Spread ofResult(const Value& call) = 0;

private:
  /// Threads that stride over a range which was made to fit the block all take as many trips.
  bool mayFitBlock(const Value& bound);
  Spread ofDesignator(const Value& designator);
  Spread ofCall(const Value& call);
  Spread ofOperation(const Value& operation);
};

} // namespace gpuls::fortran
