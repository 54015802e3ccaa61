#include "analysis/fortran/launch/layout.h"

#include "analysis/fortran/sema/storage_size.h"
#include "analysis/fortran/slice/slice_module.h"

namespace gpuls::fortran::launching {
namespace {

constexpr uint64_t addressBytes = 8;
/// A broken type may hold itself.
constexpr unsigned deepestNesting = 16;

std::optional<Layout> layoutOfType(const Symbol& type, const Marks& marks, unsigned depth);

std::optional<Layout> layoutOfComponent(const Symbol& component, bool isNamed, const Marks& marks, unsigned depth) {
  if (component.kind == SymbolKind::Procedure)
    return Layout{addressBytes, addressBytes};
  if (component.isAllocatableOrPointer() || slicing::isDispensable(component))
    return Layout{descriptor::dimensions + std::max<int>(component.rank, 0) * descriptor::dimensionBytes +
                      (isNamed && component.type.derived ? descriptor::addendumBytes : 0),
                  addressBytes};
  const std::optional<int64_t> count = elementCount(component);
  if (!component.type.derived) {
    const std::optional<int64_t> bytes = byteSize(component);
    return bytes ? std::optional(Layout{static_cast<uint64_t>(*bytes), alignmentOf(component.type)}) : std::nullopt;
  }
  const std::optional<Layout> element = layoutOfType(*component.type.derived, marks, depth + 1);
  return element && count ? std::optional(Layout{element->bytes * *count, element->alignment}) : std::nullopt;
}

std::optional<Layout> layoutOfType(const Symbol& type, const Marks& marks, unsigned depth) {
  if (!type.scope || depth > deepestNesting)
    return std::nullopt;
  std::optional<Layout> layout = type.parentType ? layoutOfType(*type.parentType, marks, depth + 1) : Layout();
  if (!layout)
    return std::nullopt;
  for (const Symbol* component : type.scope->declared) {
    if (component->kind != SymbolKind::Variable && component->kind != SymbolKind::Procedure)
      continue;
    const bool isNamed = marks.components.contains(identityOf(*component));
    const std::optional<Layout> own = layoutOfComponent(*component, isNamed, marks, depth);
    if (!own)
      return std::nullopt;
    const uint64_t offset = llvm::alignTo(layout->bytes, own->alignment);
    if (isNamed && component->kind == SymbolKind::Variable)
      layout->components.emplace_back(component, offset);
    layout->bytes = offset + own->bytes;
    layout->alignment = std::max(layout->alignment, own->alignment);
  }
  layout->bytes = llvm::alignTo(layout->bytes, layout->alignment);
  return layout;
}

} // namespace

std::optional<Layout> layoutOf(const Symbol& type, const Marks& marks) { return layoutOfType(type, marks, 0); }

std::optional<uint64_t> elementBytesOf(const Symbol& symbol, const Marks& marks) {
  if (!symbol.type.derived)
    return elementBytes(symbol);
  const std::optional<Layout> layout = layoutOf(*symbol.type.derived, marks);
  return layout ? std::optional(layout->bytes) : std::nullopt;
}

} // namespace gpuls::fortran::launching
