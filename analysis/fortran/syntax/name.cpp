#include "analysis/fortran/syntax/name.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/Endian.h>

#include <array>
#include <mutex>

namespace gpuls::fortran {
namespace {

struct Shard {
  std::mutex mutex;
  llvm::StringMap<llvm::StringRef, llvm::BumpPtrAllocator> names;
};

const llvm::StringRef* intern(llvm::StringRef lowerCase) {
  static auto& shards = *new std::array<Shard, 16>;
  const uint32_t hash = llvm::StringMapImpl::hash(lowerCase);
  Shard& shard = shards[hash >> 28U];
  const std::scoped_lock lock(shard.mutex);
  const auto [entry, added] = shard.names.try_emplace_with_hash(lowerCase, hash);
  if (added)
    entry->second = entry->first();
  return &entry->second;
}

using Words = std::array<uint64_t, 3>;

/// Pieces that cover all of a short text between them, and so tell it from any other of its size.
Words wordsOf(llvm::StringRef text) {
  using llvm::support::endian::read32le, llvm::support::endian::read64le;
  if (text.size() >= 8)
    return {read64le(text.begin()), read64le(text.begin() + ((text.size() - 8) / 2)), read64le(text.end() - 8)};
  if (text.size() >= 4)
    return {read32le(text.begin()), read32le(text.end() - 4), text.size()};
  const auto byte = [&](size_t at) { return uint64_t{text.bytes_begin()[at]}; };
  return {byte(0) | (byte(text.size() / 2) << 8U) | (byte(text.size() - 1) << 16U), text.size(), 0};
}

} // namespace

Name Name::of(llvm::StringRef spelling) {
  // Most names were seen a few lines earlier in the same spelling, and are found here without a lock.
  struct Recent {
    Words words;
    const llvm::StringRef* text;
  };
  constexpr unsigned slotBits = 12;
  thread_local std::array<Recent, 1U << slotBits> recent{};

  if (spelling.empty() || spelling.size() > sizeof(Words))
    return Name(intern(spelling.lower()));
  const Words words = wordsOf(spelling);
  constexpr uint64_t goldenRatio = 0x9E3779B97F4A7C15;
  Recent& slot = recent[((words[0] * goldenRatio) + words[1] + words[2]) * goldenRatio >> (64 - slotBits)];
  if (!slot.text || slot.words != words || slot.text->size() != spelling.size())
    slot = {words, intern(spelling.lower())};
  return Name(slot.text);
}

void forEachWord(llvm::StringRef line, llvm::function_ref<void(llvm::StringRef)> visit) {
  while (!line.empty() && line.front() != '!') {
    size_t length = 1;
    if (line.front() == '\'' || line.front() == '"') {
      length = std::min(line.find(line.front(), 1), line.size() - 1) + 1;
    } else if (isNameCharacter(line.front())) {
      length = line.take_while(isNameCharacter).size();
      if (isNameStart(line.front()))
        visit(line.take_front(length));
    }
    line = line.drop_front(length);
  }
}

} // namespace gpuls::fortran
