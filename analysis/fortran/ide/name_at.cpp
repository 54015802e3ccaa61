#include "analysis/fortran/ide/name_at.h"

#include "analysis/fortran/flow/uses.h"

namespace gpuls::fortran {

NameAt nameAt(const FileView& view, uint32_t offset) {
  NameAt found;
  // Between two names, the one that starts here wins, unless that is an operator.
  const auto merit = [&](Span span) {
    return std::tuple(isNameStart(view.text().text(span).front()), span.begin, -int64_t{span.end});
  };
  const auto takes = [&](Location place) {
    if (place.file != view.analysis.file || place.span.empty() || !place.span.touches(offset))
      return false;
    if (found.span.empty() || merit(place.span) > merit(found.span))
      found = {place.span};
    return place.span == found.span;
  };
  const StatementIndex before = view.statementAt({view.analysis.file, {offset - (offset > 0 ? 1 : 0), offset}});
  const llvm::ArrayRef all(occurrencesIn(view));
  const auto firstFrom = [&](uint32_t begin) {
    return std::ranges::lower_bound(all, Location{view.analysis.file, {begin, begin}}, {}, &Occurrence::location);
  };
  for (const Occurrence& occurrence :
       llvm::make_range(firstFrom(before == noStatement ? 0 : view.extentOf(before).span.begin), firstFrom(offset + 1)))
    if (occurrence.role != Occurrence::Role::Selected && takes(occurrence.location))
      found.meanings.push_back(occurrence);
  for (const Action* action : view.actionsIn({offset, offset}))
    forEachCall(*action, [&](const Value& value) {
      if (takes(view.syntax.locate(action->index, value.call->name.span)))
        found.call = value.call;
    });
  return found;
}

const Symbol& boundProcedure(const Symbol& symbol) {
  const bool isBound = symbol.kind == SymbolKind::Binding && symbol.interface && !symbol.has(Attribute::Deferred);
  return *(isBound ? symbol.interface : &symbol);
}

const Symbol* calleeOf(const Call& call) {
  // A separate module procedure goes by its interface.
  const bool isExternal = call.definition && !call.definition->has(Attribute::Module);
  return isExternal ? call.definition : call.procedure ? &boundProcedure(*call.procedure) : call.named;
}

} // namespace gpuls::fortran
