#pragma once

#include "analysis/fortran/sema/file_analysis.h"

// Where the statements of a body send control.
namespace gpuls::fortran {

/// The statement that each label of the body stands on.
llvm::DenseMap<uint32_t, const Action*> labelledActions(const ParsedFile& file, const Body& body);
/// Those of a GOTO or an arithmetic IF, of ERR=, END= and EOR=, and of a CALL's alternate returns.
llvm::SmallVector<uint32_t, 3> labelsNamedBy(const ParsedFile& file, const Action& action);
/// The construct that an EXIT or a CYCLE belongs to. Null if there is none.
const Action* constructOfJump(const Action& jump);

} // namespace gpuls::fortran
