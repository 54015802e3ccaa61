#include "analysis/backend/ptxas_log.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace gpuls::backend {
namespace {

using llvm::StringRef;

/// The number that the pattern's group matches, added up over all lines.
uint64_t total(StringRef log, StringRef pattern) {
  const llvm::Regex regex(pattern);
  uint64_t sum = 0;
  llvm::SmallVector<StringRef> groups;
  for (const StringRef line : llvm::split(log, '\n'))
    if (uint64_t number = 0; regex.match(line, &groups) && !groups[1].getAsInteger(0, number))
      sum += number;
  return sum;
}

/// A kernel whose address is taken is compiled too, and has figures of its own.
std::string withoutOtherKernels(StringRef log, StringRef symbol) {
  std::string kept;
  bool inOther = false;
  for (const StringRef line : llvm::split(log, '\n')) {
    const StringRef named = line.split("ntry function '").second.split('\'').first;
    const bool namesOther = !named.empty() && named != symbol;
    if (line.contains("Compiling entry function"))
      inOther = namesOther;
    if (!inOther && !namesOther)
      kept.append(line).push_back('\n');
  }
  return kept;
}

std::string firstComplaint(StringRef log) {
  for (const StringRef line : llvm::split(log, '\n'))
    if (const StringRef kind = line.split(" : ").first.rtrim(); kind.ends_with("error") || kind.ends_with("fatal"))
      return line.split(" : ").second.trim().str();
  return log.trim().take_front(200).str();
}

/// CUDA 13 has dropped the targets before sm_75, and calls sm_101 sm_110.
StringRef releaseFor(const gpu::Target& target) {
  if (target.version == 101)
    return "CUDA 12.9";
  return target.isKnown() && target.version < 75 ? "CUDA 12 or earlier" : "a newer CUDA";
}

CompiledKernel refusal(StringRef log, StringRef ptxas, StringRef target) {
  if (log.contains("for option 'gpu-name'") || log.contains("Unsupported .version"))
    return {Outcome::ToolMissing,
            llvm::formatv("Kernels are not compiled for {0}, because {1} does not accept that target: put the ptxas of "
                          "{2} first on PATH.",
                          target, ptxas, releaseFor(gpu::targetNamed(target)))};
  if (log.contains("requires .target"))
    return {Outcome::Skipped, "it needs " + log.split("requires .target ").second.split('\n').first.trim().str()};
  const std::string reason = "ptxas: " + firstComplaint(log);
  if (const uint64_t bytes = total(log, R"(too much shared data \((0x[0-9a-f]+) bytes)"))
    return {Outcome::SharedOverflow, reason, {.sharedBytes = bytes}};
  if (const uint64_t bytes = total(log, R"(too much global constant data \((0x[0-9a-f]+) bytes)"))
    return {Outcome::ConstantOverflow, reason, {.constantBytes = bytes}};
  return {log.contains("Memory allocation failure") ? Outcome::Interrupted : Outcome::Skipped, reason};
}

} // namespace

CompiledKernel readPtxasLog(const ToolResult& run, StringRef symbol, StringRef ptxas, StringRef target) {
  const std::string ownLines = withoutOtherKernels(run.output, symbol);
  const StringRef log = ownLines;
  if (!run.succeeded() && run.exitCode > 0 && log.contains(" : "))
    return refusal(log, ptxas, target);
  if (!run.succeeded() || !log.contains(" registers"))
    return {Outcome::Interrupted, "ptxas crashed or gave no figures: " + log.trim().take_front(200).str()};
  // A function that was not inlined has a frame and spills of its own. Where ptxas can, it gives the deepest stack.
  const uint64_t stack = total(log, "([0-9]+) bytes cumulative stack size");
  return {.outcome = Outcome::Compiled,
          .resources = {.registers = static_cast<unsigned>(total(log, "Used ([0-9]+) registers")),
                        .sharedBytes = total(log, "([0-9]+) bytes smem"),
                        .localBytes = stack != 0 ? stack : total(log, "([0-9]+) bytes stack frame"),
                        .spillBytes = total(log, "([0-9]+) bytes spill stores"),
                        .dynamicStack = log.contains("cannot be statically determined")}};
}

} // namespace gpuls::backend
