#include "analysis/hip/host/kernel_uses.h"

#include "analysis/hip/host/callees.h"
#include "analysis/hip/host/kernel_guards.h"
#include "analysis/hip/host/shapes.h"

#include <llvm/Support/Regex.h>

namespace gpuls::hip {
namespace {

constexpr unsigned maxSteps = 4000;

using Fields = llvm::ArrayRef<const FieldDecl*>;

/// A place in a kernel's run, with the calls that lead there.
struct Site {
  const Body* body = nullptr;
  /// Of each call among its function's nodes.
  std::vector<size_t> positions;
  Hold hold = Hold::Threads;
  /// The outermost one around it.
  const Stmt* loop = nullptr;
};

struct Touch {
  bool writes = false;
  Site site;
  /// What reads or writes.
  const Expr* operation = nullptr;
};

/// Follows a pointer from where it is named, up through the expressions around it, to the reads and writes.
class PointerWalk {
public:
  explicit PointerWalk(Program& program) : program_(program) {}

  DataUse run(const KernelInput& input) {
    const Site kernel{&program_.bodyOf(*input.kernel)};
    if (isa<ParmVarDecl>(input.variable))
      followVariable(*input.variable, input.fields, kernel);
    else
      followGlobal(*input.variable, kernel);
    for (const Touch& touch : touches_)
      summarise(touch, input);
    // A pointer that seems unused is more likely used by a macro that only the device's pass has.
    if (touches_.empty())
      use_.reads.mayHappen = use_.writes.mayHappen = true;
    return use_;
  }

private:
  bool hasRoom() {
    use_.mayKeep |= ++steps_ > maxSteps;
    return !use_.mayKeep;
  }

  Site siteOf(const Stmt& node, Site site) {
    const Body& body = *site.body;
    site.positions.push_back(llvm::find(body.nodes, &node) - body.nodes.begin());
    site.hold = std::max(site.hold, holdOn(node, body, program_));
    const Stmt* loop = nullptr;
    for (const Stmt* outer = &node; outer; outer = body.parentOf(outer))
      loop = loopBodyOf(*outer) ? outer : loop;
    site.loop = site.loop ? site.loop : loop;
    return site;
  }

  Site inside(const FunctionDecl& callee, const Stmt& call, const Site& caller) {
    Site site = siteOf(call, caller);
    site.body = &program_.bodyOf(callee);
    return site;
  }

  void add(bool writes, const Expr& operation, const Site& site) {
    touches_.push_back({writes, siteOf(operation, site), &operation});
  }

  void addPossible(const Expr& operation, Site site, bool mayWrite) {
    site.hold = Hold::Flag;
    add(false, operation, site);
    if (mayWrite)
      add(true, operation, site);
  }

  template <typename Use>
  void forEachName(const ValueDecl& variable, const Site& site, Use use) {
    for (const DeclRefExpr* name : site.body->all<DeclRefExpr>())
      if (name->getDecl()->getCanonicalDecl() == variable.getCanonicalDecl() && hasRoom())
        use(*name);
  }

  /// It holds the pointer, at the end of the fields.
  void followVariable(const ValueDecl& variable, Fields fields, const Site& site) {
    if (followed_.emplace(&variable, site.positions).second)
      forEachName(variable, site, [&](const Expr& name) { followHolder(name, fields, site); });
  }

  /// It names the data.
  void followReference(const VarDecl& variable, const Site& site) {
    if (followed_.emplace(&variable, site.positions).second)
      forEachName(variable, site, [&](const Expr& name) { followData(name, site); });
  }

  void followGlobal(const VarDecl& variable, const Site& site) {
    followReference(variable, site);
    for (const CallExpr* call : site.body->all<CallExpr>())
      if (const FunctionDecl* callee = definitionCalled(*call); callee && !isFromLibrary(*callee) && hasRoom())
        followGlobal(variable, inside(*callee, *call, site));
  }

  static const VarDecl* initialisedBy(const Expr& value, const Stmt* parent) {
    if (const auto* declarations = dyn_cast_or_null<DeclStmt>(parent))
      for (const Decl* declaration : declarations->decls())
        if (const auto* variable = dyn_cast<VarDecl>(declaration); variable && variable->getInit() == &value)
          return variable->hasLocalStorage() ? variable : nullptr;
    return nullptr;
  }

  /// The parameter of a function of the user's that takes the argument.
  static const ParmVarDecl* parameterTaking(const Expr& argument, const CallExpr& call) {
    const FunctionDecl* callee = definitionCalled(call);
    const auto* method = dyn_cast_or_null<CXXMethodDecl>(callee);
    if (!callee || isFromLibrary(*callee) || (method && method->isVirtual()))
      return nullptr;
    return parameterFor(*callee, call, llvm::find(call.arguments(), &argument) - call.arg_begin());
  }

  /// An object, or a pointer to one, that has the pointer among its fields; with none, the pointer variable itself.
  void followHolder(const Expr& holder, Fields fields, const Site& site) {
    const Stmt* parent = site.body->parentOf(&holder);
    const auto* assignment = dyn_cast_or_null<BinaryOperator>(parent);
    if (assignment && assignment->isAssignmentOp() && assignment->getLHS() == &holder) {
      // From then on it may lead elsewhere.
      isRepointed_ |= assignment->getOpcode() == BO_Assign && isa_and_nonnull<ParmVarDecl, FieldDecl>(holderOf(holder));
      isMoved_ = true;
      if (fields.empty())
        followHolder(*assignment, fields, site);
    } else if (const auto* step = dyn_cast_or_null<UnaryOperator>(parent); step && step->isIncrementDecrementOp()) {
      isMoved_ = true;
      step->isPostfix() ? followPointer(*step, site) : followHolder(*step, fields, site);
    } else if (const auto* conversion = dyn_cast_or_null<CastExpr>(parent);
               conversion && conversion->getCastKind() == CK_LValueToRValue && fields.empty()) {
      followPointer(*conversion, site);
    } else if (const auto* member = dyn_cast_or_null<MemberExpr>(parent); member && !fields.empty()) {
      if (member->getMemberDecl() == fields.front())
        followHolder(*member, fields.drop_front(), site);
      else if (const auto* call = dyn_cast_or_null<CXXMemberCallExpr>(site.body->parentOf(member)))
        followMethod(*call, fields, site);
    } else if (const auto* call = dyn_cast_or_null<CallExpr>(parent)) {
      if (const ParmVarDecl* parameter = parameterTaking(holder, *call))
        followVariable(*parameter, fields, inside(*definitionCalled(*call), *call, site));
      else if (isa<CXXOperatorCallExpr>(call) && call->getArg(0) == &holder && !fields.empty())
        followMethod(*call, fields, site);
      else
        use_.mayKeep = true;
    } else if (const VarDecl* copy = initialisedBy(holder, parent)) {
      followVariable(*copy, fields, site);
    } else if (const auto* copying = dyn_cast_or_null<CXXConstructExpr>(parent);
               isa_and_nonnull<ParenExpr, CastExpr, FullExpr, MaterializeTemporaryExpr>(parent) ||
               (copying && copying->getConstructor()->isTrivial())) {
      followHolder(*cast<Expr>(parent), fields, site);
    } else {
      use_.mayKeep |= !isDiscarded(parent);
    }
  }

  static const Decl* holderOf(const Expr& holder) {
    const auto* member = dyn_cast<MemberExpr>(holder.IgnoreParens());
    return member ? member->getMemberDecl() : variableOf(&holder);
  }

  static bool isDiscarded(const Stmt* parent) { return parent && !isa<Expr, DeclStmt, ReturnStmt, AsmStmt>(parent); }

  void followMethod(const CallExpr& call, Fields fields, const Site& site) {
    const auto* method = dyn_cast_or_null<CXXMethodDecl>(definitionCalled(call));
    if (!method || method->isVirtual() || method->isDefaulted() || isFromLibrary(*method)) {
      use_.mayKeep = true;
      return;
    }
    Site callee = inside(*method, call, site);
    calls_.try_emplace(callee.positions, &call, site);
    if (!isLambda(*method)) {
      for (const CXXThisExpr* self : callee.body->all<CXXThisExpr>())
        if (hasRoom())
          followHolder(*self, fields, callee);
      return;
    }
    for (const auto [capture, field] : llvm::zip(method->getParent()->captures(), method->getParent()->fields()))
      if (field == fields.front() && capture.capturesVariable())
        followVariable(*capture.getCapturedVar(), fields.drop_front(), callee);
      else
        use_.mayKeep |= field == fields.front();
  }

  /// Goes on in the caller, for a method that returns the pointer or an element.
  void followResult(const Site& site, bool isData) {
    const auto found = calls_.find(site.positions);
    if (found == calls_.end() || !hasRoom())
      use_.mayKeep = true;
    else if (const auto [call, caller] = found->second; isData)
      followData(*call, caller);
    else
      followPointer(*call, caller);
  }

  void followPointer(const Expr& pointer, const Site& site) {
    const Stmt* parent = site.body->parentOf(&pointer);
    const auto* operation = dyn_cast_or_null<BinaryOperator>(parent);
    const auto* unary = dyn_cast_or_null<UnaryOperator>(parent);
    const auto* outer = dyn_cast_or_null<Expr>(parent);
    const VarDecl* copy = initialisedBy(pointer, parent);
    if (operation && operation->getOpcode() == BO_Assign && isa<DeclRefExpr>(operation->getLHS()))
      copy = variableOf(operation->getLHS());
    if (isa_and_nonnull<ArraySubscriptExpr, MemberExpr>(parent) || (unary && unary->getOpcode() == UO_Deref)) {
      followData(*outer, site);
    } else if (copy && copy->hasLocalStorage()) {
      // A variable that is assigned may hold other pointers too.
      followVariable(*copy, {}, operation ? withHold(site, Hold::Data) : withHoldOf(pointer, site));
    } else if (const auto* call = dyn_cast_or_null<CallExpr>(parent)) {
      followArgument(pointer, *call, site);
    } else if (isa_and_nonnull<ReturnStmt>(parent)) {
      followResult(site, /*isData=*/false);
    } else if (isa_and_nonnull<ConditionalOperator>(parent)) {
      followPointer(*outer, withHold(site, Hold::Flag));
    } else if (outer && outer->getType()->isPointerType() && !(operation && operation->isAssignmentOp())) {
      followPointer(*outer, site);
    } else {
      const bool isHarmless = outer && (outer->getType()->isBooleanType() || outer->getType()->isVoidType() ||
                                        (operation && operation->getOpcode() == BO_Sub));
      use_.mayKeep |= !isHarmless && !isDiscarded(parent);
    }
  }

  static Site withHold(Site site, Hold hold) {
    site.hold = std::max(site.hold, hold);
    return site;
  }
  Site withHoldOf(const Stmt& node, const Site& site) { return withHold(site, holdOn(node, *site.body, program_)); }

  void followArgument(const Expr& pointer, const CallExpr& call, const Site& site) {
    const llvm::StringRef callee = libraryCallee(&call);
    if (const ParmVarDecl* parameter = parameterTaking(pointer, call)) {
      followVariable(*parameter, {}, inside(*definitionCalled(call), call, site));
    } else if (callee.contains_insensitive("atomic") && !callee.starts_with("__") && call.getArg(0) == &pointer) {
      // What is exchanged need not have had a value.
      add(false, call, callee.contains("Exch") ? withHold(site, Hold::Flag) : site);
      add(true, call, site);
    } else if (callee == "__ldg") {
      add(false, call, site);
    } else if (!callee.empty() && !holdsHandles(call.getType()) && !call.getType()->isRecordType()) {
      addPossible(call, site, !pointer.getType()->getPointeeType().isConstQualified());
    } else {
      use_.mayKeep = true;
    }
  }

  /// An element of the data, or a part of one.
  void followData(const Expr& element, const Site& site) {
    const Stmt* parent = site.body->parentOf(&element);
    const auto* outer = dyn_cast_or_null<Expr>(parent);
    const auto* conversion = dyn_cast_or_null<CastExpr>(parent);
    const auto* unary = dyn_cast_or_null<UnaryOperator>(parent);
    const auto* assignment = dyn_cast_or_null<BinaryOperator>(parent);
    const auto* call = dyn_cast_or_null<CallExpr>(parent);
    if ((conversion && conversion->getCastKind() == CK_LValueToRValue) || isa_and_nonnull<CXXConstructExpr>(parent)) {
      const auto* construction = dyn_cast<CXXConstructExpr>(parent);
      use_.mayKeep |= construction && !construction->getConstructor()->isCopyOrMoveConstructor() &&
                      !element.getType().isConstQualified();
      add(false, *outer, site);
    } else if ((conversion && conversion->getCastKind() == CK_ArrayToPointerDecay) ||
               (unary && unary->getOpcode() == UO_AddrOf)) {
      followPointer(*outer, site);
    } else if ((unary && unary->isIncrementDecrementOp()) || (assignment && assignment->isAssignmentOp())) {
      if (!assignment || assignment->isCompoundAssignmentOp())
        add(false, *outer, site);
      add(true, *outer, site);
    } else if (const auto* assembly = dyn_cast_or_null<AsmStmt>(parent);
               assembly && llvm::is_contained(assembly->outputs(), &element) && assembly->getNumPlusOperands() == 0) {
      add(true, element, site);
    } else if (call) {
      followDataInto(element, *call, site);
    } else if (const VarDecl* reference = initialisedBy(element, parent)) {
      followReference(*reference, site);
    } else if (isa_and_nonnull<ReturnStmt>(parent)) {
      followResult(site, /*isData=*/true);
    } else if (isa_and_nonnull<ParenExpr, CastExpr, MemberExpr, ConditionalOperator, FullExpr, ExtVectorElementExpr,
                               ArraySubscriptExpr>(parent)) {
      followData(*outer, site);
    } else {
      use_.mayKeep |= !isDiscarded(parent);
    }
  }

  void followDataInto(const Expr& element, const CallExpr& call, const Site& site) {
    const auto* operation = dyn_cast<CXXOperatorCallExpr>(&call);
    if (const ParmVarDecl* parameter = parameterTaking(element, call);
        parameter && !(operation && operation->getOperator() == OO_Equal))
      followReference(*parameter, inside(*definitionCalled(call), call, site));
    else if (operation && operation->getOperator() == OO_Equal)
      add(call.getArg(0) == &element, call, site);
    else if (element.getType().isConstQualified() && !call.isGLValue())
      add(false, call, site);
    else if (call.isGLValue() ? isDiscarded(site.body->parentOf(&call)) : !holdsHandles(call.getType()))
      addPossible(call, site, /*mayWrite=*/true);
    else
      use_.mayKeep = true;
  }

  /// The write of an assignment comes after the reads in it. In a loop, any other may come from an earlier trip.
  static bool mayComeBefore(const Touch& write, const Touch& read) {
    if (write.site.body == read.site.body && write.site.body->holds(write.operation, read.operation) &&
        llvm::ArrayRef(write.site.positions).drop_back() == llvm::ArrayRef(read.site.positions).drop_back())
      return false;
    return write.site.positions < read.site.positions || (write.site.loop && write.site.loop == read.site.loop);
  }

  /// The subscript, where the kernel's own parameter has one.
  const ArraySubscriptExpr* subscriptOf(const Touch& touch, const KernelInput& input) const {
    const auto* first =
        dyn_cast_or_null<Expr>(touch.operation->children().empty() ? nullptr : *touch.operation->child_begin());
    const auto* element = dyn_cast_or_null<ArraySubscriptExpr>(first ? first->IgnoreParens() : nullptr);
    const bool isOwn = element && !isMoved_ && element->getBase()->IgnoreParenImpCasts() == bare(element->getBase()) &&
                       variableOf(element->getBase()) == input.variable && isa<ParmVarDecl>(input.variable);
    return isOwn ? element : nullptr;
  }

  void summarise(const Touch& touch, const KernelInput& input) {
    DataUse::Touch& summary = touch.writes ? use_.writes : use_.reads;
    summary.mayHappen = true;
    const auto precedes = [&](const Touch& other) { return other.writes && mayComeBefore(other, touch); };
    if (isRepointed_ || (touch.writes ? touch.site.hold == Hold::Flag
                                      : touch.site.hold != Hold::Threads || llvm::any_of(touches_, precedes)))
      return;
    summary.isCertain = true;
    const ArraySubscriptExpr* element = subscriptOf(touch, input);
    if (!element || !isGridIndex(element->getIdx(), program_))
      return;
    summary.isByThread = true;
    const ParmVarDecl* count = countFor(element->getIdx(), *element, *touch.site.body, program_);
    const std::optional<uint64_t> bytes = sizeOf(element->getType(), program_.ast);
    if (count && bytes && (!use_.count || use_.count == count)) {
      summary.isCounted = true;
      use_.count = count;
      use_.elementBytes = static_cast<int64_t>(*bytes);
    }
  }

  Program& program_;
  DataUse use_;
  std::vector<Touch> touches_;
  std::set<std::pair<const ValueDecl*, std::vector<size_t>>> followed_;
  /// The calls of methods that have been entered, by the positions inside them.
  std::map<std::vector<size_t>, std::pair<const CallExpr*, Site>> calls_;
  unsigned steps_ = 0;
  bool isMoved_ = false;
  bool isRepointed_ = false;
};

} // namespace

const KernelUses::Facts& KernelUses::factsOf(const FunctionDecl& kernel) {
  static const llvm::Regex passTest(
      "#[ \t]*(el)?if[^\n]*(DEVICE_COMPILE|CUDA_ARCH|__gfx|__GFX|AMDGCN|__HIP_ARCH|has_builtin)");
  const auto [entry, isNew] = facts_.try_emplace(&kernel);
  Facts& facts = entry->second;
  FunctionSet reached;
  if (isNew)
    reached.insert(&kernel);
  for (size_t next = 0; next < reached.size() && facts.isKnown; ++next) {
    const FunctionDecl& function = *reached[next];
    const Span span = program_.places.of(function.getSourceRange()).span;
    facts.isKnown = unknowns_.whyUnknown(function).empty() && !hasOwnError(function, program_, unknowns_) &&
                    !passTest.match(program_.places.fileText(function.getLocation()).slice(span.begin, span.end));
    const Body& body = program_.bodyOf(function);
    for (const FunctionDecl* callee : body.callees)
      if (!isFromLibrary(*callee))
        reached.insert(callee);
    for (const DeclRefExpr* name : body.all<DeclRefExpr>())
      if (const VarDecl* variable = variableOf(name);
          variable && variable->isFileVarDecl() && !isFromLibrary(*variable) &&
          llvm::is_contained({Space::Device, Space::Constant, Space::Managed}, spaceOf(*variable)))
        facts.variables.insert(variable->getCanonicalDecl());
  }
  return facts;
}

const DataUse& KernelUses::useOf(const KernelInput& input) {
  const auto [entry, isNew] = uses_.try_emplace(input);
  if (isNew)
    entry->second = PointerWalk(program_).run(input);
  return entry->second;
}

} // namespace gpuls::hip
