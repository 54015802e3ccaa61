#include "analysis/hip/launch/launch_writer.h"

#include "analysis/runs/scenarios.h"

#include <llvm/ADT/SetOperations.h>
#include <llvm/ADT/SetVector.h>

namespace gpuls::hip {
namespace {

using Inputs = llvm::SmallSetVector<Term, 8>;

/// How much of what the host code says is kept. With less, it is easier to find numbers with which the launch starts.
enum class Detail : uint8_t {
  All,
  /// A test says little if it has a number that was not followed, other than a size of the block.
  WithoutOpenTests,
  /// Nor does the grid rest on the sizes, so a fault counts only if it shows with each that is tried.
  WithOpenGrid,
};

/// The `n` of a block of `min(n, 256)` is a size like any other.
Inputs blockSizesOf(const HostLaunch& launch, const TermBuilder& terms) {
  const std::vector<Term> ofGrid = terms.inputsOf(launch.grid);
  Inputs inputs;
  for (const Term extent : launch.block)
    for (const Term input : terms.inputsOf(extent))
      if (terms[extent].operation != Operator::Min || !llvm::is_contained(ofGrid, input))
        inputs.insert(input);
  return inputs;
}

class LaunchWriter {
public:
  LaunchWriter(const HostLaunch& launch, const HostWalk& walk, Detail detail)
      : host_(launch), detail_(detail), terms_(walk.terms), memory_(walk.memory),
        ofBlock_(blockSizesOf(launch, terms_)) {
    for (const HostLaunch::Argument& argument : launch.arguments)
      for (const HostValue& value : argument.parts)
        if (const std::optional<Term> bytes = value.isPointer() ? memory_[value.object].bytes : std::nullopt)
          ofAllocations_.insert_range(terms_.inputsOf(*bytes));
    for (const Term condition : launch.conditions)
      addCondition(condition);
    for (const Term input : terms_.inputsOf(conditions_))
      restricted_.insert_range(terms_.inputsOf(terms_.operandsOfUnfollowed(input)));
    if (detail != Detail::All)
      dropOpenTests();
  }

  runs::Launch write() {
    for (const auto [own, written] : llvm::zip_equal(host_.grid, result_.grid))
      // Nothing says that every size is meant, if the sizes may be special ones.
      if (llvm::any_of(sizesOf(own), [&](Term input) {
            return detail_ == Detail::WithOpenGrid || terms_.isUnfollowed(input) || restricted_.contains(input);
          })) {
        written = result_.terms.input("");
        isGridOpen_ = true;
      } else {
        written = copy(own);
        ofGrid_.insert_range(sizesOf(own));
      }
    for (const auto [own, written] : llvm::zip_equal(host_.block, result_.block))
      written = copy(own);
    result_.dynamicBytes = copy(host_.dynamicBytes);
    for (const auto [parameter, argument] : llvm::zip_equal(host_.kernel->parameters(), host_.arguments))
      result_.parameters.push_back(parameterOf(*parameter, argument));
    addConditions();
    keepWithinLaunchBounds();
    return std::move(result_);
  }

private:
  void addCondition(Term condition) {
    if (terms_[condition].operation != Operator::Min) {
      conditions_.push_back(condition);
      return;
    }
    addCondition(terms_[condition].left);
    addCondition(terms_[condition].right);
  }

  void dropOpenTests() {
    std::erase_if(conditions_, [&](Term condition) {
      return llvm::any_of(terms_.inputsOf(condition),
                          [&](Term input) { return terms_.isUnfollowed(input) && !ofBlock_.contains(input); });
    });
  }

  Inputs sizesOf(Term extent) const {
    Inputs inputs(llvm::from_range, terms_.inputsOf(extent));
    inputs.set_subtract(ofBlock_);
    return inputs;
  }

  /// An input that only decides between numbers, as `argc` does, is not worth a mention.
  Term copy(Term term, bool isTested = false) {
    const runs::Terms::Node& node = terms_[term];
    if (!copies_.contains(term)) {
      Term made = 0;
      if (node.operation == Operator::Constant) {
        made = result_.terms.constant(node.value);
      } else if (node.operation == Operator::Input) {
        made = result_.terms.input("");
      } else {
        const bool tests = isTested || node.isComparison();
        const Term left = copy(node.left, tests);
        made = result_.terms.apply(node.operation, left, copy(node.right, tests));
      }
      copies_[term] = made;
    }
    if (node.operation == Operator::Input && !isTested)
      result_.terms.nodes[copies_[term]].name = node.name;
    return copies_[term];
  }

  /// Other sizes will be tried for the grid. A size that does not grow with them would then be overrun, although the
  /// program may never have such sizes.
  bool followsGrid(Term bytes) const {
    const Inputs inputs = sizesOf(bytes);
    if (!llvm::set_is_subset(inputs, ofGrid_))
      return true;
    return !isGridOpen_ && llvm::set_is_subset(ofGrid_, ofAllocations_) && (ofGrid_.empty() || !inputs.empty());
  }

  runs::Datum datumOf(HostValue value, QualType type, const std::string& name) {
    using Kind = runs::Datum::Kind;
    if (value.isInteger())
      return {Kind::Integer, copy(value.term)};
    if (value.kind == HostValue::Kind::Real && type->isSpecificBuiltinType(BuiltinType::Double))
      return {Kind::Integer, result_.terms.constant(std::bit_cast<int64_t>(value.real))};
    if (value.kind == HostValue::Kind::Real && type->isSpecificBuiltinType(BuiltinType::Float))
      return {Kind::Integer, result_.terms.constant(std::bit_cast<uint32_t>(static_cast<float>(value.real)))};
    if (!value.isPointer())
      return {};
    const auto [buffer, isNew] = buffers_.try_emplace(value.object, result_.buffers.size());
    if (const HostObject& object = memory_[value.object]; isNew) {
      const bool isOffset = terms_.constantOf(value.term) != 0;
      const bool hasSize = object.bytes && followsGrid(*object.bytes);
      result_.buffers.push_back({name.empty() || (isOffset && !object.name.empty()) ? object.name : name,
                                 hasSize ? std::optional(copy(*object.bytes)) : std::nullopt});
    }
    return {Kind::Pointer, copy(value.term), buffer->second};
  }

  runs::Datum parameterOf(const ParmVarDecl& parameter, const HostLaunch::Argument& argument) {
    const QualType type = parameter.getType();
    if (type->isScalarType())
      return argument.parts.empty() ? runs::Datum() : datumOf(argument.parts[0], type, argument.name);
    const ASTContext& ast = parameter.getASTContext();
    const ScalarParts all = scalarPartsOf(type, ast);
    runs::Buffer structure{.name = parameter.getNameAsString(), .isParameter = true};
    for (const auto [part, value] : llvm::zip_equal(all.parts, argument.parts))
      if (const runs::Datum datum = datumOf(value, part.type, ""); datum.kind != runs::Datum::Kind::Unknown)
        structure.fields.push_back(
            {static_cast<uint64_t>(part.offset), static_cast<uint8_t>(sizeOf(part.type, ast).value_or(0)), datum});
    result_.buffers.push_back(std::move(structure));
    return {runs::Datum::Kind::Pointer, result_.terms.constant(0), static_cast<uint32_t>(result_.buffers.size() - 1)};
  }

  /// Those that bear on the launch's inputs, directly or through each other.
  void addConditions() {
    const auto bears = [&](Term condition) {
      return llvm::any_of(terms_.inputsOf(condition), [&](Term input) { return copies_.contains(input); });
    };
    for (auto next = llvm::find_if(conditions_, bears); next != conditions_.end();
         next = llvm::find_if(conditions_, bears)) {
      result_.conditions.push_back(copy(*next, /*isTested=*/true));
      conditions_.erase(next);
    }
  }

  /// A block that is left open is one with which the kernel can start.
  void keepWithinLaunchBounds() {
    const Expr* bound = launchBoundOf(*host_.kernel);
    Expr::EvalResult most;
    if (!bound || bound->isValueDependent() || !bound->EvaluateAsInt(most, host_.kernel->getASTContext()) ||
        !most.Val.getInt().isStrictlyPositive() || result_.terms.inputsOf(result_.block).empty())
      return;
    runs::Terms& terms = result_.terms;
    Term threads = result_.block[0];
    for (const Term extent : llvm::drop_begin(result_.block))
      threads = terms.constantOf(extent) == 1 ? threads : terms.apply(Operator::Multiply, threads, extent);
    const Term limit = terms.constant(static_cast<int64_t>(most.Val.getInt().getLimitedValue(INT32_MAX)) + 1);
    result_.conditions.push_back(terms.apply(Operator::Less, threads, limit));
  }

  const HostLaunch& host_;
  const Detail detail_;
  const TermBuilder& terms_;
  const HostMemory& memory_;
  const Inputs ofBlock_;
  Inputs ofGrid_;
  Inputs ofAllocations_;
  /// A test that could not be followed, as for a power of two, has looked at them.
  Inputs restricted_;
  bool isGridOpen_ = false;
  std::vector<Term> conditions_;
  llvm::DenseMap<Term, Term> copies_;
  llvm::DenseMap<ObjectId, uint32_t> buffers_;
  runs::Launch result_;
};

} // namespace

runs::Launch writeLaunch(const HostLaunch& launch, const HostWalk& walk) {
  for (const Detail detail : {Detail::All, Detail::WithoutOpenTests})
    if (runs::Launch written = LaunchWriter(launch, walk, detail).write(); runs::Scenarios(written).first())
      return written;
  return LaunchWriter(launch, walk, Detail::WithOpenGrid).write();
}

} // namespace gpuls::hip
