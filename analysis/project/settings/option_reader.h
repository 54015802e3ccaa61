#pragma once

#include "analysis/project/files/paths.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace gpuls {

/// Each matching call moves past the option, and leaves what came with it in `value`.
class OptionReader {
public:
  using Spellings = std::initializer_list<llvm::StringRef>;

  OptionReader(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder) : rest_(arguments), folder_(folder) {}

  bool done() const { return rest_.empty(); }
  llvm::StringRef value() const { return value_; }
  llvm::StringRef folder() const { return folder_; }
  std::string path() const { return resolvePath(folder_, value_); }

  llvm::StringRef next() {
    value_ = done() ? llvm::StringRef() : llvm::StringRef(rest_.consume_front());
    return value_;
  }
  /// `-name` or `-name=VALUE`.
  bool flag(Spellings names) {
    if (!llvm::is_contained(names, llvm::StringRef(rest_.front()).split('=').first))
      return false;
    value_ = next().split('=').second;
    return true;
  }
  /// `-name VALUE`, `-name=VALUE` or `-nameVALUE`, with just that value.
  bool choice(llvm::StringRef name, llvm::StringRef value) {
    OptionReader ahead = *this;
    if (!ahead.valued({name}) || ahead.value() != value)
      return false;
    *this = ahead;
    return true;
  }
  /// `-nameVALUE`, `-name=VALUE` or `-name VALUE`.
  bool valued(Spellings names) {
    const auto* name = llvm::find_if(names, [&](llvm::StringRef n) { return rest_.front().starts_with(n); });
    if (name == names.end())
      return false;
    value_ = next().drop_front(name->size());
    if (!value_.consume_front("=") && value_.empty())
      next();
    return true;
  }

private:
  llvm::ArrayRef<std::string> rest_;
  llvm::StringRef folder_;
  llvm::StringRef value_;
};

} // namespace gpuls
