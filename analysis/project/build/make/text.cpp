#include "analysis/project/build/make/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuls::build::make {

using llvm::StringRef;

bool hasKnownWord(StringRef text) {
  return llvm::any_of(text, [](char c) { return !unknownOptions.contains(c) && !llvm::isSpace(c); });
}

Location Slice::origin() const { return owner->originAt(chars.data() - owner->chars().data()); }

std::vector<Slice> Slice::words() const {
  std::vector<Slice> found;
  for (const char* next = chars.begin();;) {
    const char* begin = std::find_if_not(next, chars.end(), llvm::isSpace);
    if (begin == chars.end())
      return found;
    next = std::find_if(begin, chars.end(), llvm::isSpace);
    found.push_back(part(StringRef(begin, next - begin)));
  }
}

void Text::append(Slice slice) {
  if (slice.chars.empty())
    return;
  const size_t begin = slice.chars.data() - slice.owner->chars().data();
  appendPart(*slice.owner, begin, begin + slice.chars.size());
}

Text escaped(Slice text) {
  Text result;
  for (size_t dollar = text.chars.find('$'); dollar != StringRef::npos; dollar = text.chars.find('$')) {
    result.append(text.before(dollar + 1));
    result.append("$", text.origin());
    text = text.from(dollar + 1);
  }
  result.append(text);
  return result;
}

std::optional<StringRef> stemOf(StringRef pattern, StringRef name) {
  const size_t percent = pattern.find('%');
  if (percent == StringRef::npos)
    return pattern == name ? std::optional(name.take_front(0)) : std::nullopt;
  if (name.consume_back(pattern.substr(percent + 1)) && name.consume_front(pattern.take_front(percent)))
    return name;
  return std::nullopt;
}

std::string withStem(StringRef pattern, StringRef stem) {
  std::string result = pattern.str();
  if (const size_t percent = pattern.find('%'); percent != StringRef::npos)
    result.replace(percent, 1, stem);
  return result;
}

size_t endOfReference(StringRef text, size_t dollar) {
  if (dollar + 1 >= text.size())
    return text.size();
  const char open = text[dollar + 1];
  if (open != '(' && open != '{')
    return dollar + 2;
  const char close = open == '(' ? ')' : '}';
  size_t depth = 0;
  for (size_t at = dollar + 1; at < text.size(); ++at) {
    if (text[at] == open)
      ++depth;
    else if (text[at] == close && --depth == 0)
      return at + 1;
  }
  return StringRef::npos;
}

size_t findOutsideReferences(StringRef text, StringRef characters) {
  for (size_t at = 0; at < text.size(); at = text[at] == '$' ? endOfReference(text, at) : at + 1)
    if (llvm::is_contained(characters, text[at]))
      return at;
  return StringRef::npos;
}

std::vector<Slice> splitArguments(Slice text, char open, size_t most) {
  const char close = open == '(' ? ')' : '}';
  std::vector<Slice> arguments;
  size_t begin = 0;
  int depth = 0;
  for (size_t at = 0; at < text.chars.size() && arguments.size() + 1 < most; ++at) {
    const char c = text.chars[at];
    depth += static_cast<int>(c == open) - static_cast<int>(c == close);
    if (c == ',' && depth <= 0) {
      arguments.push_back(text.part(text.chars.slice(begin, at)));
      begin = at + 1;
    }
  }
  arguments.push_back(text.from(begin));
  return arguments;
}

} // namespace gpuls::build::make
