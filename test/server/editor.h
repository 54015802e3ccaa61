#pragma once

#include "protocol/framing.h"
#include "test/support/sandbox.h"

#include <nlohmann/json.hpp>

#include <deque>

namespace gpuls::test {

using Json = nlohmann::json;

/// The real server, in a project folder of its own, with the client's half of the protocol.
class Editor : public Sandbox {
public:
  enum class Channel : uint8_t { Pipes, Socket };

  /// `environment` has `NAME=VALUE` for each variable that the server gets beyond the test's own.
  explicit Editor(Channel channel = Channel::Pipes, const std::vector<std::string>& environment = {});
  ~Editor();

  /// It takes code action literals, unless the capabilities speak of code actions.
  Json initialize(Json capabilities = Json::object(), const Json& options = nullptr);
  std::string uriOf(const std::string& name) const;

  void sendBytes(const std::string& bytes) const;
  void notify(const std::string& method, const Json& params) const;
  /// Gives the request's id.
  int send(const std::string& method, const Json& params);
  /// Answers a request of the server's.
  void respond(const Json& request, const Json& result) const;
  /// The first message, among those not yet taken, that is accepted. Throws if none comes.
  Json await(const std::function<bool(const Json&)>& accepts);
  Json awaitResponse(const Json& id);
  Json awaitMethod(const std::string& method);
  /// The whole response.
  Json request(const std::string& method, const Json& params) { return awaitResponse(send(method, params)); }

  void open(const std::string& name, const std::string& text, const std::string& languageId = "fortran");
  /// Replaces characters within one line.
  void edit(const std::string& name, int line, int begin, int end, const std::string& text);
  /// Applies a WorkspaceEdit to the open files.
  void apply(const Json& workspaceEdit);
  Json codeActions(const std::string& name, const Json& range, const Json& only = nullptr);
  /// The next set for the file's current version that has so many entries.
  Json awaitDiagnostics(const std::string& name, size_t count);
  /// Waits until the file has one finding, of that code. Whatever it has on the way there is passed over.
  Json awaitFinding(const std::string& name, const std::string& code);

  /// Closes the server's input, and gives its exit status.
  int hangUp();
  const std::deque<Json>& untaken() const { return inbox_; }

private:
  void change(const std::string& uri, const Json& changes);
  /// False at the end of the server's output.
  bool receive();

  pid_t process_ = 0;
  int input_ = -1;
  int output_ = -1;
  int requests_ = 0;
  protocol::FrameDecoder decoder_;
  std::deque<Json> inbox_;
  std::map<std::string, int> versions_;
};

/// The capabilities of a client that shows the other places of a finding.
inline Json takesRelatedInformation() {
  return {{"textDocument", {{"publishDiagnostics", {{"relatedInformation", true}}}}}};
}

Json position(int line, int character);
Json range(int line, int begin, int end);

} // namespace gpuls::test
