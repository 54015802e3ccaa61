#include "server/check/known_findings.h"

#include "analysis/project/files/paths.h"
#include "server/check/record_file.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <nlohmann/json.hpp>

namespace gpuls {
namespace {

constexpr RecordFile knownFile{"list of known findings", "--save-known", "gpulsKnownFindings", "findings"};

} // namespace

KnownFindings::KnownFindings(std::string path, llvm::ArrayRef<Diagnostic> findings, Places& places)
    : path_(std::move(path)) {
  for (const Diagnostic& finding : findings)
    ++counts_[keyOf(finding, places)];
}

KnownFindings::Key KnownFindings::keyOf(const Diagnostic& finding, Places& places) const {
  const SourceFile& file = places.textOf(finding.location.file);
  const Span line = file.lineSpan(file.lineOf(finding.location.span.begin));
  // So that formatting leaves it known.
  std::string text = file.text({std::max(line.begin, file.contentBegin()), line.end}).lower();
  std::erase_if(text, llvm::isSpace);
  return {printable(relativePath(llvm::sys::path::parent_path(path_), file.path())), finding.code, printable(text)};
}

llvm::Expected<KnownFindings> KnownFindings::read(const std::string& path) {
  KnownFindings known(path);
  const auto take = [&](const nlohmann::json& record) {
    known.counts_[{record.at("file"), record.at("code"), record.at("line")}] += record.at("count").get<unsigned>();
  };
  if (llvm::Error error = knownFile.read(path, take))
    return error;
  return known;
}

llvm::Error KnownFindings::write() const {
  std::vector<std::string> records;
  for (const auto& [key, count] : counts_) {
    const auto& [file, code, line] = key;
    records.push_back(nlohmann::ordered_json{{"file", file}, {"code", code}, {"line", line}, {"count", count}}.dump());
  }
  return knownFile.write(path_, records);
}

size_t KnownFindings::dropFrom(std::vector<Diagnostic>& findings, Places& places) const {
  std::map<Key, unsigned> left = counts_;
  return std::erase_if(findings, [&](const Diagnostic& finding) {
    const auto known = left.find(keyOf(finding, places));
    if (known == left.end() || known->second == 0)
      return false;
    --known->second;
    return true;
  });
}

} // namespace gpuls
