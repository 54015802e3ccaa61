#pragma once

#include "test/server/editor.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::test {

/// One open HIP file, whose text is replaced so that its preamble is reused.
class HipEditor : public Editor {
public:
  using Strings = std::vector<std::string>;

  static inline const std::string declarations = R"(#include <hip/hip_runtime.h>
struct Cell { float mass; __device__ float on_gpu(); float on_cpu(); };
int my_host_data;
__constant__ float my_table[4];
/// Halves it.
__device__ float my_device(float x, int times = 1);
float my_host(float x);
float my_host(int n, int m);
__global__ void my_kernel(Cell* cells, int n);
)";

  HipEditor() {
    const Json features = {{"completion", {{"completionItem", {{"snippetSupport", true}}}}},
                           {"documentSymbol", {{"hierarchicalDocumentSymbolSupport", true}}}};
    legend_ = initialize({{"textDocument", features}}, {{"compile", false}})["semanticTokensProvider"]["legend"];
  }

  /// A `$` in the text stands for the cursor.
  Json ask(const std::string& method, std::string text, Json params = Json::object(),
           const std::string& name = "a.hip") {
    const llvm::StringRef before = llvm::StringRef(text).split('$').first;
    params["position"] = position(before.count('\n'), before.size() - (before.rfind('\n') + 1));
    params["textDocument"]["uri"] = uriOf(name);
    std::erase(text, '$');
    if (const int version = ++versions_[name]; version == 1)
      open(name, text, "hip");
    else
      notify("textDocument/didChange", {{"textDocument", {{"uri", uriOf(name)}, {"version", version}}},
                                        {"contentChanges", Json::array({{{"text", text}}})}});
    return request("textDocument/" + method, params).at("result");
  }

  /// In the editor's order.
  static Strings labelsOf(const Json& list) {
    Strings labels;
    for (const Json& item : list.at("items"))
      labels.push_back(item["label"]);
    return labels;
  }
  Strings complete(const std::string& code) { return labelsOf(ask("completion", declarations + code)); }

  /// `LABEL @ACTIVE` for each.
  Strings signatures(const std::string& code) {
    const Json help = ask("signatureHelp", declarations + code);
    Strings found;
    for (const Json& signature : help.is_null() ? Json::array() : help["signatures"])
      found.push_back(signature.value("label", "") + " @" + help["activeParameter"].dump());
    std::ranges::sort(found);
    return found;
  }

  /// `TEXT TYPE MODIFIER…` for each.
  Strings tokens(const std::string& text) {
    const std::vector<unsigned> data = ask("semanticTokens/full", text)["data"];
    const llvm::SmallVector<llvm::StringRef> lines(llvm::split(text, '\n'));
    Strings found;
    for (size_t at = 0, line = 0, column = 0; at < data.size(); at += 5) {
      line += data[at];
      column = data[at + 1] + (data[at] == 0 ? column : 0);
      found.push_back(lines[line].substr(column, data[at + 2]).str() + " " +
                      legend_["tokenTypes"][data[at + 3]].get<std::string>());
      for (size_t bit = 0; bit < legend_["tokenModifiers"].size(); ++bit)
        if ((data[at + 4] >> bit & 1U) != 0)
          found.back() += " " + legend_["tokenModifiers"][bit].get<std::string>();
    }
    return found;
  }

private:
  Json legend_;
  std::map<std::string, int> versions_;
};

} // namespace gpuls::test
