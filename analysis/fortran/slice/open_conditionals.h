#pragma once

#include "analysis/fortran/source/logical_source.h"

namespace gpuls::fortran {

/// An `#if` whose outcome a missing header may change.
struct OpenConditional {
  /// From the `#if` to the `#endif`.
  Location lines;
  /// A macro that it tests, and that nothing at hand is sure to define.
  std::string macro;
};

/// Those that follow `header`, which is the first `#include` of the source that was not found.
std::vector<OpenConditional> findOpenConditionals(const LogicalSource& source, const Inclusion& header,
                                                  const FileSettings& settings);

} // namespace gpuls::fortran
