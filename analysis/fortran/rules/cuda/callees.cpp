#include "analysis/fortran/edit/procedures.h"
#include "analysis/fortran/flow/cuf_loops.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/rules/cuda/families.h"
#include "analysis/fortran/rules/language/call_forms.h"
#include "analysis/fortran/rules/language/spelling.h"
#include "analysis/fortran/rules/language/spelling_slips.h"
#include "analysis/fortran/sema/exactness.h"
#include "analysis/fortran/sema/lookup.h"

namespace gpuls::fortran {
namespace {

constexpr Rule withoutChevrons{"kernel-call-without-chevrons", Severity::Error};
constexpr Rule chevronsOnNonKernel{"chevrons-on-non-kernel", Severity::Error};
constexpr Rule hostProcedureInDeviceCode{"host-procedure-in-device-code", Severity::Error};
constexpr Rule deviceProcedureInHostCode{"device-procedure-in-host-code", Severity::Error};
constexpr Rule needsInterface{"device-procedure-needs-interface", Severity::Error};
constexpr Rule callsItself{"device-procedure-calls-itself", Severity::Error};

/// The first of the names that is a scalar integer or dim3 variable here.
const Symbol* findShapeVariable(const Scope& scope, std::initializer_list<llvm::StringRef> names) {
  for (const llvm::StringRef name : names) {
    const Symbol* symbol = lookup(scope, Name::of(name)).first();
    if (symbol && symbol->isData() && symbol->rank == 0 && !symbol->isBuiltin() && symbol->name == name &&
        !isDeviceOnly(symbol->memory) && (symbol->type.is(TypeCategory::Integer) || isDim3(symbol->type)))
      return symbol;
  }
  return nullptr;
}

/// Vendor procedures that certainly have no device side. Much of the runtime has one.
bool isHostLibrary(const Symbol& procedure) {
  static constexpr llvm::StringLiteral libraries[] = {"mpi_", "cufft", "cusolver", "cusparse", "nccl", "nvtx"};
  static constexpr llvm::StringLiteral runtime[] = {
      "cudamemcpy",      "cudamemset",           "cudamallochost",      "cudamallocmanaged", "cudahostalloc",
      "cudamemgetinfo",  "cudasetdevice",        "cudadevicereset",     "cudastreamcreate",  "cudastreamsynchronize",
      "cudaeventcreate", "cudaeventsynchronize", "cudaeventelapsedtime"};
  const llvm::StringRef name = procedure.name.str();
  return procedure.isBuiltin() &&
         (llvm::is_contained(runtime, name) ||
          llvm::any_of(libraries, [&](llvm::StringRef prefix) { return name.starts_with(prefix); }));
}

class CalleeCheck {
public:
  CalleeCheck(RuleContext& context, const Action& action, const Value& value)
      : context_(context), action_(action), call_(*value.call), caller_(spaceOf(action)),
        callee_(call_.procedure ? call_.procedure->interface : call_.definition),
        isStatement_(action.kind == StatementKind::Call && action.operands.front() == &value),
        isAssignment_(action.detail == &value) {}

  bool run() {
    if (isBarrierOfCufLoop())
      return reportBarrier();
    if (!call_.procedure && call_.resolution != Resolution::Implicit)
      return true;
    const Space space = callee_ ? callee_->space : Space::Host;
    if (space == Space::Unknown || (space == Space::Kernel && callee_->result))
      return false;
    if (call_.procedure && !isApproximate(*callee_) && !isAssignment_ && isStatement_ == (callee_->result != nullptr))
      return reportWrongKind();
    if (isStatement_ && isLaunch(action_))
      return space == Space::Kernel ? checkRecursion() : checkLaunchOfNonKernel();
    if (space == Space::Kernel)
      return reportMissingChevrons();
    if (call_.resolution == Resolution::Implicit && runsOnDevice(space))
      return reportMissingInterface();
    if (space == Space::Host && runsOnlyOnDevice(caller_))
      return checkHostProcedure();
    if (space == Space::Device && caller_ == Space::Host && !action_.offloaded && !callee_->isBuiltin())
      return reportDeviceProcedure();
    return checkRecursion();
  }

private:
  std::string name() const { return context_.inQuotes({action_.index, call_.name.span}); }
  Diagnostic& report(const Rule& rule, Span span, const llvm::Twine& message) {
    Diagnostic& finding = context_.report(rule, action_, span, message);
    return callee_ ? noteDeclaration(finding, *callee_) : finding;
  }
  /// Only if the procedure is the one that is called, and not a pattern for a pointer or a dummy.
  void offerSpace(Diagnostic& finding, Space space) {
    if (call_.procedure && !call_.procedure->isDummy &&
        !call_.procedure->attributes.hasAny({Attribute::Pointer, Attribute::Deferred}))
      finding.fix(Safety::Unsafe, "Make " + inQuotes(*callee_) + " " + inQuotes(prefixOf(space)),
                  moveToSpace(*callee_, space));
  }

  /// Such a loop sees the device's intrinsics, but its iterations form no block.
  bool isBarrierOfCufLoop() const {
    return action_.cufLoop && action_.scope->space == Space::Host && call_.named && call_.named->isBuiltin() &&
           call_.name.name.str().starts_with("syncthreads") && lookup(*action_.scope, call_.name.name).missing();
  }

  bool reportBarrier() {
    context_.report(hostProcedureInDeviceCode, action_, call_.name.span,
                    name() + " exists only in a kernel or a device procedure, so a '!$cuf' loop cannot call it");
    return false;
  }

  bool reportWrongKind() {
    report(wrongProcedureKind, call_.name.span,
           name() +
               (isStatement_ ? " is a function, so it cannot follow CALL" : " is a subroutine, so it has no value") +
               otherCublasForm());
    return false;
  }

  /// Two modules give these names different meanings. Empty unless the call is written for the other one.
  std::string otherCublasForm() const {
    const llvm::StringRef written = call_.name.name.str();
    if (!callee_->isBuiltin() || !written.starts_with("cublas") || call_.arguments.empty() ||
        !lookup(*action_.scope, Name::of((written + "_v2").str())).first())
      return {};
    const Type& first = call_.arguments.front().actual->type;
    if (!isStatement_ && first.derived)
      return "; the form with a handle is in the module 'cublas_v2'";
    const bool takesHandle = !callee_->dummies.empty() && callee_->dummies.front()->type.derived;
    return isStatement_ && takesHandle && first.known() && !first.derived
               ? "; the form without a handle is in the module 'cublas'"
               : "";
  }

  bool reportMissingChevrons() {
    Diagnostic& finding = report(withoutChevrons, call_.name.span,
                                 name() + " is a kernel, so it must be launched with <<<grid, block>>>");
    if (!isStatement_)
      return false;
    const Symbol* grid =
        findShapeVariable(*action_.scope, {"grid", "blocks", "dimgrid", "nblocks", "numblocks", "num_blocks",
                                           "gridsize", "grid_size", "grid_dim", "blockspergrid"});
    const Symbol* block = findShapeVariable(*action_.scope, {"tblock", "threads", "block", "dimblock", "nthreads",
                                                             "numthreads", "num_threads", "blocksize", "block_size",
                                                             "block_dim", "threadsperblock", "tpb"});
    const std::string chevrons =
        grid && block ? ("<<<" + grid->spelling + ", " + block->spelling + ">>>").str() : "<<<1, 1>>>";
    finding.fix(Safety::Unsafe, "Insert " + chevrons, context_.editor(action_).insert(call_.name.span.end, chevrons));
    return false;
  }

  bool checkLaunchOfNonKernel() {
    if (!callee_ && !call_.named)
      checkUnknownKernel(context_, action_, call_.name);
    if (!call_.procedure || callee_->has(Attribute::Bind) || callee_->isBuiltin())
      return call_.procedure != nullptr;
    const Span chevrons = action_.syntax->as<Executable>()->chevrons;
    Diagnostic& finding = report(chevronsOnNonKernel, chevrons, name() + " is not a kernel, so it cannot be launched");
    offerSpace(finding.fix(Safety::Unsafe, "Remove the chevrons", context_.editor(action_).replace(chevrons, "")),
               Space::Kernel);
    return false;
  }

  bool reportMissingInterface() {
    report(needsInterface, call_.name.span, name() + " is a device procedure, so it needs an explicit interface here")
        .fix(Safety::Unsafe, "Insert an interface block",
             addInterfaceBlock(context_.file, *action_.scope, *callee_, call_.named));
    return false;
  }

  bool isOffloadRoutine() const {
    return action_.scope->offloads(call_.name.name) || (callee_ && callee_->offloaded) ||
           (call_.named && call_.named->offloaded);
  }

  bool checkHostProcedure() {
    if (isOffloadRoutine() || (callee_ && callee_->isBuiltin() && !isHostLibrary(*call_.named)))
      return false;
    Diagnostic& finding = report(hostProcedureInDeviceCode, call_.name.span,
                                 name() + (callee_ ? " is a host procedure, which device code cannot call"
                                                   : " has no explicit interface, so device code cannot call it"));
    offerSpace(finding, Space::HostDevice);
    offerSpace(finding, Space::Device);
    if (!callee_ && !call_.named)
      suggestDeviceIntrinsic(finding);
    return false;
  }

  void suggestDeviceIntrinsic(Diagnostic& finding) {
    const Scope* device = action_.scope->unit->deviceModule();
    if (!device)
      return;
    llvm::SmallVector<const Symbol*, 1> meant;
    forEachExported(
        *device,
        [&](Name, const Symbol& symbol) {
          if (CallForms(&symbol, !isStatement_).take(call_.arguments.size()))
            meant.push_back(&symbol);
        },
        [&](Name known) { return slipBetween(call_.name.name.str(), known.str()).has_value(); });
    if (meant.size() == 1)
      offerSpelling(context_, finding, {action_.index, call_.name.span}, meant.front()->name, *meant.front());
  }

  bool reportDeviceProcedure() {
    offerSpace(report(deviceProcedureInHostCode, call_.name.span,
                      name() + " runs only on the device, so host code cannot call it"),
               Space::HostDevice);
    return false;
  }

  bool checkRecursion() {
    const Scope& procedure = action_.scope->enclosingUnit();
    if (call_.procedure != procedure.symbol || !runsOnDevice(procedure.space) || callee_->has(Attribute::Recursive))
      return true;
    Diagnostic& finding =
        context_.report(callsItself, action_, call_.name.span, name() + " calls itself, but is not RECURSIVE");
    if (const StatementEditor header = context_.editor(procedure.begin); procedure.space != Space::Kernel)
      finding.fix(procedure.unit->scope->open ? Safety::Unsafe : context_.safetyIn(procedure.begin), "Add 'recursive'",
                  callee_->attributes.hasAny({Attribute::NonRecursive, Attribute::Elemental})
                      ? Edits()
                      : header.insert(0, header.cased("recursive ")));
    return true;
  }

  RuleContext& context_;
  const Action& action_;
  const Call& call_;
  Space caller_;
  const Symbol* callee_;
  bool isStatement_;
  bool isAssignment_;
};

} // namespace

bool checkCallee(RuleContext& context, const Action& action, const Value& call) {
  return CalleeCheck(context, action, call).run();
}

} // namespace gpuls::fortran
