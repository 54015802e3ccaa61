#pragma once

#include "analysis/fortran/source/byte_finder.h"
#include "analysis/fortran/source/mapped_text.h"

#include <llvm/ADT/DenseMap.h>

namespace gpuls::fortran {

/// A piece of a macro's replacement.
struct MacroPart {
  enum class Kind : uint8_t {
    Text,
    Argument,
    /// An operand of `##`, which is not expanded first.
    PastedArgument,
    /// The operand of `#`.
    QuotedArgument,
    FileName,
    LineNumber,
  };

  Kind kind = Kind::Text;
  llvm::StringRef text;
  uint32_t parameter = 0;
  /// Left out if there are no variable arguments, as in `__VA_OPT__`.
  bool optional = false;
};

struct Macro {
  Location definition;
  llvm::StringRef replacement;
  llvm::ArrayRef<MacroPart> parts;
  /// A `...` counts as one.
  uint32_t parameterCount = 0;
  bool functionLike = false;
  bool variadic = false;
};

/// The macros that are defined at the current line.
class MacroTable {
public:
  /// Starts with those of the compiler and of the settings.
  MacroTable(LogicalSource& source, const FileSettings& settings, bool cuda);

  /// Takes what follows `#define`. False if that is malformed.
  bool define(llvm::StringRef text, Location definition);
  void undefine(llvm::StringRef name);
  const Macro* find(llvm::StringRef name) const;
  /// Lists `name` among the uses of macros if it stands in a file.
  void recordUse(const Macro& macro, MappedView name) const;

  /// A quick test that rules out nearly every word.
  bool someNameStartsWith(char c) const { return initials_.contains(c); }
  /// Finds what may start a macro's name, a comment or a character constant, a `;`, and blanks other than spaces.
  const ByteFinder& notableBytes() const { return notableBytes_; }
  /// Changes whenever the set of macros does.
  uint32_t version() const { return version_; }

private:
  explicit MacroTable(LogicalSource& source) : source_(source), notableBytes_("!'\";/\t\f\v\x1A") {}
  MacroTable(LogicalSource& source, const MacroTable& start);
  /// It lasts as long as the process.
  static const MacroTable& predefined(const FileSettings& settings, bool cuda);
  void add(llvm::StringRef name, const Macro& macro);

  LogicalSource& source_;
  llvm::DenseMap<llvm::StringRef, const Macro*> macros_;
  ByteSet initials_{"_"};
  ByteFinder notableBytes_;
  uint32_t version_ = 0;
};

} // namespace gpuls::fortran
