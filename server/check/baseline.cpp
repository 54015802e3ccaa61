#include "server/check/baseline.h"

#include "analysis/gpu/memory_report.h"
#include "analysis/gpu/occupancy.h"
#include "analysis/gpu/wording.h"
#include "server/check/json_output.h"
#include "server/check/record_file.h"
#include "server/engine/kernel_figures.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>
#include <filesystem>

namespace gpuls {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Baseline::MemoryUse, efficiency, waste)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Baseline::Memory, global, shared)
// `memory` is optional, and so is read and written apart.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Baseline::Entry, file, name, kind, target, registers, spillBytes, blockSize,
                                   occupancy)

namespace {

using Entry = Baseline::Entry;

constexpr Rule kernelRegression{"kernel-regression", Severity::Error};
constexpr Rule kernelNotCompared{"kernel-not-compared", Severity::Warning};
constexpr RecordFile baselineFile{"baseline", "--save-baseline", "gpulsBaseline", "kernels"};

Baseline::MemoryUse recordOf(const gpu::MemoryUse& use, double threads) {
  const auto rounded = [](double value) { return std::round(value * 1000) / 1000; };
  return {rounded(use.efficiency().value_or(1)), rounded((use.cost - use.least) / threads)};
}

/// Efficiency alone also falls when a good access is taken out, and waste alone grows with the work of a thread.
bool isWorse(const Baseline::MemoryUse& now, const Baseline::MemoryUse& old) {
  constexpr double slack = 0.02;
  return now.efficiency < old.efficiency * (1 - slack) && now.waste > old.waste * (1 + slack);
}

Entry entryOf(const gpu::KernelReport& kernel, const std::string& baselinePath, const FileStore& files) {
  const std::filesystem::path file = files.pathOf(kernel.location.file);
  Entry entry{printable(file.lexically_relative(std::filesystem::path(baselinePath).parent_path()).string()),
              printable(kernel.name), nameOf(kernel.kind).str(), kernel.target};
  if (const auto summary = gpu::summariseOccupancy(kernel)) {
    entry.registers = kernel.resources->registers;
    entry.spillBytes = kernel.resources->spillBytes;
    entry.blockSize = summary->headline.occupancy.blockSize;
    entry.occupancy = summary->headline.occupancy.fraction;
  }
  if (const auto& memory = kernel.memory)
    entry.memory = {recordOf(memory->globalUse(), memory->totals.threads),
                    recordOf(memory->sharedUse(), memory->totals.threads)};
  return entry;
}

bool haveOneName(const Entry& a, const Entry& b) {
  return a.name == b.name && a.kind == b.kind && a.target == b.target;
}
bool haveOnePlace(const Entry& a, const Entry& b) { return haveOneName(a, b) && a.file == b.file; }

/// What `now` is held against. The loops of a procedure share a name: they pair up in order, unless their number has
/// changed, and then each is held against the worst of the old ones.
std::optional<Entry> counterpartOf(const Entry& now, llvm::ArrayRef<Entry> current, llvm::ArrayRef<Entry> saved) {
  auto old = llvm::filter_to_vector<1>(saved, [&](const Entry& entry) { return haveOnePlace(entry, now); });
  const auto isNamesake = [&](const Entry& entry) { return haveOneName(entry, now); };
  // A kernel that has moved to another file, if its name leaves no doubt.
  if (old.empty() && llvm::count_if(saved, isNamesake) == 1 && llvm::count_if(current, isNamesake) == 1)
    return *llvm::find_if(saved, isNamesake);
  if (old.empty())
    return std::nullopt;
  const auto isSibling = [&](const Entry& entry) { return haveOnePlace(entry, now); };
  if (llvm::count_if(current, isSibling) == std::ssize(old))
    return old[llvm::count_if(current.take_front(&now - current.data()), isSibling)];
  Entry worst = std::ranges::min(old, {}, &Entry::occupancy);
  worst.spillBytes = std::ranges::max(old, {}, &Entry::spillBytes).spillBytes;
  for (const Entry& entry : old)
    if (!entry.memory || !worst.memory)
      worst.memory.reset();
    else
      for (const auto use : {&Baseline::Memory::global, &Baseline::Memory::shared})
        (*worst.memory).*use =
            std::ranges::min((*worst.memory).*use, (*entry.memory).*use, {}, &Baseline::MemoryUse::efficiency);
  return worst;
}

std::vector<std::string> lossesOf(const Entry& old, const Entry& now) {
  constexpr double roundingSlack = 0.001;
  std::vector<std::string> losses;
  if (now.spillBytes > old.spillBytes)
    losses.push_back(llvm::formatv("it spills {0} bytes, up from {1}", now.spillBytes, old.spillBytes));
  if (now.occupancy < old.occupancy - roundingSlack)
    losses.push_back(llvm::formatv("its occupancy is {0} ({1} registers, {2} threads), down from {3} ({4}, {5})",
                                   gpu::percent(now.occupancy), now.registers, now.blockSize,
                                   gpu::percent(old.occupancy), old.registers, old.blockSize));
  if (!old.memory || !now.memory)
    return losses;
  for (const auto& [use, name] :
       {std::pair(&Baseline::Memory::global, "global"), {&Baseline::Memory::shared, "shared"}})
    if (isWorse((*now.memory).*use, (*old.memory).*use))
      losses.push_back(llvm::formatv("its {0} memory efficiency is {1}, down from {2}", name,
                                     gpu::percent(((*now.memory).*use).efficiency),
                                     gpu::percent(((*old.memory).*use).efficiency)));
  return losses;
}

} // namespace

Baseline::Baseline(std::string path, llvm::ArrayRef<gpu::KernelReport> kernels, const FileStore& files)
    : path_(std::move(path)) {
  for (const gpu::KernelReport& kernel : kernels)
    if (kernel.resources)
      entries_.push_back(entryOf(kernel, path_, files));
}

llvm::Expected<Baseline> Baseline::read(const std::string& path) {
  Baseline baseline;
  baseline.path_ = path;
  const auto take = [&](const nlohmann::json& record) {
    Entry& entry = baseline.entries_.emplace_back(record.get<Entry>());
    if (record.contains("memory"))
      entry.memory = record.at("memory").get<Memory>();
  };
  if (llvm::Error error = baselineFile.read(path, take))
    return error;
  return baseline;
}

llvm::Error Baseline::write() const {
  std::vector<std::string> records;
  for (const Entry& entry : entries_) {
    nlohmann::json record(entry);
    if (entry.memory)
      record["memory"] = *entry.memory;
    records.push_back(record.dump());
  }
  return baselineFile.write(path_, records);
}

void Baseline::compare(Report& report, const FileStore& files) const {
  std::vector<Entry> current;
  current.reserve(report.kernels.size());
  for (const gpu::KernelReport& kernel : report.kernels)
    current.push_back(entryOf(kernel, path_, files));
  bool comparedAny = false;
  for (const auto [kernel, now] : llvm::zip_equal(report.kernels, current)) {
    const std::optional<Entry> old = counterpartOf(now, current, entries_);
    if (!old)
      continue;
    comparedAny |= kernel.status != gpu::KernelStatus::Skipped;
    const std::string subject = (kernel.kind == gpu::KernelKind::Loop ? "this loop" : "'" + kernel.name + "'");
    const size_t count = report.diagnostics.size();
    if (kernel.status == gpu::KernelStatus::Skipped)
      report.diagnostics.emplace_back(kernelNotCompared, kernel.location,
                                      subject + " is in the baseline but was skipped on " + kernel.target + ": " +
                                          kernel.reason);
    else if (const std::vector<std::string> losses = lossesOf(*old, now); kernel.resources && !losses.empty())
      report.diagnostics.emplace_back(kernelRegression, kernel.location,
                                      subject + " is worse on " + kernel.target +
                                          " than in the baseline: " + gpu::listed(losses));
    else if (kernel.resources && old->memory && !now.memory)
      report.diagnostics.emplace_back(kernelNotCompared, kernel.location,
                                      subject + " has memory counts in the baseline but was not run on " +
                                          kernel.target + ": " + kernel.verifiedReason);
    if (report.diagnostics.size() > count)
      report.diagnostics.back().targets = {kernel.target};
  }
  if (!comparedAny && !entries_.empty())
    report.failures.push_back("no kernel of the baseline '" + path_ +
                              "' was compiled; check the paths, the targets and what 'gpuls --doctor' says");
}

} // namespace gpuls
