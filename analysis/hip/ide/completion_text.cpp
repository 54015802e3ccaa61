#include "analysis/hip/ide/completion_text.h"

#include <clang/Sema/CodeCompleteConsumer.h>

namespace gpuls::hip {
namespace {

using clang::CodeCompletionString;

std::string placeholder(unsigned number, llvm::StringRef text) {
  std::string written = "${" + std::to_string(number) + ":";
  for (const char c : text)
    written += (llvm::StringRef("$}\\").contains(c) ? "\\" : "") + std::string(1, c);
  return written + "}";
}

} // namespace

std::string snippetOf(const CodeCompletionString& chunks, bool launches) {
  std::string snippet;
  unsigned number = 0;
  for (const CodeCompletionString::Chunk& chunk : chunks) {
    if (chunk.Kind == CodeCompletionString::CK_LeftParen && std::exchange(launches, false)) {
      snippet += "<<<" + placeholder(number + 1, "grid") + ", " + placeholder(number + 2, "block") + ">>>";
      number += 2;
    }
    if (chunk.Kind == CodeCompletionString::CK_Placeholder)
      snippet += placeholder(++number, chunk.Text);
    else if (chunk.Kind != CodeCompletionString::CK_Optional && chunk.Kind != CodeCompletionString::CK_Informative &&
             chunk.Kind != CodeCompletionString::CK_ResultType)
      snippet += chunk.Text;
  }
  return snippet;
}

std::string detailOf(const CodeCompletionString& chunks) {
  std::string detail;
  for (const CodeCompletionString::Chunk& chunk : chunks)
    if (chunk.Kind == CodeCompletionString::CK_Optional)
      detail += detailOf(*chunk.Optional);
    else
      detail += chunk.Text + std::string(chunk.Kind == CodeCompletionString::CK_ResultType ? " " : "");
  return detail;
}

} // namespace gpuls::hip
