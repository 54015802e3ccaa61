#include "server/engine/ignore_comments.h"

#include "analysis/base/text_search.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls {
namespace {

constexpr llvm::StringLiteral marker = "gpuls:";
/// Code that serves both source forms has its `&` here, where fixed form does not look.
constexpr ptrdiff_t markColumnOfBothForms = 73;

bool startsDirective(llvm::StringRef text) {
  return llvm::any_of(std::initializer_list<llvm::StringRef>{"!$", "!@cuf", "!dir$", "!pgi$"},
                      [&](llvm::StringRef sentinel) { return text.starts_with_insensitive(sentinel); });
}

/// A line of fixed form with `c` or `*` in its first column. In free form such a line would be code, so a `c` must
/// be followed by what no statement has there.
bool isFixedFormComment(llvm::StringRef line) {
  if (line.starts_with("*"))
    return true;
  if (!line.consume_front_insensitive("c") || line.starts_with("$"))
    return false;
  const llvm::StringRef rest = line.ltrim();
  return rest.empty() || rest.starts_with_insensitive(marker) || (rest.size() < line.size() && llvm::isAlpha(rest[0]));
}

/// The size of the line if it has no comment. `isContinuation` holds after an `&`.
size_t commentStart(llvm::StringRef line, Language language, bool isContinuation) {
  const bool fortran = language == Language::Fortran;
  if (fortran && !isContinuation && isFixedFormComment(line))
    return 0;
  char quote = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    const llvm::StringRef rest = line.substr(at);
    if (quote && !fortran && line[at] == '\\')
      ++at;
    else if (quote)
      quote = line[at] == quote ? '\0' : quote;
    // A quote that the line does not close ends a continued string, or separates digits.
    else if ((line[at] == '"' || line[at] == '\'') && rest.drop_front().contains(line[at]))
      quote = line[at];
    else if (fortran ? line[at] == '!' && !startsDirective(rest) : rest.starts_with("//") || rest.starts_with("/*"))
      return at;
  }
  return line.size();
}

/// Whether a line of C++, without its comment, is the last of a statement or of a block's head.
bool endsStatement(llvm::StringRef code) {
  return code.starts_with("#") || llvm::StringRef(";{}:").contains(code.back());
}

std::vector<std::string> ignoredCodes(llvm::StringRef comment) {
  const size_t at = comment.find_insensitive(marker);
  llvm::StringRef rest = comment.substr(at).substr(marker.size()).ltrim();
  std::vector<std::string> codes;
  if (!rest.consume_front_insensitive("ignore"))
    return codes;
  do {
    rest = rest.ltrim();
    codes.push_back(rest.take_while([](char c) { return llvm::isAlnum(c) || c == '-'; }).lower());
    rest = rest.drop_front(codes.back().size()).ltrim();
  } while (rest.consume_front(","));
  return codes;
}

} // namespace

IgnoreComments::IgnoreComments(SourceFilePtr file, Language language) : file_(std::move(file)) {
  if (!containsInAnyCase(file_->text(), marker))
    return;
  std::vector<std::string> pending;
  std::optional<uint32_t> first;
  bool isContinuation = false;
  for (uint32_t number = 0; number < file_->lineCount(); ++number) {
    const llvm::StringRef line = file_->text(file_->lineSpan(number));
    const size_t comment = commentStart(line, language, isContinuation);
    llvm::append_range(pending, ignoredCodes(line.substr(comment)));
    const llvm::StringRef code = line.take_front(comment).trim();
    if (!code.empty())
      isContinuation = code.ends_with("&") && code.end() - line.begin() != markColumnOfBothForms;
    if (!code.empty() && !first)
      first = number;
    // A Fortran finding brings its statement along.
    const bool ends = !code.empty() && (language == Language::Fortran || endsStatement(code));
    if (!first || (!ends && number + 1 < file_->lineCount()))
      continue;
    for (std::string& rule : std::exchange(pending, {}))
      ignored_.emplace(std::pair(std::move(rule), number), *first);
    first.reset();
  }
}

bool IgnoreComments::silences(const Diagnostic& finding) const {
  if (ignored_.empty())
    return false;
  const uint32_t own = file_->lineOf(finding.location.span.begin);
  const bool wholeStatement = !finding.statement.empty() && finding.statement.touches(finding.location.span.begin);
  const uint32_t first = wholeStatement ? file_->lineOf(finding.statement.begin) : own;
  const uint32_t last = wholeStatement ? std::max(own, file_->lineOf(finding.statement.end - 1)) : own;
  const auto next = ignored_.lower_bound({finding.code, first});
  return next != ignored_.end() && next->first.first == finding.code && next->second <= last;
}

} // namespace gpuls
