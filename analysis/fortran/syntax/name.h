#pragma once

#include "analysis/base/byte_set.h"
#include "analysis/base/location.h"

#include <llvm/ADT/DenseMapInfo.h>
#include <llvm/ADT/StringRef.h>

namespace gpuls::fortran {

/// A name in lower case, interned for the life of the process, so that comparing two is comparing pointers.
class Name {
public:
  Name() = default;
  static Name of(llvm::StringRef spelling);

  llvm::StringRef str() const { return text_ ? *text_ : llvm::StringRef(); }
  explicit operator bool() const { return text_ != nullptr; }
  bool operator==(const Name&) const = default;
  bool operator==(llvm::StringRef lowerCase) const { return str() == lowerCase; }

private:
  friend llvm::DenseMapInfo<Name>;
  explicit Name(const llvm::StringRef* text) : text_(text) {}

  const llvm::StringRef* text_ = nullptr;
};

/// A name and where it stands in its statement's text.
struct Ident {
  Name name;
  Span span;

  explicit operator bool() const { return static_cast<bool>(name); }
};

inline constexpr ByteSet nameStarts("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$");
inline constexpr ByteSet nameCharacters("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$0123456789");

inline bool isNameStart(char c) { return nameStarts.contains(c); }
inline bool isNameCharacter(char c) { return nameCharacters.contains(c); }

/// Calls `visit` with each run of name characters outside character constants, up to a comment.
/// For text that the grammar cannot read.
void forEachWord(llvm::StringRef line, llvm::function_ref<void(llvm::StringRef)> visit);

} // namespace gpuls::fortran

template <>
struct llvm::DenseMapInfo<gpuls::fortran::Name> {
  using Name = gpuls::fortran::Name;
  using Pointer = DenseMapInfo<const StringRef*>;

  static Name getEmptyKey() { return Name(Pointer::getEmptyKey()); }
  static Name getTombstoneKey() { return Name(Pointer::getTombstoneKey()); }
  static unsigned getHashValue(Name name) { return Pointer::getHashValue(name.text_); }
  static bool isEqual(Name left, Name right) { return left == right; }
};
