#pragma once

#include <string>

namespace clang {
class CodeCompletionString;
}

namespace gpuls::hip {

/// The name with its arguments to fill in, and a kernel's with its chevrons.
std::string snippetOf(const clang::CodeCompletionString& chunks, bool launches);
/// The declaration, on one line.
std::string detailOf(const clang::CodeCompletionString& chunks);

} // namespace gpuls::hip
