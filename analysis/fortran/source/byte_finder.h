#pragma once

#include "analysis/fortran/source/characters.h"

namespace gpuls::fortran {

/// Finds the next byte that is of one set, or that is of a second set and starts a word, with one test for each byte.
class ByteFinder {
public:
  constexpr explicit ByteFinder(std::string_view bytes) {
    for (size_t byte = 0; byte < kinds_.size(); ++byte)
      kinds_[byte].wantedNext = isWordCharacter(static_cast<char>(byte)) ? anywhere : anywhere | atWordStart;
    add(bytes);
  }

  constexpr void add(std::string_view bytes) {
    for (const char c : bytes)
      kinds_[static_cast<unsigned char>(c)].wanted |= anywhere;
  }
  constexpr void addAtWordStart(char c) { kinds_[static_cast<unsigned char>(c)].wanted |= atWordStart; }

  /// The size of the text if there is none from `at` on.
  size_t find(llvm::StringRef text, size_t at) const {
    uint8_t wanted = kindOf(at == 0 ? ' ' : text[at - 1]).wantedNext;
    const auto isWanted = [&](char c) { return (kindOf(c).wanted & std::exchange(wanted, kindOf(c).wantedNext)) != 0; };
    return std::find_if(text.begin() + at, text.end(), isWanted) - text.begin();
  }

private:
  static constexpr uint8_t anywhere = 1;
  static constexpr uint8_t atWordStart = 2;

  struct Kind {
    uint8_t wanted = 0;
    /// What counts right after it.
    uint8_t wantedNext = 0;
  };

  Kind kindOf(char c) const { return kinds_[static_cast<unsigned char>(c)]; }

  std::array<Kind, 256> kinds_{};
};

} // namespace gpuls::fortran
