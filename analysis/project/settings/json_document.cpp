#include "analysis/project/settings/json_document.h"

#include "analysis/project/files/language.h"

#include <sstream>

namespace gpuls {

/// Follows the parser through the text, since nlohmann_json keeps no positions.
class JsonDocument::PlaceRecorder {
public:
  PlaceRecorder(JsonDocument& document, llvm::StringRef text, std::vector<Diagnostic>& problems)
      : document_(document), text_(text), problems_(problems) {}

  void record(Json::parse_event_t event, const Json& parsed, uint32_t end) {
    using Event = Json::parse_event_t;
    if (event == Event::object_end || event == Event::array_end) {
      open_.pop_back();
      return;
    }
    if (event == Event::key) {
      recordKey(parsed.get<std::string>(), end);
      return;
    }
    if (!open_.empty() && open_.back().isArray)
      current_ = open_.back().pointer / open_.back().count++;
    const bool isString = event == Event::value && parsed.is_string();
    document_.places_.try_emplace(current_.to_string(), isString ? stringEndingAt(end) : Span{end - 1, end});
    if (event == Event::value)
      return;
    if (open_.size() == maxDepth)
      throw std::length_error("it is nested more than " + std::to_string(maxDepth) + " levels deep");
    document_.insides_[current_.to_string()] = end;
    open_.push_back({.pointer = current_, .isArray = event == Event::array_start});
  }

private:
  static constexpr size_t maxDepth = 32;
  static constexpr size_t maxKeyBytes = 256;

  struct Container {
    Pointer pointer;
    bool isArray = false;
    size_t count = 0;
  };

  Span stringEndingAt(uint32_t end) const { return {static_cast<uint32_t>(text_.rfind('"', end - 1)), end}; }

  void recordKey(const std::string& key, uint32_t end) {
    if (key.size() > maxKeyBytes)
      throw std::length_error("a key is longer than " + std::to_string(maxKeyBytes) + " bytes");
    current_ = open_.back().pointer / key;
    if (!document_.places_.try_emplace(current_.to_string(), stringEndingAt(end)).second)
      problems_.emplace_back(invalidSettings, Location{document_.file_, stringEndingAt(end)},
                             "key '" + key + "' is given twice");
  }

  JsonDocument& document_;
  llvm::StringRef text_;
  std::vector<Diagnostic>& problems_;
  std::vector<Container> open_;
  Pointer current_;
};

std::optional<JsonDocument> JsonDocument::parse(const SourceFile& file, bool keepPlaces,
                                                std::vector<Diagnostic>& problems) {
  constexpr size_t maxBytesWithPlaces = 1U << 20U;
  JsonDocument document;
  document.file_ = file.id();
  const auto refuse = [&](uint32_t offset, const std::string& message) {
    problems.emplace_back(invalidSettings, Location{file.id(), {offset, offset}}, message);
    return std::nullopt;
  };
  if (const auto cause = whyNotText(file.text()))
    return refuse(0, *cause);
  if (keepPlaces && file.text().size() > maxBytesWithPlaces)
    return refuse(0, "the file is larger than 1 MiB");
  // Each value follows one of these, and takes some 100 bytes. With places, a list of objects takes quadratic time.
  const size_t maxMarks = keepPlaces ? 20'000 : 8'000'000;
  if (file.text().count(',') + file.text().count('[') + file.text().count('{') > maxMarks)
    return refuse(0, "the file has more than " + std::to_string(maxMarks) + " commas and opening brackets");

  std::istringstream stream(file.text().str());
  PlaceRecorder recorder(document, file.text(), problems);
  const Json::parser_callback_t record = [&](int, Json::parse_event_t event, Json& parsed) {
    recorder.record(event, parsed, static_cast<uint32_t>(stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in)));
    return true;
  };
  try {
    document.root_ = Json::parse(stream, keepPlaces ? record : nullptr, /*allow_exceptions=*/true,
                                 /*ignore_comments=*/true);
  } catch (const Json::parse_error& error) {
    const llvm::StringRef what = error.what();
    const llvm::StringRef cause = what.contains(" - ") ? what.split(" - ").second : what;
    return refuse(std::min(error.byte - 1, file.text().size()), "not valid JSON: " + cause.take_front(200).str());
  } catch (const std::exception& error) {
    return refuse(0, std::string("the JSON cannot be read: ") + error.what());
  }
  return document;
}

Location JsonDocument::placeOf(const Pointer& pointer) const { return {file_, places_.lookup(pointer.to_string())}; }

} // namespace gpuls
