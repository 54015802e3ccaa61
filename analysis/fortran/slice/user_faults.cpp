#include "analysis/fortran/slice/user_faults.h"

#include "analysis/fortran/flow/reachability.h"

#include <llvm/Support/Regex.h>

namespace gpuls::fortran {
namespace {

struct Refused {
  const ParsedFile& file;
  const Body& body;
  const Action& action;
  /// What the pattern's first group matched.
  llvm::StringRef subject;
};

bool mentions(const Action& action, llvm::function_ref<bool(const Symbol&)> test) {
  return llvm::any_of(action.operands, [&](const Value* operand) {
    return operand && contains(*operand, [&](const Value& part) { return part.symbol && test(*part.symbol); });
  });
}

/// The extent of a pointee is only a formality.
bool hasTrueBounds(const Refused& refused) {
  return !mentions(refused.action, [](const Symbol& symbol) { return symbol.has(Attribute::CrayPointee); });
}

/// A slice makes other arrays assumed-size too.
bool assignsAssumedSize(const Refused& refused) {
  const llvm::StringRef name = refused.subject.rsplit('_').first;
  return refused.action.kind == StatementKind::Assignment && mentions(refused.action, [&](const Symbol& symbol) {
           return symbol.name == name && symbol.shape == Shape::AssumedSize;
         });
}

/// A slice leaves out the statements around a loop, and the labels of declarations.
bool lacksLabel(const Refused& refused) {
  const Scope& scope = *refused.body.scope;
  const auto statements = llvm::ArrayRef(refused.file.source->statements).slice(scope.begin, scope.end - scope.begin);
  return llvm::none_of(
      statements, [&](const SourceStatement& statement) { return std::to_string(statement.label) == refused.subject; });
}

bool isOutsideLoopKernel(const Refused& refused) { return !refused.action.cufLoop; }

struct FaultKind {
  llvm::Regex pattern;
  /// May be null.
  bool (*isCertain)(const Refused&) = nullptr;
  Severity severity = Severity::Error;
  /// It does no harm in a statement that named constants keep from running, as in `if (dimensions == 3) w(3) = 0`.
  bool needsRunning = true;
};

llvm::ArrayRef<FaultKind> faultKinds() {
  using llvm::Regex;
  static const FaultKind kinds[] = {
      {Regex("^subscript -?[0-9]+ is (greater than upper|less than lower) bound"), hasTrueBounds},
      {Regex("^Subscript value .* is out of range")},
      {Regex("^Dimension [0-9]+ of .* has extent [0-9]+, but .* has extent"), hasTrueBounds},
      {Regex("^Stride of triplet must not be zero")},
      {Regex("^DIM=-?[0-9]+ dimension is out of range")},
      {Regex("^Substring must (begin|end) at")},
      {Regex("has rank [0-9]+, but .* has rank [0-9]+"), nullptr, Severity::Error, false},
      {Regex("^Must be a scalar value, but is a rank"), nullptr, Severity::Error, false},
      {Regex("^Whole assumed-size array '([^']*)' may not appear"), assignsAssumedSize, Severity::Error, false},
      // A slice does not keep what strings say.
      {Regex("^CASE \\([-0-9_:]+\\) conflicts with previous cases"), nullptr, Severity::Error, false},
      {Regex("^Label '([0-9]+)' was not found"), lacksLabel, Severity::Error, false},
      {Regex("^No matching (DO )?construct for (EXIT|CYCLE)"), isOutsideLoopKernel, Severity::Error, false},
      {Regex("^Operands of .* must be numeric; have .*CHARACTER"), nullptr, Severity::Error, false},
      // The standard forbids these, but nvfortran may let them pass.
      {Regex("^(too many actual arguments for intrinsic|missing mandatory '.*' argument)"), nullptr, Severity::Warning},
      {Regex("^Actual argument for 'x=' has bad type 'INTEGER"), nullptr, Severity::Warning},
      {Regex("^Must have LOGICAL type, but is (REAL|COMPLEX)"), nullptr, Severity::Warning},
      {Regex("^Cannot redefine DO variable"), nullptr, Severity::Warning},
      {Regex("^SHIFT=-?[0-9]+ count for .* is (greater|less) than"), nullptr, Severity::Warning},
  };
  return kinds;
}

bool canRun(const FileAnalysis& analysis, const Body& body, const Action& action) {
  const BodyGraph code = liveGraphOf(*analysis.syntax, body, KnownValues(analysis));
  return flow::Order(code.graph()).reaches(code.nodeOf(action));
}

} // namespace

std::optional<Severity> blameOnSource(llvm::StringRef message, const StatementRange& origin) {
  llvm::SmallVector<llvm::StringRef> groups;
  const auto* kind =
      llvm::find_if(faultKinds(), [&](const FaultKind& each) { return each.pattern.match(message, &groups); });
  if (kind == faultKinds().end() || !origin.analysis)
    return std::nullopt;
  for (const Body& body : origin.analysis->bodies)
    // Of `if (c) s`, the last is `s`.
    for (const Action* action : llvm::reverse(body.all)) {
      if (action->index != origin.begin)
        continue;
      const Refused refused{*origin.analysis->syntax, body, *action, groups.size() > 1 ? groups[1] : ""};
      // The lines of a directive are the slice's own.
      if (action->kind == StatementKind::CufKernel || (kind->isCertain && !kind->isCertain(refused)) ||
          (kind->needsRunning && !canRun(*origin.analysis, body, *action)))
        return std::nullopt;
      return kind->severity;
    }
  return std::nullopt;
}

} // namespace gpuls::fortran
