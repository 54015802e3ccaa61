#include "analysis/backend/compiled_kernel.h"
#include "analysis/backend/scratch_folder.h"
#include "analysis/backend/tool.h"
#include "analysis/backend/wire.h"
#include "server/worker/method.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace gpuls::worker {
namespace {

using backend::CompiledKernel;
using backend::Outcome;

CompiledKernel refusalOf(const backend::ToolResult& run) {
  // The first form is that of the semantic checks, the second that of lowering.
  const llvm::Regex error(R"((slice\.f90:([0-9]+):[0-9]+: error: |slice\.f90":([0-9]+):[0-9]+\)+: )(.*))");
  CompiledKernel refusal;
  llvm::SmallVector<llvm::StringRef> groups;
  for (const llvm::StringRef line : llvm::split(run.output, '\n')) {
    uint32_t number = 0;
    if (!error.match(line, &groups) || groups[groups[2].empty() ? 3 : 2].getAsInteger(10, number) || number == 0)
      continue;
    if (const size_t todo = groups[4].find("not yet implemented"); refusal.refusedLines.empty())
      refusal.reason = "flang: " + groups[4].substr(todo == llvm::StringRef::npos ? 0 : todo).str();
    refusal.refusedLines.push_back({number - 1, groups[4].str()});
  }
  if (refusal.refusedLines.empty())
    return {Outcome::Interrupted,
            "flang failed: " + llvm::StringRef(run.output).split('\n').first.take_front(200).str()};
  return refusal;
}

/// `{flang, source}` gives `{bitcode}`, for the host and not yet optimised, or `{refusal}`.
std::string lower(llvm::StringRef payload, const Cancellation& /*cancellation*/) {
  const nlohmann::json request = backend::fromWire(payload);
  const backend::ScratchFolder folder;
  const std::string slice = folder.write("slice.f90", request["source"].get<std::string>());
  // -O3 has flang inline array operations, and the bisect limit skips LLVM's passes for the host. flang gets no
  // triple: for a GPU it aborts on complex arguments.
  const backend::ToolResult run =
      backend::runTool(request["flang"].get<std::string>(), {"-fc1",
                                                             "-nocpp",
                                                             "-w",
                                                             "-emit-llvm-bc",
                                                             "-O3",
                                                             "-fstack-arrays",
                                                             "-complex-range=improved",
                                                             "-fno-underscoring",
                                                             "-fno-realloc-lhs",
                                                             "-flogical-abbreviations",
                                                             "-fxor-operator",
                                                             "-debug-info-kind=line-tables-only",
                                                             "-mllvm",
                                                             "-opt-bisect-limit=0",
                                                             "-mllvm",
                                                             "-opt-bisect-verbose=false",
                                                             "-module-dir",
                                                             folder.path(),
                                                             slice,
                                                             "-o",
                                                             folder.path("slice.bc")});
  if (!run.succeeded())
    return backend::toWire({{"refusal", encode(refusalOf(run))}});
  return backend::toWire({{"bitcode", folder.read("slice.bc")}});
}

const Method lowerMethod("fortran/lower", lower);

} // namespace
} // namespace gpuls::worker
