#include "test/hip/hip_fixture.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace gpuls::test {
namespace {

const std::string prologue = "#include <hip/hip_runtime.h>\n";

} // namespace

FileId HipProject::open(llvm::StringRef name, llvm::StringRef text) {
  return files.setOverlay(files.idOf(folder.path(name)), text.str())->id();
}

GpuFindings HipProject::checkSource(llvm::StringRef text, bool compile) {
  return check(open("source.hip", prologue + text.str()), compile);
}

Strings HipProject::summary(const GpuFindings& findings) {
  constexpr std::array severities{"error", "warning", "note"};
  Strings lines;
  for (const Diagnostic& finding : findings.diagnostics) {
    const SourceFilePtr file = *files.read(finding.location.file);
    const std::string name = llvm::sys::path::filename(file->path()).str();
    const uint32_t line = file->lineOf(finding.location.span.begin);
    lines.push_back((name == "source.hip" ? std::to_string(line) : name + ":" + std::to_string(line + 1)) + " " +
                    severities.at(static_cast<size_t>(finding.severity)) + " " + finding.code);
  }
  std::ranges::sort(lines);
  return lines;
}

std::string HipProject::applied(const Fix& fix) {
  std::vector<TextEdit> edits = fix.edits;
  std::ranges::sort(edits, std::greater(), &TextEdit::location);
  std::string text = (*files.read(edits[0].location.file))->text().str();
  for (const TextEdit& edit : edits)
    text.replace(edit.location.span.begin, edit.location.span.size(), edit.text);
  return text.starts_with(prologue) ? text.substr(prologue.size()) : text;
}

Strings statuses(const GpuFindings& findings) {
  constexpr std::array names{"compiled", "failed", "skipped"};
  Strings lines;
  for (const gpu::KernelReport& kernel : findings.kernels)
    lines.push_back(kernel.name + " " + names.at(static_cast<size_t>(kernel.status)));
  return lines;
}

HipProject& sharedProject() {
  static HipProject project;
  project.settings = {};
  return project;
}

void checkFix(llvm::StringRef before, llvm::StringRef after, Safety safety) {
  HipProject& project = sharedProject();
  INFO(before.str());
  const GpuFindings findings = project.checkSource(before);
  REQUIRE(!findings.diagnostics.empty());
  REQUIRE(!findings.diagnostics[0].fixes.empty());
  const Fix& fix = findings.diagnostics[0].fixes[0];
  CHECK(fix.safety == safety);
  CHECK(project.applied(fix) == after.str());
  CHECK(project.summary(project.checkSource(after)).empty());
}

} // namespace gpuls::test
