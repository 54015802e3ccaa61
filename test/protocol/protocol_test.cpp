#include "protocol/markup.h"
#include "protocol/uri.h"

#include <catch2/catch.hpp>

namespace gpuls::protocol {
namespace {

using Strings = std::vector<std::string>;

/// The bodies, with `!` for an error.
Strings decode(llvm::StringRef bytes, size_t chunk) {
  FrameDecoder decoder;
  Strings frames;
  for (; !bytes.empty(); bytes = bytes.substr(chunk)) {
    decoder.feed(bytes.take_front(chunk));
    while (const auto frame = decoder.next())
      frames.push_back(frame->error.empty() ? frame->body : "!");
  }
  return frames;
}

TEST_CASE("frames are the same however the bytes arrive") {
  const size_t chunk = GENERATE(1, 7, 100000);
  CHECK(decode(encodeFrame("é") + "Content-Type: a/b\r\ncontent-length:2\r\n\r\n{}" + encodeFrame(""), chunk) ==
        Strings{"é", "{}", ""});
}

TEST_CASE("a broken frame costs one error, and the next is read") {
  const std::string broken = GENERATE(as<std::string>(), "Content-Length: many\r\n\r\n{}",
                                      "Content-Length: -2\r\n\r\n{}", "Content-Type: a/b\r\n\r\n{}",
                                      "Content-Length: 999999999999\r\n\r\n{}", "{}\n", std::string(10000, 'x'));
  CHECK(decode(broken + encodeFrame("next"), GENERATE(100, 100000)) == Strings{"!", "next"});
}

TEST_CASE("a message that is not JSON-RPC says why, and keeps its id") {
  CHECK(parseMessage({"{"}).error->code == ErrorCode::ParseError);
  CHECK(parseMessage({"[]"}).error->code == ErrorCode::InvalidRequest);
  CHECK(parseMessage({R"({"id": {}, "method": "a"})"}).id == "null");
  CHECK(parseMessage({R"({"id": "x", "method": 1})"}).id == "\"x\"");
  const std::string deep = std::string(100000, '[') + std::string(100000, ']');
  CHECK(parseMessage({R"({"id": 1, "method": "a", "params": )" + deep + "}"}).kind == Message::Kind::Invalid);
  CHECK(parseMessage({R"({"id": 1, "error": {}})"}).kind == Message::Kind::Response);
  CHECK(parseMessage({R"({"method": "a"})"}).kind == Message::Kind::Notification);
}

TEST_CASE("text that is not Unicode does not cost its message") {
  const Message message =
      parseMessage({"{\"id\": \"\xE9 é \\ud83d \\ude00 \\ud83d\\ude00 \\\\ud83d\", \"method\": \"a\"}"});
  CHECK(message.kind == Message::Kind::Request);
  CHECK(message.id == "\"? é \uFFFD \uFFFD 😀 \\\\ud83d\"");
}

TEST_CASE("a message whose tree would take gigabytes is refused unread") {
  CHECK_THAT(parseMessage({std::string(9U << 20U, '[')}).error->what(), Catch::Contains("more than 8000000 commas"));
}

TEST_CASE("any path survives the trip through a URI") {
  const std::string path = "/a b/100%/#é?.f90";
  CHECK(uriOfPath(path) == "file:///a%20b/100%25/%23%C3%A9%3F.f90");
  CHECK(pathOfUri(uriOfPath(path)) == path);
  CHECK(pathOfUri("file:/a/%c3%a9") == "/a/é");
  CHECK(pathOfUri("file://localhost/a%") == "/a%");
  CHECK_FALSE(pathOfUri("file://elsewhere/a"));
  CHECK_FALSE(pathOfUri("untitled:1"));
}

TEST_CASE("source text stays text in a hover") {
  const auto build = [](MarkupKind kind) {
    Markup markup(kind);
    markup.addCode("fortran", "a = '```'");
    markup.addParagraph("# ![x](y) <b> a-b");
    return markup.text();
  };
  CHECK(build(MarkupKind::Markdown) == "``````fortran\na = '```'\n``````\n\n\\# !\\[x\\](y) \\<b\\> a-b");
  CHECK(build(MarkupKind::PlainText) == "a = '```'\n\n# ![x](y) <b> a-b");
  Markup lines(MarkupKind::Markdown);
  lines.addParagraph("a\r===\n\t- b");
  CHECK(lines.text() == "a\r\\===\n\t\\- b");
}

TEST_CASE("a paragraph keeps its code spans and its names free of backslashes") {
  const auto [text, shown] = GENERATE(table<std::string, std::string>({
      {"Use `a(*) <b>` for cuda_stream_kind.", "Use `a(*) <b>` for cuda_stream_kind."},
      {"_a_ `<b>", R"(\_a\_ \`\<b\>)"},
      {"``<b>`", R"(\`\`\<b\>\`)"},
      {"`<b>``", R"(\`\<b\>\`\`)"},
      {"`a\n<b>`", "\\`a\n\\<b\\>\\`"},
  }));
  Markup markup(MarkupKind::Markdown);
  markup.addParagraph(text);
  CHECK(markup.text() == shown);
}

} // namespace
} // namespace gpuls::protocol
