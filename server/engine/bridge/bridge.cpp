#include "server/engine/bridge/bridge.h"

#include "server/engine/hip/readings.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls {
namespace {

using backend::CFunction;
using bridge::Binding;
using bridge::Mismatch;

FileId fileOf(const Binding& binding) { return binding.procedure->location.file; }

} // namespace

void Bridge::fileChanged(FileId file) {
  cSources_.fileChanged(file);
  if (isCSource(engine_.files().pathOf(file)))
    return;
  hasListedFortran_ = false;
  std::erase_if(fortranFiles_, [&](const auto& entry) { return llvm::is_contained(entry.second.texts, file); });
}

void Bridge::projectChanged() {
  cSources_.projectChanged();
  hasListedFortran_ = false;
  fortranFiles_.clear();
}

void Bridge::listFortranFiles() {
  if (std::exchange(hasListedFortran_, true))
    return;
  for (const FileId file : engine_.workspace().filesMentioning("bind"))
    if (const auto syntax = fortranFiles_.contains(file) ? nullptr : engine_.workspace().syntaxOf(file)) {
      FortranFile& entry = fortranFiles_[file];
      entry.labels = bridge::labelsIn(*syntax);
      for (const SourceFilePtr& text : syntax->source->files)
        entry.texts.push_back(text->id());
    }
}

std::vector<Bridge::Bound> Bridge::allBindings(llvm::StringRef label) {
  listFortranFiles();
  std::vector<Bound> found;
  for (auto& [file, entry] : fortranFiles_) {
    if (!entry.labels.contains(label))
      continue;
    if (!entry.analysis || engine_.workspace().isOutdated(*entry.analysis))
      entry.analysis = engine_.workspace().analyse(file);
    for (Binding& binding : entry.analysis ? bridge::bindingsOf(*entry.analysis) : std::vector<Binding>())
      if (binding.label == label)
        found.push_back({entry.analysis, std::move(binding)});
  }
  return found;
}

std::shared_ptr<const backend::CFunctions> Bridge::functionsOf(FileId hipFile) {
  return engine_.hip().readings().cFunctionsOf(hipFile, engine_.settingsOf(hipFile, Language::Hip));
}

/// Silent unless one function alone can be meant.
std::vector<Mismatch> Bridge::compare(const fortran::FileAnalysis& analysis, const Binding& binding,
                                      Findings& findings) {
  if (binding.isDefinition)
    return {};
  const FileId user = fileOf(binding);
  const CSources::Candidates candidates = cSources_.nearestDefining(binding.label, user);
  if (candidates.hasOthers)
    return {};
  std::vector<CFunction> definitions;
  bool knowsAll = true;
  for (const FileId file : candidates.hipFiles) {
    const auto functions = functionsOf(file);
    knowsAll &= functions && functions->isWhole;
    if (!functions)
      findings.unread.insert(file);
    else
      llvm::copy_if(functions->all, std::back_inserter(definitions),
                    [&](const CFunction& each) { return each.isDefinition && each.name == binding.label; });
  }
  if (!knowsAll || definitions.size() != 1)
    return {};
  std::vector<Mismatch> mismatches = bridge::findMismatches(analysis, binding, definitions.front());
  const auto isRival = [&](const Bound& other) {
    return other.binding.isDefinition && distanceBetween(user, fileOf(other.binding), engine_.files()) <=
                                             distanceBetween(user, candidates.hipFiles.front(), engine_.files());
  };
  if (!mismatches.empty() && llvm::any_of(allBindings(binding.label), isRival))
    mismatches.clear();
  return mismatches;
}

void Bridge::applySettings(FileId file, Language language, Findings& findings) {
  if (!findings.diagnostics.empty())
    engine_.applySettings({file, language, engine_.settingsOf(file, language)}, findings.diagnostics);
}

Bridge::Findings Bridge::checkFortran(const fortran::FileAnalysis& analysis) {
  Findings findings;
  for (const Binding& binding : bridge::bindingsOf(analysis))
    for (Mismatch& mismatch : compare(analysis, binding, findings))
      findings.diagnostics.push_back(std::move(mismatch.inFortran));
  applySettings(analysis.file, Language::Fortran, findings);
  return findings;
}

Bridge::Findings Bridge::checkHip(FileId file) {
  const auto functions = functionsOf(file);
  if (!functions)
    return {.unread = {file}};
  Findings findings;
  for (const CFunction& function : functions->all)
    if (function.isDefinition && function.location.file == file)
      for (const auto& [analysis, binding] : bindingsOf(function.name, file))
        for (Mismatch& mismatch : compare(*analysis, binding, findings))
          if (mismatch.inC.location.file == file)
            findings.diagnostics.push_back(std::move(mismatch.inC));
  applySettings(file, Language::Hip, findings);
  return findings;
}

std::vector<FileId> Bridge::hipFilesOf(const Binding& binding) {
  if (!binding.isDefinition)
    return cSources_.nearestDefining(binding.label, fileOf(binding)).hipFiles;
  std::vector<FileId> files = cSources_.hipFiles();
  std::erase_if(files,
                [&](FileId file) { return !textOrEmpty(engine_.files(), file)->text().contains(binding.label); });
  std::ranges::sort(files, {}, [&](FileId file) { return distanceBetween(fileOf(binding), file, engine_.files()); });
  files.resize(std::min<size_t>(files.size(), 1));
  return files;
}

std::vector<Bridge::Bound> Bridge::bindingsOf(llvm::StringRef name, FileId hipFile) {
  std::vector<Bound> found = allBindings(name);
  if (found.empty())
    return found;
  if (const std::vector<FileId> homes = cSources_.nearestDefining(name, hipFile).hipFiles; !homes.empty()) {
    std::erase_if(found, [&](const Bound& each) {
      return each.binding.isDefinition ||
             llvm::none_of(hipFilesOf(each.binding), [&](FileId file) { return llvm::is_contained(homes, file); });
    });
    return found;
  }
  const auto distance = [&](const Bound& each) {
    return std::pair(!each.binding.isDefinition, distanceBetween(hipFile, fileOf(each.binding), engine_.files()));
  };
  const auto least = distance(std::ranges::min(found, {}, distance));
  std::erase_if(found, [&](const Bound& each) { return distance(each) > least; });
  return found;
}

std::optional<Bridge::Label> Bridge::labelAt(Location cursor) {
  const SourceFilePtr file = textOrEmpty(engine_.files(), cursor.file);
  const llvm::StringRef text = file->text();
  const auto begin = static_cast<uint32_t>(text.find_last_of("'\"", cursor.span.begin) + 1);
  const llvm::StringRef name = text.slice(begin, text.find_first_of("'\"", begin));
  if (isCSource(file->path()) || begin == 0 || name.empty() ||
      !llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; }))
    return std::nullopt;
  const Location place{cursor.file, {begin, static_cast<uint32_t>(begin + name.size())}};
  for (const auto& [analysis, binding] : allBindings(name))
    if (const Location statement = analysis->syntax->source->statements[binding.statement].extent;
        statement.file == place.file && statement.span.contains(place.span))
      if (const std::vector<FileId> files = hipFilesOf(binding); files.size() == 1)
        return Label{place, name.str(), files.front()};
  return std::nullopt;
}

} // namespace gpuls
