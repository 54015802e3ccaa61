#include "analysis/gpu/target_groups.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>

#include <set>

namespace gpuls::gpu {
namespace {

/// The oldest that CUDA 13 compiles for.
constexpr unsigned oldestCurrentVersion = 75;
/// CUDA 13 calls it sm_110.
constexpr unsigned renamedVersion = 101;

/// What follows `key` on its line, in the file of that name in each subfolder.
std::vector<std::string> valuesIn(const llvm::Twine& folder, llvm::StringRef file, llvm::StringRef key) {
  std::vector<std::string> values;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
    if (const auto text = llvm::MemoryBuffer::getFileAsStream(entry->path() + "/" + file))
      values.push_back((*text)->getBuffer().split(key).second.split('\n').first.trim().str());
  return values;
}

/// `NVIDIA A100-SXM4-80GB` has the product `A100` among its words.
const Target* targetOfModel(llvm::StringRef model) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(model, words, " -");
  for (llvm::ArrayRef<llvm::StringRef> rest = words; !rest.empty(); rest = rest.drop_front())
    for (size_t count = 1; count <= rest.size(); ++count)
      if (const Target* target = findKnownTarget(llvm::join(rest.take_front(count), "")))
        return target;
  return nullptr;
}

std::vector<std::string> currentNvidiaTargets(bool onlyMajor) {
  std::vector<std::string> names;
  for (const Target& target : allTargets())
    if (target.isNvidia() && llvm::isDigit(target.name.back()) && target.version >= oldestCurrentVersion &&
        target.version != renamedVersion &&
        (!onlyMajor || target.version % 10 == 0 || target.version == oldestCurrentVersion))
      names.push_back(target.name.str());
  return names;
}

} // namespace

std::vector<std::string> installedTargets(Vendor vendor, llvm::StringRef root) {
  std::set<std::string> names;
  if (vendor == Vendor::Nvidia) {
    for (const std::string& model : valuesIn(root + "/proc/driver/nvidia/gpus", "information", "Model:"))
      if (const Target* target = targetOfModel(model))
        names.insert(target->name.str());
  } else {
    // 90010 is gfx90a, and a CPU has 0.
    for (const std::string& text :
         valuesIn(root + "/sys/class/kfd/kfd/topology/nodes", "properties", "gfx_target_version"))
      if (unsigned version = 0; llvm::to_integer(text, version, 10) && version != 0)
        names.insert(llvm::formatv("gfx{0}{1}{2:x-}", version / 10000, version / 100 % 100, version % 100));
  }
  return {names.begin(), names.end()};
}

std::vector<std::string> expandTargetName(llvm::StringRef name) {
  if (const Target* known = findKnownTarget(name))
    return {known->name.str()};
  std::string lower = name.lower();
  if (lower == "ccall" || lower == "ccall-major")
    return currentNvidiaTargets(/*onlyMajor=*/lower != "ccall");
  if (lower == "ccnative" || lower == "native") {
    static const std::vector<std::string> nvidia = installedTargets(Vendor::Nvidia);
    static const std::vector<std::string> amd = installedTargets(Vendor::Amd);
    if (const std::vector<std::string>& installed = lower == "native" ? amd : nvidia; !installed.empty())
      return installed;
  }
  // One GPU has one name, however the options spell it.
  if (llvm::StringRef number = lower;
      (number.consume_front("cc") || number.consume_front("compute_")) && !number.empty() && llvm::isDigit(number[0]))
    return {"sm_" + llvm::join(llvm::split(number, '.'), "")};
  return {std::move(lower)};
}

} // namespace gpuls::gpu
