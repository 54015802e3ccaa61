#pragma once

#include "analysis/project/build/placed_text.h"

#include <optional>
#include <string>
#include <vector>

namespace gpuls::build::make {

/// Stands for text that cannot be known, such as a command's output. That may be any number of words.
inline constexpr llvm::StringLiteral unknownText = "\x01";
/// Unknown text that names no source. It counts as `unknownText` wherever that makes no difference.
inline constexpr llvm::StringLiteral unknownOptions = "\x01\x02";
inline constexpr llvm::StringLiteral blanks = " \t\n\r\f\v";

inline bool hasUnknown(llvm::StringRef text) { return text.contains(unknownText.front()); }
/// Whether it has a word, whatever its unknown parts are.
bool hasKnownWord(llvm::StringRef text);

class Text;

/// A part of a `Text`, which must outlive it and not change.
struct Slice {
  const Text* owner = nullptr;
  llvm::StringRef chars;

  /// `inner` lies within the owner.
  Slice part(llvm::StringRef inner) const { return {owner, inner}; }
  Slice before(size_t offset) const { return part(chars.take_front(offset)); }
  Slice from(size_t offset) const { return part(chars.substr(offset)); }
  Slice trimmed() const { return part(chars.trim(blanks)); }
  /// That of its first character.
  Location origin() const;
  std::vector<Slice> words() const;
};

/// The text of a Makefile, or what it expands to.
class Text : public PlacedText {
public:
  Text() = default;
  explicit Text(llvm::StringRef chars, Location origin = {}) { append(chars, origin); }
  explicit Text(Slice slice) { append(slice); }
  static Text unknown() { return Text(unknownText); }

  Slice all() const { return {this, chars()}; }

  using PlacedText::append;
  void append(Slice slice);
  /// Adds a space, unless there is nothing yet.
  void separate() { append(chars().empty() ? "" : " "); }
};

/// With each `$` doubled, so that expanding it gives the text again.
Text escaped(Slice text);

/// What `%` stands for, if the name fits. A pattern without one fits only itself.
std::optional<llvm::StringRef> stemOf(llvm::StringRef pattern, llvm::StringRef name);
std::string withStem(llvm::StringRef pattern, llvm::StringRef stem);

/// The offset past the reference whose `$` is at `dollar`; `npos` if it is not closed.
size_t endOfReference(llvm::StringRef text, size_t dollar);
/// The first of the characters that is outside all references.
size_t findOutsideReferences(llvm::StringRef text, llvm::StringRef characters);
/// Splits at the commas outside brackets of the kind `open`, into at most `most` parts.
std::vector<Slice> splitArguments(Slice text, char open, size_t most);

} // namespace gpuls::build::make
