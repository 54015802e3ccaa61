#include "server/engine/hip/readings.h"

#include "analysis/project/files/language.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace gpuls {

uint64_t HipReadings::now() const {
  const std::scoped_lock lock(mutex_);
  return time_;
}

void HipReadings::add(Reading reading) {
  const FileId file = reading.text->id();
  const std::scoped_lock lock(mutex_);
  readings_[file] = std::make_shared<const Reading>(std::move(reading));
}

void HipReadings::fileChanged(FileId file) {
  const std::scoped_lock lock(mutex_);
  changeTimes_[llvm::sys::path::filename(files_.pathOf(file))] = ++time_;
}

std::shared_ptr<const backend::CFunctions> HipReadings::cFunctionsOf(FileId file, const FileSettings& settings) const {
  const auto text = files_.read(file);
  const std::scoped_lock lock(mutex_);
  const auto found = readings_.find(file);
  if (!text || found == readings_.end())
    return nullptr;
  const Reading& reading = *found->second;
  if (reading.text->text() != (*text)->text() || reading.settings != settings ||
      llvm::any_of(reading.includedNames, [&](const auto& name) { return changeTimes_.lookup(name) > reading.time; }))
    return nullptr;
  return {found->second, &reading.cFunctions};
}

bool HipReadings::mayInclude(FileId file, FileId other) const {
  const std::string& path = files_.pathOf(other);
  const std::scoped_lock lock(mutex_);
  const auto found = readings_.find(file);
  return found == readings_.end() ? languageOfPath(path) == Language::CxxHeader
                                  : found->second->includedNames.contains(llvm::sys::path::filename(path).str());
}

} // namespace gpuls
