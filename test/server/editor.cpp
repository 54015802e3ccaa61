#include "test/server/editor.h"

#include "protocol/uri.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace gpuls::test {
namespace {

void require(bool succeeded, const std::string& what) {
  if (!succeeded)
    throw std::runtime_error(what);
}

} // namespace

Editor::Editor(Channel channel, const std::vector<std::string>& environment) {
  int toServer[2];
  int fromServer[2];
  if (channel == Channel::Pipes) {
    require(::pipe2(toServer, O_CLOEXEC) == 0 && ::pipe2(fromServer, O_CLOEXEC) == 0, "no pipe");
  } else {
    require(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, toServer) == 0, "no socket");
    fromServer[0] = ::fcntl(toServer[1], F_DUPFD_CLOEXEC, 0);
    fromServer[1] = ::fcntl(toServer[0], F_DUPFD_CLOEXEC, 0);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, toServer[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fromServer[1], STDOUT_FILENO);
  std::vector<std::string> command = gpulsCommand({});
  command.insert(command.end() - 1, environment.begin(), environment.end());
  command.emplace_back("--stdio");
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  require(::posix_spawn(&process_, words[0], &actions, nullptr, words.data(), environ) == 0, "gpuls did not start");
  posix_spawn_file_actions_destroy(&actions);
  ::close(toServer[0]);
  ::close(fromServer[1]);
  input_ = toServer[1];
  output_ = fromServer[0];
}

Editor::~Editor() {
  if (process_ != 0) {
    ::kill(process_, SIGTERM);
    ::waitpid(process_, nullptr, 0);
    ::close(input_);
  }
  ::close(output_);
}

int Editor::hangUp() {
  ::shutdown(input_, SHUT_WR);
  ::close(input_);
  while (receive()) {
  }
  int status = 0;
  ::waitpid(std::exchange(process_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

std::string Editor::uriOf(const std::string& name) const { return protocol::uriOfPath(path(name)); }

Json Editor::initialize(Json capabilities, const Json& options) {
  if (Json& actions = capabilities["textDocument"]["codeAction"]; actions.is_null())
    actions["codeActionLiteralSupport"]["codeActionKind"]["valueSet"] = Json::array();
  const Json response = request(
      "initialize",
      {{"rootUri", protocol::uriOfPath(root())}, {"capabilities", capabilities}, {"initializationOptions", options}});
  notify("initialized", Json::object());
  return response.at("result").at("capabilities");
}

void Editor::sendBytes(const std::string& bytes) const {
  require(::write(input_, bytes.data(), bytes.size()) == std::ssize(bytes), "the server does not read");
}

void Editor::notify(const std::string& method, const Json& params) const {
  sendBytes(protocol::encodeFrame(Json{{"jsonrpc", "2.0"}, {"method", method}, {"params", params}}.dump()));
}

int Editor::send(const std::string& method, const Json& params) {
  const Json message = {{"jsonrpc", "2.0"}, {"id", ++requests_}, {"method", method}, {"params", params}};
  sendBytes(protocol::encodeFrame(message.dump()));
  return requests_;
}

void Editor::respond(const Json& request, const Json& result) const {
  sendBytes(protocol::encodeFrame(Json{{"jsonrpc", "2.0"}, {"id", request.at("id")}, {"result", result}}.dump()));
}

bool Editor::receive() {
  constexpr int millisecondsToWait = 200'000;
  pollfd readable{.fd = output_, .events = POLLIN};
  if (::poll(&readable, 1, millisecondsToWait) != 1)
    throw std::runtime_error("the server fell silent after " + Json(inbox_).dump());
  char bytes[65536];
  const ssize_t size = ::read(output_, bytes, sizeof bytes);
  decoder_.feed({bytes, static_cast<size_t>(std::max<ssize_t>(size, 0))});
  while (const auto frame = decoder_.next())
    inbox_.push_back(Json::parse(frame->body));
  return size > 0;
}

Json Editor::await(const std::function<bool(const Json&)>& accepts) {
  auto found = std::ranges::find_if(inbox_, accepts);
  for (; found == inbox_.end(); found = std::ranges::find_if(inbox_, accepts))
    require(receive(), "the server ended");
  Json message = std::move(*found);
  inbox_.erase(found);
  return message;
}

Json Editor::awaitResponse(const Json& id) {
  return await([&](const Json& message) { return !message.contains("method") && message.at("id") == id; });
}

Json Editor::awaitMethod(const std::string& method) {
  return await([&](const Json& message) { return message.value("method", "") == method; });
}

Json Editor::awaitDiagnostics(const std::string& name, size_t count) {
  const std::string uri = uriOf(name);
  // Earlier sets are used up too, so that a later wait cannot be met by one of them.
  for (;;) {
    const Json params = await([&](const Json& message) {
                          return message.value("method", "") == "textDocument/publishDiagnostics" &&
                                 message.at("params").at("uri") == uri;
                        }).at("params");
    if (params.value("version", 0) == versions_[uri] && params.at("diagnostics").size() == count)
      return params.at("diagnostics");
  }
}

Json Editor::awaitFinding(const std::string& name, const std::string& code) {
  for (;;)
    if (Json finding = awaitDiagnostics(name, 1)[0]; finding["code"] == code)
      return finding;
}

void Editor::open(const std::string& name, const std::string& text, const std::string& languageId) {
  const Json document = {
      {"uri", uriOf(name)}, {"languageId", languageId}, {"version", versions_[uriOf(name)] = 1}, {"text", text}};
  notify("textDocument/didOpen", {{"textDocument", document}});
}

void Editor::change(const std::string& uri, const Json& changes) {
  notify("textDocument/didChange",
         {{"textDocument", {{"uri", uri}, {"version", ++versions_[uri]}}}, {"contentChanges", changes}});
}

void Editor::edit(const std::string& name, int line, int begin, int end, const std::string& text) {
  change(uriOf(name), Json::array({{{"range", range(line, begin, end)}, {"text", text}}}));
}

void Editor::apply(const Json& workspaceEdit) {
  for (const auto& document : workspaceEdit.at("changes").items()) {
    Json changes = Json::array();
    for (const Json& edit : document.value())
      changes.insert(changes.begin(), Json{{"range", edit.at("range")}, {"text", edit.at("newText")}});
    change(document.key(), changes);
  }
}

Json Editor::codeActions(const std::string& name, const Json& range, const Json& only) {
  const Json context = {{"diagnostics", Json::array()}, {"only", only}};
  return request("textDocument/codeAction",
                 {{"textDocument", {{"uri", uriOf(name)}}}, {"range", range}, {"context", context}})
      .at("result");
}

Json position(int line, int character) { return {{"line", line}, {"character", character}}; }

Json range(int line, int begin, int end) { return {{"start", position(line, begin)}, {"end", position(line, end)}}; }

} // namespace gpuls::test
