#pragma once

#include "analysis/fortran/ide/name_group.h"
#include "analysis/fortran/ide/query.h"

#include <deque>

namespace gpuls::fortran {

/// Finds all that must change with a name, in each configuration that gives it a meaning.
class RenameSearch {
public:
  /// The project under its own settings, or as another build would read it.
  struct Reading {
    /// Empty for the project's own. A workspace is made of it for each pass, so that only one takes memory at a time.
    std::optional<Workspace::Project> project;
    /// No build reads it so, as with `#if 0`; its names are changed, but nothing in it stops a rename.
    bool isImpossible = false;
    /// Those that it is made for.
    std::vector<FileId> files;
    std::deque<NameSurvey> surveys;
  };

  /// `spelling` is the new name as it will be written.
  RenameSearch(const Query& query, Span start, NamePair names, llvm::StringRef spelling);

  const NameGroup& group() const { return *group_; }
  const std::deque<Reading>& readings() const { return readings_; }
  ProjectText& text() { return text_; }
  /// A file in reach that could not be analysed, if any.
  FileId unreadable() const { return unreadable_; }

  /// Visits each file that can be analysed with its index in `files`, side by side.
  void forEachFile(const Reading& reading, llvm::ArrayRef<FileId> files,
                   llvm::function_ref<void(size_t, const Query&)> visit) const;

private:
  void regroup();
  std::vector<FileId> filesInReach();
  ProjectText::Uses usesToFollow() const;
  void survey(Reading& reading, llvm::ArrayRef<FileId> files);
  void surveyOtherConfigurations(llvm::ArrayRef<FileId> files);

  const Query& query_;
  Location start_;
  NamePair names_;
  llvm::StringRef spelling_;
  ProjectText text_;
  std::deque<Reading> readings_;
  std::unique_ptr<NameGroup> group_;
  FileId unreadable_ = FileId::None;
};

} // namespace gpuls::fortran
