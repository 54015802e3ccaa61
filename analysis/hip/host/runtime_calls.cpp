#include "analysis/hip/host/translator.h"

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/StringSwitch.h>

namespace gpuls::hip {
namespace {

using host::Memory;
using StreamKind = host::Stream::Kind;

constexpr int64_t nonBlockingFlag = 1;

/// For a function that stores an allocation through its first argument.
std::optional<Memory> memoryAllocatedBy(llvm::StringRef function) {
  return llvm::StringSwitch<std::optional<Memory>>(function)
      .Cases({"hipMalloc", "hipMallocAsync", "hipMallocFromPoolAsync", "hipMallocPitch", "hipMemAllocPitch"},
             Memory::Device)
      .Cases({"hipHostMalloc", "hipHostAlloc", "hipMallocHost", "hipMemAllocHost", "hipExtHostAlloc"}, Memory::Pinned)
      .Case("hipMallocManaged", Memory::Managed)
      // Fine-grained device memory, which the host may be able to reach.
      .Case("hipExtMallocWithFlags", Memory::Unknown)
      .Default(std::nullopt);
}

} // namespace

Value Translator::callRuntime(const Call& call, llvm::StringRef name) {
  name.consume_back("_spt");
  if (!manageMemory(call, name) && !copy(call, name) && !fill(call, name) && !manageStreams(call, name) &&
      !launchWithArray(call, name))
    callOtherRuntime(call, name);
  const bool isQuestion = name.ends_with("Query") || name.starts_with("hipPointerGet");
  const auto* status = call.callee->getReturnType()->getAsEnumDecl();
  return status && status->getName() == "hipError_t" && !isQuestion ? Value::of(0) : resultOfUnknown(call);
}

bool Translator::manageMemory(const Call& call, llvm::StringRef name) {
  if (call.arguments.empty())
    return false;
  const Value& first = call.arguments[0].value;
  if (const std::optional<Memory> memory = memoryAllocatedBy(name)) {
    Amount bytes = integerAt(call, 1);
    if (name.ends_with("Pitch") && call.arguments.size() > 3) {
      const QualType size = elementOf(call.arguments[1].expression->getType());
      const Value pitch = objects_.unknown(size);
      objects_.store(call.arguments[1].value, size, pitch);
      bytes = pitch.amount * integerAt(call, 3);
    }
    Object* pointer = first.object;
    if (pointer && !pointer->hasEscaped && shapeOf(pointer->type) == Shape::Pointer) {
      timeline_.add(host::Allocate{objects_.pointeeOf(*pointer), *memory, bytes});
      zeroSizes_.noteAllocation(bytes);
      timeline_.store(*pointer, {});
    } else {
      objects_.store(first, ast_.VoidPtrTy, {});
    }
  } else if (llvm::is_contained({"hipFree", "hipFreeAsync", "hipHostFree", "hipFreeHost"}, name)) {
    // It waits for the device whatever it is given, but for the one that goes into a stream.
    if (name != "hipFreeAsync")
      timeline_.add(host::Wait{});
    objects_.release(first);
  } else if (name == "hipHostRegister" || name == "hipHostUnregister") {
    if (name == "hipHostUnregister")
      timeline_.add(host::Wait{});
    if (first.hasData())
      timeline_.add(host::Pin{first.place, name == "hipHostRegister" ? Memory::Pinned : Memory::Pageable});
    if (first.object)
      objects_.escape(*first.object);
  } else if ((name == "hipHostGetDevicePointer" || name == "hipGetSymbolAddress") && call.arguments.size() > 1) {
    const Value& data = call.arguments[1].value;
    objects_.store(first, ast_.VoidPtrTy, {data.amount, data.place});
  } else {
    return llvm::is_contained({"hipMemPrefetchAsync", "hipMemAdvise", "hipStreamAttachMemAsync"}, name);
  }
  return true;
}

host::Stream Translator::streamOf(const Value& handle) const {
  if (handle.hasData())
    return {StreamKind::Handle, handle.place};
  const bool isLegacy = handle.isNull && !program_.tree.isMacro("HIP_API_PER_THREAD_DEFAULT_STREAM") &&
                        !program_.tree.isMacro("__HIP_API_PER_THREAD_DEFAULT_STREAM__");
  return {isLegacy ? StreamKind::Default : StreamKind::Unknown};
}

host::Stream Translator::streamAt(const Call& call, std::optional<size_t> index) {
  return streamOf(index && *index < call.arguments.size() ? valueOf(call.arguments[*index]) : Value::null());
}

bool Translator::manageStreams(const Call& call, llvm::StringRef name) {
  const auto handleAt = [&](size_t index) {
    return index < call.arguments.size() ? call.arguments[index].value.place : host::noPlace;
  };
  if (name.starts_with("hipStreamCreate") || name.starts_with("hipEventCreate")) {
    const auto [address, expression] = call.arguments[0];
    const std::optional<int64_t> flags = name.starts_with("hipStreamCreateWith") ? integerAt(call, 1).constant() : 0;
    const host::PlaceId place =
        timeline_.addPlace({.name = address.object ? address.object->name : "", .kind = host::Place::Kind::Pointer},
                           address.object ? address.object->declaration : nullptr);
    // With flags that are not known it is taken to block, which gives the fewest findings.
    const bool isBlocking = (flags.value_or(0) & nonBlockingFlag) == 0;
    hasNonBlockingStream_ |= !isBlocking;
    timeline_.add(host::Create{place, isBlocking});
    objects_.store(address, elementOf(expression->getType()), Value::startOf(place));
  } else if (name.starts_with("hipEventRecord") && handleAt(0) != host::noPlace) {
    timeline_.add(host::Record{handleAt(0), streamAt(call, 1)});
  } else if (llvm::is_contained({"hipEventSynchronize", "hipEventQuery"}, name)) {
    timeline_.add(host::Wait{.event = handleAt(0)});
  } else if (llvm::is_contained({"hipStreamSynchronize", "hipStreamQuery", "hipStreamDestroy"}, name)) {
    timeline_.add(host::Wait{streamAt(call, 0)});
  } else if (name == "hipStreamWaitEvent" && handleAt(1) != host::noPlace &&
             streamAt(call, 0).kind != StreamKind::Unknown) {
    timeline_.add(host::Wait{.event = handleAt(1), .waiter = streamAt(call, 0)});
  } else if (name == "hipEventElapsedTime") {
    for (const size_t index : {2, 1})
      if (handleAt(index) != host::noPlace)
        timeline_.add(host::Access{Kind::Read, {handleAt(index)}});
    objects_.store(call.arguments[0].value, ast_.FloatTy, {});
  } else if (name == "hipDeviceSynchronize") {
    timeline_.add(host::Wait{});
  } else if (name.starts_with("hipStreamBeginCapture") || name == "hipStreamEndCapture") {
    isCapturing_ = name != "hipStreamEndCapture";
    return false;
  } else {
    return name == "hipEventDestroy";
  }
  return true;
}

void Translator::callOtherRuntime(const Call& call, llvm::StringRef name) {
  if (name == "hipDeviceReset")
    objects_.escapeAllData();
  const auto takes = [&](auto test) {
    return llvm::any_of(call.arguments, [&](const Argument& argument) { return test(argument.expression->getType()); });
  };
  if (name.contains("Launch") || name.contains("Callback")) {
    callUnknown(call);
  } else if (takes([](QualType type) { return shapeOf(type) == Shape::Handle; }) || name.contains("Synchronize") ||
             name.starts_with("hipMem") || name.contains("Free") || name.contains("Graph")) {
    callUnknown(call, /*reachesGlobals=*/name.contains("Symbol"));
  } else {
    // A question, whose answers go through its pointers.
    const bool isQuestion = name.contains("Get") || name.contains("Occupancy") || name.contains("CanAccess");
    for (const Argument& argument : call.arguments)
      hand(argument, !isQuestion);
  }
}

} // namespace gpuls::hip
