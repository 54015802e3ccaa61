#pragma once

#include "analysis/fortran/slice/slice_module.h"

namespace gpuls::fortran::slicing {

/// Writes values as standard Fortran, with constants folded and each call bound to its specific procedure.
class ExpressionWriter {
public:
  /// Names a variable, and sees to its declaration.
  using ObjectNamer = std::function<std::string(const Symbol&)>;

  /// Declares a variable of that type, and names it.
  using TemporaryMaker = std::function<std::string(const std::string& type)>;

  /// Where the following values stand.
  struct Context {
    /// What their spans refer to.
    llvm::StringRef text;
    /// Null where subscripts must stay unmarked.
    const FileAnalysis* analysis = nullptr;
    const Action* action = nullptr;
    /// Statements may be put ahead of theirs; see `takePrelude`.
    bool allowsPrelude = false;
  };

  ExpressionWriter(SliceModule& module, ObjectNamer nameObject, TemporaryMaker makeTemporary = nullptr)
      : module_(module), nameObject_(std::move(nameObject)), makeTemporary_(std::move(makeTemporary)) {}

  const Context& context() const { return context_; }
  void setContext(const Context& context) { context_ = context; }
  /// What must run ahead of the values that were written since the last call. Only a marked slice has any.
  Words takePrelude() { return std::exchange(prelude_, {}); }
  /// Gives the text for a value that is computed elsewhere, as the host computes what a loop asks about its arrays.
  void setInterceptor(std::function<std::optional<std::string>(const Value&)> intercept) {
    intercept_ = std::move(intercept);
  }

  std::string write(const Value& value);
  /// Also makes the conversions that nvfortran makes unasked, as from an integer to a logical.
  std::string writeAs(const Value& value, const Type& type);
  /// For a value from a declaration, whose spans are not of the current statement.
  std::string writeDeclared(const Value& value);
  /// For one whose last subscripts lead to no access: they are bounds, or give an address.
  std::string writeUnmarked(const Value& value);
  std::string writeList(ValueList values);
  /// The whole statement for the call of a subroutine.
  std::string writeCallStatement(const Value& call);
  /// Statements that hand over what a launch from device code would. The kernel is compiled by itself.
  std::string writeLaunch(const Action& launch);
  /// A statement that makes a pointer point to an address in an integer. `shape` is empty for a scalar.
  std::string writePointing(const std::string& address, const std::string& pointer, const std::string& shape);
  /// The array of one thread's part of a tile.
  std::string elementsOfTile(const Value& tile);
  /// A symbol's bounds, in parentheses; nothing for a scalar.
  std::string shapeOf(const Symbol& symbol);

  /// A routine of the device library, named after the type of its first argument.
  std::string libraryCall(llvm::StringRef name, const Type& first, llvm::ArrayRef<std::string> arguments,
                          const Type& result);

private:
  [[noreturn]] void rejectUnknown(const Value& value);
  std::string writeComponent(const Value& value);
  std::string writeLiteral(const Value& value) const;
  std::string writeObject(const Value& value);
  std::string writeOperation(const Value& value);
  std::string writeArrayConstructor(const Value& value);
  std::string writeStructureConstructor(const Value& value);

  bool marks() const { return module_.isMarked() && context_.action; }
  std::string writePart(const Value& value);
  Words checkedBounds(const Value& part, unsigned dimension);
  std::string markedElement(const Value& part, const std::string& site, const std::string& base, const Words& indices);
  void probeSection(const Value& section, const std::string& base);
  std::optional<std::string> writeLazily(const Value& value);

  std::optional<std::string> writeTileCall(const Value& call);
  std::string writeProcedureName(const Value& value);
  std::string writeIndirectCall(const Value& value, const Symbol& pointer);
  std::string writeArguments(const Call& call, const Symbol& procedure, const Symbol* interface);
  std::string writeCall(const Value& value);
  std::string writeIntrinsicCall(const Value& value);
  std::string writeUserCall(const Value& value, const Symbol& procedure);
  std::string writeActual(const Value& actual, const Symbol* dummy);
  std::string writeBuiltinCall(const Value& value, const Symbol& procedure);
  std::string writeLooseBuiltinCall(const Value& value);
  std::string writeCBindingCall(const Value& value, llvm::StringRef name);

  SliceModule& module_;
  ObjectNamer nameObject_;
  std::function<std::optional<std::string>(const Value&)> intercept_;
  TemporaryMaker makeTemporary_;
  Context context_;
  Words prelude_;
};

/// A matrix of the module `wmma`.
bool isTile(const Type& type);
/// Its size is that of the memory behind it: old code declares `a(1)` for that, as well as `a(*)`.
bool hasOpenEnd(const Symbol& array);
/// Such as `, allocatable, target`.
std::string storageAttributesOf(const Symbol& symbol);
/// Throws unless the symbol's type and rank are certain.
void requireKnown(const Symbol& symbol);
/// Throws if it holds a component of unknown type, which a slice leaves out.
void requireKnownSize(const Symbol& symbol);

} // namespace gpuls::fortran::slicing
