#include "server/check/edited_text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace gpuls {
namespace {

/// Each with its line end.
std::vector<llvm::StringRef> splitLines(llvm::StringRef text) {
  std::vector<llvm::StringRef> lines;
  for (; !text.empty(); text = text.drop_front(lines.back().size()))
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size()) + 1));
  return lines;
}

struct PatchLine {
  char mark;
  std::string text;
};

/// Lines at either end that stayed the same are context.
void appendChange(llvm::ArrayRef<llvm::StringRef> before, llvm::ArrayRef<llvm::StringRef> after,
                  std::vector<PatchLine>& patch) {
  const auto append = [&](char mark, llvm::ArrayRef<llvm::StringRef> lines) {
    for (const llvm::StringRef line : lines)
      patch.push_back({mark, line.str()});
  };
  const size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
  append(' ', before.take_front(head));
  before = before.drop_front(head);
  after = after.drop_front(head);
  const size_t tail =
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin();
  append('-', before.drop_back(tail));
  append('+', after.drop_back(tail));
  append(' ', before.take_back(tail));
}

std::string formatHunks(llvm::ArrayRef<PatchLine> patch) {
  constexpr size_t context = 3;
  std::vector<bool> shown(patch.size(), false);
  for (size_t index = 0; index < patch.size(); ++index)
    if (patch[index].mark != ' ')
      std::fill(shown.begin() + (index - std::min(index, context)),
                shown.begin() + std::min(patch.size(), index + context + 1), true);

  std::string result;
  size_t oldLines = 0;
  size_t newLines = 0;
  for (size_t index = 0; index < patch.size();) {
    const bool isHunk = shown[index];
    size_t oldCount = 0;
    size_t newCount = 0;
    std::string body;
    for (; index < patch.size() && shown[index] == isHunk; ++index) {
      const auto& [mark, text] = patch[index];
      oldCount += mark != '+';
      newCount += mark != '-';
      body += mark + text + (text.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    }
    if (isHunk)
      result += llvm::formatv("@@ -{0},{1} +{2},{3} @@\n{4}", oldLines + (oldCount > 0), oldCount,
                              newLines + (newCount > 0), newCount, body);
    oldLines += oldCount;
    newLines += newCount;
  }
  return result;
}

} // namespace

EditedText::EditedText(std::string original) : original_(std::move(original)) {
  for (const llvm::StringRef line : splitLines(original_))
    lines_.push_back(line.str());
  lines_.emplace_back();
}

void EditedText::apply(llvm::ArrayRef<TextEdit> edits) {
  assert(areApart(edits) && std::ranges::is_sorted(edits, {}, &TextEdit::location));
  std::vector<size_t> starts{0};
  for (const std::string& line : llvm::drop_end(lines_))
    starts.push_back(starts.back() + line.size());
  // From the end, so that no edit moves one that is still to come.
  for (const TextEdit& edit : llvm::reverse(edits)) {
    const Span span = edit.location.span;
    const size_t first = llvm::upper_bound(starts, span.begin) - starts.begin() - 1;
    for (size_t index = first + 1; index < lines_.size() && starts[index] < span.end; ++index)
      lines_[index].erase(0, span.end - starts[index]);
    lines_[first].replace(std::min(span.begin - starts[first], lines_[first].size()), span.size(), edit.text);
  }
}

std::string EditedText::current() const { return llvm::join(lines_, ""); }

std::string EditedText::hunks() const {
  std::vector<llvm::StringRef> originals = splitLines(original_);
  originals.emplace_back();
  std::vector<PatchLine> patch;
  std::string before;
  std::string after;
  for (size_t index = 0; index < lines_.size(); ++index) {
    before += originals[index];
    after += lines_[index];
    // A line that lost its end runs on into the next.
    if (after.empty() || after.ends_with('\n') || index + 1 == lines_.size()) {
      appendChange(splitLines(before), splitLines(after), patch);
      before.clear();
      after.clear();
    }
  }
  return formatHunks(patch);
}

} // namespace gpuls
