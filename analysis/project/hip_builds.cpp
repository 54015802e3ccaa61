#include "analysis/project/hip_builds.h"

#include "analysis/gpu/target.h"
#include "analysis/project/build/cmake/cmake_build.h"
#include "analysis/project/build/make/make_build.h"
#include "analysis/project/files/language.h"
#include "analysis/project/files/paths.h"
#include "analysis/project/settings/command_splitting.h"
#include "analysis/project/settings/compiler_options.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <deque>

namespace gpuls {
namespace {

namespace paths = llvm::sys::path;
using build::Choice;
using llvm::StringRef;

constexpr size_t maxPlans = 8;
/// Each is a further reading of every file.
constexpr size_t maxTargets = 3;

bool mentionsHip(StringRef path, FileStore& files) {
  const auto file = files.read(files.idOf(path));
  const std::string text = file ? (*file)->text().lower() : "";
  for (size_t at = text.find("hip"); at != std::string::npos; at = text.find("hip", at + 1))
    if (at == 0 || !llvm::isAlpha(text[at - 1]))
      return true;
  return StringRef(text).contains("rocm") || StringRef(text).contains("__global__");
}

bool asksForHip(const Choice& choice) {
  static const llvm::Regex hip("(^|[^a-z])(hip|rocm|amd|gfx|mi[1-9][0-9])", llvm::Regex::IgnoreCase);
  static const llvm::Regex against("^(|0|off|no|false)$|nvidia|nvcc|cuda", llvm::Regex::IgnoreCase);
  return !against.match(choice.value) && (hip.match(choice.name) || hip.match(choice.value));
}

bool defines(const SettingsLayer& layer, StringRef start) {
  return llvm::any_of(layer.macros,
                      [&](const MacroSetting& each) { return each.value && each.name.starts_with(start); });
}

/// A build for many GPUs is a library's, and names none that its user has.
void narrowTargets(std::vector<std::string>& targets) {
  std::erase_if(targets, [](const std::string& name) { return !gpu::findKnownTarget(name); });
  if (targets.size() <= maxTargets)
    return;
  const std::string usual = gpu::standInTarget().name.str();
  targets = {llvm::is_contained(targets, usual) ? usual : targets.front()};
}

/// Drops the options that only suit the machine that builds, and those that choose warnings or optimisation.
void dropBuildersOptions(SettingsLayer& layer) {
  // HIP's own headers are those of the ROCm in use.
  const auto isRocm = [](const std::string& folder) { return llvm::sys::fs::exists(folder + "/hip/hip_version.h"); };
  std::erase_if(layer.includeDirs, isRocm);
  // A forced include that stays relative is looked for along the include path, and the build may generate it.
  const auto isOfUse = [&](const std::string& path) {
    const auto holdsIt = [&](const std::string& folder) { return llvm::sys::fs::exists(resolvePath(folder, path)); };
    return paths::is_absolute(path) ? !isRocm(path) : llvm::any_of(layer.includeDirs, holdsIt);
  };
  std::vector<std::string> kept;
  const std::vector<std::string>& options = layer.clangOptions;
  for (size_t index = 0; index < options.size(); ++index) {
    const StringRef option = options[index];
    if (option.starts_with("-i")) {
      const std::string& path = options[++index];
      if (isOfUse(path))
        kept.insert(kept.end(), {option.str(), path});
    } else if (!option.starts_with("-O") && (!option.starts_with("-W") || option.starts_with("-Wno-"))) {
      kept.push_back(option.str());
    }
  }
  layer.clangOptions = std::move(kept);
}

/// Empty for a command that compiles for NVIDIA's GPUs.
std::optional<SettingsLayer> readCommand(const build::Command& command, FileStore& files) {
  std::vector<std::string> words;
  words.reserve(command.words.size());
  for (const build::Word& word : command.words)
    words.push_back(word.text);
  SettingsLayer layer = readHipOptions(expandResponseFiles(words, command.folder, files), command.folder);
  const auto isNvidia = [](StringRef target) { return target.starts_with("sm_"); };
  if ((!words.empty() && paths::filename(words.front()).starts_with("nv")) || defines(layer, "__HIP_PLATFORM_NV") ||
      llvm::any_of(layer.targets, isNvidia))
    return std::nullopt;
  // The file is read as HIP all the same, and the headers that this brings in need more.
  if (layer.hip != true)
    std::erase_if(layer.clangOptions, [](StringRef option) {
      return option.starts_with("-std=") &&
             llvm::is_contained({"98", "03", "0x", "11", "1y", "14"}, option.take_back(2));
    });
  narrowTargets(layer.targets);
  dropBuildersOptions(layer);
  return layer;
}

bool isForHip(const SettingsLayer& layer, StringRef path) {
  return layer.hip == true || defines(layer, "__HIP_PLATFORM_") || languageOfPath(path) == Language::Hip;
}

} // namespace

/// The plans of one build: its default, and then those with choices that speak of HIP, made as they are needed.
class HipBuilds::Search {
public:
  Search(std::unique_ptr<build::Build> build, FileStore& files)
      : isAboutHip(mentionsHip(build->path(), files)), build_(std::move(build)) {}

  /// Null past the last.
  const build::Plan* plan(size_t index) {
    while (plans.size() <= index && plans.size() < std::min(maxPlans, ways_.size())) {
      const std::vector<Choice> choices = ways_[plans.size()];
      for (const Choice& further : plans.emplace_back(build_->plan(choices)).furtherChoices)
        if (asksForHip(further))
          addWay(build::withChoice(choices, further));
    }
    return index < plans.size() ? &plans[index] : nullptr;
  }

  /// For a command of one of the plans. Many sources share one, so each is read once.
  const std::optional<SettingsLayer>& optionsOf(const build::Command& command, FileStore& files) {
    const auto [known, isNew] = options_.try_emplace(&command);
    if (isNew)
      known->second = readCommand(command, files);
    return known->second;
  }

  bool isAboutHip;
  std::vector<build::Plan> plans;

private:
  void addWay(std::vector<Choice> choices) {
    if (!llvm::is_contained(ways_, choices))
      ways_.push_back(std::move(choices));
  }

  std::unique_ptr<build::Build> build_;
  std::vector<std::vector<Choice>> ways_{std::vector<Choice>()};
  std::map<const build::Command*, std::optional<SettingsLayer>> options_;
};

HipBuilds::HipBuilds(FileStore& files) : files_(files) {}
HipBuilds::~HipBuilds() = default;

std::vector<HipBuilds::Search>& HipBuilds::searchesIn(StringRef folder) {
  const auto [known, isNew] = searches_.try_emplace(folder.str());
  if (isNew)
    for (const auto find : {build::findCMakeBuilds, build::findMakeBuilds})
      for (std::unique_ptr<build::Build>& each : find(folder, files_))
        known->second.emplace_back(std::move(each), files_);
  return known->second;
}

std::optional<SettingsLayer> HipBuilds::optionsOf(StringRef path, StringRef projectFolder) {
  // The outermost comes first, since it passes its choices down.
  std::deque<StringRef> folders{paths::parent_path(path)};
  while (folders.front().size() > projectFolder.size())
    folders.push_front(paths::parent_path(folders.front()));
  const bool isAboutHip = languageOfPath(path) == Language::Hip || mentionsHip(path, files_);

  const std::scoped_lock lock(mutex_);
  // Many a build is told `CXX=hipcc` by its user, and itself shows no sign of HIP.
  std::optional<SettingsLayer> plain;
  for (const StringRef folder : folders)
    for (Search& search : searchesIn(folder))
      for (size_t index = 0; (isAboutHip || search.isAboutHip) && search.plan(index); ++index) {
        const build::Plan& plan = *search.plan(index);
        const auto source = plan.sources.find(path.str());
        if (plan.isRefused || source == plan.sources.end())
          continue;
        for (const auto& command : source->second)
          if (const auto& layer = search.optionsOf(*command, files_); layer && isForHip(*layer, path))
            return layer;
          else if (!plain)
            plain = layer;
      }
  return plain;
}

bool HipBuilds::restOn(StringRef path) {
  const std::scoped_lock lock(mutex_);
  const StringRef name = paths::filename(path);
  if ((build::isCMakeFileName(name) || build::isMakeFileName(name)) && searches_.contains(paths::parent_path(path)))
    return true;
  for (const std::vector<Search>& searches : llvm::make_second_range(searches_))
    for (const Search& search : searches)
      if (llvm::any_of(search.plans, [&](const build::Plan& plan) { return plan.buildFiles.contains(path.str()); }))
        return true;
  return false;
}

void HipBuilds::reload() {
  const std::scoped_lock lock(mutex_);
  for (const std::vector<Search>& searches : llvm::make_second_range(searches_))
    for (const Search& search : searches)
      for (const build::Plan& plan : search.plans)
        for (const std::string& path : plan.buildFiles)
          files_.forgetDiskText(files_.idOf(path));
  searches_.clear();
}

} // namespace gpuls
