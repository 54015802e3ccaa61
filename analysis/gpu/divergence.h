#pragma once

#include "analysis/flow/solver.h"

#include <llvm/ADT/SetOperations.h>

namespace gpuls::gpu {

/// A device procedure's graph, with what the rules on threads need to know of its text.
class DeviceCode {
public:
  /// Of a node that decides where control goes.
  struct Test {
    /// The statement or operator that it belongs to. An IF has a node for each ELSE IF, or for each operand of `&&`.
    const void* construct = nullptr;
    /// The construct is a loop.
    bool loops = false;
  };

  virtual ~DeviceCode() = default;

  virtual const flow::Graph& graph() const = 0;
  virtual Test testAt(flow::Node node) const = 0;
  /// Whether the node is written inside the construct of the test.
  virtual bool encloses(flow::Node test, flow::Node node) const = 0;
};

/// The tests at which the threads of a block have gone different ways, and have not met since.
using Partings = std::set<flow::Node>;

/// Where threads that part come together again.
class Reunions {
public:
  explicit Reunions(const DeviceCode& code);

  /// Whether the threads that parted at a test are together on coming to the node, but for those that have returned.
  bool areTogether(flow::Node test, flow::Node node) const;
  /// Drops the partings that end along the edge.
  void follow(const flow::Edge& edge, Partings& partings) const;

private:
  const DeviceCode& code_;
  /// `flow::noNode` where the threads that stay in the construct never come out of it.
  std::vector<flow::Node> meetings_;
};

/// Follows which values differ between the threads of a block, and where that parts them.
/// `Language::apply(node, values, partings)` runs a node, and returns whether its test differs between threads.
template <typename Language>
class Divergence {
public:
  struct State {
    typename Language::Values values;
    Partings partings;

    bool join(const State& other) {
      const bool changed = values.join(other.values);
      return llvm::set_union(partings, other.partings) || changed;
    }
    size_t size() const { return values.size() + partings.size(); }
  };

  Divergence(const DeviceCode& code, Language& language) : reunions(code), code_(code), language_(language) {}

  void transfer(flow::Node node, State& state) {
    if (language_.apply(node, state.values, state.partings) && code_.graph().isBranch(node))
      state.partings.insert(node);
  }
  void follow(const flow::Edge& edge, State& state) const { reunions.follow(edge, state.partings); }

  const Reunions reunions;

private:
  const DeviceCode& code_;
  Language& language_;
};

} // namespace gpuls::gpu
