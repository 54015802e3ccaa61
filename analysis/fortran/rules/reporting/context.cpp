#include "analysis/fortran/rules/reporting/context.h"

#include <llvm/Support/Path.h>

#include <ctime>

namespace gpuls::fortran {
namespace {

std::chrono::nanoseconds threadTime() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

} // namespace

Diagnostic& RuleContext::report(const Rule& rule, const Site& site, const llvm::Twine& message) {
  if (!enabled(rule))
    return dropped_ = {};
  add({rule, file.locate(site.statement, site.span), message.str()}, site.statement);
  return findings_.back();
}

void RuleContext::add(Diagnostic diagnostic, StatementIndex statement) {
  if (findings_.empty())
    deadline_ = threadTime() + timeLimit_;
  else if (threadTime() >= deadline_)
    throw OutOfTime();
  if (statement != noStatement && file.source->statements[statement].extent.file == diagnostic.location.file)
    diagnostic.statement = file.source->statements[statement].extent.span;
  findings_.push_back(std::move(diagnostic));
}

Safety RuleContext::safetyIn(StatementIndex index) const {
  const SourceStatement& statement = file.source->statements[index];
  const llvm::StringRef bytes = file.textOf(statement.extent.file).text(statement.extent.span);
  const bool hasOptionalLines =
      bytes.find_first_of("\r\n") != llvm::StringRef::npos && (statement.conditional || bytes.contains('#'));
  const bool isFixed = statement.extent.file == file.mainFile().id() && !hasOptionalLines &&
                       !statement.mayUseUnknownMacros && !file.lacksMacros && !analysis.lacksContext &&
                       statement.isVerbatim({0, static_cast<uint32_t>(statement.text.size())});
  return isFixed ? Safety::Safe : Safety::Unsafe;
}

std::string RuleContext::inQuotes(const Site& site) const {
  const llvm::StringRef text = file.source->statements[site.statement].text.slice(site.span.begin, site.span.end);
  const bool hasOwnQuotes =
      text.size() > 1 && (text.front() == '\'' || text.front() == '"') && text.back() == text.front();
  if (!hasOwnQuotes)
    return fortran::inQuotes(text);
  std::string shortened = fortran::inQuotes(text.drop_front().drop_back());
  shortened.front() = shortened.back() = text.front();
  return shortened;
}

bool hasUpperCaseExtension(const ParsedFile& file) {
  return llvm::any_of(llvm::sys::path::extension(file.mainFile().path()), llvm::isUpper);
}

llvm::StringRef wordFor(Memory memory) { return hasAttribute(memory) ? spellingOf(attributeOf(memory)) : "host"; }

Diagnostic& noteDeclaration(Diagnostic& finding, const Symbol& symbol, const llvm::Twine& what) {
  return symbol.isBuiltin() ? finding : finding.note(symbol.location, (inQuotes(symbol) + " " + what).str());
}

} // namespace gpuls::fortran
