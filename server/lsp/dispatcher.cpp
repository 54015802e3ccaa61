#include "server/lsp/dispatcher.h"

#include "server/lsp/handlers.h"

namespace gpuls::lsp {

using protocol::ErrorCode;
using protocol::Message;
using protocol::RequestError;

class Dispatcher::State {
public:
  State(std::function<void(std::string)> send, std::function<void(int)> onExit)
      : onExit_(std::move(onExit)), client_(std::move(send)),
        scheduler_([this](const std::string& message) { client_.logError("internal error: " + message); }) {}

  void receive(Message message) {
    if (message.kind == Message::Kind::Invalid) {
      post([this, message = std::move(message)] { client_.refuse(message.id, *message.error); });
    } else if (message.kind == Message::Kind::Response) {
      post([this, message = std::move(message)] { client_.takeResponse(message); });
    } else if (message.kind == Message::Kind::Request) {
      if (const auto cancellation = client_.openRequest(message.id))
        post([this, reply = Reply(client_, message.id, *cancellation), message] {
          reply.attempt([&] { handleRequest(message, reply); });
        });
    } else if (message.method == "$/cancelRequest") {
      client_.cancelRequest(protocol::cancelledId(message));
    } else {
      post([this, message = std::move(message)] { handleNotification(message); });
    }
  }

  void endOfInput() {
    post([this] {
      if (phase_ == Phase::Running)
        session_->checker.flush();
      exit();
    });
  }

  void abort() {
    aborted_.cancel();
    client_.cancelAllRequests();
    scheduler_.post([this] { exit(); });
  }

private:
  enum class Phase : uint8_t { Starting, Running, ShutDown };

  void post(Scheduler::Task task) {
    scheduler_.postMessage([this, task = std::move(task)] {
      if (!aborted_.cancelled())
        task();
    });
  }

  void handleRequest(const Message& message, const Reply& reply) {
    if (phase_ == Phase::ShutDown)
      throw RequestError(ErrorCode::InvalidRequest, "the server has been shut down");
    if (message.method == "initialize")
      return initialize(*message.content, reply);
    if (phase_ == Phase::Starting)
      throw RequestError(ErrorCode::ServerNotInitialized, "'initialize' must come first");
    if (message.method == "shutdown") {
      session_->checker.flush();
      phase_ = Phase::ShutDown;
      return reply(nullptr);
    }
    const auto handler = handlers_.requests.find(message.method);
    if (handler == handlers_.requests.end())
      throw RequestError(ErrorCode::MethodNotFound, "unknown method '" + message.method + "'");
    session_->indexer.postpone();
    session_->disk.catchUp();
    handler->second(*session_, *message.content, reply);
  }

  void handleNotification(const Message& message) {
    if (message.method == "exit")
      return exit();
    const auto handler = handlers_.notifications.find(message.method);
    if (phase_ != Phase::Running || handler == handlers_.notifications.end())
      return;
    try {
      handler->second(*session_, *message.content);
    } catch (const RequestError& error) {
      client_.logError(message.method + " was ignored: " + error.what());
    }
  }

  void initialize(const Json& json, const Reply& reply) {
    if (phase_ == Phase::Running)
      throw RequestError(ErrorCode::InvalidRequest, "the server is already initialized");
    if (!json.is_object())
      throw RequestError(ErrorCode::InvalidParams, "'params' must be an object");
    const auto params = json.get<protocol::InitializeParams>();
    session_ = std::make_unique<Session>(client_, scheduler_);
    session_->capabilities = params.capabilities;
    phase_ = Phase::Running;
    Json capabilities = handlers_.capabilities;
    capabilities["positionEncoding"] = session_->documents.chooseEncoding(params.capabilities.positionEncodings);
    if (!params.capabilities.features.preparesRename)
      capabilities["renameProvider"] = true;
    reply({{"capabilities", std::move(capabilities)}, {"serverInfo", {{"name", "gpuls"}, {"version", GPULS_VERSION}}}});

    session_->changeFolders(params.folderUris, {});
    // These options can be meant for no other server, so a key that is not ours is a mistake.
    const Json options = json.value("initializationOptions", Json());
    if (!options.empty() && !takeEditorSettings(*session_, options))
      session_->setEditorSettings(options);
  }

  void exit() {
    client_.cancelAllRequests();
    if (session_) {
      session_->checker.stop();
      session_->hipIndexer.stop();
    }
    scheduler_.stop();
    session_.reset();
    onExit_(phase_ == Phase::ShutDown ? 0 : 1);
  }

  std::function<void(int)> onExit_;
  Cancellation aborted_;
  Client client_;
  const Handlers handlers_ = allHandlers();
  Phase phase_ = Phase::Starting;
  std::unique_ptr<Session> session_;
  /// Last, so that its threads end before what they use.
  Scheduler scheduler_;
};

Dispatcher::Dispatcher(std::function<void(std::string)> send, std::function<void(int)> onExit)
    : state_(std::make_unique<State>(std::move(send), std::move(onExit))) {}

Dispatcher::~Dispatcher() = default;

void Dispatcher::receive(Message message) { state_->receive(std::move(message)); }
void Dispatcher::endOfInput() { state_->endOfInput(); }
void Dispatcher::abort() { state_->abort(); }

} // namespace gpuls::lsp
