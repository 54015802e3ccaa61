#pragma once

#include "analysis/fortran/source/logical_source.h"
#include "analysis/fortran/syntax/inactive_code.h"
#include "analysis/fortran/syntax/nesting.h"

namespace gpuls::fortran {

class StatementCache;

/// One version of a file, parsed. Immutable.
struct ParsedFile {
  std::unique_ptr<const LogicalSource> source;
  /// The tree of each of `source->statements`. Equal texts share one tree.
  std::vector<const Statement*> statements;
  Nesting nesting;
  InactiveCuda inactiveCuda;
  const InactiveBranch* neededBranch = nullptr;
  /// An `#error` or `neededBranch` shows that no build uses these macros, so that any text may be missing.
  bool lacksMacros = false;
  /// It is CUDA Fortran.
  bool cuda = false;
  /// That was concluded from its content, so its `!@cuf` lines may not be meant to be live with these macros.
  bool cudaIsGuessed = false;
  /// How many statements had to be parsed, because no earlier version had their text.
  uint32_t statementsParsed = 0;
  /// Owns the trees.
  std::shared_ptr<StatementCache> cache;

  const SourceFile& mainFile() const { return *source->files.front(); }
  /// The main file, or one that it includes.
  const SourceFile& textOf(FileId file) const {
    assert(source->findFile(file));
    return *source->findFile(file);
  }
  Location locate(StatementIndex index, Span range) const { return source->statements[index].locate(range); }
  /// The statement's text, without its label.
  Location locate(StatementIndex index) const {
    return locate(index, {0, static_cast<uint32_t>(source->statements[index].text.size())});
  }
  Children children(StatementIndex opener) const { return {nesting, opener}; }
};

using ParsedFilePtr = std::shared_ptr<const ParsedFile>;

/// Reuses the statements of `previous`, which may be null. Two calls must not share a `previous` at one time.
ParsedFilePtr parseFile(const SourceFilePtr& file, const FileSettings& settings, FileStore& files,
                        const ParsedFile* previous = nullptr);

} // namespace gpuls::fortran
