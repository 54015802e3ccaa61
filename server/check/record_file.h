#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <nlohmann/json_fwd.hpp>

namespace gpuls {

/// A kind of JSON file that one run of `--check` writes for a later one: a version and a list of records.
/// The errors' messages are for the user.
struct RecordFile {
  /// As in "cannot read the baseline".
  const char* noun;
  /// The option that writes it.
  const char* option;
  const char* versionKey;
  const char* listKey;

  /// `take` may throw a JSON exception, which counts as a damaged file.
  llvm::Error read(const std::string& path, llvm::function_ref<void(const nlohmann::json&)> take) const;
  /// Each record gets a line, so that a change reads well in a diff. A file of another kind is left alone.
  llvm::Error write(const std::string& path, llvm::ArrayRef<std::string> records) const;
};

} // namespace gpuls
