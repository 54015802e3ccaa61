#pragma once

#include "analysis/hip/host/callees.h"
#include "analysis/hip/host/kernel_uses.h"
#include "analysis/hip/host/objects.h"
#include "analysis/hip/host/zero_sizes.h"

#include <list>

namespace gpuls::hip {

/// What all the functions of a file share.
struct FileFacts {
  Program& program;
  const Unknowns& unknowns;
  Callees callees;
  KernelUses kernels;
  LoopChanges loopChanges;
};

/// Without the parentheses, conversions and marks that change nothing of what it gives.
const Expr& unwrapped(const Expr& expression);

/// Goes through a host function once, in the order in which it runs, and into the functions that it calls.
/// Integers, streams and pointers to variables are worked out on the way. Pointers to data become places, which the
/// rules follow. Every call of HIP's runtime is taken to succeed.
class Translator {
public:
  explicit Translator(FileFacts& facts);

  /// The result holds only if `FileFacts::loopChanges` has not grown meanwhile.
  HostCode translate(const FunctionDecl& function);

private:
  using Amount = host::Amount;
  using Kind = host::Access::Kind;

  /// Arrays of handles and loops over them are gone through element by element up to this length.
  static constexpr int64_t maxElements = 8;

  struct Argument {
    /// The address, unless it is a scalar that is passed by value.
    Value value;
    const Expr* expression = nullptr;
  };
  struct Call {
    /// Null for a destructor that runs by itself.
    const Expr* expression = nullptr;
    const FunctionDecl* callee = nullptr;
    std::optional<Value> self;
    llvm::SmallVector<Argument, 6> arguments;
    /// Where a result of a class type goes.
    Object* result = nullptr;
  };
  /// A pointer that a launch gives to its kernel, or a device variable that the kernel names.
  struct Passed {
    DataUse use;
    Value pointer;
    /// The argument for `DataUse::count`.
    Amount count;
    const Expr* written = nullptr;
  };
  struct Scope {
    const Stmt* statement = nullptr;
    std::vector<Object*> objects;
  };
  /// The ways that meet at the end of a statement or at a label, and how many scopes are open there.
  struct Target {
    size_t scopes = 0;
    std::vector<Flow> flows;
  };
  struct Frame {
    const FunctionDecl* function = nullptr;
    llvm::DenseMap<const ValueDecl*, Value> addresses;
    Value self;
    Object* result = nullptr;
    /// A header that it needs is missing, so Clang may have dropped or guessed some of its statements.
    bool lacksHeader = false;
    Target returns;
    Target* breaks = nullptr;
    Target* continues = nullptr;
    llvm::DenseMap<const Stmt*, std::vector<Flow>> labels;
  };

  // translator.cpp: frames, scopes and variables
  Frame& frame() { return frames_.back(); }
  void at(const Stmt& node);
  bool hasRoom() const;
  bool canFollow(const FunctionDecl* definition);
  Value follow(const FunctionDecl& definition, const Call& call);
  void bindParameter(const ParmVarDecl& parameter, const Value& argument);
  void bindCaptures(const CXXRecordDecl& closure);
  void runBody(const FunctionDecl& definition);
  void openScope(const Stmt* statement) { scopes_.push_back({statement}); }
  void closeScope();
  void unwindTo(size_t scopes);
  Object& addToScope(Object& object);
  Object& temporary(QualType type);
  Value constantAt(QualType type, const Value& value);
  void declare(const VarDecl& variable);
  Value addressOf(const VarDecl& variable);
  Object& makeOuter(const VarDecl& variable);

  // unknown_code.cpp
  Value giveUpOn(const Stmt& node);
  void callUnknownCode(llvm::StringRef name, bool reachesGlobals = true);
  bool skipIfGuessed(const Stmt& statement);
  void skipDropped(const CompoundStmt& block, const Stmt* previous, const Stmt* next);
  void giveUpOnText(Location place);

  // statements.cpp
  void run(const Stmt* statement);
  void runParts(const Stmt* block);
  void runInScope(const Stmt& statement);
  void runIf(const IfStmt& branch);
  void runSwitch(const SwitchStmt& selection);
  void runFor(const ForStmt& loop);
  void runRangeFor(const CXXForRangeStmt& loop);
  void runTrip(const Stmt* body, Target& breaks);
  void mayBeSkipped(Flow skipped, Target& breaks);
  void repeat(const Stmt& loop, llvm::function_ref<Flow()> tripAndTest, Target& breaks);
  void runReturn(const ReturnStmt& statement);
  void runGoto(const GotoStmt& statement);
  void jumpTo(Target& target);
  void arrive(std::vector<Flow>& flows);

  // expressions.cpp
  Value evaluate(const Expr* expression);
  Value evaluateLeaf(const Expr& expression);
  Value evaluateName(const DeclRefExpr& name);
  Value evaluateMember(const MemberExpr& member);
  Value evaluateCast(const CastExpr& conversion);
  Value evaluateChoice(const ConditionalOperator& choice);
  Value evaluateBlock(const StmtExpr& block);
  /// Goes on where the condition holds, and gives the way on which it does not.
  Flow test(const Expr* condition);
  Flow testValue(const Value& value, QualType type);

  // operators.cpp
  Value evaluateUnary(const UnaryOperator& operation);
  Value evaluateBinary(const BinaryOperator& operation);
  Value assign(const BinaryOperator& assignment);
  Value step(const Value& address, QualType type, const Amount& by, bool givesOld);
  Value combine(BinaryOperatorKind operation, const Value& left, QualType leftType, const Value& right,
                QualType rightType);
  Amount calculate(BinaryOperatorKind operation, const Amount& left, const Amount& right);
  static std::optional<bool> compare(BinaryOperatorKind operation, const Value& left, const Value& right,
                                     QualType type);
  Value fitted(const Value& value, QualType type) const;
  static Kind kindOfWrite(const Expr* value);

  // construction.cpp
  void initialise(Object& object, const Expr* value);
  void construct(Object& object, const Expr& value);
  void constructWith(Object& object, const CXXConstructExpr& construction);
  void constructFromList(Object& object, llvm::ArrayRef<Expr*> values, const Expr* filler);
  void constructClosure(Object& object, const LambdaExpr& lambda);
  void runInitialisers(const CXXConstructorDecl& constructor);
  void startPointers(Object& object, QualType type);
  void copyObject(const Value& target, const Value& source, QualType type);
  void copyParts(Object& target, Object& source, QualType type);
  Value evaluateNew(const CXXNewExpr& allocation);
  void deleteAt(const Value& pointer, QualType type);
  void destroy(Object& object);
  void destroyAs(Object& object, const CXXRecordDecl& record);

  // calls.cpp
  Value evaluateCall(const CallExpr& expression, Object* result = nullptr);
  Value perform(const Call& call);
  const FunctionDecl* definitionFor(const Call& call) const;
  Value callUnknown(const Call& call, bool reachesGlobals = true);
  Value resultOfUnknown(const Call& call);
  void hand(const Argument& argument, bool mayKeep);
  Value valueOf(const Argument& argument);
  Amount integerAt(const Call& call, size_t index);
  Value allocate(QualType pointer, host::Memory memory, const Amount& bytes, bool isFilled);

  // library_calls.cpp
  Value callLibrary(const Call& call, llvm::StringRef name);
  std::optional<Value> callUtility(const Call& call, llvm::StringRef name);
  std::optional<Value> callAlgorithm(const Call& call, llvm::StringRef name);
  std::optional<Value> callIterator(const Call& call);
  void swap(const Value& left, const Value& right, QualType type);

  // containers.cpp
  std::optional<Value> callContainer(const Call& call, llvm::StringRef name, const Value& container, QualType type);
  std::optional<Value> changeVector(const Call& call, llvm::StringRef name, Object& vector);
  Amount lengthAt(const Value& container, QualType type);
  void constructVector(Object& vector, const Call& call);
  void resize(Object& vector, const Amount& length, Kind fill);
  void moveVector(Object& target, Object& source);

  // smart_pointers.cpp
  std::optional<Value> callSmartPointer(const Call& call, llvm::StringRef name, Object& owner);
  void constructSmartPointer(Object& owner, const Call& call);
  Object& pointerOf(Object& owner);
  void takeOver(Object& owner, Object& source);
  void reset(Object& owner, const Value& pointer);

  // runtime_calls.cpp
  Value callRuntime(const Call& call, llvm::StringRef name);
  bool manageMemory(const Call& call, llvm::StringRef name);
  bool manageStreams(const Call& call, llvm::StringRef name);
  void callOtherRuntime(const Call& call, llvm::StringRef name);
  host::Stream streamOf(const Value& handle) const;
  host::Stream streamAt(const Call& call, std::optional<size_t> index);

  // device_work.cpp
  bool copy(const Call& call, llvm::StringRef name);
  bool fill(const Call& call, llvm::StringRef name);
  host::Region regionOf(const Value& pointer, const Expr& written, const Amount& bytes, bool isWritten);
  void noteDeviceMemory(const Value& pointer);
  bool isCaptured(const host::Stream& stream, llvm::ArrayRef<host::Region> regions);

  // launching.cpp
  void launchWithChevrons(const CUDAKernelCallExpr& expression);
  bool launchWithArray(const Call& call, llvm::StringRef name);
  void launch(const FunctionDecl* kernel, llvm::ArrayRef<Argument> arguments, const host::Stream& stream);
  void addUsesByBody(const FunctionDecl& kernel, llvm::ArrayRef<Argument> arguments, host::Launch& work);
  void addUsesBySignature(const FunctionDecl& kernel, llvm::ArrayRef<Argument> arguments, host::Launch& work);
  void addIntegers(const ValueDecl& name, const Value& value, KnownIntegers& integers);
  void addPassedParts(Object& object, const KernelInput& input, const Expr& written, std::vector<Passed>& passed);
  void addUse(const Passed& passed, host::Launch& work);

  FileFacts& facts_;
  Program& program_;
  const ASTContext& ast_;
  Timeline timeline_;
  Objects objects_;
  ZeroSizes zeroSizes_;
  std::list<Frame> frames_;
  std::vector<Scope> scopes_;
  /// Globals, and the locals of functions around a lambda.
  llvm::DenseMap<const VarDecl*, Object*> outer_;
  /// Operations that an amount cannot express. The same one on the same operands gives the same input.
  std::vector<std::tuple<BinaryOperatorKind, Amount, Amount, Amount>> calculations_;
  size_t steps_ = 0;
  bool followsCalls_ = false;
  bool isCapturing_ = false;
  bool hasNonBlockingStream_ = false;
  /// `main` returns, so no handle is lost any more.
  bool isEnding_ = false;
};

} // namespace gpuls::hip
