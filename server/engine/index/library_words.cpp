#include "server/engine/index/library_words.h"

#include <llvm/Support/MemoryBuffer.h>

namespace gpuls::indexing {

std::set<llvm::StringRef> libraryHeadersOf(llvm::ArrayRef<const Unit*> units) {
  std::set<llvm::StringRef> headers;
  std::set<const char*> listsSeen;
  for (const Unit* unit : units)
    if (listsSeen.insert(unit->libraryHeaders.data()).second)
      for (const llvm::StringRef header : llvm::split(unit->libraryHeaders, '\n'))
        headers.insert(header);
  return headers;
}

std::vector<LibraryWords> findLibraryWords(llvm::ArrayRef<const Unit*> units, llvm::ArrayRef<llvm::StringRef> names) {
  std::vector<LibraryWords> all(names.size());
  for (const llvm::StringRef header : libraryHeadersOf(units)) {
    const auto text = llvm::MemoryBuffer::getFile(header);
    if (!text)
      continue;
    for (auto [name, found] : llvm::zip_equal(names, all))
      for (const Word& word : findWords((*text)->getBuffer(), name)) {
        found.headers.insert(header);
        found.isUsedAsInterface |=
            word.isBeforeParenthesis || word.kind == Word::Kind::Member || word.kind == Word::Kind::Qualified;
      }
  }
  return all;
}

} // namespace gpuls::indexing
