#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/base/source_file.h"

#include <llvm/ADT/StringMap.h>
#include <nlohmann/json.hpp>

namespace gpuls {

inline constexpr Rule invalidSettings{"invalid-settings", Severity::Error};

/// A settings file's JSON, which may have comments, and where its parts stand.
class JsonDocument {
public:
  using Json = nlohmann::json;
  using Pointer = Json::json_pointer;

  /// Null, with a finding that names the cause, if it is not JSON. `keepPlaces` is for small files.
  static std::optional<JsonDocument> parse(const SourceFile& file, bool keepPlaces, std::vector<Diagnostic>& problems);

  const Json& root() const { return root_; }
  /// The key of a member, or the last character of another value.
  Location placeOf(const Pointer& pointer) const;
  /// The offset just past the opening bracket of an object or array.
  uint32_t insideOf(const Pointer& pointer) const { return insides_.lookup(pointer.to_string()); }

private:
  class PlaceRecorder;

  FileId file_ = FileId::None;
  Json root_;
  llvm::StringMap<Span> places_;
  llvm::StringMap<uint32_t> insides_;
};

} // namespace gpuls
