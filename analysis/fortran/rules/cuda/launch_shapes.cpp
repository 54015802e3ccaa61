#include "analysis/fortran/flow/gpu_model.h"
#include "analysis/fortran/flow/reachability.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/rules/cuda/families.h"
#include "analysis/fortran/sema/fold.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/sema/storage_size.h"
#include "analysis/gpu/launch_rules.h"

#include <llvm/Support/CheckedArithmetic.h>

namespace gpuls::fortran {
namespace {

using Placed = KnownValues::Placed;

constexpr Rule truncatingDivision{"grid-truncating-division", Severity::Warning};
constexpr Rule dynamicSharedTooSmall{"dynamic-shared-too-small", Severity::Warning};

const Value* argumentOf(const Value& value, llvm::StringRef intrinsic) {
  return value.call && value.call->intrinsic && value.call->intrinsic->name == intrinsic
             ? intrinsicArgument(*value.call, 0)
             : nullptr;
}

class LaunchCheck {
public:
  LaunchCheck(RuleContext& context, const Body& body, const Action& action)
      : context_(context), body_(body), action_(action), values_(context.flow.values()),
        kernel_(launchedKernel(action)), launch_(describeLaunch(context.file, action, values_)) {}

  void run(gpu::TargetList targets) {
    if (action_.kind == StatementKind::CufKernel)
      launch_.grid = {};
    if (kernel_) {
      for (auto [axis, extent] : llvm::enumerate(launch_.grid.extents))
        if (checkDivision(axis))
          extent.reset();
      checkDynamicBytes();
    }
    for (Diagnostic& finding : gpu::checkLaunch(
             launch_, kernel_ ? describeKernel(*kernel_, context_.analysis, context_.flow) : gpu::Kernel(), targets))
      context_.add(std::move(finding), action_.index);
  }

private:
  std::optional<int64_t> known(const Value* value, const Action* action) const {
    return integerOf(values_.evaluate({value, action}));
  }
  const Call& call() const { return *action_.operands.front()->call; }

  bool callerHandlesRemainder(int64_t size) const {
    bool found = false;
    for (const Action* action : body_.all)
      forEachCall(*action, [&](const Value& call) {
        found |= known(argumentOf(call, "mod"), action) == size || known(argumentOf(call, "modulo"), action) == size;
      });
    return found;
  }

  bool checkDivision(size_t axis) {
    Placed extent = values_.extent({action_.controls[0], &action_}, axis);
    if (!extent.value)
      return false;
    extent = values_.resolve(extent);
    if (const Value* rounded = argumentOf(*extent.value, "ceiling"); rounded && argumentOf(*rounded, "real"))
      extent = values_.resolve({argumentOf(*rounded, "real"), extent.action});
    const Value& division = *extent.value;
    if (!extent.action || division.kind != ValueKind::Operation || division.op != Operator::Divide ||
        !division.type.is(TypeCategory::Integer))
      return false;
    const auto size = known(division.operands[0], extent.action);
    const auto width = known(division.operands[1], extent.action);
    if (!size || !width || *size < 1 || *width < 1 || width != launch_.block.extents[axis] || *size % *width == 0 ||
        llvm::none_of(
            call().arguments, [&](const Argument& argument) { return known(argument.actual, &action_) == size; }) ||
        callerHandlesRemainder(*size))
      return false;
    if (const Summary* summary = context_.flow.summaryOf(*kernel_); !summary || summary->effects.usesGridDim)
      return false;
    const StatementEditor editor = context_.editor(*extent.action);
    const std::string divisor = editor.written(division.operands[1]->span);
    Diagnostic& finding = context_.report(
        truncatingDivision, *extent.action, division.span,
        "this division rounds down, so the grid has " + llvm::Twine(*size / *width * *width) + " threads for " +
            llvm::Twine(*size) + " elements, and the last " + llvm::Twine(*size % *width) + " get none");
    finding.fix(Safety::Unsafe, "Round up",
                editor.replace(division.operands[0]->span,
                               "(" + editor.written(division.operands[0]->span) + " + " + divisor + " - 1)"));
    if (extent.action != &action_)
      finding.note(launch_.location, "the grid is used here");
    return true;
  }

  /// The value that an expression in the kernel's declarations has in this launch.
  Constant inKernel(const Value& value) const {
    if (value.kind == ValueKind::Object && value.symbol->has(Attribute::Value))
      for (const Argument& argument : call().arguments)
        if (kernelDummyOf(call(), *kernel_, argument) == value.symbol)
          return values_.evaluate({argument.actual, &action_});
    if (value.kind == ValueKind::Component && value.root().name == "blockdim" && value.name.str().size() == 1) {
      const size_t axis = value.name.str().front() - 'x';
      return axis < 3 && launch_.block.extents[axis] ? Constant(*launch_.block.extents[axis]) : Constant();
    }
    return value.constant.index() != 0 ? value.constant
                                       : fold(value, [&](const Value& operand) { return inKernel(operand); });
  }

  void checkDynamicBytes() {
    std::optional<int64_t> needed = 0;
    bool hasAssumedSize = false;
    for (const Symbol* symbol : localsOf(*kernel_, context_.analysis)) {
      if (!usesDynamicShared(*kernel_, *symbol, context_.flow))
        continue;
      hasAssumedSize |= symbol->shape == Shape::AssumedSize;
      const auto bytes = symbol->shape == Shape::AssumedSize
                             ? 0
                             : byteSize(*symbol, [&](const Value& value) { return inKernel(value); });
      needed = needed && bytes ? llvm::checkedAdd(*needed, *bytes) : std::nullopt;
    }
    if (needed.value_or(0) == 0)
      return;
    const std::string text = std::to_string(*needed);
    if (!hasAssumedSize)
      launch_.neededBytesText = text;
    if (launch_.dynamicBytes.value_or(0) <= 0 || *launch_.dynamicBytes >= *needed)
      return;
    const Span given = action_.controls[2]->span;
    noteDeclaration(context_.report(dynamicSharedTooSmall, action_, given,
                                    "the launch gives " + llvm::Twine(*launch_.dynamicBytes) +
                                        " bytes of shared memory, but the automatic shared arrays of " +
                                        inQuotes(*kernel_) + " need " + text),
                    *kernel_)
        .fix(Safety::Unsafe, "Change to " + text, context_.editor(action_).replace(given, text));
  }

  RuleContext& context_;
  const Body& body_;
  const Action& action_;
  const KnownValues& values_;
  const Symbol* kernel_;
  gpu::Launch launch_;
};

} // namespace

void checkLaunchShapes(RuleContext& context, const Body& body) {
  const FileSettings& settings = context.analysis.settings;
  const auto targets = gpu::selectTargets(settings.targets, gpu::Vendor::Nvidia, settings.allTargets);
  if (runsOnDevice(body.scope->space))
    for (Diagnostic& finding :
         gpu::checkDeclaredSharedMemory(describeKernel(*body.scope->symbol, context.analysis, context.flow), targets))
      context.add(std::move(finding));
  const auto launches = [](const Action* action) {
    return isLaunch(*action) || (action->kind == StatementKind::CufKernel && action->space() == Space::Host);
  };
  if (llvm::none_of(body.all, launches))
    return;
  const BodyGraph code = liveGraphOf(context.file, body, context.flow.values());
  const flow::Order order(code.graph());
  for (const Action* action : llvm::make_filter_range(body.all, launches))
    if (order.reaches(code.nodeOf(*action)))
      LaunchCheck(context, body, *action).run(targets);
}

} // namespace gpuls::fortran
