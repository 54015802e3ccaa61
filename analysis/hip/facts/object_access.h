#pragma once

#include "analysis/hip/facts/program.h"

// Whether an expression that names an object leads to a read or write of it.
namespace gpuls::hip {

/// The pointer that an `*p`, `p[i]`, `p->m` or `p->f()` goes through; null for any other node.
const Expr* dereferencedPointer(const Stmt& node);

/// The expression that reads or assigns the object, or a part of it, right where `object` names it. Null where only
/// its address is taken, or a reference is bound to it.
const Expr* directAccessTo(const Expr& object, const ParentMap& parents);

/// The same, or an access through a `?:` or a local reference, or a call whose callee is sure to make one.
const Expr* accessTo(const Expr& object, const Body& body, Program& program);

} // namespace gpuls::hip
