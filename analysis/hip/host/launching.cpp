#include "analysis/hip/host/translator.h"

namespace gpuls::hip {

void Translator::launchWithChevrons(const CUDAKernelCallExpr& expression) {
  Call configuration;
  if (expression.getConfig())
    for (const Expr* operand : expression.getConfig()->arguments())
      configuration.arguments.push_back({evaluate(operand), operand});
  const FunctionDecl* kernel = expression.getDirectCallee();
  if (!kernel)
    kernel = evaluate(expression.getCallee()).function;
  llvm::SmallVector<Argument, 6> arguments;
  for (const Expr* argument : expression.arguments())
    arguments.push_back({evaluate(argument), argument});
  at(expression);
  launch(kernel, arguments, streamAt(configuration, 3));
}

/// For the calls that take the addresses of the kernel's arguments.
bool Translator::launchWithArray(const Call& call, llvm::StringRef name) {
  if (!llvm::is_contained({"hipLaunchKernel", "hipLaunchCooperativeKernel"}, name) || call.arguments.size() != 6)
    return false;
  const FunctionDecl* kernel = call.arguments[0].value.function;
  const auto [first, written] = call.arguments[3];
  if (!kernel || !first.object || first.object->index != 0 || first.object->hasEscaped)
    return false;
  llvm::SmallVector<Argument, 6> arguments;
  for (const auto [index, parameter] : llvm::enumerate(kernel->parameters())) {
    const Value address =
        objects_.load(objects_.part(*first.object->parent, static_cast<int64_t>(index), first.object->type));
    if (!address.object && holdsHandles(parameter->getType()))
      return false;
    arguments.push_back(
        {isScalar(parameter->getType()) ? objects_.load(address, parameter->getType()) : address, written});
  }
  launch(kernel, arguments, streamAt(call, 5));
  return true;
}

void Translator::launch(const FunctionDecl* kernel, llvm::ArrayRef<Argument> arguments, const host::Stream& stream) {
  const auto givesMore = [](const ParmVarDecl* parameter) {
    const QualType type = parameter->getType();
    return holdsHandles(type->isPointerType() ? elementOf(type) : type);
  };
  const FunctionDecl* definition = nullptr;
  const bool isKnown = kernel && kernel->getBody(definition) && facts_.kernels.isKnown(*definition);
  // A kernel that is given room for pointers may keep some.
  if (!isKnown && (!kernel || llvm::any_of(kernel->parameters(), givesMore))) {
    for (const Argument& argument : arguments)
      objects_.escape(argument.value);
    callUnknownCode("");
    return;
  }
  host::Launch work{.stream = stream, .kernel = displayName(*kernel)};
  if (isKnown)
    addUsesByBody(*definition, arguments, work);
  else
    addUsesBySignature(*kernel, arguments, work);
  std::vector<host::Region> regions(work.accesses.size());
  std::ranges::transform(work.accesses, regions.begin(), &host::Access::region);
  if (!isCaptured(stream, regions))
    timeline_.add(std::move(work));
}

void Translator::addIntegers(const ValueDecl& name, const Value& value, KnownIntegers& integers) {
  const Shape shape = shapeOf(name.getType());
  if (const std::optional<int64_t> constant = value.amount.constant(); constant && shape == Shape::Integer) {
    // Two members of one type share their fields. The lesser value is the one that may rule a read out.
    int64_t& known = integers.try_emplace(&name, *constant).first->second;
    known = std::min(known, *constant);
  }
  if (shape != Shape::Record || !value.object)
    return;
  for (const auto& [key, part] : value.object->parts) {
    if (!key.first)
      continue;
    const ValueDecl* member = key.first;
    if (const auto* closure = cast<CXXRecordDecl>(key.first->getParent()); closure->isLambda())
      if (const LambdaCapture* capture = closure->getCapture(key.first->getFieldIndex()); capture->capturesVariable())
        member = capture->getCapturedVar();
    addIntegers(*member, timeline_.storedIn(*part).value_or(Value{.object = part}), integers);
  }
}

void Translator::addUsesByBody(const FunctionDecl& kernel, llvm::ArrayRef<Argument> arguments, host::Launch& work) {
  KnownIntegers integers;
  for (const auto [parameter, argument] : llvm::zip(kernel.parameters(), arguments))
    addIntegers(*parameter, argument.value, integers);

  std::vector<Passed> passed;
  for (const auto [parameter, argument] : llvm::zip(kernel.parameters(), arguments)) {
    const KernelInput input{&kernel, parameter, {}, integers};
    if (shapeOf(parameter->getType()) == Shape::Pointer) {
      const DataUse& use = facts_.kernels.useOf(input);
      const bool hasCount = use.count && use.count->getFunctionScopeIndex() < arguments.size();
      passed.push_back({use, argument.value,
                        hasCount ? arguments[use.count->getFunctionScopeIndex()].value.amount : Amount(),
                        argument.expression});
    } else if (argument.value.object) {
      addPassedParts(*argument.value.object, input, *argument.expression, passed);
    }
  }
  for (const VarDecl* variable : facts_.kernels.variablesOf(kernel))
    passed.push_back({facts_.kernels.useOf({&kernel, variable, {}, integers}), addressOf(*variable)});

  for (Passed& each : passed) {
    // Data that is passed twice may be written under its other name first, unless each thread has one element.
    const auto mayWriteFirst = [&](const Passed& other) {
      return &other != &each && other.use.writes.mayHappen &&
             !(other.use.writes.isByThread && each.use.reads.isByThread) &&
             timeline_.code.firstHolderOf(other.pointer.place) == timeline_.code.firstHolderOf(each.pointer.place);
    };
    each.use.reads.isCertain &= llvm::none_of(passed, mayWriteFirst);
    addUse(each, work);
  }
}

/// Of a kernel with just one input and one output, as `const` tells them apart, neither can be optional.
void Translator::addUsesBySignature(const FunctionDecl& kernel, llvm::ArrayRef<Argument> arguments,
                                    host::Launch& work) {
  const auto count = [&](bool isConstant) {
    return llvm::count_if(kernel.parameters(), [&](const ParmVarDecl* parameter) {
      return parameter->getType()->isPointerType() && elementOf(parameter->getType()).isConstQualified() == isConstant;
    });
  };
  const auto mayBeEmptyCount = [](const Argument& argument) { return argument.value == Value::of(0); };
  const bool isCertain = count(true) == 1 && count(false) == 1 && llvm::none_of(arguments, mayBeEmptyCount);
  for (const auto [parameter, argument] : llvm::zip(kernel.parameters(), arguments)) {
    if (!parameter->getType()->isPointerType())
      continue;
    const bool isInput = elementOf(parameter->getType()).isConstQualified();
    const DataUse use{.reads = {true, isCertain && isInput}, .writes = {!isInput, isCertain}};
    addUse({use, argument.value, {}, argument.expression}, work);
  }
  // It may use any device variable.
  work.hasOtherResults |= !isCertain;
  timeline_.add(host::Call{.mayWait = false});
}

void Translator::addPassedParts(Object& object, const KernelInput& input, const Expr& written,
                                std::vector<Passed>& passed) {
  for (const auto& [key, part] : llvm::to_vector(object.parts)) {
    if (!holdsHandles(part->type) || shapeOf(part->type) == Shape::Handle)
      continue;
    KernelInput member = input;
    member.fields.push_back(key.first);
    if (key.first && part->type->isPointerType())
      passed.push_back({facts_.kernels.useOf(member), objects_.load(*part), {}, &written});
    else if (key.first && shapeOf(part->type) == Shape::Record)
      addPassedParts(*part, member, written, passed);
    else
      objects_.escape(*part);
  }
}

void Translator::addUse(const Passed& passed, host::Launch& work) {
  const auto& [use, pointer, count, written] = passed;
  if (use.mayKeep)
    objects_.escape(pointer);
  else if (pointer.object && (use.writes.mayHappen || holdsHandles(pointer.object->type)))
    objects_.forget(*pointer.object);
  work.hasOtherResults |= use.mayKeep || (use.writes.mayHappen && !pointer.hasData());
  if (use.mayKeep || !pointer.hasData())
    return;
  for (const auto [kind, touch] : {std::pair(Kind::Read, &use.reads), std::pair(Kind::Write, &use.writes)}) {
    if (!touch->mayHappen)
      continue;
    // Beside other streams, a kernel may well keep to a part of the data that its arguments choose.
    const bool isAlone = work.stream.kind == host::Stream::Kind::Default && !hasNonBlockingStream_;
    host::Region region = Objects::regionAt(touch->isByThread || isAlone ? pointer : pointer.anywhere(),
                                            touch->isCounted ? count * Amount::of(use.elementBytes) : Amount());
    region.location = written ? timeline_.locationOf(written->getSourceRange()) : Location();
    if (region.place != host::noPlace)
      work.accesses.push_back({kind, region, !touch->isCertain});
  }
}

} // namespace gpuls::hip
