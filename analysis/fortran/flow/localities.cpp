#include "analysis/fortran/flow/localities.h"

namespace gpuls::fortran {

// The operands of such a loop are its mask, which follows a comma, and then the names that have a locality.

const Value* maskOf(const ParsedFile& file, const Action& loop) {
  const Value* first = loop.operands.empty() ? nullptr : loop.operands.front();
  const llvm::StringRef text = file.source->statements[loop.index].text;
  return first && (first->kind != ValueKind::Object || text.take_front(first->span.begin).rtrim().ends_with(","))
             ? first
             : nullptr;
}

llvm::SmallVector<IterationLocal> localsOf(const ParsedFile& file, const Action& loop) {
  llvm::SmallVector<IterationLocal> locals;
  if (loop.kind != StatementKind::DoConcurrent)
    return locals;
  const llvm::StringRef text = file.source->statements[loop.index].text;
  for (const Value* name : loop.operands.drop_front(maskOf(file, loop) ? 1 : 0)) {
    const llvm::StringRef clause = text.take_front(name->span.begin).rsplit('(').first.rtrim();
    const bool isInitialised = clause.ends_with_insensitive("local_init");
    if (name->kind == ValueKind::Object && (isInitialised || clause.ends_with_insensitive("local")))
      locals.push_back({name->symbol, isInitialised});
  }
  return locals;
}

} // namespace gpuls::fortran
