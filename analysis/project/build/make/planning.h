#pragma once

#include "analysis/project/build/budget.h"
#include "analysis/project/build/build.h"
#include "analysis/project/build/make/disk.h"
#include "analysis/project/build/make/limits.h"

#include <llvm/ADT/StringSet.h>

namespace gpuls::build::make {

/// Counts one level while it lives.
class Level {
public:
  Level(size_t& depth, size_t limit, const char* reason) : depth_(depth) {
    if (depth >= limit)
      throw LimitReached{reason};
    ++depth_;
  }
  ~Level() { --depth_; }
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;

private:
  size_t& depth_;
};

/// One plan in the making: what all the makes that it starts share, and the limits on them.
class Planning : public Budget {
public:
  Planning(Disk& disk, std::string folder) : Budget(limits::steps), disk(disk), folder(std::move(folder)) {
    plan.listsAllSources = true;
  }

  Level nest() { return {nesting_, limits::nesting, "it is recursive, or nested too deeply"}; }
  Level followPrerequisite() { return {chain_, limits::prerequisiteChain, "a chain of prerequisites is too long"}; }

  /// Only the first for each file counts.
  void report(Location where, llvm::StringRef reason);
  void offer(Choice choice);
  void loseSources() { plan.listsAllSources = false; }

  /// Reads the template instead, if the file is missing and has one. Null if there is neither.
  const Makefile* read(const std::string& path);
  bool exists(llvm::StringRef path);
  const std::vector<std::string>& list(const std::string& path);
  /// The existing names that fit, spelled as the pattern is. A relative one starts at `base`.
  std::vector<std::string> glob(llvm::StringRef base, llvm::StringRef pattern);

  Disk& disk;
  /// That of the build.
  const std::string folder;
  Plan plan;
  /// The line at hand, for a problem that has no better place.
  Location place;
  /// For each missing file, the one that is copied to it.
  std::map<std::string, std::string> templates;

private:
  void countFolder(llvm::StringRef path);

  size_t nesting_ = 0;
  size_t chain_ = 0;
  std::set<Choice> offered_;
  llvm::StringSet<> folders_;
};

inline bool isGlob(llvm::StringRef name) { return name.find_first_of("*?[") != llvm::StringRef::npos; }

} // namespace gpuls::build::make
