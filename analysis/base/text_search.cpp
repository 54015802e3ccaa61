#include "analysis/base/text_search.h"

namespace gpuls {

bool containsInAnyCase(llvm::StringRef text, llvm::StringRef word) {
  if (word.empty())
    return true;
  constexpr size_t block = 64;
  const size_t middle = word.size() / 2;
  const size_t last = word.size() - 1;
  const auto differs = [&](size_t start) {
    constexpr uint8_t caseBit = 0x20;
    const auto bits = [&](size_t at) { return text[start + at] ^ word[at]; };
    return static_cast<uint8_t>((bits(0) | bits(middle) | bits(last)) & ~caseBit);
  };
  for (; text.size() >= block + last; text = text.drop_front(block)) {
    // With no branch in it, this loop becomes a few vector instructions.
    uint8_t least = UINT8_MAX;
    for (size_t start = 0; start < block; ++start)
      least = std::min(least, differs(start));
    if (least == 0 && text.take_front(block + last).contains_insensitive(word))
      return true;
  }
  return text.contains_insensitive(word);
}

} // namespace gpuls
