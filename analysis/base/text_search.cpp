#include "analysis/base/text_search.h"

namespace gpuls {

bool containsInAnyCase(llvm::StringRef text, llvm::StringRef word) {
  if (word.empty())
    return true;
  constexpr size_t block = 32;
  const size_t middle = word.size() / 2;
  const size_t last = word.size() - 1;
  const auto differs = [&](size_t start, size_t at) {
    constexpr uint8_t caseBit = 0x20;
    return static_cast<uint8_t>((text[start + at] ^ word[at]) & ~caseBit);
  };
  for (; text.size() >= block + last; text = text.drop_front(block)) {
    // With no branch in it, this loop becomes a few vector instructions.
    uint8_t mayStart = 0;
    for (size_t start = 0; start < block; ++start)
      mayStart |= static_cast<uint8_t>((differs(start, 0) | differs(start, middle) | differs(start, last)) == 0);
    if (mayStart && text.take_front(block + last).contains_insensitive(word))
      return true;
  }
  return text.contains_insensitive(word);
}

} // namespace gpuls
