#include "analysis/project/settings/target_options.h"

#include "analysis/gpu/target_groups.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace gpuls {
namespace {

/// Generators put nvcc's lists in brackets or quotes.
llvm::SmallVector<llvm::StringRef> itemsOf(llvm::StringRef list) {
  llvm::SmallVector<llvm::StringRef> items;
  llvm::SplitString(list, items, ",;[]\"'\\ ");
  return items;
}

/// For macOS, Clang has an `-arch` that names a CPU.
bool namesNvidiaGpu(llvm::StringRef name) {
  static const llvm::Regex form("^((sm|compute|lto)_.*|native|all|all-major)$");
  return form.match(name);
}

/// The features go on to Clang, so nothing else may pass for them.
llvm::StringRef withSoundFeatures(llvm::StringRef name) {
  static const llvm::Regex form("^gfx[0-9a-z-]+(:[a-z]+[+-])+$");
  return form.match(name) ? name : name.split(':').first;
}

} // namespace

bool TargetOptions::readClangOption(OptionReader& reader) {
  if (reader.valued({"--offload-arch-tool"}))
    return true;
  if (reader.valued({"--offload-arch", "--amdgpu-target"}))
    add(reader.value(), /*isNvidia=*/false);
  else if (reader.valued({"--cuda-gpu-arch"}))
    add(reader.value(), /*isNvidia=*/true);
  else if (reader.valued({"--no-offload-arch", "--no-cuda-gpu-arch"}))
    remove(reader.value());
  else
    return false;
  return true;
}

bool TargetOptions::readNvccOption(OptionReader& reader) {
  const auto takes = [&](OptionReader::Spellings names) {
    if (!reader.flag(names))
      return false;
    if (reader.value().empty())
      reader.next();
    return true;
  };
  if (takes({"-arch", "--gpu-architecture"})) {
    architecture_ = reader.value();
  } else if (takes({"-code", "--gpu-code"})) {
    code_ += "," + reader.value().str();
  } else if (takes({"-gencode", "--generate-code"})) {
    const auto after = [&](llvm::StringRef key) { return reader.value().split(key).second; };
    addCode(after("arch=").split(',').first, after("code=").split("arch=").first);
  } else {
    return false;
  }
  return true;
}

void TargetOptions::add(llvm::StringRef list, bool isNvidia) {
  for (const llvm::StringRef name : itemsOf(list)) {
    const bool isGroup = name == "native" || name.starts_with("all");
    added_.push_back(isNvidia && isGroup ? "cc" + name.str() : withSoundFeatures(name).str());
  }
}

/// The virtual architecture counts only where no real one is named.
void TargetOptions::addCode(llvm::StringRef architecture, llvm::StringRef code) {
  auto real = itemsOf(code);
  llvm::erase_if(real, [](llvm::StringRef name) { return !name.starts_with("sm_"); });
  for (const llvm::StringRef name : real.empty() ? itemsOf(architecture) : real)
    if (namesNvidiaGpu(name))
      add(name, /*isNvidia=*/true);
}

void TargetOptions::remove(llvm::StringRef list) {
  for (const llvm::StringRef name : itemsOf(list)) {
    std::erase_if(added_, [&](const std::string& added) { return name == "all" || added == name; });
    llvm::append_range(removed_, gpu::expandTargetName(name.split(':').first));
  }
}

void TargetOptions::addTo(SettingsLayer& layer) const {
  TargetOptions all = *this;
  all.addCode(architecture_, code_);
  for (const std::string& name : all.added_)
    if (!name.empty())
      layer.addBuildTarget(name);
  layer.removedTargets = removed_;
}

} // namespace gpuls
