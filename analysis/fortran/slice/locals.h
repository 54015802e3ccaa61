#pragma once

#include "analysis/fortran/slice/expression_writer.h"

namespace gpuls::fortran::slicing {

/// The declarations of one procedure of a slice. Only what is used gets declared, each after what its bounds use.
class Locals {
public:
  /// `outer` names the variables that `owns` denies.
  Locals(SliceModule& module, const FileAnalysis& analysis, std::function<bool(const Symbol&)> owns,
         ExpressionWriter::ObjectNamer outer);
  Locals(const Locals&) = delete;
  Locals& operator=(const Locals&) = delete;

  /// Names its variables through this object.
  ExpressionWriter& expressions() { return expressions_; }

  std::string name(const Symbol& symbol);
  /// A variable that the source does not have.
  std::string addTemporary(llvm::StringRef stem, const std::string& type, const std::string& shape = "");
  /// A dummy that the procedure copies into one of its variables on entry.
  std::string addCopiedDummy(const std::string& copy, const std::string& type, const std::string& shape = "");
  /// Declares an associate name as a pointer.
  std::string addView(const Symbol& symbol);
  /// For a BLOCK: the declaration of another variable that has the name, type and shape of this one.
  std::string declarationHiding(const Symbol& symbol);
  /// As the procedure's header lists it.
  std::string nameDummy(const Symbol& dummy);
  void addSpecification(std::string line) { frames_[nullptr].late.push_back({std::move(line)}); }

  /// What a BLOCK begins with, or the procedure if `block` is null. Call it once the statements are written.
  Lines takeOpening(const Scope* block);
  /// For an interface, which has no statements.
  Lines takeDeclarations() { return std::exchange(frames_[nullptr].declarations, {}); }

private:
  struct Frame {
    Lines declarations;
    /// EQUIVALENCE statements and statement functions.
    Lines late;
    /// Default values, and the calls that tell the back end which variables are shared.
    Lines statements;
  };

  void declare(const Symbol& symbol, const std::string& name);
  void setDefaults(const std::string& object, const Symbol* type, Lines& lines);
  bool isCopied(const Symbol& dummy) const;
  std::string attributesOf(const Symbol& symbol) const;
  const Symbol& crayPointerOf(const Symbol& pointee) const;

  SliceModule& module_;
  const FileAnalysis& analysis_;
  std::function<bool(const Symbol&)> owns_;
  ExpressionWriter::ObjectNamer outer_;
  ExpressionWriter expressions_;
  llvm::StringSet<> declared_;
  std::map<const Scope*, Frame> frames_;
};

} // namespace gpuls::fortran::slicing
