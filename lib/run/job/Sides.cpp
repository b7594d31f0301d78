#include "lib/run/job/Sides.h"
#include "lib/compile/Architecture.h"
#include "lib/run/job/CodeDigest.h"
#include "lib/support/Profile.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace cudatidy::run {
namespace {

class SideReader {
public:
  SideReader(const SidesRequest &Request, const FileSystemRef &Files,
             Workspace &Space)
      : Request(Request), Space(Space), Digester(Files) {}

  /// The host's libraries serve for any side, unless the project's code asks
  /// them about the architecture.
  CodeDigests read(unsigned Architecture) {
    bool AsHost = !Request.Libraries.Layers.empty() && !Seen.DependsIndirectly;
    std::vector<std::string> Arguments =
        Request.Command.argumentsFor(AsHost ? HostSide : Architecture);
    Arguments.push_back(Request.Command.File);
    auto Invocation =
        expectedToOptional(makeInvocation(Arguments, Space.Files, Seen));
    if (!Invocation)
      return {{"", std::to_string(Architecture)}};
    Seen.Early = AsHost ? Request.Libraries.Notes.Early : EarlyLibraries();
    if (AsHost) {
      startFrom(Request.Libraries.Layers, Space.Store, *Invocation);
      for (const std::string &Macro : compile::architectureMacros(Architecture))
        Invocation->getPreprocessorOpts().addMacroDef(Macro);
    }
    CodeDigests Code =
        Digester.digestOf(*Invocation, compile::withoutFeatures(Architecture),
                          AsHost ? Request.SkippedBytes : 0, Seen);
    return AsHost && Seen.DependsIndirectly ? read(Architecture) : Code;
  }

private:
  const SidesRequest &Request;
  Workspace &Space;
  CodeDigester Digester;
  ParseNotes Seen;
};

} // namespace

Sides compareSides(const SidesRequest &Request, const FileSystemRef &Files,
                   Workspace &Space) {
  Phase Timed("comparing the sides");
  SideReader Reader(Request, Files, Space);
  std::vector<CodeDigests> Seen = {Reader.read(HostSide)};
  Sides Result;
  for (unsigned Architecture : llvm::reverse(Request.Command.Architectures)) {
    CodeDigests Code = Reader.read(Architecture);
    if (!llvm::is_contained(Seen, Code))
      Result.Devices.push_back(Architecture);
    else if (Code == Seen.front() && !Result.LikeHost)
      Result.LikeHost = Architecture;
    Seen.push_back(std::move(Code));
  }
  return Result;
}

} // namespace cudatidy::run
