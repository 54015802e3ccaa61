#pragma once

#include "server/engine/index/lookup.h"

// The call and type hierarchies. Each answer means nothing if the lookup must then wait.
namespace gpuls::indexing {

std::vector<NamedItem> findFunctionsAt(Lookup& lookup, Location cursor);
/// A launch is a call. So is a call of a method that this one overrides.
std::vector<CallEdge> findIncomingCalls(Lookup& lookup, Location cursor);
/// The operators and constructors of libraries are left out.
std::vector<CallEdge> findOutgoingCalls(Lookup& lookup, Location cursor);

std::vector<NamedItem> findTypesAt(Lookup& lookup, Location cursor);
std::vector<NamedItem> findSupertypes(Lookup& lookup, Location cursor);
std::vector<NamedItem> findSubtypes(Lookup& lookup, Location cursor);

} // namespace gpuls::indexing
