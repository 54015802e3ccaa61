#include "analysis/project/settings/settings_layer.h"

#include "analysis/catalogue/rule_catalogue.h"
#include "analysis/gpu/target_groups.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls {
namespace {

llvm::Error checkMacroName(llvm::StringRef name) {
  const auto isNameCharacter = [](char c) { return llvm::isAlnum(c) || c == '_' || c == '$'; };
  if (name.empty() || llvm::isDigit(name.front()) || !llvm::all_of(name, isNameCharacter))
    return llvm::createStringError("'" + name + "' is not a macro name; write NAME or NAME=VALUE");
  return llvm::Error::success();
}

template <typename Setting, typename Value>
void replace(Setting& setting, const std::optional<Value>& value) {
  if (value)
    setting = *value;
}

template <typename Value>
void replace(std::optional<Value>& setting, const std::optional<Value>& value) {
  if (value)
    setting = value;
}

} // namespace

llvm::Error SettingsLayer::define(llvm::StringRef definition) {
  const auto [name, value] = definition.split('=');
  if (llvm::Error error = checkMacroName(name.split('(').first))
    return error;
  macros.push_back({name.str(), definition.contains('=') ? value.str() : "1"});
  return llvm::Error::success();
}

llvm::Error SettingsLayer::undefine(llvm::StringRef name) {
  if (llvm::Error error = checkMacroName(name))
    return error;
  macros.push_back({name.str(), std::nullopt});
  return llvm::Error::success();
}

llvm::Error SettingsLayer::addTarget(llvm::StringRef name) {
  llvm::StringRef model = name.trim().split(':').first;
  // No option says whose GPU is meant.
  if (model.equals_insensitive("native") && gpu::installedTargets(gpu::Vendor::Amd).empty())
    model = name = "ccnative";
  for (const std::string& each : gpu::expandTargetName(model))
    if (!gpu::findKnownTarget(each))
      return llvm::createStringError(
          each.ends_with("native") ? "the native target is unknown, since this machine has no GPU that gpuls knows"
                                   : gpu::unknownTargetMessage(model));
  addBuildTarget(name);
  return llvm::Error::success();
}

void SettingsLayer::addBuildTarget(llvm::StringRef name) {
  const auto [model, features] = name.trim().split(':');
  for (const std::string& target : gpu::expandTargetName(model)) {
    if (!features.empty())
      clangOptions.push_back("--offload-arch=" + target + ":" + features.lower());
    if (!llvm::is_contained(targets, target))
      targets.push_back(target);
  }
}

llvm::Error SettingsLayer::ignoreRule(llvm::StringRef code) {
  std::string canonical = code.trim().lower();
  if (const auto problem = checkRuleCode(canonical))
    return llvm::createStringError(*problem);
  ignoredRules.push_back(std::move(canonical));
  return llvm::Error::success();
}

llvm::Error SettingsLayer::setMemory(llvm::StringRef mode) {
  if (mode.equals_insensitive("separate"))
    memory = MemoryMode::Separate;
  else if (mode.equals_insensitive("managed"))
    memory = MemoryMode::Managed;
  else if (mode.equals_insensitive("unified"))
    memory = MemoryMode::Unified;
  else
    return llvm::createStringError("unknown memory mode '" + mode + "'; the modes are separate, managed and unified");
  return llvm::Error::success();
}

void SettingsLayer::applyTo(FileSettings& settings) const {
  llvm::append_range(settings.macros, macros);
  llvm::append_range(settings.ignoredRules, ignoredRules);
  llvm::append_range(settings.clangOptions, clangOptions);
  settings.includeDirs.insert(settings.includeDirs.begin(), includeDirs.begin(), includeDirs.end());
  std::erase_if(settings.targets, [&](const std::string& name) {
    return llvm::is_contained(removedTargets, name) || llvm::is_contained(removedTargets, "all");
  });
  if (!targets.empty())
    settings.targets = targets;
  replace(settings.allTargets, allTargets);
  replace(settings.pedantic, pedantic);
  replace(settings.compile, compile);
  replace(settings.memory, memory);
  replace(settings.configuration, configuration);
  replace(settings.compiler, compiler);
  replace(settings.cuda, cuda);
  replace(settings.form, form);
  replace(settings.fixedLineLength, fixedLineLength);
  replace(settings.openAcc, openAcc);
  replace(settings.openMp, openMp);
  replace(settings.defaultRealKind, defaultRealKind);
  replace(settings.defaultIntegerKind, defaultIntegerKind);
  replace(settings.promotesReal4, promotesReal4);
  replace(settings.savesLocals, savesLocals);
  replace(settings.maxRegisters, maxRegisters);
  replace(settings.hip, hip);
}

} // namespace gpuls
