#include "lib/run/precompile/Preamble.h"
#include "lib/support/Digest.h"
#include "lib/support/Json.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;
namespace fs = llvm::sys::fs;
namespace json = llvm::json;

namespace cudatidy::run {

static json::Value toJSON(const Layer &L) {
  return json::Object{{"digest", L.Digest},
                      {"stamp", L.Stamp},
                      {"decls", L.ProjectDecls},
                      {"counter", L.Counter}};
}

static bool fromJSON(const json::Value &Json, Layer &L, json::Path Path) {
  json::ObjectMapper O(Json, Path);
  return O && O.map("digest", L.Digest) && O.map("stamp", L.Stamp) &&
         O.map("decls", L.ProjectDecls) && O.map("counter", L.Counter);
}

namespace {

struct Entry {
  Preamble Stack;
  std::vector<std::string> HeaderNames; ///< While only libraries are in it.
  bool Usable = true;
};

json::Value toJSON(const Entry &E) {
  return json::Object{{"steps", E.Stack.StepCount},
                      {"layers", E.Stack.Layers},
                      {"inputs", E.Stack.InputSets},
                      {"notes", E.Stack.Notes},
                      {"headers", bytesToJSON(E.HeaderNames)},
                      {"usable", E.Usable}};
}

bool fromJSON(const json::Value &Json, Entry &E, json::Path Path) {
  json::ObjectMapper O(Json, Path);
  return O && O.map("steps", E.Stack.StepCount) &&
         O.map("layers", E.Stack.Layers) &&
         O.map("inputs", E.Stack.InputSets) && O.map("notes", E.Stack.Notes) &&
         mapBytes(O, "headers", E.HeaderNames) && O.map("usable", E.Usable);
}

bool isProjectFolder(const HeaderSearchOptions::Entry &Folder) {
  return Folder.Group == frontend::Angled || Folder.Group == frontend::Quoted;
}

/// Equal for invocations that parse the same text alike.
std::string flagsKey(CompilerInvocation Invocation, LibraryBodies Kept,
                     const Cache &Store) {
  Invocation.getFrontendOpts().Inputs.clear();
  Invocation.getLangOpts().CUID.clear();
  // Not all at once: a new CodeGenOptions leaves some of its fields unset.
  CodeGenOptions &Code = Invocation.getCodeGenOpts();
  Code.MainFileName = Code.DebugCompilationDir = Code.CoverageCompilationDir =
      "";
  // A layer names the one below it by its full path.
  return Digest()
      .add(Store.pathOf("pch", ""))
      .add(static_cast<uint64_t>(Kept))
      .addAll(Invocation.getCC1CommandLine())
      .str();
}

/// The layers that one invocation can stack up.
struct Ladder {
  Ladder(const CompilerInvocation &Invocation, ArrayRef<Step> Steps,
         LibraryBodies Kept, const Cache &Store)
      : Invocation(Invocation), Keys{flagsKey(Invocation, Kept, Store)} {
    for (const Step &Each : Steps)
      Keys.push_back(Digest().add(Keys.back()).add(Each.key()).str());
  }

  const CompilerInvocation &Invocation;
  std::vector<std::string> Keys; ///< By number of steps.
};

class PreambleFinder {
public:
  PreambleFinder(const PreambleRequest &Request, Workspace &Space)
      : Request(Request), Space(Space) {}

  Preamble find() {
    Ladder Own(Request.Invocation, Request.Steps, Request.Kept, Space.Store);
    std::optional<Entry> Top =
        longestCached(Own, libraryPrefix(Request.Steps).size() + 1);
    if (!Top)
      Top = sharedLibraries();
    return climb(Own, Top ? std::move(*Top) : footOf(Own)).Stack;
  }

private:
  /// Built without the project's include folders, so that all files share it.
  /// Nothing if one of those has a header of the same name as one in it.
  std::optional<Entry> sharedLibraries() {
    CompilerInvocation Bare = Request.Invocation;
    llvm::erase_if(Bare.getHeaderSearchOpts().UserEntries, isProjectFolder);
    Ladder Shared(Bare, libraryPrefix(Request.Steps), Request.Kept,
                  Space.Store);
    Entry Top = climb(Shared, footOf(Shared));
    RecordingFileSystem Probes(Space.Files);
    if (isShadowed(Top.HeaderNames, Probes))
      return std::nullopt;
    Top.Stack.InputSets.push_back(Space.Inputs.save(Probes.inputs()));
    return Top;
  }

  /// The most that is cached, or else the headers that every CUDA file gets.
  Entry footOf(const Ladder &Way) {
    std::optional<Entry> Foot = longestCached(Way, 1);
    if (!Foot && Way.Invocation.getLangOpts().CUDA)
      Foot = loadOrBuild(Way, {}, 0);
    return Foot && Foot->Usable ? std::move(*Foot) : Entry();
  }

  Entry climb(const Ladder &Way, Entry Top) {
    auto Reach = [&](size_t Cut) {
      if (Cut <= Top.Stack.StepCount || Cut >= Way.Keys.size())
        return;
      std::optional<Entry> Taller = loadOrBuild(Way, Top, Cut);
      if (Taller && fits(*Taller))
        Top = std::move(*Taller);
    };
    // No layer has both early libraries and the file's own text.
    size_t Early = earlyStepCount(Request.Steps);
    for (size_t Cut : Request.Cuts) {
      Reach(std::min(Cut, Early));
      if (Top.Stack.StepCount >= Early)
        Reach(Cut);
    }
    return Top;
  }

  bool fits(const Entry &Candidate) {
    const std::vector<std::string> &Read = Candidate.Stack.Notes.ProjectFiles;
    auto IsReferredTo = [&](const Includer &Header) {
      return llvm::any_of(Read, [&](const std::string &File) {
        if (File == Header.Path || Header.Guard.empty())
          return File == Header.Path;
        auto Text = Space.Files->getBufferForFile(File);
        return !Text || (*Text)->getBuffer().contains(Header.Guard);
      });
    };
    return Candidate.Usable &&
           llvm::none_of(Request.Steps[Candidate.Stack.StepCount - 1].AheadOf,
                         IsReferredTo);
  }

  std::optional<Entry> longestCached(const Ladder &Way, size_t FewestSteps) {
    for (size_t Count = Way.Keys.size() - 1; Count >= FewestSteps; --Count)
      if (std::optional<Entry> Found = loadOnceBuilt(Way.Keys[Count]);
          Found && fits(*Found))
        return Found;
    return std::nullopt;
  }

  bool isShadowed(ArrayRef<std::string> Names, RecordingFileSystem &Probes) {
    for (const auto &Folder : llvm::make_filter_range(
             Request.Invocation.getHeaderSearchOpts().UserEntries,
             isProjectFolder)) {
      StringRef AbsentTop;
      for (StringRef Name : Names) {
        StringRef Top = Name.split('/').first;
        if (Top.empty() || Top == AbsentTop)
          continue;
        if (!Probes.exists(Folder.Path + "/" + Top)) {
          AbsentTop = Top;
          continue;
        }
        auto Status = Probes.status(Folder.Path + "/" + Name);
        if (Status && !Status->isDirectory())
          return true;
      }
    }
    return false;
  }

  std::optional<Entry> load(StringRef Key) {
    std::unique_ptr<llvm::MemoryBuffer> Text = Space.Store.get("preamble", Key);
    if (!Text)
      return std::nullopt;
    auto Found = expectedToOptional(json::parse<Entry>(Text->getBuffer()));
    if (Found && Space.Inputs.areUnchanged(Found->Stack.InputSets) &&
        llvm::all_of(Found->Stack.Layers,
                     [&](const Layer &L) { return L.isIntact(Space.Store); }))
      return Found;
    return std::nullopt;
  }

  /// Loads the entry, if need be once another worker has built it. Failing
  /// that, calls \p Otherwise while no other worker can build it.
  std::optional<Entry>
  loadOr(StringRef Key, fs::CreationDisposition LockFile,
         llvm::function_ref<std::optional<Entry>()> Otherwise) {
    if (std::optional<Entry> Found = load(Key))
      return Found;
    // Where the lock cannot be made, neither could the layer be stored.
    int Lock = -1;
    if (fs::openFileForWrite(Space.Store.pathOf("lock", Key), Lock, LockFile))
      return std::nullopt;
    llvm::scope_exit Unlock([&] { (void)fs::closeFile(Lock); });
    if (fs::tryLockFile(Lock) == std::errc::no_lock_available) {
      if (!Request.ShouldWait())
        return std::nullopt;
      (void)fs::lockFile(Lock);
    }
    if (std::optional<Entry> Found = load(Key))
      return Found;
    return Otherwise();
  }

  /// To wait for a layer that is under way is quicker than to parse its text.
  std::optional<Entry> loadOnceBuilt(StringRef Key) {
    return loadOr(Key, fs::CD_OpenExisting, [] { return std::nullopt; });
  }

  std::optional<Entry> loadOrBuild(const Ladder &Way, const Entry &Below,
                                   size_t StepCount) {
    StringRef Key = Way.Keys[StepCount];
    return loadOr(Key, fs::CD_CreateAlways, [&] {
      std::optional<Entry> Built = build(Way.Invocation, Below, StepCount);
      if (Built)
        Space.Store.put("preamble", Key, jsonText(*Built));
      return Built;
    });
  }

  std::optional<Entry> build(const CompilerInvocation &Invocation,
                             const Entry &Below, size_t StepCount) {
    LayerSource Source;
    for (const Step &Each :
         Request.Steps.take_front(StepCount).drop_front(Below.Stack.StepCount))
      Source.Text += Each.Text;
    if (StepCount > 0) {
      Source.Text += Request.Steps[StepCount - 1].ReadAhead;
      Source.IsEarly = Request.Steps[StepCount - 1].IsEarly;
    }
    Source.Resume = Below.Stack.lastOf(Request.Steps).Resume;
    Entry Result{Below.Stack, {}, true};
    auto Files = llvm::makeIntrusiveRefCnt<RecordingFileSystem>(Space.Files);
    std::optional<BuiltLayer> Built =
        buildLayer(Invocation, Below.Stack.Layers, Source, Request.Kept, Files,
                   Space.Store, Result.Stack.Notes);
    if (!Built)
      return std::nullopt;
    Result.Usable = !Built->EndsInMidAir;
    Result.Stack.StepCount = StepCount;
    Result.Stack.Layers.push_back(std::move(Built->Result));
    Result.Stack.InputSets.push_back(Space.Inputs.save(Files->inputs()));
    if (StepCount <= libraryPrefix(Request.Steps).size()) {
      Built->HeaderNames.insert(Below.HeaderNames.begin(),
                                Below.HeaderNames.end());
      llvm::append_range(Result.HeaderNames, Built->HeaderNames);
    }
    return Result;
  }

  const PreambleRequest &Request;
  Workspace &Space;
};

} // namespace

Preamble obtainPreamble(const PreambleRequest &Request, Workspace &Space) {
  if (!Space.Store.enabled())
    return {};
  return PreambleFinder(Request, Space).find();
}

} // namespace cudatidy::run
