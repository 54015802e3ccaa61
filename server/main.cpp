#include "analysis/catalogue/rule_manual.h"
#include "server/check/console.h"
#include "server/check/doctor.h"
#include "server/check/format_command.h"
#include "server/command_line.h"
#include "server/lsp/language_server.h"

#include <llvm/Support/raw_ostream.h>

#include <csignal>

namespace gpuls {
namespace {

int run(const CommandLine& line) {
  switch (line.command) {
  case CommandLine::Command::Serve: return lsp::runLanguageServer();
  case CommandLine::Command::Check: return static_cast<int>(runCheck(line.check));
  case CommandLine::Command::Format: return static_cast<int>(runFormat(line.check));
  case CommandLine::Command::Doctor: writeDoctorReport(line.check, llvm::outs()); break;
  case CommandLine::Command::Generate: llvm::outs() << line.generated; break;
  case CommandLine::Command::Explain: llvm::outs() << (line.rule == "all" ? rulesManual() : explainRule(line.rule));
  }
  return static_cast<int>(flushOutput() ? ExitStatus::Clean : ExitStatus::Failure);
}

} // namespace
} // namespace gpuls

int main(int argc, char** argv) {
  // Past `ulimit -f`, a write is to fail as it does on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    if (const auto line = gpuls::parseCommandLine(argc, argv))
      return gpuls::run(*line);
  } catch (const std::exception& error) {
    gpuls::printError(error.what());
  }
  return static_cast<int>(gpuls::ExitStatus::Failure);
}
