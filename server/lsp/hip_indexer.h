#pragma once

#include "analysis/base/location.h"
#include "server/lsp/client.h"

#include <memory>

namespace gpuls::indexing {
class Lookup;
class ProjectIndex;
struct UnitJob;
struct UnitReading;
} // namespace gpuls::indexing

namespace gpuls::lsp {

class Session;

/// Has the project's C, C++ and HIP files read for the index: first those that a request waits for, and the others
/// while the editor is quiet.
class HipIndexer {
public:
  explicit HipIndexer(Session& session);
  ~HipIndexer();

  /// Any file. What an edit outdates is read when a request needs it, or once the file is saved.
  void fileEdited(FileId file);
  /// Any file was opened or closed, or changed on disk.
  void fileChanged(FileId file);
  /// Files may have come or gone.
  void listingChanged();
  void projectChanged();
  void stop();

  /// The project has HIP files, and the user does not leave them to clangd.
  bool isWanted();
  indexing::ProjectIndex& index();

  /// Calls `attempt` now, and again after each reading for as long as its lookup must wait. An exception becomes the
  /// answer.
  void whileWaiting(const Reply& reply, std::function<void(indexing::Lookup&)> attempt);
  /// Runs jobs whose readings are not for the index.
  void runTrials(const std::vector<indexing::UnitJob>& jobs, const Reply& reply,
                 std::function<void(std::vector<indexing::UnitReading>)> done);

private:
  class State;
  std::unique_ptr<State> state_;
};

} // namespace gpuls::lsp
