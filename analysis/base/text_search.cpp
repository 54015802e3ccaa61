#include "analysis/base/text_search.h"

namespace gpuls {
namespace {

/// Drops the start of the text in steps of `Block` bytes, as far as the word does not start there. True if it does.
template <size_t Block>
bool searchBlocks(llvm::StringRef& text, llvm::StringRef word) {
  const size_t middle = word.size() / 2;
  const size_t last = word.size() - 1;
  const auto differs = [&](size_t start) {
    constexpr uint8_t caseBit = 0x20;
    const auto bits = [&](size_t at) { return text[start + at] ^ word[at]; };
    return static_cast<uint8_t>((bits(0) | bits(middle) | bits(last)) & ~caseBit);
  };
  for (; text.size() >= Block + last; text = text.drop_front(Block)) {
    // With no branch in it, this loop becomes a few vector instructions.
    uint8_t least = UINT8_MAX;
    for (size_t start = 0; start < Block; ++start)
      least = std::min(least, differs(start));
    if (least == 0 && text.take_front(Block + last).contains_insensitive(word))
      return true;
  }
  return false;
}

} // namespace

bool containsInAnyCase(llvm::StringRef text, llvm::StringRef word) {
  return word.empty() || searchBlocks<64>(text, word) || searchBlocks<16>(text, word) || searchBlocks<1>(text, word);
}

} // namespace gpuls
