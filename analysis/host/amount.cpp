#include "analysis/host/amount.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace gpuls::host {
namespace {

constexpr size_t mostProducts = 16;
constexpr size_t mostInputsInProduct = 8;

} // namespace

Amount Amount::of(int64_t constant) {
  Amount amount;
  amount.constant_ = constant;
  amount.known_ = true;
  return amount;
}

Amount Amount::input(uint32_t number) {
  Products products{{{number}, 1}};
  return sumOf(products);
}

Amount::Products Amount::allProducts() const {
  Products all(products());
  if (constant_ != 0)
    all.push_back({{}, constant_});
  return all;
}

Amount Amount::sumOf(Products& products) {
  llvm::sort(products, [](const Product& left, const Product& right) { return left.inputs < right.inputs; });
  Amount sum = of(0);
  Products merged;
  for (Product& product : products) {
    if (product.inputs.size() > mostInputsInProduct)
      return {};
    if (!product.inputs.empty() && (merged.empty() || merged.back().inputs != product.inputs))
      merged.push_back(std::move(product));
    else if (int64_t& factor = product.inputs.empty() ? sum.constant_ : merged.back().factor;
             llvm::AddOverflow(factor, product.factor, factor))
      return {};
  }
  llvm::erase_if(merged, [](const Product& product) { return product.factor == 0; });
  if (merged.size() > mostProducts)
    return {};
  if (!merged.empty())
    sum.products_ = std::make_shared<const std::vector<Product>>(merged.begin(), merged.end());
  return sum;
}

bool Amount::operator==(const Amount& other) const {
  return known_ == other.known_ && constant_ == other.constant_ &&
         (products_ == other.products_ || products() == other.products());
}

Amount operator+(const Amount& left, const Amount& right) {
  if (!left.known_ || !right.known_)
    return {};
  if (left.products_ && right.products_) {
    Amount::Products products = left.allProducts();
    products.append(right.allProducts());
    return Amount::sumOf(products);
  }
  Amount sum = left.products_ ? left : right;
  return llvm::AddOverflow(left.constant_, right.constant_, sum.constant_) ? Amount() : sum;
}

Amount operator-(const Amount& left, const Amount& right) {
  if (!left.known_ || !right.known_)
    return {};
  if (left.products() != right.products())
    return left + (right * Amount::of(-1));
  int64_t difference = 0;
  return llvm::SubOverflow(left.constant_, right.constant_, difference) ? Amount() : Amount::of(difference);
}

Amount operator*(const Amount& left, const Amount& right) {
  if (!left.known_ || !right.known_)
    return {};
  if (int64_t constant = 0; !left.products_ && !right.products_)
    return llvm::MulOverflow(left.constant_, right.constant_, constant) ? Amount() : Amount::of(constant);
  if (left.constant() == 1 || right.constant() == 1)
    return left.products_ ? left : right;
  const Amount::Products seconds = right.allProducts();
  Amount::Products products;
  for (const Amount::Product& first : left.allProducts())
    for (const Amount::Product& second : seconds) {
      Amount::Product& product = products.emplace_back();
      std::ranges::merge(first.inputs, second.inputs, std::back_inserter(product.inputs));
      if (llvm::MulOverflow(first.factor, second.factor, product.factor))
        return {};
    }
  return Amount::sumOf(products);
}

Amount Amount::dividedBy(int64_t divisor) const {
  if (!known_ || divisor <= 0)
    return {};
  Products quotient = allProducts();
  for (Product& product : quotient) {
    if (product.factor % divisor != 0)
      return {};
    product.factor /= divisor;
  }
  return sumOf(quotient);
}

Amount Amount::substituted(llvm::function_ref<Amount(uint32_t)> valueOf) const {
  if (!known_)
    return {};
  Amount sum = of(constant_);
  for (const Product& product : products()) {
    Amount part = of(product.factor);
    for (const uint32_t number : product.inputs)
      part = part * valueOf(number);
    sum = sum + part;
  }
  return sum;
}

std::optional<int64_t> Amount::constant() const {
  return known_ && !products_ ? std::optional(constant_) : std::nullopt;
}

bool Amount::exceeds(const Amount& other) const {
  const Amount excess = *this - other;
  // An input that only this has may well be zero.
  const auto adds = [&](const Product& product) {
    return product.factor > 0 && llvm::any_of(other.products(), [&](const Product& own) {
             return own.factor > 0 && std::ranges::includes(own.inputs, product.inputs);
           });
  };
  return excess.products_ ? excess.constant_ >= 0 && llvm::all_of(excess.products(), adds) : excess.constant_ > 0;
}

} // namespace gpuls::host
