#include "analysis/hip/ide/folding.h"

#include "analysis/hip/ide/raw_tokens.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <map>

namespace gpuls::hip {
namespace {

class Folder {
public:
  explicit Folder(const SourceFile& file) : file_(file) {}

  std::vector<Fold> run() && {
    const std::vector<RawToken> tokens = rawTokensOf(file_.text());
    for (const auto [index, token] : llvm::enumerate(tokens)) {
      const uint32_t line = file_.lineOf(token.span.begin);
      if (token.kind == tok::comment && token.startsLine)
        addToRun(Fold::Kind::Comment, line, file_.lineOf(token.span.end));
      else if (token.kind == tok::hash && token.startsLine && index + 1 < tokens.size())
        addDirective(file_.text(tokens[index + 1].span), line);
      else if (token.kind == tok::l_brace)
        braces_.push_back(line);
      else if (token.kind == tok::r_brace && !braces_.empty())
        addUpTo(line, braces_.pop_back_val(), Fold::Kind::Code);
    }
    const auto all = llvm::make_second_range(byFirstLine_);
    return {all.begin(), all.end()};
  }

private:
  using Lines = llvm::SmallVector<uint32_t>;
  struct Branch {
    uint32_t line;
    /// Those open at the `#if`, from which each of its branches starts.
    Lines braces;
  };

  void addDirective(llvm::StringRef name, uint32_t line) {
    if (name == "include") {
      addToRun(Fold::Kind::Imports, line, line);
    } else if (name.starts_with("if")) {
      branches_.push_back({line, braces_});
    } else if (name.starts_with("el") && !branches_.empty()) {
      addUpTo(line, std::exchange(branches_.back().line, line), Fold::Kind::Region);
      braces_ = branches_.back().braces;
    } else if (name == "endif" && !branches_.empty()) {
      addUpTo(line, branches_.pop_back_val().line, Fold::Kind::Region);
    }
  }

  /// Neighbouring lines of one kind fold together.
  void addToRun(Fold::Kind kind, uint32_t first, uint32_t last) {
    run_ = {run_.kind == kind && run_.lastLine + 1 == first ? run_.firstLine : first, last, kind};
    addUpTo(last + 1, run_.firstLine, kind);
  }

  /// The line that closes it stays in sight. Of several that start on one line, the last and outermost counts.
  void addUpTo(uint32_t closing, uint32_t first, Fold::Kind kind) {
    if (first + 1 < closing)
      byFirstLine_[first] = {first, closing - 1, kind};
  }

  const SourceFile& file_;
  Lines braces_;
  llvm::SmallVector<Branch> branches_;
  Fold run_;
  std::map<uint32_t, Fold> byFirstLine_;
};

} // namespace

std::vector<Fold> folds(const SourceFile& file) { return Folder(file).run(); }

} // namespace gpuls::hip
