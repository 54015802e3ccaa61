#include "analysis/project/settings/command_splitting.h"

#include "analysis/project/settings/option_reader.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

namespace gpuls {
namespace {

void appendExpanded(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder, FileStore& files,
                    llvm::StringSet<>& seen, std::vector<std::string>& result) {
  constexpr size_t maxResponseFiles = 64;
  for (OptionReader reader(arguments, folder); !reader.done();) {
    // The second is nvcc's spelling, which CMake writes for HIP on NVIDIA.
    if (!reader.valued({"@", "--options-file"})) {
      result.push_back(reader.next().str());
      continue;
    }
    const std::string path = reader.path();
    if (seen.size() >= maxResponseFiles || !seen.insert(path).second)
      continue;
    if (const auto file = files.read(files.idOf(path)))
      appendExpanded(splitCommand((*file)->text().substr((*file)->contentBegin())), folder, files, seen, result);
  }
}

} // namespace

std::vector<std::string> splitCommand(llvm::StringRef command) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> words;
  // Options that are copied from a web page come with no-break spaces.
  llvm::cl::TokenizeGNUCommandLine(llvm::join(llvm::split(command, "\u00A0"), " "), saver, words);
  return {words.begin(), words.end()};
}

std::vector<std::string> expandResponseFiles(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder,
                                             FileStore& files) {
  llvm::StringSet<> seen;
  std::vector<std::string> result;
  appendExpanded(arguments, folder, files, seen, result);
  return result;
}

} // namespace gpuls
