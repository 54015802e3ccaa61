#include "analysis/hip/host/pointer_walk.h"

#include "analysis/hip/facts/assignments.h"
#include "analysis/hip/host/shapes.h"

namespace gpuls::hip {
namespace {

constexpr unsigned maxSteps = 4000;

using Fields = llvm::ArrayRef<const FieldDecl*>;
using Site = Touches::Site;

/// Follows a pointer from where it is named, up through the expressions around it, to the reads and writes.
class PointerWalk {
public:
  explicit PointerWalk(Program& program) : program_(program) {}

  Touches run(const KernelInput& input) && {
    const Site kernel{&program_.bodyOf(*input.kernel), input.integers};
    if (isa<ParmVarDecl>(input.variable))
      followVariable(*input.variable, input.fields, kernel);
    else
      followGlobal(*input.variable, kernel);
    return std::move(found_);
  }

private:
  bool hasRoom() {
    found_.mayKeep |= ++steps_ > maxSteps;
    return !found_.mayKeep;
  }

  Site siteOf(const Stmt& node, Site site) {
    const Body& body = *site.body;
    site.positions.push_back(llvm::find(body.nodes, &node) - body.nodes.begin());
    site.hold = std::max(site.hold, holdOn(node, body, site.integers, program_));
    const Stmt* loop = nullptr;
    for (const Stmt* outer = &node; outer; outer = body.parentOf(outer))
      loop = loopBodyOf(*outer) ? outer : loop;
    site.loop = site.loop ? site.loop : loop;
    return site;
  }

  Site inside(const FunctionDecl& callee, const CallExpr& call, const Site& caller) {
    Site site = siteOf(call, caller);
    site.body = &program_.bodyOf(callee);
    site.integers = integersInside(callee, call, caller.integers, program_);
    return site;
  }

  void add(bool writes, const Expr& operation, const Site& site) {
    found_.all.push_back({writes, siteOf(operation, site), &operation});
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
      found_.isRepointed |=
          assignment->getOpcode() == BO_Assign && isa_and_nonnull<ParmVarDecl, FieldDecl>(holderOf(holder));
      found_.isMoved = true;
      if (fields.empty())
        followHolder(*assignment, fields, site);
    } else if (const auto* step = dyn_cast_or_null<UnaryOperator>(parent); step && step->isIncrementDecrementOp()) {
      found_.isMoved = true;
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
        found_.mayKeep = true;
    } else if (const VarDecl* copy = initialisedBy(holder, parent)) {
      followVariable(*copy, fields, site);
    } else if (const auto* copying = dyn_cast_or_null<CXXConstructExpr>(parent);
               isa_and_nonnull<ParenExpr, CastExpr, FullExpr, MaterializeTemporaryExpr>(parent) ||
               (copying && copying->getConstructor()->isTrivial())) {
      followHolder(*cast<Expr>(parent), fields, site);
    } else {
      found_.mayKeep |= !isDiscarded(parent);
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
      found_.mayKeep = true;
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
        found_.mayKeep |= field == fields.front();
  }

  /// Goes on in the caller, for a method that returns the pointer or an element.
  void followResult(const Site& site, bool isData) {
    const auto found = calls_.find(site.positions);
    if (found == calls_.end() || !hasRoom())
      found_.mayKeep = true;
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
      const Hold hold = operation ? Hold::Data : isReassigned(*copy) ? Hold::Flag : Hold::Threads;
      followVariable(*copy, {}, withHoldOf(pointer, withHold(site, hold)));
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
      found_.mayKeep |= !isHarmless && !isDiscarded(parent);
    }
  }

  /// But for `p = p + n` and the like.
  bool isReassigned(const VarDecl& pointer) {
    const auto namesIt = [&](const Stmt& part) { return variableOf(dyn_cast<Expr>(&part)) == &pointer; };
    const auto writes = writesOf(pointer, program_);
    return writes && llvm::any_of(*writes, [&](const Expr* write) {
             const auto* assignment = dyn_cast<BinaryOperator>(write);
             return assignment && assignment->getOpcode() == BO_Assign && !anyPartOf(assignment->getRHS(), namesIt);
           });
  }

  static Site withHold(Site site, Hold hold) {
    site.hold = std::max(site.hold, hold);
    return site;
  }
  Site withHoldOf(const Stmt& node, const Site& site) {
    return withHold(site, holdOn(node, *site.body, site.integers, program_));
  }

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
      found_.mayKeep = true;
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
      found_.mayKeep |= construction && !construction->getConstructor()->isCopyOrMoveConstructor() &&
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
    } else if (isa_and_nonnull<ConditionalOperator>(parent)) {
      // The access comes after the choice, and so is not under its test.
      followData(*outer, withHoldOf(element, site));
    } else if (isa_and_nonnull<ParenExpr, CastExpr, MemberExpr, FullExpr, ExtVectorElementExpr, ArraySubscriptExpr>(
                   parent)) {
      followData(*outer, site);
    } else {
      found_.mayKeep |= !isDiscarded(parent);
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
      found_.mayKeep = true;
  }

  Program& program_;
  Touches found_;
  std::set<std::pair<const ValueDecl*, std::vector<size_t>>> followed_;
  /// The calls of methods that have been entered, by the positions inside them.
  std::map<std::vector<size_t>, std::pair<const CallExpr*, Site>> calls_;
  unsigned steps_ = 0;
};

} // namespace

Touches findTouches(const KernelInput& input, Program& program) { return PointerWalk(program).run(input); }

} // namespace gpuls::hip
