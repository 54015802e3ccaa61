#pragma once

#include "analysis/fortran/ide/file_view.h"

#include <llvm/ADT/StringMap.h>

namespace gpuls::fortran {

/// How the statements around the cursor use a name that starts with the typed letters. Code repeats itself: such
/// names tend to come in the order, and in the company, that they had before. Sums weigh near uses more.
struct Usage {
  /// In executable statements.
  double uses = 0;
  /// The most words and marks that lead up to both a use and the cursor.
  unsigned likeLeadIn = 0;
  /// A use with such a lead-in follows a statement like the one above the cursor.
  bool followsLikeStatement = false;
  /// How often it follows the last such name ahead of the cursor, or the last two, and how often it precedes the next.
  double followsLast = 0;
  double followsLastTwo = 0;
  double precedesNext = 0;
};

/// By the name in lower case. A name that is only declared nearby has an entry too.
/// `word` is what has been typed of the name, and `before` the statement up to it.
llvm::StringMap<Usage> usageAround(const FileView& view, Span word, llvm::StringRef before);

} // namespace gpuls::fortran
