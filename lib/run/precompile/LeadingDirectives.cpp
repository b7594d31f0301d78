#include "lib/run/precompile/LeadingDirectives.h"
#include "lib/run/parse/LibraryHeaders.h"
#include "lib/run/precompile/PortableDirectives.h"
#include "lib/run/precompile/ReadAhead.h"

namespace vfs = llvm::vfs;

namespace cudatidy::run {
namespace {

/// Whether the conditional just opened has only one branch among the
/// directives, and goes on into code.
bool goesOnIntoCode(SourceScanner &Reader) {
  int Depth = 0;
  while (std::optional<Directive> Line = Reader.takeDirective()) {
    if (Depth == 0 && Line->continuesConditional())
      return false;
    Depth += Line->depthChange();
  }
  return true;
}

/// The #define of the include guard that \p Text starts with.
std::optional<Directive> guardOf(StringRef Text) {
  SourceScanner Reader(Text);
  std::optional<Directive> Test = Reader.takeDirective(),
                           Define = Reader.takeDirective();
  bool IsGuard =
      Test && Define && formGuard(*Test, *Define) && goesOnIntoCode(Reader);
  return IsGuard ? Define : std::nullopt;
}

/// The outermost conditional that is open.
struct Conditional {
  std::string Before; ///< What lies between the last step and it.
  unsigned Start = 0;
  std::string Text = {}, ReadAhead = {};
  bool IsPure = true; ///< It has only conditions and libraries so far.
};

class StepMaker {
public:
  StepMaker(const compile::Command &Command, ArrayRef<std::string> Edited,
            vfs::FileSystem &Files)
      : Command(Command), Own(Command), Edited(Edited), Files(Files) {}

  std::vector<Step> read(StringRef Text) && {
    std::optional<Directive> Guard = guardOf(Text);
    if (Guard) {
      Pending = enterGuard(Guard->firstOperand());
      End = Guard->End;
      OnlyLibraries = false;
    }
    SourceScanner Reader(Text);
    while (std::optional<Directive> Line = Reader.takeDirective()) {
      // A main file's #pragma once does nothing.
      if (Line->End <= End || isPragmaOnce(*Line) ||
          (Depth == 0 && addIfLibrary(*Line)))
        continue;
      if (!isPortable(*Line) || (Depth == 0 && Line->Name == "endif"))
        break;
      followConditional(*Line);
      add(*Line);
    }
    if (Depth > 0 && !Open.ReadAhead.empty())
      Steps.push_back({Open.Before, Open.Start, Open.ReadAhead, {}});
    for (Step &Each : Steps)
      Each.IsInGuard = Guard.has_value();
    return std::move(Steps);
  }

private:
  bool includesLibrary(const Directive &Line) {
    std::optional<Directive::Header> Header = Line.header();
    return Line.Name == "include" && Header && Header->Angled &&
           isLibraryHeader(Header->Name, Own, Files);
  }

  /// A conditional that goes on into code cannot be skipped, but the libraries
  /// that it starts with can be read ahead.
  void followConditional(const Directive &Line) {
    if (Depth == 0)
      Open = {Pending, End};
    Depth += Line.depthChange();
    bool IsLibrary = includesLibrary(Line);
    Open.IsPure &= IsLibrary || !llvm::is_contained<StringRef>(
                                    {"include", "define", "undef"}, Line.Name);
    if (!Open.IsPure)
      return;
    Open.Text += copyOf(Line);
    if (!IsLibrary)
      return;
    Open.ReadAhead = Open.Text;
    for (int Level = 0; Level < Depth; ++Level)
      Open.ReadAhead += "#endif\n";
  }

  bool addIfLibrary(const Directive &Line) {
    if (!includesLibrary(Line))
      return false;
    StringRef Name = Line.header()->Name;
    End = Line.End;
    if (!(OnlyLibraries && Command.IsCuda && isImplicitInCuda(Name)))
      endStep(("#include <" + Name + ">\n").str());
    return true;
  }

  void add(const Directive &Line) {
    OnlyLibraries = false;
    std::optional<std::string> Beside;
    if (Line.Name == "include") {
      Beside = headerBeside(Command.File, Line, Files);
      PendingIncludes = true;
    }
    if (Beside && Depth == 0) {
      for (Step &Ahead : stepsAheadOf(*Beside, Edited, Files)) {
        Ahead.Text = std::exchange(Pending, "");
        Ahead.End = End;
        Steps.push_back(std::move(Ahead));
      }
    }
    Pending += Beside ? includeLine(*Beside) : copyOf(Line);
    End = Line.End;
    if (Depth == 0 && std::exchange(PendingIncludes, false))
      endStep("");
  }

  void endStep(const std::string &Last) {
    Steps.push_back(
        {std::exchange(Pending, "") + Last, End, "", {}, OnlyLibraries});
  }

  const compile::Command &Command;
  compile::SearchPath Own;
  ArrayRef<std::string> Edited;
  vfs::FileSystem &Files;
  std::vector<Step> Steps;
  std::string Pending; ///< Directives since the last step.
  unsigned End = 0;
  int Depth = 0;
  Conditional Open;
  bool PendingIncludes = false, OnlyLibraries = true;
};

} // namespace

std::vector<Step> leadingSteps(const compile::Command &Command, StringRef Text,
                               ArrayRef<std::string> EarlyLibraries,
                               ArrayRef<std::string> Edited,
                               vfs::FileSystem &Files) {
  // No #include line could spell such a folder.
  if (Command.File.find_first_of("\"\\\r\n") != std::string::npos)
    return {};
  std::vector<Step> Steps;
  for (const std::string &Name : EarlyLibraries) {
    Step &Early = Steps.emplace_back();
    Early.Text = "#include <" + Name + ">\n";
    Early.IsLibraryOnly = Early.IsEarly = true;
  }
  llvm::append_range(Steps, StepMaker(Command, Edited, Files).read(Text));
  return Steps;
}

} // namespace cudatidy::run
