#pragma once

#include <cassert>
#include <compare>
#include <cstdint>

namespace gpuls {

enum class FileId : uint32_t { None = 0, Last = UINT32_MAX };

/// A half-open range of bytes.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;

  uint32_t size() const {
    assert(begin <= end);
    return end - begin;
  }
  bool empty() const { return begin == end; }
  /// The end counts, as it does for a cursor just after a word.
  bool touches(uint32_t offset) const { return begin <= offset && offset <= end; }
  bool contains(Span other) const { return begin <= other.begin && other.end <= end; }
  auto operator<=>(const Span&) const = default;
};

struct Location {
  FileId file = FileId::None;
  Span span;

  bool valid() const { return file != FileId::None; }
  auto operator<=>(const Location&) const = default;
};

} // namespace gpuls
