#include "server/lsp/hip_requests.h"

#include "protocol/markup.h"
#include "server/engine/index/navigation.h"
#include "server/lsp/bridge_navigation.h"
#include "server/lsp/features.h"
#include "server/lsp/index_requests.h"

namespace gpuls::lsp {
namespace {

using backend::HipSymbol;
using Reach = HipService::Reach;

/// A place in a HIP file, which need not be open, as things stood when a request named it.
struct Subject {
  Location cursor;
  FileSettings settings;
  SourceFilePtr text;
  /// The answer holds for as long as the text up to here stays the same.
  size_t relevantBytes = llvm::StringRef::npos;

  /// Who turns off Clang's own findings has another server for general C++.
  bool isBesideClangd() const { return llvm::is_contained(settings.ignoredRules, "clang"); }

  void requireUnchanged(Session& session) const {
    const SourceFilePtr now = textOrEmpty(session.engine.files(), cursor.file);
    if (now->text().take_front(relevantBytes) != text->text().take_front(relevantBytes))
      throw protocol::RequestError(protocol::ErrorCode::ContentModified, "the file has changed");
  }
};

std::optional<Subject> subjectAt(Session& session, const std::string& uri, protocol::Position position) {
  const FileId file = session.documents.fileOf(uri);
  const Document* document = session.documents.find(file);
  if (document ? document->language != Language::Hip
               : session.documents.isFortran(file) || session.engine.languageOf(file) != Language::Hip)
    return std::nullopt;
  const uint32_t offset = session.documents.offsetOf(file, position);
  return Subject{{file, {offset, offset}},
                 session.engine.settingsOf(file, Language::Hip),
                 textOrEmpty(session.engine.files(), file)};
}

/// Runs `ask` in a lane, and gives its result to `take` on the session's thread.
template <typename Ask, typename Take>
void askWorker(Session& session, const Subject& subject, const Reply& reply, const Ask& ask, const Take& take) {
  session.scheduler.runInLane(Scheduler::Lane::HipReading, [=, &session] {
    reply.attempt([&] {
      session.scheduler.post([=, &session, found = orFail(ask())] {
        reply.attempt([&] {
          subject.requireUnchanged(session);
          take(found);
        });
      });
    });
  });
}

/// What editors ask by themselves after each keystroke waits for the trees that the findings are made from.
void whenRead(Session& session, const Subject& subject, const Reply& reply, const std::function<void()>& work) {
  if (!session.documents.find(subject.cursor.file))
    return work();
  session.checker.whenCurrent(subject.cursor.file, [=, &session] {
    reply.attempt([&] {
      subject.requireUnchanged(session);
      work();
    });
  });
}

Json hoverOf(const HipSymbol& symbol, Location cursor, Session& session) {
  protocol::Markup markup(session.capabilities.hoverFormat);
  if (!symbol.name.empty())
    markup.addCode("cpp", symbol.declaration);
  for (const std::string& paragraph : symbol.paragraphs)
    markup.addParagraph(paragraph);
  const std::optional<Span> kernel = addKernelFigures(session, cursor, markup);
  // Where it is launched, a kernel has the figures of its definition.
  if (!kernel && symbol.isKernel && !symbol.definitions.empty())
    addKernelFigures(session, symbol.definitions.front(), markup);
  if (symbol.name.empty() && !kernel)
    return nullptr;
  return protocol::Hover{session.capabilities.hoverFormat, markup.text(),
                         session.documents.rangeOf(kernel ? Location{cursor.file, *kernel} : symbol.location)};
}

Json highlightsOf(const HipSymbol& symbol, FileId file, Session& session) {
  std::vector<Highlight> highlights;
  for (const Location place : placesOf(symbol, HipRequest::Highlights))
    if (place.file == file)
      highlights.push_back({place.span, llvm::is_contained(symbol.writes, place)});
  return highlightsJson(session, file, highlights);
}

/// Places in Fortran are given beside clangd too, which knows nothing of them.
Json answerOf(const HipSymbol& symbol, HipRequest request, const Subject& subject, Session& session) {
  if (request == HipRequest::Hover)
    return hoverOf(symbol, subject.cursor, session);
  if (symbol.name.empty())
    return nullptr;
  if (request == HipRequest::Highlights)
    return highlightsOf(symbol, subject.cursor.file, session);
  const std::vector<Location> inFortran = placesInFortran(symbol, request, session);
  std::vector<Location> places;
  if (!subject.isBesideClangd() && (inFortran.empty() || request != HipRequest::Definition))
    places = placesOf(symbol, request);
  llvm::append_range(places, inFortran);
  return locationsJson(session, places);
}

/// The definition of a name that the file only declares.
void replyWithDefinitionElsewhere(const HipSymbol& declared, const Subject& subject, Session& session,
                                  const Reply& reply) {
  replyFromIndex(session, reply, [=, &session](indexing::Lookup& lookup) {
    subject.requireUnchanged(session);
    HipSymbol symbol = declared;
    symbol.definitions = indexing::findPlaces(lookup, subject.cursor).definitions;
    return lookup.mustWait() ? Json() : answerOf(symbol, HipRequest::Definition, subject, session);
  });
}

} // namespace

std::vector<Location> placesOf(const HipSymbol& symbol, HipRequest request) {
  if (request == HipRequest::Definition)
    return symbol.definitions.empty() ? symbol.declarations : symbol.definitions;
  if (request == HipRequest::Declaration)
    return symbol.declarations.empty() ? symbol.definitions : symbol.declarations;
  std::vector<Location> places = symbol.uses;
  if (request != HipRequest::Uses) {
    llvm::append_range(places, symbol.declarations);
    llvm::append_range(places, symbol.definitions);
  }
  std::ranges::sort(places);
  return places;
}

bool answerInHip(HipRequest request, Session& session, const protocol::TextDocumentPositionParams& params,
                 const Reply& reply) {
  const std::optional<Subject> found = subjectAt(session, params.uri, params.position);
  if (!found)
    return false;
  const Subject& subject = *found;
  const Reach reach = request == HipRequest::Highlights ? Reach::File : Reach::Name;
  const auto work = [=, &session] {
    askWorker(
        session, subject, reply,
        [=, &session] {
          return session.engine.hip().symbolAt(subject.cursor, subject.settings, reach, reply.cancellation());
        },
        [=, &session](const HipSymbol& symbol) {
          if (request == HipRequest::Definition && symbol.isShared && symbol.definitions.empty() &&
              !subject.isBesideClangd())
            replyWithDefinitionElsewhere(symbol, subject, session, reply);
          else
            reply(answerOf(symbol, request, subject, session));
        });
  };
  if (subject.isBesideClangd() && (request == HipRequest::Hover || request == HipRequest::Highlights))
    reply(answerOf({}, request, subject, session));
  else if (request == HipRequest::Highlights)
    whenRead(session, subject, reply, work);
  else
    work();
  return true;
}

bool askHipWorker(backend::HipEditorMethod method, Session& session, const std::string& uri,
                  protocol::Position position, const Reply& reply,
                  const std::function<Json(FileId, llvm::StringRef)>& write) {
  std::optional<Subject> found = subjectAt(session, uri, position);
  if (!found)
    return false;
  Subject& subject = *found;
  // The user types on meanwhile, and the editor narrows the list by itself.
  if (method.basis == backend::AnswerBasis::TextBeforeCursor)
    subject.relevantBytes = subject.cursor.span.begin;
  const auto work = [=, &session] {
    askWorker(
        session, subject, reply,
        [=, &session] {
          return session.engine.hip().answer(method.name, subject.cursor, subject.settings, reply.cancellation());
        },
        [=](const std::string& answer) { reply(write(subject.cursor.file, answer)); });
  };
  if (subject.isBesideClangd())
    reply(nullptr);
  else if (method.basis == backend::AnswerBasis::Trees)
    whenRead(session, subject, reply, work);
  else
    work();
  return true;
}

} // namespace gpuls::lsp
