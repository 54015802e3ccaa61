#pragma once

#include "analysis/hip/facts/function_graph.h"

#include <map>
#include <set>

namespace gpuls::hip {

/// The memory that a pointer of host code points into.
struct Origin {
  enum class Kind : uint8_t { Variable, Malloc, New, NewArray, Device, Pinned, Managed, DeviceVariable };

  Kind kind = Kind::Variable;
  /// The call that allocated it, or else the variable or member.
  const Expr* allocation = nullptr;
  const ValueDecl* variable = nullptr;

  bool isPageable() const { return kind <= Kind::NewArray; }
  bool operator==(const Origin&) const = default;
};

struct PointerFacts {
  std::map<const VarDecl*, Origin> origins;
  /// Pointer variables that something else may assign.
  std::set<const ValueDecl*> escaped;
  /// What has been given to `hipHostRegister`.
  std::vector<Origin> registered;

  bool join(const PointerFacts& other);
  size_t size() const { return origins.size() + escaped.size() + registered.size(); }
};

/// Follows the origins of one host function's pointers, and shows each node to `check` with what holds there.
class OriginWalk {
public:
  using State = PointerFacts;

  /// `registersMemory`: some function of the file calls `hipHostRegister`.
  OriginWalk(Program& program, const Body& body, bool registersMemory)
      : program(program), body(body), registersMemory_(registersMemory), code_(program, body) {}
  virtual ~OriginWalk() = default;

  void run();
  void transfer(flow::Node node, PointerFacts& facts);

protected:
  virtual void check(const Stmt& node) = 0;

  std::optional<Origin> originOf(const Expr* pointer);
  /// Of the variable's own storage.
  std::optional<Origin> originOf(const VarDecl& variable);

  Program& program;
  const Body& body;

private:
  PointerFacts& state() { return *state_; }
  void visit(const Stmt& node);
  void declare(const VarDecl& variable);
  void assign(const VarDecl* variable, std::optional<Origin> origin);
  void visitReference(const DeclRefExpr& reference);
  void visitCall(const CallExpr& call);
  std::optional<Origin> sourceOf(const Expr& pointer);
  std::optional<Origin> storageOf(const Expr& object);
  std::optional<Origin> elementsOf(const Expr* container);
  std::optional<Origin> unlessRegistered(std::optional<Origin> origin);

  bool registersMemory_;
  FunctionGraph code_;
  /// That of the node being applied.
  PointerFacts* state_ = nullptr;
  bool isSolved_ = false;
};

} // namespace gpuls::hip
