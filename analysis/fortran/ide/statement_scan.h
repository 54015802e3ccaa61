#pragma once

#include "analysis/fortran/ide/branch_scan.h"
#include "analysis/fortran/source/line_cursor.h"

#include <llvm/ADT/DenseMap.h>

namespace gpuls::fortran {

/// A file that is being scanned. Its lines are taken from a copy in lower case.
struct ScannedText {
  /// Tells, for lines that come in order, whether a word's letters are in them. Most lines cost one comparison.
  class Lookahead {
  public:
    Lookahead(llvm::StringRef text, llvm::StringRef word)
        : text_(text), word_(word), next_(word.empty() ? llvm::StringRef::npos : text.find(word)) {}

    bool isIn(llvm::StringRef part) {
      const size_t begin = part.data() - text_.data();
      if (next_ < begin)
        next_ = text_.find(word_, begin);
      return next_ < begin + part.size();
    }

  private:
    llvm::StringRef text_;
    llvm::StringRef word_;
    size_t next_;
  };

  ScannedText(const SourceFile& file, NamePair names);

  uint32_t offsetOf(llvm::StringRef part) const { return part.data() - lower.data(); }
  llvm::StringRef original(llvm::StringRef part) const { return file.text().substr(offsetOf(part), part.size()); }

  const SourceFile& file;
  std::string lower;
  LineCursor lines;
  Lookahead from;
  Lookahead to;
};

/// Notes in a scan what each statement and each `#define` may mean for the names, going by their words alone.
class StatementScanner {
public:
  using Branch = BranchScan::Branch;

  StatementScanner(BranchScan& scan, NamePair names, SourceForm form) : scan_(scan), names_(names), form_(form) {}

  /// `code` is one line's part of a statement. It lies in `text.lower`, and is not empty.
  void read(ScannedText& text, llvm::StringRef code, Branch branch, bool continues, bool isDirective);
  /// Takes what follows `#define`.
  void readDefinition(llvm::StringRef definition, Branch branch);
  /// Ends the last statement, which must not outlive its text.
  void finish();
  bool isInSpecification() const { return inSpecification_; }

private:
  struct Statement {
    /// Its first line, and the last so far.
    llvm::StringRef start;
    llvm::StringRef latest;
    Branch branch;
    bool isDirective = false;
    /// It may be a USE or start a module. Only then is it joined.
    bool isLink = false;
    bool hasName = false;
    std::string joined;
  };

  void add(BranchScan::Line::Kind kind, Branch branch, bool isExported);
  bool noteNames(llvm::StringRef code, bool asWords);
  void classify(llvm::StringRef code, Branch branch);
  void noteMention(llvm::StringRef code, Branch branch, bool asWords);
  void noteLabels(const ScannedText& text, llvm::StringRef code, llvm::StringRef before);
  void noteLink();

  BranchScan& scan_;
  NamePair names_;
  SourceForm form_;
  /// The words that each macro may stand for.
  llvm::DenseMap<Name, std::vector<Name>> macroNames_;
  Statement statement_;
  /// Ahead of a module's CONTAINS.
  bool inSpecification_ = false;
  /// Just past a CONTAINS there, which may turn out to be a type's.
  bool inBindings_ = false;
};

} // namespace gpuls::fortran
