#pragma once

#include "analysis/fortran/sema/memory.h"
#include "analysis/fortran/sema/type.h"
#include "analysis/fortran/syntax/nesting.h"

namespace gpuls::fortran {

struct Scope;
struct Unit;
struct Value;
using SymbolList = llvm::ArrayRef<const Symbol*>;
using ValueList = llvm::ArrayRef<const Value*>;

enum class SymbolKind : uint8_t {
  /// Also a data component, and a name that is only typed, which a reference may show to be a function.
  Variable,
  /// Also an enumerator or a type parameter.
  Constant,
  /// Of ASSOCIATE, SELECT TYPE or SELECT RANK; `value` is its selector.
  Associate,
  /// Also an external, a dummy procedure or a procedure pointer.
  Procedure,
  StatementFunction,
  Binding,
  Generic,
  DerivedType,
  Namelist,
  /// A module, submodule, program or block data.
  Unit,
};

enum class Shape : uint8_t {
  Scalar,
  Explicit,
  AssumedSize,
  /// Also the deferred shape of an allocatable or a pointer.
  AssumedShape,
  AssumedRank,
};

constexpr int8_t unknownRank = -1;
constexpr int8_t maxRank = 15;

/// Each is null if it is not written.
struct Bounds {
  const Value* lower = nullptr;
  const Value* upper = nullptr;
};

/// The checks that `!dir$ ignore_tkr` lifts for a dummy.
struct IgnoredChecks {
  bool type : 1 = false;
  bool kind : 1 = false;
  bool rank : 1 = false;
  bool memory : 1 = false;
  bool contiguity : 1 = false;
};

/// A stretch of a statement in the file of the symbol's unit.
struct Site {
  StatementIndex statement = noStatement;
  Span span;

  bool valid() const { return statement != noStatement; }
};

struct Symbol {
  SymbolKind kind = SymbolKind::Variable;
  Name name;
  llvm::StringRef spelling;
  /// The name in its type declaration, or else where it is first declared.
  Location location;
  Site site;
  /// Null for a top-level unit.
  const Scope* owner = nullptr;
  /// What a unit, a procedure or a type opens.
  const Scope* scope = nullptr;
  Attributes attributes;

  // Data, and the result of a function with an implicit interface.
  Type type;
  int8_t rank = 0;
  Shape shape = Shape::Scalar;
  llvm::ArrayRef<Bounds> bounds;
  const Value* length = nullptr;
  /// The initial value.
  const Value* value = nullptr;
  /// With the implicit DEVICE of a device procedure's own data, but without the effect of a memory mode.
  Memory memory = Memory::Host;
  /// Where its CUDA data attribute is written.
  Site memorySite;
  IgnoredChecks ignored;

  // Procedures.
  Space space = Space::Host;
  /// The procedure whose dummies and result this one has: itself, or the one that it names. Null if implicit.
  const Symbol* interface = nullptr;
  /// An alternate return is null.
  SymbolList dummies;
  const Symbol* result = nullptr;
  /// The dummy that PASS names.
  Name passed;
  /// The operands of `launch_bounds`, then of `cluster_dims`.
  ValueList launchBounds;
  ValueList clusterDims;

  // Generics and types.
  SymbolList specifics;
  /// The specific procedure or derived type that has the generic's name.
  const Symbol* shadowed = nullptr;
  const Symbol* parentType = nullptr;
  /// Of a derived type; zero if unknown.
  uint32_t byteSize = 0;
  uint8_t alignment = 1;

  /// A broken, repeated or missing declaration leaves something about it in doubt.
  bool doubtful : 1 = false;
  bool isDummy : 1 = false;
  bool isResult : 1 = false;
  bool hasDeclaredType : 1 = false;
  /// In its declaration or by DATA.
  bool initialised : 1 = false;
  /// OpenACC or OpenMP gives it a device copy or device code.
  bool offloaded : 1 = false;
  /// Only while its unit is being built.
  bool incomplete : 1 = false;

  bool has(Attribute attribute) const { return attributes.has(attribute); }
  bool isData() const { return kind <= SymbolKind::Associate; }
  bool isAllocatableOrPointer() const { return attributes.hasAny({Attribute::Allocatable, Attribute::Pointer}); }
  bool hasMemoryAttribute() const { return memorySite.valid() && hasAttribute(memory); }
  bool isComponent() const;
  bool isBuiltin() const;
  /// An ENTRY of an external procedure, whose name is global although the procedure holds it.
  bool isExternalEntry() const;
  /// The top-level unit that declares it, or that it is.
  const Unit& unit() const;
};

} // namespace gpuls::fortran
