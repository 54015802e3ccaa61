#include "analysis/fortran/host/statement_events.h"
#include "analysis/fortran/syntax/queries.h"

namespace gpuls::fortran {
namespace {

using host::noPlace;

enum class Direction : uint8_t { Unknown, In, Out, InOut };

/// What the commonest routines of cuBLAS, cuSOLVER, cuFFT and cuRAND do to an array.
Direction directionOf(llvm::StringRef routine, Name dummy) {
  const auto isAnyOf = [&](std::initializer_list<llvm::StringRef> stems) {
    return llvm::any_of(stems, [&](llvm::StringRef stem) {
      return routine.ends_with(stem) || routine.ends_with((stem + "_v2").str());
    });
  };
  if (routine.starts_with("cufftexec"))
    return dummy == "idata" ? Direction::In : dummy == "odata" ? Direction::Out : Direction::Unknown;
  if (routine.starts_with("curandgenerate"))
    return Direction::Out;
  if (isAnyOf({"gemm", "gemv"}))
    return isOneOf(dummy, {"a", "b", "x"}) ? Direction::In
           : isOneOf(dummy, {"c", "y"})    ? Direction::Out
                                           : Direction::Unknown;
  if (isAnyOf({"axpy", "copy"}))
    return dummy == "x"        ? Direction::In
           : dummy != "y"      ? Direction::Unknown
           : isAnyOf({"axpy"}) ? Direction::InOut
                               : Direction::Out;
  if (isAnyOf({"potrf", "getrf", "geqrf", "syevd", "heevd", "gesvd"}))
    return dummy == "a" ? Direction::InOut : Direction::Unknown;
  if (isAnyOf({"potrs", "getrs", "trsm"}))
    return dummy == "a" ? Direction::In : dummy == "b" ? Direction::InOut : Direction::Unknown;
  if (isAnyOf({"scal"}))
    return dummy == "x" ? Direction::InOut : Direction::Unknown;
  const bool measures = isAnyOf({"dot", "dotc", "dotu", "nrm2", "asum", "amax", "amin"});
  return measures && isOneOf(dummy, {"x", "y"}) ? Direction::In : Direction::Unknown;
}

/// A descriptor, a graph or a request may hold on to the data, and use it in a later call.
bool mayKeepData(llvm::StringRef routine) {
  if (routine.starts_with("mpi_"))
    return routine.starts_with("mpi_i") || routine.starts_with("mpi_win") || routine.ends_with("_init") ||
           routine.contains("address") || routine.contains("attach");
  const auto starts = [&](llvm::StringRef start) { return routine.starts_with(start); };
  constexpr size_t longestBlasName = 6;
  return routine.size() > longestBlasName &&
         llvm::none_of(std::initializer_list<llvm::StringRef>{"cublas", "cufftexec", "cusolver", "curand",
                                                              "cudamemprefetch", "cudamemadvise"},
                       starts);
}

bool mayAllocate(llvm::StringRef routine) { return routine.contains("alloc") || routine.contains("free"); }

bool neverWaits(Name routine) {
  return isOneOf(routine, {"cudagetlasterror", "cudapeekatlasterror", "cudageterrorstring", "cudagetdeviceproperties",
                           "cudaeventdestroy", "omp_get_wtime"}) ||
         routine.str().starts_with("nvtx") || routine.str().starts_with("mpi_");
}

} // namespace

void StatementEvents::callLibrary(const Value& value) {
  // A generic of the user's may gather a library's routines.
  const llvm::StringRef routine = (value.call->named->isBuiltin() ? value.name : value.call->procedure->name).str();
  const bool keeps = mayKeepData(routine);
  host::Call event{.name = routine.str(),
                   .reachesGlobals = routine.contains("graph"),
                   .mayWait = !neverWaits(value.name),
                   .mayKeep = keeps};
  host::Launch launch{.stream = {host::Stream::Kind::Unknown}, .blocks = true};
  for (const Argument& argument : value.call->arguments) {
    const Value& actual = *argument.actual;
    const host::Region region = actual.rank != 0 ? builder_.regionOf(actual) : host::Region();
    const host::Memory memory =
        builder_.roleAt(region.place) == Role::Data ? builder_.place(region.place).memory : host::Memory::Unknown;
    const Direction direction =
        memory == host::Memory::Device
            ? directionOf(routine, argument.dummy ? argument.dummy->name : argument.keyword.name)
            : Direction::Unknown;
    if (direction != Direction::Unknown) {
      readSubscripts(actual);
      const host::Region part{.place = region.place, .location = region.location};
      launch.accesses.push_back({Use::Read, part, /*perhaps=*/direction == Direction::Out});
      if (direction != Direction::In)
        launch.accesses.push_back({Use::Write, part});
      continue;
    }
    const bool isSent =
        isOneOf(value.name, {"mpi_send", "mpi_isend", "mpi_ssend", "mpi_sendrecv", "mpi_allreduce", "mpi_alltoall"}) &&
        &argument == value.call->arguments.data();
    if (isSent && memory == host::Memory::Pinned)
      use(actual, Use::Read, /*perhaps=*/false);
    // These look at the type or the shape alone.
    if (actual.rank > 0 && (routine.ends_with("buffersize") || routine == "cudaforgetdatatype"))
      continue;
    host::Argument passed;
    pass(argument, argument.dummy, /*isFollowed=*/false, passed);
    const bool isHandle = builder_.roleAt(passed.region.place) == Role::Handle;
    const bool staysAllocated = memory != host::Memory::Unknown && argument.dummy &&
                                !argument.dummy->isAllocatableOrPointer() && !mayAllocate(routine) &&
                                builder_.place(region.place).kind == host::Place::Kind::Owner;
    passed.byReference = !staysAllocated && (passed.byReference || keeps);
    if (passed.region.place != noPlace && !(isHandle && passed.isReadOnly))
      event.arguments.push_back(std::move(passed));
  }
  const auto writes = [](const host::Access& access) { return access.kind == Use::Write; };
  launch.hasOtherResults = llvm::none_of(launch.accesses, writes);
  if (!launch.accesses.empty())
    builder_.add(std::move(launch), builder_.locate(value));
  if ((event.mayWait || !event.arguments.empty()) && matters(event))
    builder_.add(std::move(event), builder_.locate(value));
}

} // namespace gpuls::fortran
