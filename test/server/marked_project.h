#pragma once

#include "test/server/editor.h"

#include <catch2/catch.hpp>

#include <map>

namespace gpuls::test {

using Strings = std::vector<std::string>;

/// A project whose texts have `@` ahead of each place that an answer should have, and `$` at the cursor.
class MarkedProject : public Editor {
public:
  using Texts = std::map<std::string, std::string>;

  explicit MarkedProject(const std::vector<std::string>& environment = {}) : Editor(Channel::Pipes, environment) {}

  /// Writes the files without their marks, in place of those of the last call, and tells the server.
  void put(const Texts& marked);
  void start(const Json& capabilities = Json::object()) { initialize(capabilities, {{"compile", false}}); }

  /// The whole response to a request at the cursor.
  Json ask(const std::string& method, Json params = Json::object());
  /// The parameters for a request at the first `context` in a file on disk.
  Json at(const std::string& name, const std::string& context) const;
  /// The files as they would be after the edits, or else the error alone, under an empty name.
  Texts renamed(const std::string& newName);
  /// The files with the new name at each `@`.
  Texts expected(const std::string& newName) const;
  /// The files with `@` at each of the places.
  Texts withMarks(const Json& places) const;
  /// The texts as they were given, less the `$`.
  const Texts& marked() const { return marked_; }

private:
  Texts edited(const Json& changes) const;

  Texts marked_;
  Json cursor_;
};

} // namespace gpuls::test

template <>
struct Catch::StringMaker<gpuls::test::MarkedProject::Texts> {
  static std::string convert(const gpuls::test::MarkedProject::Texts& texts) { return nlohmann::json(texts).dump(); }
};
