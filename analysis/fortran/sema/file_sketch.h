#pragma once

#include "analysis/fortran/syntax/parsed_file.h"

namespace gpuls::fortran {

/// What can be told of a file without parsing more than its headers: enough to know when it must be read in full.
struct FileSketch {
  /// Its own, then those of its includes. They are held so that a later parse reads the same bytes.
  std::vector<SourceFilePtr> texts;
  std::vector<FileId> includes;
  /// The file names of the includes that were not found.
  std::vector<std::string> missingIncludes;
  /// The file names that only its inactive branches include.
  std::vector<std::string> inactiveIncludes;
  /// Of each module, submodule, procedure, generic interface and ENTRY, at any depth, once.
  std::vector<Name> headerNames;
  bool definesMacros = false;
};

/// The statements need not be parsed.
FileSketch sketchOf(const ParsedFile& file);
/// Empty if the text depends on whether it is CUDA Fortran, which may take a parse to tell.
std::optional<FileSketch> skim(const SourceFilePtr& text, const FileSettings& settings, FileStore& files);

} // namespace gpuls::fortran
