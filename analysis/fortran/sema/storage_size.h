#pragma once

#include "analysis/fortran/sema/fold.h"

namespace gpuls::fortran {

std::optional<int64_t> extentOf(const Bounds& bounds, Evaluator evaluate = constantOf);
/// Of a scalar or an explicit-shape array.
std::optional<int64_t> elementCount(const Symbol& symbol, Evaluator evaluate = constantOf);
std::optional<int64_t> elementBytes(const Symbol& symbol, Evaluator evaluate = constantOf);
std::optional<int64_t> byteSize(const Symbol& symbol, Evaluator evaluate = constantOf);
unsigned alignmentOf(const Type& type);

} // namespace gpuls::fortran
