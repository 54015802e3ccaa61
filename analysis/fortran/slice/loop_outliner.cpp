#include "analysis/fortran/slice/loop_outliner.h"

#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/sema/storage_size.h"
#include "analysis/fortran/slice/loop_locals.h"
#include "analysis/fortran/slice/parallel_loop.h"
#include "analysis/fortran/slice/procedure_writer.h"
#include "analysis/fortran/slice/statement_writer.h"

namespace gpuls::fortran::slicing {
namespace {

constexpr llvm::StringLiteral axes = "xyz";
constexpr unsigned widestWarp = 64;

std::string identityElement(llvm::StringRef op, const std::string& variable) {
  if (op == "max" || op == "min")
    return text("{0}huge({1})", op == "max" ? "-" : "", variable);
  if (op.starts_with("."))
    return op == ".and." || op == ".eqv." ? ".true." : ".false.";
  if (op == "iand")
    return "-1";
  return op == "*" ? "1" : "0";
}

std::string combination(llvm::StringRef op, const std::string& left, const std::string& right) {
  return llvm::isAlpha(op[0]) ? text("{0}({1}, {2})", op, left, right) : text("{0} {1} {2}", left, op, right);
}

class Outliner {
public:
  Outliner(SliceModule& module, const KernelSite& site)
      : module_(module), site_(site), locals_(module, site, [this](const Symbol& symbol) { return declare(symbol); }),
        loop_(parallelLoopOf(site)), expressions_(locals_.expressions()) {}

  void run() {
    findMappedCounters();
    expressions_.setInterceptor([this](const Value& value) { return askHost(value); });
    const auto mapper = [this](const Counter& counter, const std::string& label) { return stride(counter, label); };
    const Lines body = StatementWriter(*site_.analysis, locals_, mapper).write(loop_.outermost);
    Words before;
    Words after;
    for (const auto& [symbol, use] : loop_.uses)
      if (!use.reduction.empty() && !locals_.capturedName(*symbol).empty())
        reduce(*symbol, use.reduction, before, after);
    locals_.finish(dummies_, before, body, after);
  }

private:
  void findMappedCounters() {
    llvm::SmallVector<Counter> counters;
    for (const Action* loop : loop_.spread)
      llvm::append_range(counters, countersOf(*loop));
    for (const Counter& counter : llvm::reverse(llvm::ArrayRef(counters).take_back(axes.size())))
      mapped_.push_back(counter.first);
  }

  std::string hardware(llvm::StringRef variable, char axis) {
    return text("{0}%{1}", module_.hardwareVariable(variable), axis);
  }

  /// Not a counted DO, whose trip count would take a 64-bit division.
  Words stride(const Counter& counter, const std::string& label) {
    const auto* found = llvm::find(mapped_, counter.first);
    if (found == mapped_.end())
      return {};
    const char axis = axes[found - mapped_.begin()];
    const std::string index = locals_.name(*counter.variable);
    const Type& type = counter.variable->type;
    const Words bounds{bound(*counter.first, type), bound(*counter.last, type),
                       counter.step ? bound(*counter.step, type) : "1"};
    const std::string width = text("int({0}, kind({1}))", hardware("blockdim", axis), index);
    const std::string blocks = hardware("griddim", axis);
    const std::string start =
        text("({0} - 1 - {1}) * {2} + {3} - 1", hardware("blockidx", axis), blocks, width, hardware("threadidx", axis));
    return {text("{0} = {1} + ({2}) * ({3})", index, bounds[0], start, bounds[2]), label + "do",
            text("{0} = {0} + {1} * {2} * ({3})", index, blocks, width, bounds[2]),
            text("if (merge({0} > {1}, {0} < {1}, {2} > 0)) exit", index, bounds[1], bounds[2])};
  }

  bool isInvariant(const Value& value) const {
    return !contains(value, [this](const Value& part) {
      return part.kind == ValueKind::Object &&
             (locals_.isDeclaredInside(*part.symbol) || loop_.uses.lookup(part.symbol).isSet);
    });
  }

  /// The host works out the bounds of the mapped loops, as it must to choose the grid.
  std::string bound(const Value& value, const Type& type) {
    const bool isPlain = value.integer() || value.kind == ValueKind::Object;
    return isPlain || !isInvariant(value) ? expressions_.write(value) : addValue("bound", type);
  }

  /// What the loop asks about an array or a dummy, or reads from a host structure, arrives as a parameter.
  std::optional<std::string> askHost(const Value& value) {
    const bool isQuestion = value.kind == ValueKind::Call && value.call->intrinsic &&
                            llvm::is_contained({"allocated", "associated", "present"}, value.call->intrinsic->name);
    const bool isHostField = value.kind == ValueKind::Component && value.rank == 0 && value.memory == Memory::Host &&
                             (value.type.isNumeric() || value.type.is(TypeCategory::Logical)) &&
                             !contains(value, [](const Value& part) { return part.kind == ValueKind::Part; });
    if (!(isQuestion || isHostField) || !isInvariant(value) || value.type.kind == 0)
      return std::nullopt;
    std::string path;
    walk(value, [&](const Value& part) {
      path += part.name.str().str() + "%";
      return true;
    });
    std::string& name = answers_[path];
    if (name.empty())
      name = addValue(value.name.str(), value.type);
    return name;
  }

  std::string addValue(llvm::StringRef stem, const Type& type) {
    const unsigned kind = type.kind;
    addParameter(module_.slice(), type.is(TypeCategory::Complex) ? 2 * kind : kind, kind);
    return dummies_.emplace_back(locals_.addTemporary(stem, module_.typeOf(type) + ", value"));
  }

  std::string addAddress(llvm::StringRef stem, const std::string& type, const std::string& shape,
                         bool hasDescriptor = false) {
    addAddressParameter(module_.slice(), hasDescriptor);
    return dummies_.emplace_back(locals_.addTemporary(stem, type, shape));
  }

  std::string declare(const Symbol& symbol) {
    requireKnown(symbol);
    const ScalarUse use = loop_.uses.lookup(&symbol);
    const llvm::StringRef stem = symbol.name.str();
    const bool isOnDevice = hasAttribute(symbol.memory) && !isHostOnly(symbol.memory);
    if (symbol.rank > 0 && use.isPrivate)
      return declarePrivateArray(symbol);
    // A scalar that is only ever set is the loop's result.
    if (use.isIndex || !use.reduction.empty() || (use.isPrivate && use.isRead && !isOnDevice))
      return locals_.addTemporary(stem, module_.typeOf(symbol.type, symbol.length));
    if (symbol.owner->isModule() && isOnDevice && !symbol.isAllocatableOrPointer())
      return module_.global(symbol);
    if (symbol.rank > 0)
      return declareArray(symbol);
    const bool isNumber = symbol.type.isNumeric() || symbol.type.is(TypeCategory::Logical);
    if (isNumber && !isOnDevice && !use.isPrivate)
      return addValue(stem, symbol.type);
    return addAddress(stem, module_.typeOf(symbol.type, symbol.length), "");
  }

  /// One whose size is not constant lies in global memory.
  std::string declarePrivateArray(const Symbol& array) {
    if (array.isAllocatableOrPointer() || !byteSize(array))
      return declareArray(array);
    return locals_.addTemporary(array.name.str(), module_.typeOf(array.type, array.length),
                                expressions_.shapeOf(array));
  }

  /// The bounds of an array that is sure to be contiguous come as values, like any others.
  std::string declareArray(const Symbol& array) {
    const bool isDeclared = array.shape == Shape::Explicit || array.shape == Shape::AssumedSize;
    const bool isContiguous = isDeclared || array.attributes.hasAny({Attribute::Allocatable, Attribute::Contiguous});
    Words dimensions;
    for (int k = 0; k < array.rank; ++k) {
      const Bounds bounds = k < std::ssize(array.bounds) ? array.bounds[k] : Bounds{};
      const bool startsAtOne = !bounds.lower && !array.isAllocatableOrPointer() && array.kind != SymbolKind::Associate;
      const std::string lower = startsAtOne ? "1" : extent(bounds.lower);
      dimensions.push_back(lower + ":" + (isContiguous ? extent(bounds.upper) : ""));
    }
    const std::string type =
        module_.typeOf(array.type, array.length) + (array.has(Attribute::Volatile) ? ", volatile" : "");
    return addAddress(array.name.str(), type, "(" + commaList(dimensions) + ")", !isContiguous);
  }

  /// Arrays that are declared with the same variable share its parameter.
  std::string extent(const Value* value) {
    if (value && value->kind == ValueKind::Star)
      return "*";
    const auto isPlain = [this](const Value& part) {
      const bool isHostInteger = part.kind == ValueKind::Object && part.type.is(TypeCategory::Integer) &&
                                 part.rank == 0 && isHostOnly(part.memory) && !loop_.uses.lookup(part.symbol).isSet;
      return isHostInteger || part.kind == ValueKind::Literal || part.kind == ValueKind::Operation ||
             part.kind == ValueKind::Parentheses;
    };
    const bool canShare = value && (value->integer() || !contains(*value, std::not_fn(isPlain)));
    return canShare ? expressions_.writeDeclared(*value) : addValue("bound", defaultInteger);
  }

  std::string shuffled(const std::string& value, const Type& type, unsigned distance) {
    const auto shuffle = [&](const std::string& part, const Type& partType) {
      return expressions_.libraryCall("__shfl_xor", partType, {part, std::to_string(distance)}, partType);
    };
    if (type.is(TypeCategory::Logical))
      return text("({0} /= 0)", shuffle(text("merge(1, 0, {0})", value), defaultInteger));
    if (type.is(TypeCategory::Integer) && type.kind < 4)
      return text("int({0}, kind({1}))", shuffle(text("int({0})", value), defaultInteger), value);
    if (!type.is(TypeCategory::Complex))
      return shuffle(value, type);
    const Type part{TypeCategory::Real, type.kind};
    return text("cmplx({0}, {1}, kind({2}))", shuffle(text("real({0})", value), part),
                shuffle(text("aimag({0})", value), part), value);
  }

  std::string linearIndex(llvm::StringRef index, llvm::StringRef size) {
    return text("({0}%x - 1 + {1}%x * ({0}%y - 1 + {1}%y * ({0}%z - 1)))", module_.hardwareVariable(index),
                module_.hardwareVariable(size));
  }

  void reduce(const Symbol& symbol, llvm::StringRef op, Words& before, Words& after) {
    const std::string variable = locals_.capturedName(symbol);
    const std::string lanes = module_.hardwareVariable("warpsize");
    before.push_back(variable + " = " + identityElement(op, variable));
    for (unsigned distance = 1; distance < widestWarp; distance *= 2)
      after.push_back(text("if ({0} < {1}) {2} = {3}", distance, lanes, variable,
                           combination(op, variable, shuffled(variable, symbol.type, distance))));
    const std::string parts = addAddress(symbol.name.str(), module_.typeOf(symbol.type), "(0:*)");
    const std::string thread = linearIndex("threadidx", "blockdim");
    after.push_back(text("if (iand({0}, {1} - 1) == 0) {2}(32 * {3} + {0} / {1}) = {4}", thread, lanes, parts,
                         linearIndex("blockidx", "griddim"), variable));
  }

  SliceModule& module_;
  const KernelSite& site_;
  LoopLocals locals_;
  ParallelLoop loop_;
  ExpressionWriter& expressions_;
  /// The `first` of the counter for each axis.
  llvm::SmallVector<const Value*, 3> mapped_;
  llvm::StringMap<std::string> answers_;
  Words dummies_;
};

} // namespace

void outlineLoop(SliceModule& module, const KernelSite& site) { Outliner(module, site).run(); }

} // namespace gpuls::fortran::slicing
