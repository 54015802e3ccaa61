#include "analysis/host/history.h"

#include "analysis/host/changes.h"
#include "analysis/host/program.h"

#include <llvm/ADT/StringExtras.h>

#include <map>
#include <set>

namespace gpuls::host {
namespace {

using Kind = Milestone::Kind;
constexpr size_t mostLines = 6;

std::string linesInWords(const std::set<uint32_t>& lines) {
  std::vector<std::string> words;
  for (const uint32_t line : lines)
    if (words.size() < mostLines)
      words.push_back(std::to_string(line + 1));
  if (lines.size() > mostLines)
    words.push_back(std::to_string(lines.size() - mostLines) + " more");
  if (words.size() == 1)
    return "line " + words.front();
  return "lines " + llvm::join(llvm::drop_end(words), ", ") + " and " + words.back();
}

} // namespace

std::vector<Milestone> historyOf(const Procedure& procedure, Callees callees,
                                 llvm::function_ref<bool(const Place&)> wanted) {
  const Program program = expand(procedure, callees);
  std::vector<Memory> memories;
  memories.reserve(program.places.size());
  for (const Program::Variable& place : program.places)
    memories.push_back(place.declared->memory);
  std::vector<Milestone> history;
  for (OperationId id = 0; id < program.operations.size(); ++id) {
    const Program::Operation& operation = program.operations[id];
    if (const auto* allocation = std::get_if<Allocate>(&operation.what); allocation && allocation->place != noPlace)
      memories[allocation->place] = allocation->memory;
    const auto note = [&](PlaceId place, std::optional<Kind> kind) {
      if (kind && place < procedure.places.size() && wanted(procedure.places[place]))
        history.push_back({*kind, program.ownEventOf(id)->location});
    };
    std::visit(Changes{note, [&](PlaceId place) { return memories[place]; }}, operation.what);
  }
  return history;
}

std::string describeHistory(llvm::ArrayRef<Milestone> history, const SourceFile& file) {
  static constexpr llvm::StringLiteral verbs[] = {"allocated", "uploaded", "written", "downloaded", "freed"};
  std::map<Kind, std::set<uint32_t>> lines;
  for (const Milestone& milestone : history)
    lines[milestone.kind].insert(file.lineOf(milestone.location.span.begin));
  std::vector<std::string> parts;
  parts.reserve(lines.size());
  for (const auto& [kind, numbers] : lines)
    parts.push_back(verbs[static_cast<size_t>(kind)].str() + " on " + linesInWords(numbers));
  return parts.empty() ? "" : "In this file: " + llvm::join(parts, "; ") + ".";
}

} // namespace gpuls::host
