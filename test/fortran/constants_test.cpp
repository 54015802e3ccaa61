#include "test/fortran/fixture.h"

#include <catch2/catch.hpp>

namespace gpuls::test {

TEST_CASE("constants are worked out as a compiler does") {
  const auto [expression, expected] = GENERATE(table<std::string, int>({
      {"int(0.3 / 0.1)", 3},
      {"int(0.3d0 / 0.1d0)", 2},
      {"int(length / step)", 3},
      {"ubound(none, 1) + 2", 2},
      {"lbound(none, 1) + 2", 3},
      {"abs(-9007199254740993_8) - 9007199254740990_8", 3},
  }));
  CAPTURE(expression);
  checkMarks("real, parameter :: length = 0.3d0, step = 0.1\nreal :: none(5:1)\nreal :: a(" + expression + ")\na(" +
             std::to_string(expected) + ") = 0\na(" + std::to_string(expected + 1) +
             ") = 0 !! warning: out-of-bounds\nend\n");
}

} // namespace gpuls::test
