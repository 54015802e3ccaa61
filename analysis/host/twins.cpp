#include "analysis/host/twins.h"

#include "analysis/host/program.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace gpuls::host {
namespace {

/// A member's separator stays ahead of the stem.
std::string withoutMark(llvm::StringRef name, std::initializer_list<llvm::StringRef> marks) {
  if (!name.contains('_'))
    return "";
  const std::string lower = name.lower();
  const llvm::StringRef word = llvm::StringRef(lower).ltrim("%.->");
  const std::string separator = lower.substr(0, lower.size() - word.size());
  for (const llvm::StringRef mark : marks)
    if (llvm::StringRef stem = word; stem.consume_back("_" + mark.str()) || stem.consume_front(mark.str() + "_"))
      return separator + stem.str();
  return "";
}

} // namespace

std::string stemOfDeviceName(llvm::StringRef name) { return withoutMark(name, {"d", "dev", "device", "gpu"}); }

std::string stemOfHostName(llvm::StringRef name) {
  const std::string stem = withoutMark(name, {"h", "host"});
  return stem.empty() ? name.lower() : stem;
}

void pairByName(Program& program) {
  using Key = std::tuple<uint32_t, PlaceId, std::string>;
  std::map<Key, PlaceId> onDevice;
  for (const auto [id, place] : llvm::enumerate(program.places))
    if (std::string stem = stemOfDeviceName(place.declared->name); !stem.empty())
      onDevice.try_emplace({place.frame, place.parent, std::move(stem)}, id);
  if (onDevice.empty())
    return;
  for (Program::Variable& place : program.places) {
    const auto found = onDevice.find({place.frame, place.parent, stemOfHostName(place.declared->name)});
    if (found != onDevice.end() && place.twin == noPlace)
      place.twin = found->second;
  }
}

} // namespace gpuls::host
