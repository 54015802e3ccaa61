#pragma once

#include "analysis/host/history.h"

namespace gpuls::host {

/// Tells `visit` what an event does to each place.
struct Changes {
  using Kind = Milestone::Kind;
  /// No kind stands for anything that may change the data.
  using Visitor = llvm::function_ref<void(PlaceId, std::optional<Kind>)>;
  using MemoryOf = llvm::function_ref<Memory(PlaceId)>;

  void operator()(const Allocate& event) const {
    visit(event.place, event.replaces ? std::nullopt : std::optional(Kind::Allocated));
  }
  void operator()(const Free& event) const { visit(event.place, Kind::Freed); }
  void operator()(const Escape& event) const { visit(event.place, std::nullopt); }
  void operator()(const Point& event) const {
    visit(event.place, std::nullopt);
    visit(event.source.place, std::nullopt);
  }
  void operator()(const Access& event) const {
    if (event.kind > Access::Kind::Read)
      visit(event.region.place, event.perhaps ? std::nullopt : std::optional(Kind::Written));
  }
  void operator()(const Launch& event) const { llvm::for_each(event.accesses, *this); }
  void operator()(const Copy& event) const {
    const auto isOnHost = [&](const Region& side) {
      return side.place != noPlace && memoryOf(side.place) != Memory::Device;
    };
    visit(event.target.place, isOnHost(event.source) ? Kind::Uploaded : Kind::Written);
    if (event.target.place == noPlace || isOnHost(event.target))
      visit(event.source.place, Kind::Downloaded);
  }
  void operator()(const Call& event) const {
    for (const Argument& argument : event.arguments)
      if (!argument.isReadOnly)
        visit(argument.region.place, event.launch ? std::optional(Kind::Written) : std::nullopt);
  }
  void operator()(const auto&) const {}

  Visitor visit;
  MemoryOf memoryOf;
};

} // namespace gpuls::host
