#include "analysis/fortran/sema/shared_skims.h"

#include "analysis/base/text_search.h"
#include "analysis/fortran/source/characters.h"

namespace gpuls::fortran {
namespace {

/// Past this, searching takes longer than a skim.
constexpr size_t mostWords = 8;

const MacroSetting* lastSettingOf(llvm::StringRef name, const FileSettings& settings) {
  const auto lastFirst = llvm::reverse(settings.macros);
  const auto found = llvm::find_if(lastFirst, [&](const MacroSetting& macro) { return wordAt(macro.name, 0) == name; });
  return found == lastFirst.end() ? nullptr : &*found;
}

/// What a text must hold, in any case, for the two to read it differently. Every text holds the empty word.
llvm::SmallVector<llvm::StringRef, mostWords> tellingWords(const FileSettings& one, const FileSettings& other) {
  llvm::SmallVector<llvm::StringRef, mostWords> words;
  if (one.compiler != other.compiler || one.form != other.form || one.fixedLineLength != other.fixedLineLength)
    return {""};
  if (one.openAcc != other.openAcc)
    words.append({"_OPENACC", "@acc"});
  if (one.openMp != other.openMp)
    words.append({"_OPENMP", "$"});
  for (const MacroSetting& macro : llvm::concat<const MacroSetting>(one.macros, other.macros)) {
    const llvm::StringRef name = wordAt(macro.name, 0);
    const MacroSetting* first = lastSettingOf(name, one);
    const MacroSetting* second = lastSettingOf(name, other);
    if ((!first || !second || *first != *second) && !llvm::is_contained(words, name))
      words.push_back(name);
    if (words.size() > mostWords)
      return {""};
  }
  return words;
}

/// Pasting makes names that stand nowhere in the text.
bool mayPaste(const FileSketch& sketch, const FileSettings& settings) {
  const auto pastes = [](llvm::StringRef text) { return text.contains("##") || text.contains("/**/"); };
  return (sketch.definesMacros && pastes(sketch.texts.front()->text())) ||
         llvm::any_of(settings.macros, [&](const MacroSetting& macro) { return macro.value && pastes(*macro.value); });
}

bool readsAlike(llvm::StringRef text, const FileSettings& one, const FileSettings& other) {
  return llvm::none_of(tellingWords(one, other), [&](llvm::StringRef word) {
    const auto leadsToIt = [&](const MacroSetting& macro) {
      return macro.value && containsInAnyCase(*macro.value, word);
    };
    return containsInAnyCase(text, word) || llvm::any_of(one.macros, leadsToIt);
  });
}

} // namespace

std::optional<FileSketch> SharedSkims::of(const SourceFilePtr& text, FileSettings settings, FileStore& files) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const Skimmed> known = skimmed_.lookup(text->id());
  lock.unlock();
  if (known && known->sketch.texts.front() == text && readsAlike(text->text(), known->settings, settings))
    return known->sketch;
  std::optional<FileSketch> sketch = skim(text, settings, files);
  if (sketch && sketch->includes.empty() && sketch->missingIncludes.empty() && !mayPaste(*sketch, settings)) {
    lock.lock();
    skimmed_[text->id()] = std::make_shared<const Skimmed>(Skimmed{*sketch, std::move(settings)});
  }
  return sketch;
}

void SharedSkims::forget(FileId file) {
  const std::scoped_lock lock(mutex_);
  skimmed_.erase(file);
}

} // namespace gpuls::fortran
