#include "analysis/fortran/launch/launch_builder.h"

#include "analysis/fortran/launch/implied_block.h"
#include "analysis/fortran/launch/launch_memory.h"
#include "analysis/gpu/target.h"

namespace gpuls::fortran::launching {
namespace {

using runs::Datum;
using runs::Operator;

/// Each on its own, since a search for values does better with simple ones.
void addParts(const runs::Terms& terms, Term condition, std::vector<Term>& parts) {
  const runs::Terms::Node& node = terms.nodes[condition];
  if (node.operation == Operator::Min) {
    addParts(terms, node.left, parts);
    addParts(terms, node.right, parts);
  } else if (!llvm::is_contained(parts, condition)) {
    parts.push_back(condition);
  }
}

/// Those that bear on the inputs, whose own inputs then count too.
std::vector<Term> takeRelated(const runs::Terms& terms, std::vector<Term> conditions, std::set<Term>& inputs) {
  std::vector<Term> taken;
  const auto take = [&](Term condition) {
    const std::vector<Term> own = terms.inputsOf(condition);
    if (llvm::none_of(own, [&](Term input) { return inputs.contains(input); }))
      return false;
    inputs.insert(own.begin(), own.end());
    taken.push_back(condition);
    return true;
  };
  while (std::erase_if(conditions, take) != 0) {
  }
  return taken;
}

/// Copies the terms that a launch needs out of all that were made for it.
class Pruner {
public:
  Pruner(const runs::Terms& from, runs::Terms& to) : from_(from), to_(to) {}

  void operator()(Term& term) {
    if (const auto known = copies_.find(term); known != copies_.end()) {
      term = known->second;
      return;
    }
    runs::Terms::Node node = from_.nodes[term];
    Term copy = 0;
    if (node.operation == Operator::Constant) {
      copy = to_.constant(node.value);
    } else if (node.operation == Operator::Input) {
      copy = to_.input(node.name);
    } else {
      (*this)(node.left);
      (*this)(node.right);
      copy = to_.apply(node.operation, node.left, node.right);
    }
    term = copies_[term] = copy;
  }

  void operator()(Datum& datum) {
    if (datum.kind != Datum::Kind::Unknown)
      (*this)(datum.term);
  }

  void operator()(runs::Launch& launch) {
    for (Term& term : llvm::concat<Term>(launch.grid, launch.block, launch.conditions))
      (*this)(term);
    if (launch.dynamicBytes)
      (*this)(*launch.dynamicBytes);
    llvm::for_each(launch.parameters, std::ref(*this));
    for (runs::Buffer& buffer : launch.buffers) {
      if (buffer.bytes)
        (*this)(*buffer.bytes);
      for (runs::Buffer::Field& field : buffer.fields)
        (*this)(field.datum);
    }
  }

private:
  const runs::Terms& from_;
  runs::Terms& to_;
  std::map<Term, Term> copies_;
};

} // namespace

/// One of the two in which `LaunchMemory` is asked.
class LaunchBuilder::Round {
public:
  Round(LaunchBuilder& builder, HostValues& values, const std::set<Term>* related)
      : host(values), math(values.arithmetic()),
        memory(values, builder.code_, builder.uses_, builder.marks_, related, launch), code_(builder.code_),
        uses_(builder.uses_) {
    launch.grid = launch.block = {math.constant(1), math.constant(1), math.constant(1)};
  }

  Given named(const Symbol& symbol) { return {nullptr, {code_.canonical(symbol)}}; }
  Term valueOf(const Value& value) { return memory.essential(host.valueOf(value, host.launchPoint())); }

  /// Call it once the arguments are passed. An extent that is not known, and whose `index` the kernel never reads, is
  /// most likely 1.
  void setShape(const Value& operand, llvm::StringRef index, std::array<Term, 3>& shape) {
    if (!isDim3(operand.type))
      shape[0] = host.valueOf(operand, host.launchPoint());
    else
      for (const auto [extent, component] : llvm::zip(shape, operand.type.derived->scope->declared))
        extent = host.partOf(operand, Step{.kind = Step::Kind::Component, .component = code_.canonical(*component)},
                             host.launchPoint());
    const std::vector<Term> passed = math.terms().inputsOf(memory.essentials());
    for (auto [axis, extent] : llvm::enumerate(shape)) {
      const bool isLoose = !math.constantOf(extent) && llvm::none_of(math.terms().inputsOf(extent), [&](Term input) {
        return llvm::is_contained(passed, input);
      });
      extent = isLoose && !uses_.tellsApart(index, axis) ? math.constant(1) : memory.essential(extent);
    }
  }

  void pass(const Value* actual, const Symbol& dummy) {
    const Given given{actual, {&dummy}};
    const bool inRegister = dummy.has(Attribute::Value) && !dummy.has(Attribute::Optional) && !dummy.type.derived &&
                            !dummy.type.is(TypeCategory::Complex) && !dummy.type.is(TypeCategory::Character);
    if (!dummy.isData())
      launch.parameters.emplace_back();
    else if (dummy.isAllocatableOrPointer() || dummy.shape >= Shape::AssumedShape)
      launch.parameters.push_back(memory.described(given));
    else
      launch.parameters.push_back(inRegister ? memory.value(given) : memory.address(given));
  }

  Datum datumFor(const Marks::Parameter& parameter) {
    using Kind = Marks::Parameter::Kind;
    switch (parameter.kind) {
    case Kind::Scratch: return {};
    case Kind::Value:
      return parameter.symbol ? memory.value(named(*parameter.symbol))
                              : Datum{Datum::Kind::Integer, valueOf(*parameter.value)};
    case Kind::Address: return memory.address(named(*parameter.symbol));
    case Kind::Lower:
    case Kind::Upper: break;
    }
    const LaunchMemory::Dimension bounds = memory.dimensionsOf(named(*parameter.symbol))[parameter.dimension];
    return {Datum::Kind::Integer,
            parameter.kind == Kind::Lower ? bounds.lower : math.offset(math.add(bounds.lower, bounds.extent), -1)};
  }

  HostValues& host;
  Arithmetic& math;
  runs::Launch launch;
  LaunchMemory memory;
  std::vector<runs::Subject::LoopVariable> loopVariables;

private:
  HostCode& code_;
  const DeviceUses& uses_;
};

BuiltLaunch LaunchBuilder::build(const Procedure& host, const Action* launch, size_t variant,
                                 llvm::function_ref<void(Round&)> describe) {
  HostValues values(code_, changes_, host, launch, variant);
  const runs::Terms& terms = values.arithmetic().terms();
  const auto play = [&](Round& round) {
    for (const auto& [name, symbol] : marks_.globals) {
      const Given given = round.named(*symbol);
      const Datum datum =
          symbol->isAllocatableOrPointer() ? round.memory.described(given) : round.memory.address(given);
      round.launch.globals[name] = datum.buffer;
    }
    describe(round);
  };
  Round first(*this, values, nullptr);
  play(first);
  std::vector<Term> conditions;
  for (const Term condition : values.conditions())
    addParts(terms, condition, conditions);
  // Nothing says then that every size is meant.
  Arithmetic& math = values.arithmetic();
  for (const Term size : terms.inputsOf(first.launch.grid, runs::Terms::Reach::UpToComparisons))
    if (values.isRestricted(size) && first.launch.kind == runs::Launch::Kind::Written)
      conditions.push_back(math.apply(Operator::Equal,
                                      math.apply(Operator::Remainder, size, math.constant(gpu::maxBlockThreads)),
                                      math.constant(0)));
  if (llvm::any_of(conditions, [&](Term condition) { return terms.constantOf(condition) == 0; }))
    return {.hasFurtherVariant = values.hasFurtherVariant()};
  const std::vector<Term> inputs = terms.inputsOf(first.memory.essentials());
  std::set<Term> related(inputs.begin(), inputs.end());
  conditions = takeRelated(terms, std::move(conditions), related);

  Round second(*this, values, &related);
  play(second);
  llvm::append_range(second.launch.conditions, conditions);
  Pruner prune(terms, second.launch.terms);
  prune(second.launch);
  for (runs::Subject::LoopVariable& variable : second.loopVariables) {
    prune(variable.first);
    prune(variable.step);
  }
  return {std::move(second.launch), std::move(second.loopVariables), values.hasFurtherVariant()};
}

BuiltLaunch LaunchBuilder::written(const CallSite& launch, size_t variant) {
  const ValueList chevrons = launch.action->controls;
  return build(launch.caller, launch.action, variant, [&](Round& round) {
    for (const auto [position, dummy] : llvm::enumerate(dummiesOf({site_.analysis, site_.body}))) {
      if (const Value* actual = actualAt(*launch.call->call, position))
        round.pass(actual, *dummy);
      else
        round.launch.parameters.push_back(
            dummy->has(Attribute::Optional) ? Datum{Datum::Kind::Integer, round.math.constant(0)} : Datum());
    }
    round.setShape(chevrons[0]->unwrapped(), "blockidx", round.launch.grid);
    round.setShape(chevrons[1]->unwrapped(), "threadidx", round.launch.block);
    const bool hasBytes = chevrons.size() > 2 && chevrons[2]->kind != ValueKind::Keyword;
    round.launch.dynamicBytes =
        hasBytes ? round.host.valueOf(*chevrons[2], round.host.launchPoint()) : round.math.constant(0);
    if (!round.memory.isRelated(*round.launch.dynamicBytes))
      round.launch.dynamicBytes.reset();
  });
}

BuiltLaunch LaunchBuilder::implied() {
  const Procedure kernel{site_.analysis, site_.body};
  const ImpliedBlock block = impliedBlock(*site_.body, marks_, uses_.actions());
  std::array<std::optional<Term>, 3> extents;
  return build(kernel, nullptr, 0, [&](Round& round) {
    runs::Launch& launch = round.launch;
    Arithmetic& math = round.math;
    launch.kind = runs::Launch::Kind::Implied;
    Term threads = math.constant(1);
    for (auto [limit, known, extent] : llvm::zip_equal(block.limits, extents, launch.block)) {
      if (!known)
        known = limit > 1 ? math.apply(Operator::Min, math.input(""), math.constant(limit)) : math.constant(1);
      extent = round.memory.essential(*known);
      threads = math.multiply(threads, extent);
    }
    if (!math.constantOf(threads))
      launch.conditions.push_back(math.lessOrEqual(threads, math.constant(block.mostThreads)));
    for (const Symbol* dummy : dummiesOf(kernel))
      round.pass(nullptr, *dummy);
  });
}

BuiltLaunch LaunchBuilder::iterations(size_t variant) {
  return build({site_.analysis, site_.body}, site_.loop, variant, [&](Round& round) {
    Arithmetic& math = round.math;
    round.launch.kind = runs::Launch::Kind::Iterations;
    round.launch.dynamicBytes = math.constant(0);
    for (auto [counter, trips] : llvm::zip(marks_.counters, round.launch.grid)) {
      const Term first = round.valueOf(*counter.first);
      const Term last = round.valueOf(*counter.last);
      const Term step = counter.step ? round.valueOf(*counter.step) : math.constant(1);
      const bool descends = math.constantOf(step).value_or(1) < 0;
      const Term span = descends ? math.extent(last, first) : math.extent(first, last);
      const Term stride = descends ? math.subtract(math.constant(0), step) : step;
      // A stride does not say that its last one may fall short, so it is taken to divide a span that is not known.
      trips = math.constantOf(span) ? math.apply(Operator::DivideUp, span, stride) : math.divide(span, stride);
      round.loopVariables.push_back({counter.variable->spelling.str(), first, step});
    }
    for (const Marks::Parameter& parameter : marks_.parameters)
      round.launch.parameters.push_back(round.datumFor(parameter));
  });
}

} // namespace gpuls::fortran::launching
