#include "lib/run/job/Job.h"
#include "checks/engine/Catalogue.h"
#include "lib/run/job/Coverage.h"
#include "lib/run/job/Pass.h"
#include "lib/run/job/Reading.h"
#include "lib/run/job/Sides.h"
#include "lib/support/Profile.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Program.h"

using namespace clang;

namespace cudatidy::run {
namespace {

constexpr uint64_t LargestSourceMegabytes = 64;

Expected<StringRef> readSource(StringRef File, RecordingFileSystem &Files) {
  auto Status = Files.status(File);
  if (Status && Status->getSize() > LargestSourceMegabytes << 20)
    return llvm::createStringError("it is larger than " +
                                   Twine(LargestSourceMegabytes) + " MB");
  auto Text = Files.textOf(File);
  if (!Text)
    return llvm::createStringError("it cannot be read: " +
                                   Text.getError().message());
  if (llvm::hasUTF16ByteOrderMark({Text->data(), Text->size()}))
    return llvm::createStringError("it is UTF-16; save it as UTF-8");
  if (Text->contains('\0'))
    return llvm::createStringError("it is a binary file, not source text");
  return *Text;
}

std::string commandLine(ArrayRef<std::string> Arguments) {
  std::string Line;
  llvm::raw_string_ostream Out(Line);
  llvm::interleave(
      Arguments, Out,
      [&](StringRef Each) { llvm::sys::printArg(Out, Each, /*Quote=*/false); },
      " ");
  return Line;
}

/// As for a macro that is defined among the leading directives.
bool pointsIntoLayerSource(const report::Finding &Finding) {
  return isLayerSource(Finding.Where.File) ||
         llvm::any_of(Finding.Notes, [](const report::Note &Note) {
           return isLayerSource(Note.Where.File);
         });
}

class Analysis {
public:
  Analysis(const Job &Task, Workspace &Space)
      : Task(Task), Space(Space),
        Files(llvm::makeIntrusiveRefCnt<RecordingFileSystem>(Space.Files)) {
    Result.NeededLibraryBodies = Task.NeedsLibraryBodies;
    if (Task.Libraries)
      Result.Libraries = *Task.Libraries;
  }

  /// Nothing if the job must do without its early libraries.
  std::optional<JobResult> run() && {
    Error Failure = runPasses();
    if (EarlyLibrariesMatter) {
      consumeError(std::move(Failure));
      return std::nullopt;
    }
    if (Failure) {
      Result.Found.Files = {
          failure(Task.Command.File, toString(std::move(Failure)))};
    } else {
      if (branchesOnUnknownValue(Notes))
        Result.Found.Findings.clear();
      else
        addFacts(Task.Command.File, Task.Engine, Facts, Result.Found);
      Result.Found.Files = {outcomeOf(Task.Command, Notes, Result.Found)};
      Result.Found.Readings = {
          readingOf(Task.Command.File, Notes, Result.Found.Findings)};
      Result.InputSets.push_back(Space.Inputs.save(Files->inputs()));
    }
    std::vector<std::string> &Details = Result.Found.Files.front().Details;
    Details.insert(Details.begin(), Commands.begin(), Commands.end());
    Result.Found.normalise();
    return std::move(Result);
  }

private:
  Error runPasses() {
    (void)Files->setCurrentWorkingDirectory(Task.Command.Directory);
    Expected<StringRef> Text = readSource(Task.Command.File, *Files);
    if (!Text)
      return Text.takeError();
    Steps = leadingSteps(Task.Command, *Text, Result.Libraries, Task.Edited,
                         *Files);
    Commands.push_back("flags: " + Task.Command.Origin);

    std::optional<Sides> Needed;
    if (Task.Command.MentionsArchitecture)
      Needed = chooseSides();
    bool HostRunsKernels = !Needed || Needed->LikeHost;
    HostIsLikeDevice = Needed && Needed->LikeHost;
    if (Error Failure = analyseSide(
            HostSide,
            HostRunsKernels
                ? ""
                : checks::checksNotFor(checks::CatalogueEntry::Host),
            KeptModule::IfLinkable))
      return Failure;
    if (!HostRunsKernels)
      Facts.front().Kernels.clear();
    // The parse may have found a header that was not foreseen.
    if (!Needed && Task.Command.IsCuda &&
        (Notes.front().DependsOnArchitecture || Task.EverySide))
      Needed = chooseSides();
    if (Needed)
      if (Error Failure = analyseDevices(*Needed))
        return Failure;
    return Task.OptionalMacros.empty() ? Error::success() : analyseOptions();
  }

  Error analyseDevices(const Sides &Needed) {
    std::vector<unsigned> All = Needed.Devices;
    if (Needed.LikeHost && Task.EverySide)
      All.push_back(*Needed.LikeHost);
    for (auto [Index, Architecture] : llvm::enumerate(All)) {
      bool IsLinked = Index + 1 == Needed.Devices.size();
      if (Error Failure =
              analyseSide(Architecture,
                          checks::checksNotFor(checks::CatalogueEntry::Device),
                          IsLinked ? KeptModule::Always : KeptModule::None))
        return Failure;
    }
    return Error::success();
  }

  /// Its errors cost no coverage: nothing says that the build has the options.
  Error analyseOptions() {
    for (const std::string &Macro : Task.OptionalMacros)
      AddedFlags.push_back("-D" + Macro);
    Error Failure =
        analyseSide(HostSide, (",-*," + LinkageCheck).str(), KeptModule::None);
    if (!Failure) {
      Notes.pop_back();
      Facts.pop_back();
    }
    return Failure;
  }

  std::vector<std::string> argumentsFor(unsigned Architecture) const {
    std::vector<std::string> All = Task.Command.argumentsFor(Architecture);
    llvm::append_range(All, AddedFlags);
    All.push_back(Task.Command.File);
    return All;
  }

  std::optional<CompilerInvocation>
  fastInvocation(unsigned Architecture) const {
    ParseNotes Ignored;
    auto Made = expectedToOptional(
        makeInvocation(argumentsFor(Architecture), Space.Files, Ignored));
    if (Made)
      Made->getFrontendOpts().SkipFunctionBodies = true;
    return Made;
  }

  Preamble preambleOf(const CompilerInvocation &Invocation,
                      ArrayRef<Step> Leading, ArrayRef<size_t> Cuts) {
    auto UseTheWait = [&] {
      if (Task.Command.MentionsArchitecture)
        precompileForDevice();
      return true;
    };
    return obtainPreamble(
        {Invocation, Leading, Cuts, bodiesToKeep(), UseTheWait}, Space);
  }

  /// Only the CUDA headers, which any device pass will need.
  void precompileForDevice() {
    if (auto Device = fastInvocation(Task.Command.Architectures.back()))
      obtainPreamble({*Device, {}, {}, bodiesToKeep(), [] { return false; }},
                     Space);
  }

  Sides chooseSides() {
    SidesRequest Request{Task.Command, {}, 0};
    auto Host = fastInvocation(HostSide);
    if (Host && !Task.Plain) {
      // Builds the layers of libraries on the way.
      preambleOf(*Host, Steps, Task.Cuts);
      Request.Libraries = preambleOf(*Host, libraryPrefix(Steps), {});
      Request.SkippedBytes = Request.Libraries.lastOf(Steps).End;
    }
    return compareSides(Request, Files, Space);
  }

  LibraryBodies bodiesToKeep() const {
    return Result.NeededLibraryBodies ? LibraryBodies::Templates
                                      : LibraryBodies::None;
  }

  Error analyseSide(unsigned Architecture, StringRef MoreChecks,
                    KeptModule Module) {
    tidy::ClangTidyOptions Options = *Task.Options;
    Options.Checks = Options.Checks.value_or("") + MoreChecks.str();
    std::vector<std::string> Arguments = argumentsFor(Architecture);
    Commands.push_back(commandLine(Arguments));
    ParseNotes DriverNotes;
    auto Invocation = makeInvocation(Arguments, Space.Files, DriverNotes);
    if (!Invocation)
      return Invocation.takeError();
    // Where devices get passes of their own, the host's needs kernels only to
    // see what they touch.
    constexpr unsigned InstantiationsForHost = 2;
    EngineSettings Engine = Task.Engine;
    Engine.ServesBothSides = Architecture == HostSide && HostIsLikeDevice;
    if (Architecture == HostSide && !MoreChecks.empty() &&
        !Engine.MostInstantiations)
      Engine.MostInstantiations = InstantiationsForHost;
    PassRequest Request{std::move(*Invocation),
                        Options,
                        *Task.GlobalOptions,
                        std::nullopt,
                        {},
                        {},
                        Engine,
                        Module};
    Expected<PassResult> Pass = Task.Plain
                                    ? runPass(Request, Files, Space.Store)
                                    : runFast(Request, Architecture);
    if (!Pass)
      return Pass.takeError();
    llvm::move(Pass->Findings, std::back_inserter(Result.Found.Findings));
    llvm::append_range(Pass->Notes.Errors, DriverNotes.Errors);
    Notes.push_back(std::move(Pass->Notes));
    if (Task.Engine.PrintsIR && AddedFlags.empty())
      Result.PrintedIR +=
          (Architecture == HostSide
               ? "; host\n"
               : "; device, pass " + std::to_string(Facts.size()) + "\n") +
          Pass->Facts.Printed;
    Facts.push_back(std::move(Pass->Facts));
    return Error::success();
  }

  /// Takes every shortcut, and backs out of one that proves to matter.
  Expected<PassResult> runFast(PassRequest &Request, unsigned Architecture) {
    Request.Invocation.getFrontendOpts().SkipFunctionBodies = true;
    bool UseLayers = true;
    while (true) {
      Request.Kept = bodiesToKeep();
      Request.Start = UseLayers ? preambleOf(Request.Invocation, Steps,
                                             cutsFor(Architecture))
                                : Preamble();
      Request.LastCovered = Request.Start.lastOf(Steps);
      llvm::append_range(Result.InputSets, Request.Start.InputSets);

      Expected<PassResult> Pass = runPass(Request, Files, Space.Store);
      if (Pass && !Pass->Notes.Early.madeNoDifference()) {
        EarlyLibrariesMatter = true;
        return llvm::createStringError("its libraries were read too early");
      }
      if (Pass && Pass->MissedLibraryBody) {
        Result.NeededLibraryBodies = true;
      } else if (!Request.Start.Layers.empty() &&
                 (!Pass ||
                  llvm::any_of(Pass->Findings, pointsIntoLayerSource))) {
        consumeError(Pass.takeError());
        UseLayers = false;
      } else {
        if (Architecture == HostSide)
          HostPreambleDiffers = Request.Start.Notes.DependsOnArchitecture;
        return Pass;
      }
    }
  }

  /// The files that share a preamble need not share the need for a device pass.
  ArrayRef<size_t> cutsFor(unsigned Architecture) const {
    if (Architecture == HostSide || HostPreambleDiffers)
      return Task.Cuts;
    size_t Last = Task.Cuts.empty() ? 0 : Task.Cuts.back();
    // The file may have lost steps since the cuts were chosen.
    bool ServesEdits = Last && (Last >= Steps.size() || Steps[Last - 1].Resume);
    return ArrayRef(Task.Cuts).take_back(ServesEdits);
  }

  const Job &Task;
  Workspace &Space;
  IntrusiveRefCntPtr<RecordingFileSystem> Files;
  std::vector<std::string> AddedFlags;
  std::vector<Step> Steps;
  bool HostPreambleDiffers = false, HostIsLikeDevice = false,
       EarlyLibrariesMatter = false;
  std::vector<std::string> Commands;
  std::vector<ParseNotes> Notes;  ///< One for each pass.
  std::vector<EngineFacts> Facts; ///< Likewise.
  JobResult Result;
};

} // namespace

JobResult analyse(const Job &Task, Workspace &Space) {
  Phase Timed("other work on a file", Task.Command.File);
  if (std::optional<JobResult> Result = Analysis(Task, Space).run())
    return std::move(*Result);
  Job InOrder = Task;
  size_t Early = std::exchange(InOrder.Libraries, std::nullopt)->size();
  InOrder.Cuts.clear();
  for (size_t Cut : Task.Cuts)
    if (Cut > Early)
      InOrder.Cuts.push_back(Cut - Early);
  return analyse(InOrder, Space);
}

report::FileOutcome failure(StringRef File, const Twine &Cause) {
  return {File.str(), report::Coverage::None, {Cause.str()}, 0, {}};
}

} // namespace cudatidy::run
