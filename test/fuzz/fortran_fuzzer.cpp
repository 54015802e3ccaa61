// Fortran text through the parser, semantics and rules. Each input is an edit of the one before, as in an editor.

#include "analysis/fortran/rules/check.h"
#include "analysis/fortran/sema/workspace.h"
#include "test/fuzz/fuzz_target.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::test {
namespace {

class Project {
public:
  void check(llvm::StringRef text) {
    const FileId file = text.starts_with_insensitive("c") ? fixedForm_ : freeForm_;
    files_.setOverlay(file, text.str());
    workspace_.fileChanged(file);
    for (const Diagnostic& finding : fortran::check(*workspace_.analyse(file), summaries_).diagnostics) {
      requireInFile(finding.location);
      for (const RelatedLocation& related : finding.related)
        requireInFile(related.location);
      for (const Fix& fix : finding.fixes)
        for (const TextEdit& edit : fix.edits)
          requireInFile(edit.location);
    }
  }

private:
  void requireInFile(Location place) {
    require(place.valid() && place.span.begin <= place.span.end, "a place must have a file and run forwards");
    if (const auto text = files_.read(place.file))
      require(place.span.end <= (*text)->text().size(), "a place must lie within its file");
  }

  FileStore files_;
  FileId freeForm_ = files_.idOf("/project/case.cuf");
  FileId fixedForm_ = files_.idOf("/project/case.f");
  fortran::Workspace workspace_{
      files_, {[](FileId) { return FileSettings{.pedantic = true}; }, [] { return std::vector<FileId>(); }}};
  fortran::SummaryStore summaries_{workspace_};
};

} // namespace
} // namespace gpuls::test

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  // Kept, since reading the built-in modules again would take most of the time.
  static gpuls::test::Project project;
  project.check(llvm::toStringRef(llvm::ArrayRef(data, size)));
  return 0;
}
