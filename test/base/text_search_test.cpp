#include "analysis/base/text_search.h"

#include <catch2/catch.hpp>

namespace gpuls {

TEST_CASE("a word is found in any letter case, wherever it lies") {
  for (const size_t before : {0, 1, 27, 31, 32, 33, 70})
    for (const size_t after : {0, 1, 40}) {
      CAPTURE(before, after);
      const auto around = [&](const char* word) { return std::string(before, 'n') + word + std::string(after, 'x'); };
      CHECK(containsInAnyCase(around("Nx_Max"), "nX_max"));
      CHECK_FALSE(containsInAnyCase(around("Nx_Mbx"), "nx_max"));
      // It differs from `_` by the bit that tells the cases apart.
      CHECK_FALSE(containsInAnyCase(around("nx\x7Fmax"), "nx_max"));
    }
}

} // namespace gpuls
