#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace gpuls::host {

/// An integer that the host code works out, as a sum of products of inputs, so that `4 * (n + 1) - 4 * n` is 4.
/// An input is a number that stands for one value throughout a call of its procedure. The default is unknown, and so is
/// whatever is worked out from the unknown, overflows or grows too long.
class Amount {
public:
  Amount() = default;
  static Amount of(int64_t constant);
  static Amount input(uint32_t number);

  friend Amount operator+(const Amount& left, const Amount& right);
  friend Amount operator*(const Amount& left, const Amount& right);
  friend Amount operator-(const Amount& left, const Amount& right);
  /// Unknown unless the divisor divides each factor.
  Amount dividedBy(int64_t divisor) const;
  Amount substituted(llvm::function_ref<Amount(uint32_t)> valueOf) const;

  bool known() const { return known_; }
  std::optional<int64_t> constant() const;
  /// Both are known, and are the same for any inputs.
  bool equals(const Amount& other) const { return known_ && *this == other; }
  /// It is greater by a constant, or by more of what the other is made of.
  bool exceeds(const Amount& other) const;

  bool operator==(const Amount& other) const;

private:
  struct Product {
    /// In ascending order.
    llvm::SmallVector<uint32_t, 4> inputs;
    int64_t factor = 0;

    bool operator==(const Product&) const = default;
  };
  using Products = llvm::SmallVector<Product, 8>;

  static Amount sumOf(Products& products);
  llvm::ArrayRef<Product> products() const {
    return products_ ? llvm::ArrayRef(*products_) : llvm::ArrayRef<Product>();
  }
  /// With the constant part, as a product of no inputs.
  Products allProducts() const;

  /// In the order of their inputs, and none with a factor of zero. Null for a constant. Copies share them, since most
  /// amounts are only copied or moved by a constant.
  std::shared_ptr<const std::vector<Product>> products_;
  int64_t constant_ = 0;
  bool known_ = false;
};

} // namespace gpuls::host
