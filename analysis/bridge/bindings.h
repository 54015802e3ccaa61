#pragma once

#include "analysis/fortran/sema/file_analysis.h"

#include <llvm/ADT/StringSet.h>

namespace gpuls::bridge {

/// A Fortran procedure with `bind(c)`.
struct Binding {
  /// Its name in C.
  std::string label;
  const fortran::Symbol* procedure = nullptr;
  /// Its code is in Fortran, for C to call.
  bool isDefinition = false;
  /// The one that has the `bind`.
  fortran::StatementIndex statement = fortran::noStatement;
};

/// Those whose label is a literal, or left out.
std::vector<Binding> bindingsOf(const fortran::FileAnalysis& analysis);
std::optional<Binding> bindingOf(const fortran::Symbol& procedure);
/// Takes in the label of each binding that an analysis of the file would find.
llvm::StringSet<> labelsIn(const fortran::ParsedFile& file);

} // namespace gpuls::bridge
