#include "analysis/catalogue/rule_catalogue.h"
#include "analysis/catalogue/rule_manual.h"
#include "protocol/uri.h"
#include "server/check/json_output.h"

namespace gpuls {
namespace {

constexpr const char* sourceRoot = "SRCROOT";

/// SARIF reads `[text](target)` in plain text as a link, and `{0}` as a placeholder (sections 3.11.5 and 3.11.6).
ReportJson message(llvm::StringRef text) {
  const bool hasLink = text.contains("](");
  std::string escaped;
  for (const char character : text) {
    if (hasLink && (character == '[' || character == ']' || character == '\\'))
      escaped += '\\';
    escaped.append(character == '{' || character == '}' ? 2 : 1, character);
  }
  return {{"text", escaped}};
}

ReportJson artifact(llvm::StringRef name) {
  if (name.starts_with("/"))
    return {{"uri", protocol::uriOfPath(name)}};
  return {{"uri", protocol::percentEncode(name)}, {"uriBaseId", sourceRoot}};
}

ReportJson region(const Place& place) {
  return {{"startLine", place.line},
          {"startColumn", place.column},
          {"endLine", place.endLine},
          {"endColumn", place.endColumn}};
}

ReportJson location(const Place& place) {
  return {{"physicalLocation", {{"artifactLocation", artifact(place.file)}, {"region", region(place)}}}};
}

ReportJson fixJson(const Fix& fix, Places& places) {
  std::map<std::string, ReportJson> replacements;
  for (const TextEdit& edit : fix.edits) {
    const Place place = places.of(edit.location);
    replacements[place.file].push_back({{"deletedRegion", region(place)}, {"insertedContent", {{"text", edit.text}}}});
  }
  ReportJson changes;
  for (auto& [file, inFile] : replacements)
    changes.push_back({{"artifactLocation", artifact(file)}, {"replacements", std::move(inFile)}});
  return {{"description", message(fix.title)},
          {"artifactChanges", std::move(changes)},
          {"properties", {{"safe", fix.safety == Safety::Safe}}}};
}

/// One thread of execution, which ends at the finding (sections 3.36 to 3.38).
ReportJson codeFlowJson(const Diagnostic& finding, Places& places) {
  ReportJson steps;
  const auto addStep = [&](Location place, llvm::StringRef text) {
    ReportJson step = location(places.of(place));
    step["message"] = message(text);
    steps.push_back({{"location", std::move(step)}});
  };
  for (const RelatedLocation& related : finding.related)
    addStep(related.location, related.message);
  if (finding.related.back().location != finding.location)
    addStep(finding.location, finding.message);
  const ReportJson thread = {{"locations", std::move(steps)}};
  return {{"threadFlows", ReportJson::array({thread})}};
}

ReportJson resultJson(const Diagnostic& finding, size_t ruleIndex, Places& places) {
  ReportJson result = {{"ruleId", finding.code},
                       {"ruleIndex", ruleIndex},
                       {"level", nameOf(finding.severity).str()},
                       {"message", message(finding.message)},
                       {"locations", ReportJson::array({location(places.of(finding.location))})}};
  for (const auto [index, related] : llvm::enumerate(finding.related)) {
    ReportJson& entry = result["relatedLocations"].emplace_back(location(places.of(related.location)));
    entry["id"] = index;
    entry["message"] = message(related.message);
  }
  if (finding.relatedIsPath && !finding.related.empty())
    result["codeFlows"].push_back(codeFlowJson(finding, places));
  for (const Fix& fix : finding.fixes)
    result["fixes"].push_back(fixJson(fix, places));
  if (!finding.targets.empty())
    result["properties"]["targets"] = finding.targets;
  return result;
}

/// The page's first paragraph, which follows the severity. GitHub takes only so many characters.
std::string fullDescription(const RulePage& page) {
  constexpr size_t longest = 1000;
  std::string text = page.body.split("\n\n").second.split("\n\n").first.str();
  std::ranges::replace(text, '\n', ' ');
  return text.size() <= longest ? text : page.summary();
}

ReportJson ruleJson(const std::string& code) {
  ReportJson rule = {{"id", code}};
  if (const auto pages = rulePages(code); !pages.empty()) {
    rule["shortDescription"] = message(pages.front()->summary());
    rule["fullDescription"] = message(fullDescription(*pages.front()));
    rule["help"] = message(explainRule(code));
  }
  return rule;
}

ReportJson invocationJson(const Report& report) {
  ReportJson invocation = {{"executionSuccessful", report.failures.empty()}};
  for (const std::string& failure : report.failures)
    invocation["toolExecutionNotifications"].push_back({{"level", "error"}, {"message", message(failure)}});
  return invocation;
}

} // namespace

void writeSarif(const Report& report, Places& places, llvm::raw_ostream& out) {
  ReportJson rules = ReportJson::array();
  ReportJson results = ReportJson::array();
  std::map<std::string, size_t> ruleIndices;
  for (const Diagnostic& finding : report.diagnostics) {
    const auto [rule, isNew] = ruleIndices.try_emplace(finding.code, rules.size());
    if (isNew)
      rules.push_back(ruleJson(finding.code));
    results.push_back(resultJson(finding, rule->second, places));
  }
  const std::string root = protocol::uriOfPath(llvm::StringRef(places.folder()).rtrim('/').str() + "/");
  ReportJson run = {
      {"tool", {{"driver", {{"name", "gpuls"}, {"version", GPULS_VERSION}, {"rules", std::move(rules)}}}}},
      {"invocations", ReportJson::array({invocationJson(report)})},
      {"originalUriBaseIds", {{sourceRoot, {{"uri", root}}}}},
      {"columnKind", "unicodeCodePoints"},
      {"newlineSequences", {"\r\n", "\n", "\r"}},
      {"results", std::move(results)}};
  writeDocument(
      {{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
       {"version", "2.1.0"},
       {"runs", ReportJson::array({std::move(run)})}},
      out);
}

} // namespace gpuls
