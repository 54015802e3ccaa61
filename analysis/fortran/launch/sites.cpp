#include "analysis/fortran/launch/sites.h"

#include "analysis/fortran/launch/layout.h"

namespace gpuls::fortran {
namespace {

/// As the worker names the locals of a slice.
std::string localName(uint32_t line) { return "line" + std::to_string(line); }

runs::SitePlace placeOf(const FileAnalysis& analysis, StatementIndex index) {
  return {analysis.syntax->locate(index), analysis.syntax->source->statements[index].extent.span};
}

runs::SitePlace placeOf(const Marks::Reference& reference, const Marks& marks) {
  const ParsedFile& file = *reference.analysis->syntax;
  const Value& array = *reference.value->operands.front();
  runs::SitePlace place = placeOf(*reference.analysis, reference.action->index);
  place.location = file.locate(reference.action->index, reference.value->span);
  place.variable = file.source->statements[reference.action->index].text.slice(array.span.begin, array.span.end).str();
  place.elementBytes = launching::elementBytesOf(*array.symbol, marks).value_or(0);
  return place;
}

} // namespace

void addSites(const Slice& slice, runs::Subject& subject) {
  subject.sites.emplace_back();
  for (const StatementRange& origin : slice.origins)
    subject.sites.push_back(origin.analysis ? placeOf(*origin.analysis, origin.begin) : runs::SitePlace());
  for (const Marks::Reference& reference : slice.marks.references)
    subject.sites.push_back(placeOf(reference, slice.marks));
  for (const auto& [line, symbol] : slice.marks.declarations)
    subject.variableNames[localName(line)] = symbol->spelling.str();
  for (const auto& [name, symbol] : slice.marks.globals)
    subject.variableNames[name] = symbol->spelling.str();
}

const Marks::Reference* referenceAt(const Slice& slice, runs::Site site) {
  const size_t index = site - slice.origins.size() - 1;
  return site > slice.origins.size() && index < slice.marks.references.size() ? &slice.marks.references[index]
                                                                              : nullptr;
}

const FileAnalysis* analysisAt(const Slice& slice, runs::Site site) {
  if (const Marks::Reference* reference = referenceAt(slice, site))
    return reference->analysis;
  return site != 0 && site <= slice.origins.size() ? slice.origins[site - 1].analysis : nullptr;
}

const Action* actionAt(const Slice& slice, runs::Site site) {
  const FileAnalysis* analysis = analysisAt(slice, site);
  if (!analysis)
    return nullptr;
  const Marks::Reference* reference = referenceAt(slice, site);
  const StatementIndex index = reference ? reference->action->index : slice.origins[site - 1].begin;
  for (const Body& body : analysis->bodies)
    if (const auto found = std::ranges::find(body.all, index, &Action::index); found != body.all.end())
      return *found;
  return nullptr;
}

const Symbol* localOf(const Slice& slice, const runs::Fault& fault) {
  for (const auto& [line, symbol] : slice.marks.declarations)
    if (localName(line) == fault.memory)
      return symbol;
  return nullptr;
}

} // namespace gpuls::fortran
