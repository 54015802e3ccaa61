#pragma once

#include <array>
#include <string_view>

namespace gpuls {

/// A set of bytes with a one-load test.
class ByteSet {
public:
  constexpr explicit ByteSet(std::string_view members) {
    for (const char c : members)
      insert(c);
  }
  constexpr void insert(char c) { members_[static_cast<unsigned char>(c)] = true; }
  constexpr bool contains(char c) const { return members_[static_cast<unsigned char>(c)]; }

private:
  std::array<bool, 256> members_{};
};

} // namespace gpuls
