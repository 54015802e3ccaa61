#include "analysis/fortran/source/skimmer.h"

#include "analysis/fortran/source/hollerith.h"
#include "analysis/fortran/source/sentinel.h"

namespace gpuls::fortran {
namespace {

/// MODULE, SUBROUTINE and FUNCTION share a U, which is rare otherwise.
bool isInHeaderKeyword(llvm::StringRef text, size_t u) {
  return (u >= 1 &&
          (startsWithLetters(text.substr(u - 1), "subroutine") || startsWithLetters(text.substr(u - 1), "function"))) ||
         (u >= 3 && startsWithLetters(text.substr(u - 3), "module"));
}

bool startsAsHeader(llvm::StringRef statement) {
  return startsWithLetters(statement, "entry") || startsWithLetters(statement, "block") ||
         startsWithLetters(statement, "interface");
}

bool isEnd(llvm::StringRef statement) { return startsWithLetters(statement, "end"); }

enum class Line : uint8_t { MustBeRead, Continued, Last };

/// `line` starts with its code, and ends ahead of its LF.
Line judgeCode(llvm::StringRef line, bool isInEnd, const ByteFinder& notable, const MacroTable& macros) {
  for (size_t at = notable.find(line, 0); at < line.size(); at = notable.find(line, at + 1)) {
    const char c = line[at];
    if (c == '!') {
      if (isInHollerith(line, at))
        return Line::MustBeRead;
      line = line.take_front(at);
      break;
    }
    if (isQuoteMark(c))
      at = line.find(c, at + 1);
    const bool startsMacro = isWordCharacter(c) && macros.someNameStartsWith(c) &&
                             (at == 0 || !isWordCharacter(line[at - 1])) && macros.find(wordAt(line, at));
    if (at == llvm::StringRef::npos || c == ';' || c == '\\' || (c == '/' && line.substr(at).starts_with("/*")) ||
        startsMacro || ((c == 'u' || c == 'U') && !isInEnd && isInHeaderKeyword(line, at)))
      return Line::MustBeRead;
  }
  line = line.take_front(sizeWithoutTrailingBlanks(line));
  if (!line.consume_back("&"))
    return Line::Last;
  // A keyword may go on in the next line.
  return line.empty() || llvm::isAlpha(line.back()) ? Line::MustBeRead : Line::Continued;
}

} // namespace

bool mayBeHeader(llvm::StringRef statement) {
  if (isEnd(statement))
    return false;
  for (size_t at = 0; at < statement.size(); ++at)
    if ((statement[at] == 'u' || statement[at] == 'U') && isInHeaderKeyword(statement, at))
      return true;
  return startsAsHeader(statement);
}

size_t Skimmer::bytesToSkip(llvm::StringRef text) {
  if (std::exchange(version_, macros_.version()) != macros_.version()) {
    notable_ = macros_.notableBytes();
    notable_.add("uU\\");
  }
  size_t skipped = 0;
  bool isOpen = false;
  bool isInEnd = false;
  for (size_t next = 0; next < text.size();) {
    const size_t end = std::min(text.find('\n', next), text.size());
    llvm::StringRef line = text.slice(skipBlanks(text, next), end);
    line.consume_back("\r");
    next = std::min(end + 1, text.size());
    if (line.starts_with("#") ||
        (line.starts_with("!") && sentinelAt(line, SourceForm::Free).kind != Sentinel::Kind::None))
      break;
    if (!line.empty() && line.front() != '!') {
      // A label may lead to Hollerith constants.
      if (!isOpen && (!llvm::isAlpha(line.front()) || startsAsHeader(line) || startsWithLetters(line, "inc")))
        break;
      isInEnd = isOpen ? isInEnd : isEnd(line);
      const Line judged = judgeCode(line, isInEnd, notable_, macros_);
      if (judged == Line::MustBeRead)
        break;
      isOpen = judged == Line::Continued;
    }
    skipped = isOpen ? skipped : next;
  }
  return skipped;
}

} // namespace gpuls::fortran
