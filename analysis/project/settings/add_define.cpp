#include "analysis/project/settings/add_define.h"

#include "analysis/project/settings/json_document.h"

#include <llvm/Support/FormatVariadic.h>

namespace gpuls {
namespace {

using Json = JsonDocument::Json;
using Pointer = JsonDocument::Pointer;

/// Makes `item` the first in a container, laid out like the one that is first now.
TextEdit insertFirst(const SourceFile& file, const JsonDocument& document, const Pointer& container, std::string item) {
  const uint32_t inside = document.insideOf(container);
  const llvm::StringRef rest = file.text().substr(inside);
  const llvm::StringRef indent = rest.drop_back(rest.ltrim().size());
  if (!document.root().at(container).empty())
    item = indent.str() + item + (indent.empty() ? ", " : ",");
  return {{file.id(), {inside, inside}}, std::move(item)};
}

} // namespace

std::optional<TextEdit> addDefine(const SourceFile& file, llvm::StringRef macro) {
  const std::string item = Json(macro.str()).dump(-1, ' ', false, Json::error_handler_t::replace);
  const std::string member = "\"defines\": [" + item + "]";
  if (file.text().substr(file.contentBegin()).trim().empty())
    return TextEdit{{file.id(), {file.contentBegin(), file.contentBegin()}},
                    llvm::formatv("{{{0}  {1}{0}}{0}", file.lineEnd(), member)};
  std::vector<Diagnostic> problems;
  const auto document = JsonDocument::parse(file, /*keepPlaces=*/true, problems);
  if (!document || !document->root().is_object())
    return std::nullopt;
  if (!document->root().contains("defines"))
    return insertFirst(file, *document, Pointer(), member);
  if (!document->root()["defines"].is_array())
    return std::nullopt;
  return insertFirst(file, *document, Pointer("/defines"), item);
}

} // namespace gpuls
