#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Allocator.h>

#include <type_traits>

namespace gpuls {

/// Memory that is freed all at once. No destructor runs, so only types that need none fit.
class Arena {
public:
  template <typename T>
  T* make(const T& value = T()) {
    static_assert(std::is_trivially_destructible_v<T>);
    return new (allocator_.Allocate<T>()) T(value);
  }

  template <typename Range>
  auto copy(const Range& items) {
    using T = std::ranges::range_value_t<Range>;
    static_assert(std::is_trivially_destructible_v<T>);
    if (items.empty())
      return llvm::ArrayRef<T>();
    return llvm::ArrayRef<T>(llvm::ArrayRef<T>(items).copy(allocator_));
  }

  llvm::StringRef save(llvm::StringRef text) { return text.copy(allocator_); }

private:
  /// LLVM's own source of slabs asks for aligned memory, which takes `malloc`'s slow path.
  struct Slabs : llvm::AllocatorBase<Slabs> {
    // NOLINTBEGIN(readability-identifier-naming): LLVM names them.
    static void* Allocate(size_t bytes, size_t /*alignment*/) { return ::operator new(bytes); }
    static void Deallocate(const void* slab, size_t /*bytes*/, size_t /*alignment*/) {
      ::operator delete(const_cast<void*>(slab));
    }
    // NOLINTEND(readability-identifier-naming)
  };
  static constexpr size_t firstSlabBytes = 4096;
  static constexpr size_t slabsOfOneSize = 8;

  llvm::BumpPtrAllocatorImpl<Slabs, firstSlabBytes, firstSlabBytes, slabsOfOneSize> allocator_;
};

} // namespace gpuls
