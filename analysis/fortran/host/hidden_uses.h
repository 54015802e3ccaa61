#pragma once

#include "analysis/fortran/host/procedure_builder.h"

// Uses of data that the statements of a body do not show in full.
namespace gpuls::fortran {

/// Nothing of it can be followed: part of it is missing or cannot be read, or it has several entries.
bool isOpaque(const FileAnalysis& analysis, const Body& body);

/// With its comments and inactive lines. Empty if it starts and ends in different files.
llvm::StringRef writtenTextOf(const ParsedFile& file, const Scope& scope);

/// For the entry: what NAMELIST, DATA, EQUIVALENCE, inactive branches and lines that are switched off name is not
/// followed.
void escapeHiddenNames(ProcedureBuilder& builder);
/// Each variable of the body's scope that the text names.
void escapeNamesIn(ProcedureBuilder& builder, llvm::StringRef text);
/// Whether an inactive branch may call a procedure, or has a directive.
bool mayCall(const ParsedFile& file, const InactiveBranch& branch);
/// The statement may do anything to what it names, and may wait.
void forgetAllIn(ProcedureBuilder& builder, const Action& action);

} // namespace gpuls::fortran
