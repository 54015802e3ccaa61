#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <array>

namespace gpuls::host {

/// An endless array whose elements start with their default value. A copy shares all that neither has changed since, so
/// that copying and comparing the states at a branch cost what the branch did, not what the procedure has.
/// All copies belong to one thread.
template <typename Element>
class SharedArray {
public:
  using Visitor = llvm::function_ref<void(uint32_t, const Element& own, const Element& other)>;

  const Element& operator[](uint32_t index) const {
    const Node* node = root_.get();
    for (; node && index > 0; index = (index - 1) / fanOut)
      node = node->children[(index - 1) % fanOut].get();
    return orBlank(node).element;
  }

  /// The reference holds until the array is copied.
  Element& edit(uint32_t index) {
    Node* node = &unshare(root_);
    for (; index > 0; index = (index - 1) / fanOut)
      node = &unshare(node->children[(index - 1) % fanOut]);
    return node->element;
  }

  void forEachDifference(const SharedArray& other, Visitor visit) const {
    if (root_ != other.root_)
      compare(root_.get(), other.root_.get(), 0, 1, visit);
  }

private:
  static constexpr uint32_t fanOut = 4;

  struct Node;
  using NodePtr = llvm::IntrusiveRefCntPtr<Node>;

  /// The digits of an index, from the last, lead to its node.
  struct Node : llvm::RefCountedBase<Node> {
    Element element{};
    std::array<NodePtr, fanOut> children;
  };

  static const Node& orBlank(const Node* node) {
    static const Node blank;
    return node ? *node : blank;
  }

  static Node& unshare(NodePtr& node) {
    if (node.useCount() != 1)
      node = node ? llvm::makeIntrusiveRefCnt<Node>(*node) : llvm::makeIntrusiveRefCnt<Node>();
    return *node;
  }

  static void compare(const Node* own, const Node* other, uint32_t index, uint32_t weight, Visitor visit) {
    const Node& left = orBlank(own);
    const Node& right = orBlank(other);
    if (left.element != right.element)
      visit(index, left.element, right.element);
    for (uint32_t digit = 0; digit < fanOut; ++digit)
      if (left.children[digit] != right.children[digit])
        compare(left.children[digit].get(), right.children[digit].get(), index + ((digit + 1) * weight),
                weight * fanOut, visit);
  }

  NodePtr root_;
};

} // namespace gpuls::host
