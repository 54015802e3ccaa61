#include "analysis/host/wording.h"

#include "analysis/base/wording.h"
#include "analysis/gpu/run_time_rules.h"

namespace gpuls::host {
namespace {

constexpr Rule unallocatedUse{"unallocated-use", Severity::Warning};
constexpr Rule absentOptional{"absent-optional", Severity::Warning};
constexpr Rule staleCopy{"stale-copy", Severity::Warning};
constexpr Rule missingSynchronization{"missing-synchronization", Severity::Warning};
constexpr Rule deviceMemoryLeak{"device-memory-leak", Severity::Warning};
constexpr Rule dataNotPresent{"data-not-present", Severity::Warning};
constexpr Rule redundantTransfer{"redundant-transfer", Severity::Note};

class Wording {
public:
  Wording(const Suspicion& suspicion, const Program& program, const Layout& layout, Unit unit)
      : suspicion_(suspicion), program_(program), layout_(layout), unit_(unit),
        operation_(program.operations[suspicion.operation]), name_(nameOf(namedPlace())) {}

  Diagnostic describe() {
    switch (suspicion_.fault) {
    case Fault::NotAllocated:
    case Fault::UsedAfterFree:
    case Fault::FreedTwice: return unallocated();
    case Fault::UsedBesideTest:
      return finish(program_.places[namedPlace()].declared->isOptional ? absentOptional : unallocatedUse,
                    name_ + " is used in the expression that asks whether it is there, and both sides of '.and.' and "
                            "'.or.' may be evaluated");
    case Fault::AllocatedTwice:
      step(suspicion_.cause, name_ + " is allocated here");
      return finish(unallocatedUse, name_ + " is allocated again, but " + (isForked() ? "may still be" : "is still") +
                                        " allocated" + onLaterTrip());
    case Fault::Absent:
      declared("is optional");
      return finish(absentOptional, name_ + (isForked() ? " is optional and may be absent here" : " is absent here"));
    case Fault::Unwritten: return unwritten();
    case Fault::StaleOnHost:
    case Fault::StaleOnDevice: return stale();
    case Fault::CopyReversed:
      step(suspicion_.cause, actorOf(suspicion_.cause) + " writes " + name_ + " here");
      return finish(staleCopy, "this copy goes the wrong way: it overwrites the result in " + name_ + " with " +
                                   twinName() + ", and nothing reads " + name_ + " afterwards");
    case Fault::HostDoesNotWait:
    case Fault::ManagedReadTooEarly:
    case Fault::StreamsNotOrdered: return unordered();
    case Fault::Overrun:
    case Fault::CopyInWrongUnit:
    case Fault::AllocationInWrongUnit: return wrongSize();
    case Fault::Leak: return leak();
    case Fault::CopyChangesNothing:
    case Fault::CopyNeverRead: return redundant();
    case Fault::NotPresent: break;
    }
    if (suspicion_.cause == noOperation)
      declared("is declared here");
    step(suspicion_.cause, "its copy on the device ends here");
    return finish(dataNotPresent,
                  name_ + " must be on the device here, but " +
                      (suspicion_.cause == noOperation ? "nothing has put it there" : "it was taken off"));
  }

private:
  /// A callee's name for the data means nothing where the finding is shown.
  PlaceId namedPlace() const {
    const Region* region = suspicion_.region;
    const bool isOwn = region && region->place != noPlace && program_.places[region->place].frame == 0 &&
                       program_.places[region->place].parent == noPlace;
    return isOwn ? region->place : placeOf(suspicion_.buffer);
  }

  std::string nameOf(PlaceId place) const { return "'" + program_.nameOf(place) + "'"; }
  std::string twinName() const { return nameOf(placeOf(suspicion_.twin)); }
  bool isForked() const { return suspicion_.fork != flow::noNode; }
  bool isMapped() const {
    return isMirror(suspicion_.buffer) || (suspicion_.twin != noPlace && isMirror(suspicion_.twin));
  }
  bool comesRound() const { return suspicion_.cause != noOperation && suspicion_.cause >= suspicion_.operation; }
  std::string onLaterTrip() const { return comesRound() ? " from the loop's last trip" : ""; }

  template <typename What>
  bool is(OperationId operation) const {
    return operation != noOperation && std::holds_alternative<What>(program_.operations[operation].what);
  }

  std::string actorOf(OperationId operation) const {
    if (is<Copy>(operation) || is<Map>(operation))
      return "the copy";
    if (!is<Launch>(operation))
      return "the host";
    const auto* call = std::get_if<Call>(&program_.operations[operation].event->what);
    const std::string& kernel = call ? call->name : std::get<Launch>(program_.operations[operation].what).kernel;
    return kernel.empty() ? "the device" : "kernel '" + kernel + "'";
  }

  std::string sizeInWords(const Amount& bytes, Unit unit) const {
    const uint32_t element = program_.places[namedPlace()].declared->elementBytes;
    const bool inElements = unit == Unit::Elements && element > 0;
    const std::optional<int64_t> count = bytes.dividedBy(inElements ? element : 1).constant();
    return count && *count >= 0 ? counted(*count, inElements ? "element" : "byte") : "";
  }

  void calls(uint32_t frame) {
    if (frame == 0 || llvm::is_contained(shownFrames_, frame))
      return;
    shownFrames_.push_back(frame);
    calls(program_.frames[frame].caller);
    const Event& call = *program_.frames[frame].call;
    path_.push_back({call.location, "'" + std::get<Call>(call.what).name + "' is called here"});
  }

  void step(OperationId operation, std::string text) {
    if (operation == noOperation || !program_.operations[operation].event)
      return;
    calls(program_.operations[operation].frame);
    path_.push_back({program_.operations[operation].event->location, std::move(text)});
  }

  void declared(const std::string& text) {
    path_.push_back({program_.places[placeOf(suspicion_.buffer)].declared->declaration, name_ + " " + text});
  }

  void loopStep() {
    path_.push_back({layout_.locationOf(layout_.innermostLoop(operation_.node)), "this loop comes round to it again"});
  }

  /// Where the data is named: for a call or a launch, in the callee.
  Location innermostLocation() const {
    const bool isNamed = suspicion_.region && suspicion_.region->location.valid();
    return isNamed ? suspicion_.region->location : operation_.event ? operation_.event->location : Location();
  }

  Location shownLocation() const {
    const Event& own = *program_.ownEventOf(suspicion_.operation);
    const auto* call = std::get_if<Call>(&own.what);
    if (!call)
      return innermostLocation();
    for (const Argument& argument : call->arguments)
      if (argument.region.place == namedPlace() && argument.region.location.valid())
        return argument.region.location;
    return own.location;
  }

  Diagnostic withPath(const Rule& rule, Location location, std::string message) const {
    Diagnostic finding(rule, location, std::move(message));
    for (const RelatedLocation& related : path_)
      finding.note(related.location, related.message);
    finding.relatedIsPath = !finding.related.empty();
    return finding;
  }

  Diagnostic finish(const Rule& rule, std::string message) {
    if (const Step* fork = isForked() ? program_.nodes[suspicion_.fork].step : nullptr)
      path_.push_back({fork->location, "one outcome of this test leads to the fault"});
    if (comesRound())
      loopStep();
    if (const Location inner = innermostLocation(); inner != shownLocation()) {
      calls(operation_.frame);
      if (operation_.frame != 0 && is<Launch>(suspicion_.operation) &&
          std::holds_alternative<Call>(operation_.event->what))
        path_.push_back({operation_.event->location, actorOf(suspicion_.operation) + " is launched here"});
      path_.push_back({inner, "it is used here"});
    }
    if (operation_.frame != 0)
      message += ", in the call of '" + std::get<Call>(program_.ownEventOf(suspicion_.operation)->what).name + "'";
    return withPath(rule, shownLocation(), std::move(message));
  }

  Diagnostic unallocated() {
    const bool wasFreed = suspicion_.fault != Fault::NotAllocated;
    if (suspicion_.cause == noOperation)
      declared("is declared here, with no memory");
    step(suspicion_.start, name_ + " is allocated here");
    step(suspicion_.cause, wasFreed ? "it is freed here" : "it is left with no memory here");
    const std::string use = is<Free>(suspicion_.operation) ? " is freed, but " : " is used, but ";
    if (wasFreed)
      return finish(unallocatedUse, name_ + use + (isForked() ? "may have been freed" : "was freed") +
                                        (comesRound() ? " on the loop's last trip" : " before"));
    return finish(unallocatedUse, name_ + use + (isForked() ? "may not be allocated" : "is not allocated"));
  }

  Diagnostic unwritten() {
    if (suspicion_.cause == noOperation)
      declared("is declared here, with no value");
    step(suspicion_.cause,
         name_ + (isMapped() ? " gets room on the device here" : " is allocated here") + ", with no values");
    const std::string data = isMapped() ? "the device's copy of " + name_ : name_;
    const std::string use =
        is<Access>(suspicion_.operation) ? data + " is read" : actorOf(suspicion_.operation) + " reads " + data;
    return finish(gpu::uninitializedRead, use + (isForked() ? ", but only one way through a test before has written it"
                                                            : ", but nothing has written it"));
  }

  Diagnostic stale() {
    const bool onHost = suspicion_.fault == Fault::StaleOnHost;
    step(suspicion_.start, isMapped() ? name_ + " gets its copy on the device here" : "the two were last copied here");
    step(suspicion_.cause, actorOf(suspicion_.cause) + " changes " + twinName() + " here");
    const std::string changed = !isMapped() ? twinName() : onHost ? "the device's copy" : "the host's copy";
    return finish(staleCopy, actorOf(suspicion_.operation) + " reads " + name_ + ", but " + changed +
                                 " has changed and was not copied " + (onHost ? "back" : "to the device"));
  }

  Diagnostic unordered() {
    if (is<Record>(suspicion_.cause)) {
      step(suspicion_.cause, "it is recorded here, behind the work in its stream");
      return finish(missingSynchronization,
                    "the time of " + name_ + " is asked for, but nothing has waited for the event to occur");
    }
    const std::string earlier = actorOf(suspicion_.cause);
    step(suspicion_.cause, earlier + " starts on " + name_ + " here, and the host goes on at once");
    if (suspicion_.fault == Fault::StreamsNotOrdered)
      return finish(missingSynchronization,
                    name_ + " is used here while another stream may still work on it: nothing orders the two");
    return finish(missingSynchronization,
                  "the host uses " + name_ + " while " + earlier + " may still work on it: nothing waits for that");
  }

  Diagnostic wrongSize() {
    if (suspicion_.cause == noOperation)
      declared("is declared here");
    const std::string held = sizeInWords(suspicion_.bytes, unit_);
    const std::string needed = sizeInWords(suspicion_.end, unit_);
    const bool isAllocationAtFault = suspicion_.fault == Fault::AllocationInWrongUnit && unit_ == Unit::Bytes;
    if (isAllocationAtFault && program_.operations[suspicion_.cause].frame == 0) {
      step(suspicion_.operation, actorOf(suspicion_.operation) + " uses that many elements here");
      return withPath(gpu::outOfBounds, program_.operations[suspicion_.cause].event->location,
                      "the size of " + name_ + " is a number of elements, but the allocation counts bytes");
    }
    step(suspicion_.cause, name_ + " is allocated here");
    if (suspicion_.fault == Fault::CopyInWrongUnit)
      return finish(gpu::outOfBounds, "the size is the number of elements of " + name_ + ", but the copy counts bytes");
    const std::string figures = held.empty() || needed.empty() ? "" : ": it needs " + needed + ", and has " + held;
    const bool isCountAtFault = suspicion_.fault == Fault::AllocationInWrongUnit && unit_ == Unit::Elements;
    return finish(gpu::outOfBounds, actorOf(suspicion_.operation) + " goes past the end of " + name_ + figures +
                                        (isCountAtFault ? "; the count is in elements, not bytes" : ""));
  }

  Diagnostic leak() {
    step(suspicion_.cause, "the memory is allocated here");
    if (comesRound())
      loopStep();
    step(suspicion_.operation, "its last pointer is overwritten here");
    const std::string size = sizeInWords(suspicion_.bytes, Unit::Bytes);
    const std::string when = comesRound()                    ? "each trip of the loop allocates anew"
                             : is<End>(suspicion_.operation) ? "its last pointer ends with the procedure"
                                                             : "its last pointer is overwritten";
    return withPath(deviceMemoryLeak, program_.ownEventOf(suspicion_.cause)->location,
                    "the device memory of " + name_ + (size.empty() ? "" : " (" + size + ")") +
                        " is never freed: " + when);
  }

  Diagnostic redundant() {
    const std::string size = sizeInWords(suspicion_.bytes, Unit::Bytes);
    const std::string copy = "this copy of " + (size.empty() ? twinName() : size + " from " + twinName());
    const Location loop = layout_.locationOf(layout_.innermostLoop(operation_.node));
    if (!comesRound())
      path_.push_back({loop, "this loop repeats it"});
    if (suspicion_.fault == Fault::CopyNeverRead)
      return finish(redundantTransfer, copy + " is not needed: nothing reads " + name_ + " afterwards");
    if (suspicion_.cause != suspicion_.operation)
      step(suspicion_.cause, "the two were made the same here");
    return finish(redundantTransfer, copy + " changes nothing: neither side was written since " +
                                         (comesRound() ? "the loop's last trip" : "the last one"));
  }

  const Suspicion& suspicion_;
  const Program& program_;
  const Layout& layout_;
  Unit unit_;
  const Program::Operation& operation_;
  std::string name_;
  std::vector<RelatedLocation> path_;
  std::vector<uint32_t> shownFrames_;
};

} // namespace

Diagnostic describe(const Suspicion& suspicion, const Program& program, const Layout& layout, Unit unit) {
  return Wording(suspicion, program, layout, unit).describe();
}

} // namespace gpuls::host
