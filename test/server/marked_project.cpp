#include "test/server/marked_project.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuls::test {
namespace {

constexpr llvm::StringLiteral byteOrderMark = "\xEF\xBB\xBF";

std::string without(std::string text, char mark) {
  std::erase(text, mark);
  return text;
}

Json positionOf(llvm::StringRef text, size_t offset) {
  llvm::StringRef before = text.take_front(offset);
  before.consume_front(byteOrderMark);
  return position(before.count('\n'), before.size() - (before.rfind('\n') + 1));
}

size_t offsetOf(llvm::StringRef text, const Json& position) {
  size_t offset = text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
  for (int line = 0; line < position.at("line"); ++line)
    offset = text.find('\n', offset) + 1;
  return offset + position.at("character").get<size_t>();
}

} // namespace

void MarkedProject::put(const Texts& marked) {
  Json changes = Json::array();
  for (const std::string& name : llvm::make_first_range(marked_)) {
    std::filesystem::remove(path(name));
    changes.push_back({{"uri", uriOf(name)}, {"type", 3}});
  }
  marked_.clear();
  for (const auto& [name, text] : marked) {
    marked_[name] = without(text, '$');
    write(name, without(marked_[name], '@'));
    changes.push_back({{"uri", uriOf(name)}, {"type", 1}});
    if (const std::string withCursor = without(text, '@'); llvm::is_contained(withCursor, '$'))
      cursor_ = {{"textDocument", {{"uri", uriOf(name)}}}, {"position", positionOf(withCursor, withCursor.find('$'))}};
  }
  notify("workspace/didChangeWatchedFiles", {{"changes", changes}});
}

Json MarkedProject::ask(const std::string& method, Json params) {
  params.update(cursor_);
  return request("textDocument/" + method, params);
}

Json MarkedProject::at(const std::string& name, const std::string& context) const {
  const std::string text = read(name);
  return {{"textDocument", {{"uri", uriOf(name)}}}, {"position", positionOf(text, text.find(context))}};
}

MarkedProject::Texts MarkedProject::edited(const Json& changes) const {
  Texts texts;
  for (const std::string& name : llvm::make_first_range(marked_)) {
    std::string& text = texts[name] = read(name);
    std::multimap<size_t, std::pair<size_t, std::string>, std::greater<>> edits;
    for (const Json& edit : changes.value(uriOf(name), Json::array()))
      edits.insert({offsetOf(text, edit["range"]["start"]), {offsetOf(text, edit["range"]["end"]), edit["newText"]}});
    for (const auto& [begin, edit] : edits)
      text.replace(begin, edit.first - begin, edit.second);
  }
  return texts;
}

MarkedProject::Texts MarkedProject::renamed(const std::string& newName) {
  const Json response = ask("rename", {{"newName", newName}});
  return response.contains("error") ? Texts{{"", response["error"]["message"]}} : edited(response["result"]["changes"]);
}

MarkedProject::Texts MarkedProject::expected(const std::string& newName) const {
  Texts texts = marked_;
  for (std::string& text : llvm::make_second_range(texts))
    for (size_t at = text.find('@'); at != std::string::npos; at = text.find('@', at)) {
      const llvm::StringRef rest = llvm::StringRef(text).substr(at + 1);
      text.replace(at, 1 + rest.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; }).size(), newName);
    }
  return texts;
}

MarkedProject::Texts MarkedProject::withMarks(const Json& places) const {
  Json changes = Json::object();
  for (const Json& place : places) {
    const Json& start = place["range"]["start"];
    changes[place["uri"]].push_back({{"range", {{"start", start}, {"end", start}}}, {"newText", "@"}});
  }
  return edited(changes);
}

} // namespace gpuls::test
