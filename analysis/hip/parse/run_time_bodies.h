#pragma once

namespace clang {
class Sema;
} // namespace clang

namespace gpuls::hip {

/// For a parse that only has to know names and types. Clang instantiates a `constexpr` function as soon as it is named,
/// and since C++20 that takes in all the members of `std::vector` and its kin. This leaves out the bodies of those that
/// run-time code calls.
void skipRunTimeBodies(clang::Sema& sema);

} // namespace gpuls::hip
