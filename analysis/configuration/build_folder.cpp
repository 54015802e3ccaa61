#include "analysis/configuration/build_folder.h"

#include "analysis/configuration/variants.h"
#include "analysis/project/build/cmake/cmake_build.h"
#include "analysis/project/build/fpm/fpm_build.h"
#include "analysis/project/build/make/make_build.h"
#include "analysis/project/files/language.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace gpuls::configuration {
namespace {

namespace paths = llvm::sys::path;
using build::Choice;

/// Without the quotes that some Makefiles want around a value, and as one word.
std::string inName(llvm::StringRef text) {
  std::string word = text.str();
  llvm::erase_if(word, [](char c) { return c == '"' || c == '\''; });
  std::ranges::replace(word, ' ', ',');
  return word;
}

bool mentions(const build::Plan& plan, llvm::StringRef variable, FileStore& files) {
  return llvm::any_of(plan.buildFiles, [&](const std::string& path) {
    const auto text = files.read(files.idOf(path));
    return text && namesOutsideComments((*text)->text(), variable);
  });
}

} // namespace

bool namesOutsideComments(llvm::StringRef text, llvm::StringRef name) {
  const auto isInName = [](char c) { return llvm::isAlnum(c) || c == '_' || c == '-'; };
  for (size_t at = text.find(name); at != llvm::StringRef::npos; at = text.find(name, at + 1)) {
    const llvm::StringRef before = text.slice(text.rfind('\n', at) + 1, at);
    const llvm::StringRef after = text.substr(at + name.size());
    if (!before.contains('#') && (before.empty() || !isInName(before.back())) &&
        (after.empty() || !isInName(after.front())))
      return true;
  }
  return false;
}

BuildFolder::BuildFolder(std::string folder, FileStore& files, std::function<std::vector<FileId>()> listSources)
    : folder_(std::move(folder)), files_(files), listSources_(std::move(listSources)) {
  for (const auto find : {build::findCMakeBuilds, build::findMakeBuilds, build::findFpmBuilds})
    llvm::move(find(folder_, files_), std::back_inserter(builds_));
}

bool BuildFolder::isBuildFileName(llvm::StringRef name) {
  return build::isCMakeFileName(name) || build::isMakeFileName(name) || name == build::fpmManifestName;
}

FlagsPtr BuildFolder::flagsOf(const std::shared_ptr<const build::Command>& command) {
  FlagsPtr& flags = flags_[command.get()];
  if (!flags)
    flags = readFlags(command, files_);
  return flags;
}

std::string BuildFolder::nameOf(const Invocation& invocation) const {
  std::vector<std::string> words;
  if (invocation.build > 0)
    words.push_back(inName(paths::filename(pathOf(invocation.build))));
  for (const Choice& choice : invocation.choices)
    words.push_back(inName(choice.spelling()));
  return words.empty() ? defaultName.str() : llvm::join(words, " ");
}

void BuildFolder::addUnlisted(const build::Plan& plan, Configuration& configuration) {
  for (const auto& [file, flags] : configuration.sources)
    configuration.nearby.try_emplace(paths::parent_path(files_.pathOf(file)).str(), flags);
  for (const std::string& path : plan.generatorInputs)
    if (!plan.sources.contains(path))
      configuration.generatorInputs.insert(files_.idOf(path));
  if (!plan.usualCommand)
    return;
  const FlagsPtr usual = configuration.nearby[""] = flagsOf(plan.usualCommand);
  if (plan.listsAllSources)
    return;
  // One that is listed and is not in this configuration belongs to another variant.
  std::vector<FileId> unlisted = listSources_();
  const size_t all = unlisted.size();
  std::erase_if(unlisted, [&](FileId file) { return plan.sources.contains(files_.pathOf(file)); });
  if (2 * unlisted.size() > all)
    for (const FileId file : unlisted) {
      configuration.sources[file] = usual;
      configuration.assumed.insert(file);
    }
}

std::vector<ConfigurationPtr> BuildFolder::configurationsOf(const Invocation& invocation, const build::Plan& plan) {
  SourceWays sources;
  for (const auto& [path, commands] : plan.sources)
    if (languageOfPath(path) == Language::Fortran && !commands.empty())
      llvm::transform(commands, std::back_inserter(sources.emplace_back(files_.idOf(path), 0).second),
                      [&](const auto& command) { return flagsOf(command); });
  std::vector<ConfigurationPtr> configurations;
  for (Variant& variant : splitIntoVariants(sources, files_)) {
    Configuration made{
        .name = nameOf(invocation), .buildFile = pathOf(invocation.build), .sources = std::move(variant.sources)};
    for (const std::string& option : variant.ownOptions)
      made.name += " " + inName(option);
    addUnlisted(plan, made);
    if (!made.sources.empty())
      configurations.push_back(std::make_shared<const Configuration>(std::move(made)));
  }
  return configurations;
}

const Outcome& BuildFolder::tryOut(const Invocation& invocation) {
  const auto [known, isNew] = outcomes_.try_emplace(invocation);
  Outcome& outcome = known->second;
  if (isNew) {
    outcome = {invocation, builds_[invocation.build]->plan(invocation.choices)};
    if (!outcome.plan.isRefused)
      outcome.configurations = configurationsOf(invocation, outcome.plan);
  }
  return outcome;
}

ConfigurationPtr BuildFolder::named(llvm::StringRef name) {
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::SplitString(name, parts);
  std::set<std::string> words;
  std::set<std::string> tags;
  for (const llvm::StringRef part : parts)
    (part.starts_with("-") ? tags : words).insert(inName(part));
  words.erase(defaultName.str());
  Invocation invocation;
  for (size_t build = 0; build < builds_.size(); ++build)
    if (words.erase(inName(paths::filename(pathOf(build)))) > 0)
      invocation.build = build;
  // One choice may be on offer only once another is made.
  while (!words.empty()) {
    const std::vector<Choice>& offered = tryOut(invocation).plan.furtherChoices;
    const auto exact = llvm::find_if(offered, [&](const Choice& each) { return words.erase(inName(each.spelling())); });
    if (exact != offered.end()) {
      invocation = invocation.with(*exact);
      continue;
    }
    const auto word = llvm::find_if(words, [&](llvm::StringRef each) {
      return each.contains('=') && mentions(tryOut(invocation).plan, each.split('=').first, files_);
    });
    if (word == words.end())
      return nullptr;
    const auto [variable, value] = llvm::StringRef(*word).split('=');
    invocation = invocation.with({Choice::Kind::Variable, variable.str(), value.str()});
    words.erase(word);
  }
  const std::string wanted = nameOf(invocation) + (tags.empty() ? "" : " " + llvm::join(tags, " "));
  const std::vector<ConfigurationPtr>& all = tryOut(invocation).configurations;
  const auto found = llvm::find_if(all, [&](const ConfigurationPtr& each) { return each->name == wanted; });
  return found != all.end() ? *found : tags.empty() && !all.empty() ? all.front() : nullptr;
}

} // namespace gpuls::configuration
