#include "analysis/fortran/ide/configurations.h"

#include "analysis/fortran/syntax/parsed_file.h"

#include <set>

namespace gpuls::fortran {
namespace {

using Branch = BranchScan::Branch;
using Line = BranchScan::Line;
using Uses = ProjectText::Uses;

/// The outcomes that lead to a branch, the innermost first.
using Path = std::vector<std::pair<llvm::StringRef, bool>>;

/// All the branches that one path leads to.
struct Goal {
  /// Those with such a branch that their own settings do not take.
  FileSet files;
  /// Those of them whose users may notice.
  FileSet exporters;
  /// Something stands in it. Otherwise it only leaves out a declaration.
  bool hasCode = false;
};

bool follow(Assumptions& assumptions, const Path& path) {
  const auto attempt = [&](const auto& steps) {
    Assumptions trial = assumptions;
    if (!llvm::all_of(steps, [&](const auto& step) { return trial.require(step.first, step.second); }))
      return false;
    assumptions = std::move(trial);
    return true;
  };
  // A choice between the sides of an `||` may suit only one order.
  return attempt(path) || attempt(llvm::reverse(path));
}

class Planner {
public:
  Planner(ProjectText& text, llvm::ArrayRef<FileId> files, Uses uses)
      : text_(text), files_(files.begin(), files.end()), uses_(uses), reached_(text.withUsed(files, uses)) {}

  std::vector<Configuration> run(llvm::function_ref<TakenBranches(FileId)> takenIn) {
    findCarriers();
    for (const FileId file : reached_)
      addGoals(file, takenIn);
    std::vector<Configuration> plan = everyCombination();
    std::vector<const Goals::value_type*> open;
    // Each goal that users notice costs a pass over them, so those share the first configurations.
    for (const bool isExported : {true, false})
      for (const auto& entry : goals_)
        if (!entry.second.files.empty() && entry.second.exporters.empty() != isExported &&
            (plan.empty() || !isPossible(entry.first)))
          open.push_back(&entry);
    for (const bool mayBeImpossible : {false, true})
      while (std::optional<Configuration> next = cover(open, mayBeImpossible))
        plan.push_back(std::move(*next));
    return plan;
  }

private:
  using Goals = std::map<Path, Goal>;

  static bool isPossible(const Path& path) {
    Assumptions assumptions;
    return follow(assumptions, path) && !assumptions.isImpossible();
  }

  void findCarriers() {
    std::vector<FileId> declarers;
    for (const FileId file : reached_)
      if (llvm::any_of(text_.of(file).lines,
                       [](const Line& line) { return line.kind == Line::Kind::Declaration && line.isExported; }))
        declarers.push_back(file);
    carriers_ = text_.withUsers(declarers, uses_);
  }

  bool matters(const Line& line, FileId file) {
    if (!line.branch.isConditional() || !(line.isExported || files_.contains(file)))
      return false;
    if (line.kind == Line::Kind::Typing)
      return uses_ == Uses::All && carriers_.contains(file);
    if (line.kind != Line::Kind::Use)
      return true;
    return (line.passesName || uses_ == Uses::All) &&
           llvm::any_of(text_.filesOfModule(line.module), [&](FileId used) { return carriers_.contains(used); });
  }

  void addGoals(FileId file, llvm::function_ref<TakenBranches(FileId)> takenIn) {
    const BranchScan& scan = text_.of(file);
    std::optional<TakenBranches> taken;
    const auto add = [&](Branch branch, const Line& line) {
      if (!taken)
        taken = takenIn(file);
      Path path;
      bool isTaken = true;
      for (Branch level = branch; level.isConditional(); level = scan.conditionals[level.conditional].parent) {
        for (const auto [ordinal, test] : llvm::enumerate(
                 llvm::ArrayRef(scan.conditionals[level.conditional].tests).take_front(level.ordinal + 1))) {
          path.emplace_back(test.condition, ordinal == level.ordinal);
          isTaken &= taken->holds(test) == (ordinal == level.ordinal);
        }
      }
      Goal& goal = goals_[path];
      goal.hasCode |= branch == line.branch;
      if (!isTaken)
        goal.files.insert(file);
      if (!isTaken && line.isExported)
        goal.exporters.insert(file);
    };
    for (const Line& line : scan.lines) {
      if (!matters(line, file))
        continue;
      add(line.branch, line);
      for (Branch level = line.branch; level.isConditional() && line.kind != Line::Kind::Action;
           level = scan.conditionals[level.conditional].parent)
        for (uint32_t other = 0; other <= scan.conditionals[level.conditional].tests.size(); ++other)
          if (other != level.ordinal)
            add({level.conditional, other}, line);
    }
  }

  /// Empty if that would cost too much.
  std::vector<Configuration> everyCombination() {
    constexpr size_t mostTests = 6;
    constexpr size_t mostBytes = 1U << 20U;
    std::set<std::string> tests;
    for (const Path& path : llvm::make_first_range(goals_))
      for (const auto& step : path)
        llvm::for_each(Assumptions::testsIn(step.first), [&](const std::string& test) { tests.insert(test); });
    size_t bytes = 0;
    for (const FileId file : reached_)
      for (const SourceFilePtr& source : text_.of(file).texts)
        bytes += source->text().size();
    std::vector<Configuration> plan;
    if (tests.empty() || tests.size() > mostTests || (bytes << tests.size()) > mostBytes)
      return plan;
    for (size_t outcomes = 0; outcomes < (size_t{1} << tests.size()); ++outcomes) {
      Path path;
      for (const std::string& test : tests)
        path.emplace_back(test, ((outcomes >> path.size()) & 1U) != 0);
      if (Assumptions assumptions; follow(assumptions, path))
        plan.push_back({std::move(assumptions), {files_.begin(), files_.end()}});
    }
    return plan;
  }

  /// Takes as many of the open goals as go together. Nothing if none can be reached.
  std::optional<Configuration> cover(std::vector<const Goals::value_type*>& open, bool mayBeImpossible) {
    Configuration next;
    const auto takes = [&](const Path& path, bool evenIfImpossible) {
      Assumptions trial = next.assumptions;
      if (!follow(trial, path) || (trial.isImpossible() && !evenIfImpossible))
        return false;
      next.assumptions = std::move(trial);
      return true;
    };
    FileSet files;
    FileSet exporters;
    std::erase_if(open, [&](const auto* entry) {
      if (!takes(entry->first, mayBeImpossible))
        return false;
      files.insert_range(entry->second.files);
      exporters.insert_range(entry->second.exporters);
      return true;
    });
    if (files.empty())
      return std::nullopt;
    // A use in one branch may need a declaration in another.
    for (const auto& [path, goal] : goals_)
      if (goal.hasCode && isPossible(path))
        takes(path, mayBeImpossible);
    files.insert_range(text_.withUsers(exporters.getArrayRef(), uses_));
    llvm::copy_if(files, std::back_inserter(next.files), [&](FileId file) { return files_.contains(file); });
    return next;
  }

  ProjectText& text_;
  FileSet files_;
  Uses uses_;
  FileSet reached_;
  /// The files whose modules may offer one of the names.
  FileSet carriers_;
  Goals goals_;
};

} // namespace

TakenBranches::TakenBranches(const ParsedFile& file, const FileSettings& settings)
    : cuda_(file.cuda), openMp_(settings.openMp), openAcc_(settings.openAcc) {
  for (const InactiveBranch& branch : file.source->inactiveBranches)
    failedTests_.push_back({branch.directive.file, {branch.directive.span.begin, branch.directive.span.begin}});
  std::ranges::sort(failedTests_);
  for (const SourceFilePtr& text : file.source->files)
    files_.push_back(text->id());
}

bool TakenBranches::holds(const BranchScan::Test& test) const {
  if (test.directive.valid())
    return llvm::is_contained(files_, test.directive.file) && !std::ranges::binary_search(failedTests_, test.directive);
  return (test.condition == "defined _CUDA" && cuda_) || (test.condition == "defined _OPENMP" && openMp_) ||
         (test.condition == "defined _OPENACC" && openAcc_);
}

std::vector<Configuration> planConfigurations(ProjectText& text, llvm::ArrayRef<FileId> files, Uses uses,
                                              llvm::function_ref<TakenBranches(FileId)> takenIn) {
  return Planner(text, files, uses).run(takenIn);
}

} // namespace gpuls::fortran
