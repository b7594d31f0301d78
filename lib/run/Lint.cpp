#include "lib/run/Lint.h"
#include "lib/run/Linking.h"
#include "lib/run/Neighbourhood.h"
#include "lib/run/job/StoredResult.h"
#include "lib/run/parse/UnsavedFiles.h"
#include "lib/run/plan/Cuts.h"
#include "lib/run/plan/Sharding.h"
#include "lib/run/plan/SharedLibraries.h"
#include "lib/support/Digest.h"
#include "lib/support/Path.h"
#include "lib/support/Profile.h"
#include "llvm/Support/FileSystem.h"

namespace cudatidy::run {
namespace {

/// Answers each job from the cache or from a worker.
class Executor {
public:
  Executor(const LintRequest &Request, compile::Project &Project,
           Callers &Foreign)
      : Request(Request), Project(Project), Foreign(Foreign),
        Space(withUnsavedFiles(Project.fileSystem(), Request.UnsavedFiles),
              Request.Plain ? Cache() : Request.Project.Store),
        Workers(Request.PerFile) {}

  /// \p Headers are the files of Plan::StandAlone, in all shards.
  report::Report run(Plan &Work, ArrayRef<std::string> Headers) {
    runAll(Work.Jobs);
    llvm::copy_if(
        Headers, std::back_inserter(Results.Included),
        [&](StringRef Header) { return ReadAsCuda.contains(Header); });
    llvm::erase_if(Work.StandAlone, [&](const Job &Task) {
      return ReadAsCuda.contains(Task.Command.File);
    });
    StandsAlone = true;
    runAll(Work.StandAlone);
    StandsAlone = false;
    return std::exchange(Results, {});
  }

  /// Only the code of the jobs, which are kept for fetch().
  std::vector<report::UnitCode> codeOf(std::vector<Job> Jobs) {
    runAll(Neighbours.emplace_back(std::move(Jobs)));
    Results.normalise();
    return std::exchange(Results, {}).Units;
  }

  /// Analyses a unit again if the cache has lost its code.
  void fetch(ArrayRef<report::UnitCode *> Units) {
    for (report::UnitCode *Unit : Units) {
      if (load(Unit->Host) && load(Unit->Device))
        continue;
      Workers.submit(
          [this, Task = Makers.lookup(Unit->Host.Digest)] {
            return work(*Task, /*WithCode=*/true);
          },
          [Unit](Expected<std::string> Text) {
            auto Again = expectedToOptional(Text ? StoredResult::decode(*Text)
                                                 : Text.takeError());
            if (!Again || Again->Result.Found.Units.empty())
              return;
            report::UnitCode &Fresh = Again->Result.Found.Units.front();
            Unit->Host.Bytes = std::move(Fresh.Host.Bytes);
            Unit->Device.Bytes = std::move(Fresh.Device.Bytes);
          });
    }
    Workers.run();
  }

  void link(report::Report &Whole) {
    linkUnits(Whole,
              {Request.PerFile, Space.Files, Space.Store,
               Request.UnsavedFiles.empty(),
               [&](ArrayRef<report::UnitCode *> Units) { fetch(Units); }});
  }

  void shrinkCache() const {
    Request.Project.Store.shrinkTo(uint64_t{Request.CacheMegabytes} << 20);
  }

private:
  void runAll(std::vector<Job> &Jobs) {
    std::vector<Job *> Pending;
    for (Job &Task : Jobs)
      if (!answerFromCache(Task))
        Pending.push_back(&Task);
    if (!Pending.empty() && Space.Store.enabled()) {
      shareLibraries(Pending, Project);
      chooseCuts(Pending, Request.Project.Paths, *Space.Files);
    }
    Total += Pending.size();
    for (Job *Task : Pending)
      submit(*Task);
    Workers.run();
  }

  void keep(report::Report Found) {
    if (StandsAlone)
      Results.StandAlone.push_back(std::move(Found));
    else
      Results.append(std::move(Found));
  }

  void take(const Job &Task, StoredResult &Stored) {
    if (Task.Command.IsCuda)
      ReadAsCuda.insert_range(Stored.Read);
    if (!Stored.Read.empty() &&
        !llvm::all_of(Task.MustRead, [&](const Concern *Files) {
          return Files->coversAnyOf(Stored.Read);
        }))
      return;
    if (Request.OnIR)
      Request.OnIR(Task.Command.File, Stored.Result.PrintedIR);
    if (StandsAlone)
      Stored.Result.Found.Units.clear();
    for (report::UnitCode &Unit : Stored.Result.Found.Units) {
      auto [Text, IsNew] = Configurations.try_emplace(Task.Options);
      if (IsNew)
        Text->second = clang::tidy::configurationAsText(*Task.Options);
      Unit.Configuration = Text->second;
      Makers[Unit.Host.Digest] = &Task;
    }
    keep(std::move(Stored.Result.Found));
  }

  bool load(report::Blob &Module) const {
    if (Module.Digest.empty() || !Module.Bytes.empty())
      return true;
    auto Stored = Space.Store.get("module", Module.Digest);
    if (Stored)
      Module.Bytes = Stored->getBuffer();
    return bool(Stored);
  }

  std::string cacheKey(const Job &Task) const {
    return Digest()
        .add(keyOf(Task, Request.Configuration.LineFilter))
        .add(Task.Engine.Root)
        .add(Task.Engine.MostInstantiations.value_or(0))
        .add(static_cast<uint64_t>(Task.Engine.PrintsIR))
        .add(static_cast<uint64_t>(Task.Engine.DescribesAccesses))
        .str();
  }

  bool answerFromCache(Job &Task) {
    if (!Space.Store.enabled())
      return false;
    auto Text = Space.Store.get("result", cacheKey(Task));
    if (!Text)
      return false;
    auto Stored = expectedToOptional(StoredResult::decode(Text->getBuffer()));
    if (!Stored)
      return false;
    Task.NeedsLibraryBodies = Stored->Result.NeededLibraryBodies;
    Task.Libraries = Stored->Result.Libraries;
    if (!Space.Inputs.areUnchanged(Stored->Result.InputSets) ||
        Foreign.digestOfAnswers(Stored->Questions) != Stored->Answers)
      return false;
    take(Task, *Stored);
    return true;
  }

  /// An editor's text would only push out the result for the saved file.
  bool isWorthCaching(const StoredResult &Stored) const {
    return Space.Store.enabled() &&
           Stored.Result.Found.Files.front().Covered !=
               report::Coverage::None &&
           llvm::all_of(Request.UnsavedFiles, [&](const auto &File) {
             return !Stored.Read.empty() && Project.tree().covers(File.first) &&
                    !llvm::is_contained(Stored.Read, File.first);
           });
  }

  /// Unless \p WithCode, modules go to the cache in place of the result.
  std::string work(const Job &Task, bool WithCode) {
    StoredResult Stored;
    Stored.Result = analyse(Task, Space);
    if (Stored.Result.Found.Files.front().Covered != report::Coverage::None)
      Stored.Read =
          Space.Inputs.filesRead(Stored.Result.InputSets, [&](StringRef File) {
            return Project.tree().covers(File);
          });
    Stored.Questions = Foreign.questionsAsked();
    Stored.Answers = Foreign.digestOfAnswers(Stored.Questions);
    if (!isWorthCaching(Stored))
      return Stored.encode();
    std::string Whole = WithCode ? Stored.encode() : "";
    for (report::UnitCode &Unit : Stored.Result.Found.Units)
      for (report::Blob *Module : {&Unit.Host, &Unit.Device})
        if (!Module->Bytes.empty())
          Space.Store.put("module", Module->Digest,
                          std::exchange(Module->Bytes, {}));
    std::string Text = Stored.encode();
    Space.Store.put("result", cacheKey(Task), Text);
    return WithCode ? Whole : Text;
  }

  void submit(Job &Task) {
    Workers.submit(
        [this, &Task] { return work(Task, Request.ShardCount != 0); },
        [this, &Task](Expected<std::string> Text) {
          finish(Task, Text ? StoredResult::decode(*Text) : Text.takeError());
        },
        costOf(Task));
  }

  void finish(Job &Task, Expected<StoredResult> Stored) {
    if (Stored) {
      take(Task, *Stored);
    } else {
      bool HitLimit = false;
      std::string Cause;
      handleAllErrors(Stored.takeError(), [&](const llvm::ErrorInfoBase &E) {
        Cause = E.message();
        HitLimit = E.convertToErrorCode() == std::errc::timed_out ||
                   E.convertToErrorCode() == std::errc::not_enough_memory;
      });
      // A shortcut must not be what costs a file.
      if (!HitLimit && !std::exchange(Task.Plain, true))
        return submit(Task);
      report::Report Failed;
      Failed.Files = {failure(Task.Command.File, Cause)};
      keep(std::move(Failed));
    }
    constexpr size_t JobsBetweenShrinks = 100;
    if (++Done % JobsBetweenShrinks == 0)
      shrinkCache();
    if (Request.OnProgress)
      Request.OnProgress(Done, Total, Task.Command.File);
  }

  const LintRequest &Request;
  compile::Project &Project;
  Callers &Foreign;
  Workspace Space;
  WorkerPool Workers;
  size_t Done = 0, Total = 0;
  llvm::StringSet<> ReadAsCuda;
  bool StandsAlone = false; ///< The jobs under way are of Plan::StandAlone.
  report::Report Results;
  std::deque<std::vector<Job>> Neighbours;
  llvm::StringMap<const Job *> Makers; ///< By the digest of the host's module.
  llvm::DenseMap<const clang::tidy::ClangTidyOptions *, std::string>
      Configurations;
};

/// A header that is ignored or excluded is not the project's to mend.
void dropFindingsInSkippedFiles(report::Report &Results,
                                const compile::Project &Project) {
  auto IsSkipped = [&](StringRef Path) {
    const project::SourceFile *File = Project.tree().find(Path);
    return File && File->Skipped &&
           !llvm::binary_search(Project.selectedFiles(), File->Path);
  };
  llvm::erase_if(Results.Findings, [&](const report::Finding &Finding) {
    return IsSkipped(Finding.Where.File);
  });
  llvm::erase_if(Results.Kernels, [&](const report::KernelOutcome &Kernel) {
    return IsSkipped(Kernel.File);
  });
  llvm::StringSet<> Seen;
  for (const report::Reading &Unit : Results.Readings)
    for (const report::Visit &Entered : Unit.Visits)
      if (Seen.insert(Entered.File).second && IsSkipped(Entered.File))
        Results.Skipped.push_back(Entered.File);
  for (report::Report &Header : Results.StandAlone)
    dropFindingsInSkippedFiles(Header, Project);
}

Expected<Plan> planFor(const LintRequest &Request, compile::Project &Project,
                       Configuration &Settings, Callers &Foreign) {
  Expected<Plan> Work = makePlan(Request, Project, Settings, Foreign);
  if (Work)
    for (Job &Task : llvm::concat<Job>(Work->Jobs, Work->StandAlone))
      Task.Engine = {Project.root().str(), Request.MostInstantiations,
                     bool(Request.OnIR), Request.DescribesAccesses};
  return Work;
}

/// A folder is taken to hold all that belongs together.
bool wantsNeighbours(const LintRequest &Request) {
  return Request.Changed ||
         llvm::none_of(Request.Project.Paths, [](const std::string &Path) {
           return llvm::sys::fs::is_directory(Path);
         });
}

} // namespace

Expected<report::Report> lint(const LintRequest &Request) {
  Phase Timed("planning and reporting");
  auto Settings = Configuration::create(Request.Configuration);
  if (!Settings)
    return Settings.takeError();
  auto Opened = compile::Project::open(Request.Project);
  if (!Opened)
    return Opened.takeError();
  compile::Project &Project = **Opened;
  for (const auto &[File, Text] : Request.UnsavedFiles)
    Project.assumeText(File, Text);
  if (Request.OnProjectOpened)
    Request.OnProjectOpened(Project);

  auto FirstOptions = Settings->optionsFor(
      Project.selectedFiles().empty() ? absolutePath("-", Project.root())
                                      : Project.selectedFiles().front());
  if (!FirstOptions)
    return FirstOptions.takeError();
  auto Foreign = Callers::prepare(Project, Request, *FirstOptions);
  if (!Foreign)
    return Foreign.takeError();
  Expected<Plan> Work = planFor(Request, Project, *Settings, **Foreign);
  if (!Work)
    return Work.takeError();

  std::vector<std::string> Headers;
  for (const Job &Task : Work->StandAlone)
    Headers.push_back(Task.Command.File);
  Neighbourhood Around(Project, Request.Project.Store);
  for (const Job &Task : Work->Jobs)
    if (Task.MustRead.empty())
      Around.leaveOut(Task.Command.File);
  std::string PlanDigest;
  if (Request.ShardCount) {
    PlanDigest = digestOfPlan(*Work, Project, Request.Configuration.LineFilter);
    keepShare(*Work, Request.Shard, Request.ShardCount);
  }
  Executor Runner(Request, Project, **Foreign);
  report::Report Results = Runner.run(*Work, Headers);
  if (!Request.ShardCount)
    Results.adoptStandAlone();
  Results.Root = Project.root();
  Results.Plan = PlanDigest;
  Results.LineFilter = Request.Configuration.LineFilter;
  Results.OnlyChanged = Request.Changed.has_value();
  llvm::move(Work->Others, std::back_inserter(Results.Files));
  dropFindingsInSkippedFiles(Results, Project);
  Results.normalise();

  for (const report::Reading &Each : Results.Readings)
    Around.leaveOut(Each.Unit);
  if (Request.Units || Request.OnIR)
    Results.Units.clear();
  auto CodeOf = [&](const std::set<std::string> &Files) {
    LintRequest Nearby = Request;
    Nearby.Units = Files;
    // A neighbour's broken configuration is not this run's.
    auto More =
        expectedToOptional(planFor(Nearby, Project, *Settings, **Foreign));
    return Runner.codeOf(More ? std::move(More->Jobs) : std::vector<Job>());
  };
  if (wantsNeighbours(Request))
    Around.addNeighbours(Results.Units, CodeOf);
  Around.addRivals(Results.Units);
  Results.normalise();
  if (Request.ShardCount)
    Runner.fetch(llvm::to_vector(llvm::make_pointer_range(Results.Units)));
  else
    Runner.link(Results);
  Runner.shrinkCache();
  return Results;
}

} // namespace cudatidy::run
