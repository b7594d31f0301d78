#include "lib/run/plan/Cuts.h"
#include "lib/project/SourceScanner.h"
#include "lib/run/parse/LibraryHeaders.h"
#include "lib/run/precompile/LeadingDirectives.h"
#include "lib/support/Path.h"

namespace cudatidy::run {
namespace {

/// A run this small is a commit or an editor, and will come again.
constexpr size_t MostJobsOfAnEdit = 3;

/// Each takes some 40 MB of the cache.
constexpr size_t MostHeavyLayers = 24;

struct Prefixes {
  std::vector<std::string> Keys; ///< Of the first step, the first two, ...
  std::vector<bool> PrecedeEdit;
  /// How many steps come before the first that reads an edited file.
  size_t Lasting = SIZE_MAX;
  bool IsHeavy = false;
};

bool includesHeavyLibrary(const std::string &Directives) {
  project::SourceScanner Reader(Directives);
  while (std::optional<project::Directive> Line = Reader.takeDirective())
    if (auto Header = Line->includes() ? Line->header() : std::nullopt;
        Header && costOfLibrary(Header->Name).isHeavy())
      return true;
  return false;
}

Prefixes prefixesOf(const Job &Task, llvm::vfs::FileSystem &Files) {
  Prefixes Result;
  auto Status = Files.status(Task.Command.File);
  if (Task.Plain || !Status || !Status->isRegularFile())
    return Result;
  auto Text = Files.getBufferForFile(Task.Command.File);
  if (!Text)
    return Result;
  Digest Key = libraryFlagsOf(Task.Command);
  for (const Step &Each : leadingSteps(Task.Command, (*Text)->getBuffer(),
                                       *Task.Libraries, Task.Edited, Files)) {
    if (!Each.IsLibraryOnly)
      Key.addAll(Task.Command.Arguments);
    Result.Keys.push_back(Key.add(Each.key()).str());
    Result.PrecedeEdit.push_back(Each.Resume.has_value());
    if (Each.Resume &&
        llvm::is_contained(Task.Edited, Each.AheadOf.back().Path))
      Result.Lasting = std::min(Result.Lasting, Result.Keys.size());
    Result.IsHeavy |= !Each.IsEarly && includesHeavyLibrary(Each.key());
  }
  return Result;
}

} // namespace

Digest libraryFlagsOf(const compile::Command &Command) {
  Digest Key;
  for (StringRef Flag : Command.Arguments)
    if (!Flag.starts_with("-I"))
      Key.add(Flag);
  return Key;
}

void chooseCuts(ArrayRef<Job *> Jobs, ArrayRef<std::string> Named,
                llvm::vfs::FileSystem &Files) {
  if (Named.size() <= MostJobsOfAnEdit)
    for (const std::string &Path : Named) {
      std::string File = canonicalPath(Path);
      for (Job *Task : Jobs)
        Task->Edited.push_back(File);
    }
  std::vector<Prefixes> All;
  llvm::StringMap<unsigned> Sharers;
  for (const Job *Task : Jobs)
    for (const std::string &Key :
         All.emplace_back(prefixesOf(*Task, Files)).Keys)
      ++Sharers[Key];

  size_t HeavyLayers = 0;
  for (auto [Task, Own] : llvm::zip_equal(Jobs, All)) {
    bool AwaitsEdit = Jobs.size() <= MostJobsOfAnEdit ||
                      (Own.IsHeavy && ++HeavyLayers <= MostHeavyLayers);
    for (size_t Count = 1; Count <= Own.Keys.size(); ++Count) {
      bool IsLast = Count == Own.Keys.size();
      unsigned Here = Sharers[Own.Keys[Count - 1]];
      unsigned Further = IsLast ? 0 : Sharers[Own.Keys[Count]];
      bool PrecedesEdit = Own.PrecedeEdit[Count - 1];
      bool WaysPart = Here > 1 && (Here > Further || PrecedesEdit);
      bool WillBeReused = (PrecedesEdit || IsLast) && Count <= Own.Lasting;
      if (WaysPart || (AwaitsEdit && WillBeReused))
        Task->Cuts.push_back(Count);
    }
  }
}

} // namespace cudatidy::run
