#include "analysis/host/may_set.h"

#include "analysis/host/changes.h"

namespace gpuls::host {

bool maySet(const Procedure& procedure, llvm::StringRef key) {
  using Kind = Milestone::Kind;
  bool sets = false;
  for (const Step& step : procedure.steps)
    for (const Event& event : step.events) {
      // A dummy that is not allocatable needs the memory that it is given.
      const auto* call = std::get_if<Call>(&event.what);
      const auto note = [&](PlaceId place, std::optional<Kind> kind) {
        if (place == noPlace || procedure.places[place].key != key || kind == Kind::Downloaded || kind == Kind::Freed)
          return;
        const auto isReplaced = [&](const Argument& argument) {
          return argument.region.place == place && argument.byReference;
        };
        const bool onlyWrites = call ? llvm::none_of(call->arguments, isReplaced)
                                     : std::holds_alternative<Access>(event.what) ||
                                           std::holds_alternative<Launch>(event.what) ||
                                           std::holds_alternative<Copy>(event.what);
        sets |= !onlyWrites || procedure.places[place].kind == Place::Kind::Fixed;
      };
      std::visit(Changes{note, [](PlaceId) { return Memory::Unknown; }}, event.what);
    }
  return sets;
}

} // namespace gpuls::host
