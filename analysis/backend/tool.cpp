#include "analysis/backend/tool.h"

#include "analysis/backend/scratch_folder.h"

#include <llvm/Support/Program.h>

#include <stdexcept>

namespace gpuls::backend {

ToolResult runTool(llvm::StringRef program, llvm::ArrayRef<std::string> arguments) {
  llvm::SmallVector<llvm::StringRef> command{program};
  command.append(arguments.begin(), arguments.end());
  const ScratchFolder folder;
  const std::string log = folder.path("output");
  std::string failure;
  const int exitCode =
      llvm::sys::ExecuteAndWait(program, command, std::nullopt, {llvm::StringRef(), log, log}, 0, 0, &failure);
  if (exitCode != 0 && isNearlyFull(folder.path()))
    throw std::runtime_error(fullTemporaryFolder.str());
  return {exitCode, folder.read("output") + failure};
}

} // namespace gpuls::backend
