#include "analysis/project/build/make/planning.h"

#include "analysis/project/build/make/file_names.h"
#include "analysis/project/files/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <fnmatch.h>

namespace gpuls::build::make {

using llvm::StringRef;

void Planning::report(Location where, StringRef reason) {
  loseSources();
  if (!where.valid())
    where = place;
  if (llvm::none_of(plan.problems, [&](const Diagnostic& problem) { return problem.location.file == where.file; }))
    plan.problems.emplace_back(unreadableBuildFile, where, ("this Makefile cannot be read in full: " + reason).str());
}

void Planning::offer(Choice choice) {
  if (offered_.size() >= limits::choices)
    loseSources();
  else if (offered_.insert(choice).second)
    plan.furtherChoices.push_back(std::move(choice));
}

const Makefile* Planning::read(const std::string& path) {
  plan.buildFiles.insert(path);
  if (plan.buildFiles.size() > limits::files)
    throw LimitReached{"it names too many other Makefiles"};
  if (const Makefile* file = disk.makefileAt(path))
    return file;
  const auto copied = templates.find(path);
  if (copied == templates.end())
    return nullptr;
  plan.buildFiles.insert(copied->second);
  return disk.makefileAt(copied->second);
}

void Planning::countFolder(StringRef path) {
  folders_.insert(path);
  if (folders_.size() > limits::folders)
    throw LimitReached{"it looks into too many folders"};
}

bool Planning::exists(StringRef path) {
  constexpr size_t stepsOfSystemCall = 4;
  step(stepsOfSystemCall);
  spend(path.size());
  const StringRef parent = llvm::sys::path::parent_path(path);
  const bool isSource = isSourceName(path);
  if (isSource)
    countFolder(parent);
  // Pattern rules ask for thousands of these in vain, and one listing answers them all.
  if ((isSource || isObjectName(path)) && !llvm::binary_search(disk.namesIn(parent), llvm::sys::path::filename(path)))
    return false;
  return disk.entryAt(path) != Disk::Entry::Missing;
}

const std::vector<std::string>& Planning::list(const std::string& path) {
  countFolder(path);
  const std::vector<std::string>& names = disk.namesIn(path);
  step(1 + (names.size() / 4));
  return names;
}

std::vector<std::string> Planning::glob(StringRef base, StringRef pattern) {
  std::vector<std::string> found{""};
  for (StringRef rest = pattern; !rest.empty() && !found.empty();) {
    const std::string part = rest.take_until([](char c) { return c == '/'; }).str();
    const StringRef slashes = rest.substr(part.size()).take_while([](char c) { return c == '/'; });
    rest = rest.substr(part.size() + slashes.size());
    std::vector<std::string> longer;
    for (const std::string& start : found) {
      spend(start.size() + part.size());
      if (!isGlob(part)) {
        longer.push_back(start + part + slashes.str());
        continue;
      }
      const std::string path = resolvePath(base, start);
      if (!start.empty() && disk.entryAt(path) == Disk::Entry::File)
        continue;
      for (const std::string& name : list(path))
        if (fnmatch(part.c_str(), name.c_str(), FNM_PERIOD) == 0)
          longer.push_back(start + name + slashes.str());
    }
    found = std::move(longer);
  }
  llvm::erase_if(found, [&](const std::string& name) {
    const std::string path = resolvePath(base, name);
    if (!isGlob(pattern))
      countFolder(llvm::sys::path::parent_path(path));
    if (name.ends_with('/') || name.ends_with("/."))
      return !exists(path) || disk.entryAt(path) != Disk::Entry::Folder;
    return !exists(path) && !templates.contains(path);
  });
  return found;
}

} // namespace gpuls::build::make
