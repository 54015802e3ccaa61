#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/base/file_store.h"
#include "analysis/gpu/kernel_report.h"
#include "server/engine/text_position.h"

#include <llvm/Support/raw_ostream.h>

#include <map>

namespace gpuls {

/// What a run found, in the order in which it is shown.
struct Report {
  size_t files = 0;
  /// Of those, how many could not be read at all, and how many have a kernel that could not be checked.
  size_t unreadFiles = 0;
  size_t partlyCheckedFiles = 0;
  std::vector<Diagnostic> diagnostics;
  std::vector<gpu::KernelReport> kernels;
  /// Why the check could not be done as asked; one sentence each.
  std::vector<std::string> failures;
};

/// Lines and columns count from 1, and columns count characters.
struct Place {
  std::string file;
  uint32_t line = 1;
  uint32_t column = 1;
  uint32_t endLine = 1;
  uint32_t endColumn = 1;
};

/// Turns locations into what reports show. It keeps each text that it has read.
class Places {
public:
  /// Files below `folder` are named relative to it.
  Places(FileStore& files, std::string folder) : files_(files), folder_(std::move(folder)) {}

  const std::string& folder() const { return folder_; }
  std::string nameOf(FileId file) const;
  const SourceFile& textOf(FileId file) { return *read(file); }
  Place of(Location location);

private:
  const SourceFilePtr& read(FileId file);

  FileStore& files_;
  std::string folder_;
  std::map<FileId, SourceFilePtr> texts_;
  Positions positions_{ColumnUnit::Character};
};

llvm::StringRef nameOf(Severity severity);

/// Safe to print: control characters and bytes that are not UTF-8 are replaced, and a tab is one blank.
std::string printable(llvm::StringRef text);

void writeText(const Report& report, Places& places, llvm::raw_ostream& out);
void writeKernelTable(const Report& report, Places& places, llvm::raw_ostream& out);
void writeJson(const Report& report, Places& places, llvm::raw_ostream& out);
void writeSarif(const Report& report, Places& places, llvm::raw_ostream& out);
void writeGithub(const Report& report, Places& places, llvm::raw_ostream& out);

} // namespace gpuls
