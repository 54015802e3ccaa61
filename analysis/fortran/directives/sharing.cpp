#include "analysis/fortran/directives/sharing.h"

#include "analysis/fortran/directives/declarations.h"
#include "analysis/fortran/flow/data_placement.h"
#include "analysis/fortran/flow/loop_index.h"

#include <llvm/ADT/StringSwitch.h>

namespace gpuls::fortran {
namespace {

using Role = DataRole;

Role roleOfMapType(const OffloadClause& clause) {
  if (clause.hasWord("present"))
    return Role::Present;
  if (clause.hasWord("to"))
    return Role::CopiedIn;
  if (clause.hasWord("from"))
    return Role::CopiedOut;
  if (clause.hasWord("release") || clause.hasWord("delete"))
    return Role::Unknown;
  return clause.hasWord("alloc") || clause.hasWord("storage") ? Role::Created : Role::Copied;
}

bool isDeviceData(const Symbol& variable) {
  return isDeviceOnly(variable.memory) || variable.memory == Memory::Managed || variable.memory == Memory::Unified;
}

class Question {
public:
  Question(const FileRegions& regions, const Symbol& variable) : analysis_(regions.analysis()), variable_(variable) {}

  Sharing sharing(const Region& region) const {
    if (!region.isOpenAcc()) {
      const Sharing amongThreads = threads(region);
      const Region* decides = amongThreads.region;
      const bool isByDefault = amongThreads.role == Role::Shared && amongThreads.cause == RoleCause::Implicit;
      return isByDefault && decides && decides->form().computes() ? mapping(*decides) : amongThreads;
    }
    for (const Region* outer = &region; outer; outer = outer->parent) {
      if (const auto own = privateIn(*outer))
        return *own;
      if (outer->form().computes())
        return mapping(*outer);
      if (const auto listed = listedOn(*outer))
        return *listed;
    }
    return outsideRegions(region);
  }

  Sharing mapping(const Region& compute) const {
    if (const auto listed = listedOn(compute, [](Role role) { return role >= Role::Present; }))
      return *listed;
    if (const auto listed = listedOn(compute, [](Role role) { return role != Role::Shared; }))
      return *listed;
    if (isDeviceData(variable_))
      return {Role::DeviceData, RoleCause::Attribute};
    if (isDeclaredIn(compute, variable_))
      return {Role::Private, RoleCause::Local, &compute};
    if (holdsLoopOver(compute.isOpenAcc() ? compute.actions : compute.loops, variable_))
      return {Role::Private, RoleCause::LoopIndex, &compute};
    // A scalar that `target data` has mapped is still first-private in `target`.
    for (const Region* outer = compute.parent; outer; outer = outer->parent)
      if (const auto listed = listedOn(*outer, [](Role role) { return role >= Role::Present; });
          listed && (compute.isOpenAcc() || !isPlainScalar(variable_)))
        return withRole(*listed, listed->role >= Role::DevicePointer ? Role::DevicePointer : Role::Present);
    if (const auto declared = declaration(compute))
      return *declared;
    return compute.isOpenAcc() ? openAccDefault(compute) : targetDefault(compute);
  }

  Sharing threads(const Region& region) const {
    if (const auto declared = declaration(region); declared && declared->role == Role::ThreadPrivate)
      return *declared;
    for (const Region* outer = &region; outer; outer = outer->parent) {
      if (const auto own = privateIn(*outer))
        return *own;
      if (const auto listed = listedOn(*outer, [](Role role) { return role == Role::Shared; }))
        return *listed;
      if (outer->form().hasAny({"parallel", "teams", "task", "taskloop"}))
        return teamDefault(*outer);
      if (outer->form().computes())
        return mapping(*outer);
      if (const auto listed = listedOn(*outer))
        return *listed;
    }
    return outsideRegions(region);
  }

private:
  static Sharing withRole(Sharing sharing, Role role) {
    sharing.role = role;
    return sharing;
  }

  Sharing by(const Region& region, const RegionClause& clause, Role role, RoleCause cause) const {
    return {role, cause, &region, &clause, analysis_.syntax->locate(region.index, clause.syntax->span)};
  }

  std::optional<Sharing> listedOn(const Region& region, llvm::function_ref<bool(Role)> wanted = nullptr) const {
    for (const RegionClause& clause : region.clauses)
      if (clause.lists(variable_))
        if (const Role role = roleGivenBy(*clause.syntax, region.dialect());
            role != Role::Unknown && (!wanted || wanted(role)))
          return by(region, clause, role, RoleCause::Clause);
    return std::nullopt;
  }

  std::optional<Sharing> privateIn(const Region& region) const {
    if (const auto listed = listedOn(region, isOwnCopy))
      return listed;
    if (holdsLoopOver(region.loops, variable_))
      return Sharing{Role::Private, RoleCause::LoopIndex, &region};
    if (isDeclaredIn(region, variable_) && !isStatic(variable_))
      return Sharing{Role::Private, RoleCause::Local, &region};
    return std::nullopt;
  }

  std::optional<Sharing> declaration(const Region& region) const {
    if (!variable_.offloaded && !isStatic(variable_) && !region.scope->offloads(variable_.name))
      return std::nullopt;
    const DeclaredByDirective declared = directiveOn(variable_, region.dialect(), *region.scope, analysis_);
    if (!declared.form)
      return std::nullopt;
    const Role role = declared.isThreadPrivate()       ? Role::ThreadPrivate
                      : declared.clause == "deviceptr" ? Role::DevicePointer
                                                       : Role::Present;
    return Sharing{.role = role, .cause = RoleCause::Declaration, .place = declared.place};
  }

  Sharing outsideRegions(const Region& region) const {
    const bool isOrphanedLoop = region.innermost({"loop", "do", "distribute", "simd", "sections", "single"}) != nullptr;
    if (const auto declared = declaration(region); declared && (region.isOpenAcc() || !isOrphanedLoop))
      return *declared;
    const bool isOwn = variable_.owner && &variable_.owner->enclosingUnit() == &region.scope->enclosingUnit();
    if (!isOrphanedLoop || !variable_.owner)
      return {};
    if (isStatic(variable_))
      return {Role::Shared, RoleCause::Implicit};
    return isOwn && (!variable_.isDummy || variable_.has(Attribute::Value)) ? Sharing{Role::Private, RoleCause::Local}
                                                                            : Sharing();
  }

  Sharing openAccDefault(const Region& compute) const {
    const bool isScalar = isPlainScalar(variable_);
    for (const Region* outer = &compute; outer; outer = outer->parent) {
      const RegionClause* clause = outer->find("default");
      if (clause && clause->syntax->hasWord("none"))
        return by(*outer, *clause, Role::Unknown, RoleCause::Unlisted);
      if (clause && clause->syntax->hasWord("present") && !isScalar)
        return by(*outer, *clause, Role::Present, RoleCause::DefaultClause);
      if (clause)
        break;
    }
    return {isScalar && !compute.has("kernels") ? Role::FirstPrivate : Role::Copied, RoleCause::Implicit, &compute};
  }

  Sharing targetDefault(const Region& target) const {
    const llvm::StringRef category = variable_.has(Attribute::Pointer)       ? "pointer"
                                     : variable_.has(Attribute::Allocatable) ? "allocatable"
                                     : isPlainScalar(variable_)              ? "scalar"
                                                                             : "aggregate";
    for (const RegionClause& clause : target.clauses) {
      const OffloadClause& syntax = *clause.syntax;
      if (!clause.is("defaultmap") || syntax.hasWord("default") ||
          !(syntax.words.size() == 1 || syntax.hasWord("all") || syntax.hasWord(category)))
        continue;
      if (syntax.hasWord("none"))
        return by(target, clause, Role::Unknown, RoleCause::Unlisted);
      return by(target, clause,
                syntax.hasWord("firstprivate") ? Role::FirstPrivate
                : syntax.hasWord("private")    ? Role::Private
                                               : roleOfMapType(syntax),
                RoleCause::DefaultClause);
    }
    return {category == "scalar" ? Role::FirstPrivate : Role::Copied, RoleCause::Implicit, &target};
  }

  Sharing teamDefault(const Region& team) const {
    // In Fortran the index of any loop in the construct is private.
    if (holdsLoopOver(team.actions, variable_))
      return {Role::Private, RoleCause::LoopIndex, &team};
    const bool isAlwaysShared = variable_.shape == Shape::AssumedSize || variable_.kind == SymbolKind::Associate;
    if (const RegionClause* clause = isAlwaysShared ? nullptr : team.find("default")) {
      const OffloadClause& syntax = *clause->syntax;
      if (syntax.words.size() != 1)
        return {};
      if (syntax.hasWord("none"))
        return by(team, *clause, Role::Unknown, RoleCause::Unlisted);
      const Role role = syntax.hasWord("shared")         ? Role::Shared
                        : syntax.hasWord("private")      ? Role::Private
                        : syntax.hasWord("firstprivate") ? Role::FirstPrivate
                                                         : Role::Unknown;
      return by(team, *clause, role, RoleCause::DefaultClause);
    }
    // A task shares only what the threads around it share.
    const bool isShared = isAlwaysShared || team.form().hasAny({"parallel", "teams"}) ||
                          (team.parent ? threads(*team.parent).role == Role::Shared : isStatic(variable_));
    return {isShared ? Role::Shared : Role::FirstPrivate, RoleCause::Implicit, &team};
  }

  const FileAnalysis& analysis_;
  const Symbol& variable_;
};

} // namespace

bool isDeclaredIn(const Region& region, const Symbol& variable) {
  return variable.owner && variable.owner->kind >= ScopeKind::Block && variable.owner->unit == region.scope->unit &&
         region.encloses(variable.owner->begin);
}

bool isStatic(const Symbol& variable) {
  return isSaved(variable) || variable.has(Attribute::Common) || variable.owner->isModule() ||
         variable.owner->kind == ScopeKind::Program;
}

bool isPlainScalar(const Symbol& variable) {
  return variable.rank == 0 && !variable.isAllocatableOrPointer() &&
         (variable.type.isNumeric() || variable.type.is(TypeCategory::Logical));
}

DataRole roleGivenBy(const OffloadClause& clause, Dialect dialect) {
  if (clause.is("map"))
    return roleOfMapType(clause);
  return llvm::StringSwitch<Role>(clause.name.name.str())
      .Case("private", Role::Private)
      .Case("firstprivate", Role::FirstPrivate)
      .Cases({"lastprivate", "linear"}, Role::LastPrivate)
      .Cases({"reduction", "in_reduction"}, Role::Reduced)
      .Case("shared", Role::Shared)
      .Cases({"present", "no_create"}, Role::Present)
      .Case("copy", Role::Copied)
      .Case("copyin", dialect == Dialect::OpenAcc ? Role::CopiedIn : Role::ThreadPrivate)
      .Case("copyout", Role::CopiedOut)
      .Cases({"create", "device_resident"}, Role::Created)
      .Cases({"deviceptr", "is_device_ptr", "has_device_addr"}, Role::DevicePointer)
      .Cases({"use_device", "use_device_ptr", "use_device_addr"}, Role::DeviceAddress)
      .Default(Role::Unknown);
}

Sharing sharingOf(const FileRegions& regions, const Region& region, const Symbol& variable) {
  return Question(regions, variable).sharing(region);
}

Sharing mappingOf(const FileRegions& regions, const Region& compute, const Symbol& variable) {
  return Question(regions, variable).mapping(compute);
}

Sharing sharingAmongThreads(const FileRegions& regions, const Region& region, const Symbol& variable) {
  return Question(regions, variable).threads(region);
}

} // namespace gpuls::fortran
