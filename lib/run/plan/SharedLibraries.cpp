#include "lib/run/plan/SharedLibraries.h"
#include "lib/compile/Prelude.h"
#include "lib/run/parse/LibraryHeaders.h"
#include "lib/run/plan/Cuts.h"
#include <map>
#include <set>

namespace cudatidy::run {
namespace {

/// Milliseconds that a layer must save to be worth a fork in the others.
constexpr unsigned LeastSaving = 200;

/// Beyond this, the project has a large library of its own.
constexpr size_t MostProjectHeaders = 100;

/// Thrust's large headers all include this one, which is most of their cost.
constexpr llvm::StringLiteral ThrustScan = "thrust/scan.h";

bool includesThrustScan(StringRef Name) {
  return Name.consume_front("thrust/") &&
         llvm::is_contained({"copy.h", "device_vector.h", "execution_policy.h",
                             "find.h", "host_vector.h", "reduce.h", "sort.h",
                             "unique.h"},
                            Name);
}

struct Client {
  Job *Task;
  std::set<StringRef> Includes;
};

/// Nothing for a unit with another heavy library: that would have to be
/// precompiled once for each set of these.
std::set<StringRef> costlyIncludes(const Job &Task, compile::Project &Project) {
  compile::Reach Read =
      Project.reachOf(Task.Command, compile::Reach::Inevitable);
  if (Read.Files.size() > MostProjectHeaders ||
      !llvm::all_of(Read.Files, [&](StringRef File) {
        return Project.tree().covers(File);
      }))
    return {};
  compile::SearchPath Own(Task.Command);
  std::set<StringRef> Found;
  for (StringRef Name : std::set(Read.Unfound.begin(), Read.Unfound.end())) {
    LibraryCost Cost = costOfLibrary(Name);
    if (!Cost.First)
      continue;
    if (Task.Command.LacksTorch && compile::isTorchStandIn(Name)) {
      Found.insert(compile::TorchStandIn);
    } else if (isLibraryHeader(Name, Own, *Project.fileSystem())) {
      Found.insert(Name);
      if (!Task.Command.LacksToolkit && includesThrustScan(Name))
        Found.insert(ThrustScan);
    } else if (Cost.isHeavy()) {
      return {};
    }
  }
  return Found;
}

/// \p Clients all have the same libraries so far. The costliest that enough of
/// them include comes next, and parts them from the rest.
void share(llvm::MutableArrayRef<Client> Clients) {
  while (Clients.size() > 1) {
    ArrayRef<std::string> Read = *Clients.front().Task->Libraries;
    std::map<StringRef, unsigned> Counts;
    for (const Client &Each : Clients)
      for (StringRef Name : Each.Includes)
        ++Counts[Name];
    std::tuple<bool, unsigned, unsigned, StringRef> Best;
    for (auto [Name, Count] : Counts) {
      LibraryCost Cost = costOfLibrary(Name);
      bool IsFirst = llvm::none_of(Read, [&](StringRef Earlier) {
        return costOfLibrary(Earlier).Family == Cost.Family;
      });
      unsigned Each = IsFirst ? Cost.First : Cost.Further;
      // Writing a layer takes nearly half as long as parsing its text.
      if (bool PartsNone = Count == Clients.size();
          PartsNone || Each * (Count - 1.5) >= LeastSaving)
        Best = std::max(Best, {PartsNone, Each, Count, Name});
    }
    StringRef Next = std::get<StringRef>(Best);
    if (Next.empty())
      return;
    auto *Rest =
        std::partition(Clients.begin(), Clients.end(), [&](const Client &Each) {
          return Each.Includes.count(Next);
        });
    llvm::MutableArrayRef<Client> Sharers(Clients.begin(), Rest);
    for (Client &Each : Sharers) {
      Each.Includes.erase(Next);
      Each.Task->Libraries->emplace_back(Next);
    }
    share(Sharers);
    Clients = Clients.drop_front(Sharers.size());
  }
}

} // namespace

void shareLibraries(ArrayRef<Job *> Jobs, compile::Project &Project) {
  std::map<std::string, std::vector<Client>> ByFlags;
  for (Job *Task : Jobs) {
    std::optional<std::vector<std::string>> &Known = Task->Libraries;
    // A job on its own has nobody to share with.
    if (!Known && Jobs.size() == 1)
      Known.emplace();
    if (Task->Plain || (Known && Known->empty()))
      continue;
    std::set<StringRef> Includes = costlyIncludes(*Task, Project);
    if (Known) {
      Known->erase(
          llvm::find_if(*Known,
                        [&](StringRef Name) { return !Includes.count(Name); }),
          Known->end());
      continue;
    }
    Known.emplace();
    ByFlags[libraryFlagsOf(Task->Command).str()].push_back(
        {Task, std::move(Includes)});
  }
  for (auto &[Flags, Clients] : ByFlags)
    share(Clients);
}

} // namespace cudatidy::run
