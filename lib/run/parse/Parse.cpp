#include "lib/run/parse/Parse.h"
#include "lib/compile/ArchitectureTests.h"
#include "lib/cuda/PostponedKernels.h"
#include "lib/cuda/declarations/CoveredErrors.h"
#include "lib/foreign/Archive.h"
#include "lib/run/parse/RelaxedConstexpr.h"
#include "lib/run/parse/SharedObjects.h"
#include "lib/support/Json.h"
#include "lib/support/Path.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;
namespace json = llvm::json;

namespace cudatidy::run {
namespace {

/// Clang expects a kernel that takes a lambda to be defined by the unit's end.
bool missesPostponedKernel(const Diagnostic &Info) {
  if (Info.getID() != diag::err_undefined_internal_type)
    return false;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): how diagnostics store names
  const auto *Named = reinterpret_cast<const NamedDecl *>(Info.getRawArg(1));
  const auto *Function = dyn_cast<FunctionDecl>(Named);
  return Function && cuda::localKernel(Function);
}

class ErrorLog : public DiagnosticConsumer {
public:
  ErrorLog(ParseNotes &Notes, CompilerInstance *Compiler,
           DiagnosticConsumer *Warnings)
      : Notes(Notes), Compiler(Compiler), Warnings(Warnings) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Compiler && Compiler->hasSema() &&
        rescueSharedObject(Info, Compiler->getSema()))
      return;
    if (Level != DiagnosticsEngine::Note)
      Forwarding = Warnings && Level == DiagnosticsEngine::Warning;
    if (Forwarding)
      Warnings->HandleDiagnostic(Level, Info);
    else if (Level >= DiagnosticsEngine::Error && costsCoverage(Info))
      record(Info);
  }

private:
  bool costsCoverage(const Diagnostic &Info) const {
    // A warning that is an error by default leaves the AST whole.
    if (Info.getDiags()->getDiagnosticIDs()->isWarningOrExtension(Info.getID()))
      return false;
    if (missesPostponedKernel(Info) || cuda::isCoveredByChecks(Info) ||
        cuda::concernsGccVectorBuiltin(Info))
      return false;
    // The checks never look inside a library's functions.
    return !Compiler || !Compiler->hasSema() ||
           Info.getLocation().isInvalid() ||
           !Info.getSourceManager().isInSystemHeader(Info.getLocation()) ||
           !(Compiler->getSema().inTemplateInstantiation() ||
             Compiler->getSema().getCurFunctionOrMethodDecl());
  }

  void record(const Diagnostic &Info) {
    constexpr size_t MostListed = 300;
    bool IsMissingHeader = Info.getID() == diag::err_pp_file_not_found;
    // The name of an early library may be what clashes.
    Notes.Early.WereNoticed |= Notes.Early.AwaitedCount && !IsMissingHeader;
    if (Notes.Errors.size() >= MostListed && !IsMissingHeader) {
      ++Notes.UnlistedErrors;
      return;
    }
    CompilerError &Entry = Notes.Errors.emplace_back();
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    Entry.Message = Message.str();
    if (IsMissingHeader)
      Entry.MissingHeader = Info.getArgStdStr(0);
    if (!Info.hasSourceManager() || Info.getLocation().isInvalid())
      return;
    const SourceManager &Sources = Info.getSourceManager();
    SourceLocation Place = Sources.getFileLoc(Info.getLocation());
    if (StringRef File = Sources.getFilename(Place); !File.empty()) {
      Entry.File = canonicalPath(File);
      Entry.Line = Sources.getSpellingLineNumber(Place);
    }
  }

  ParseNotes &Notes;
  CompilerInstance *Compiler;
  DiagnosticConsumer *Warnings;
  bool Forwarding = false;
};

class ProjectFileWatcher : public PPCallbacks {
public:
  ProjectFileWatcher(const SourceManager &Sources, ParseNotes &Notes)
      : Sources(Sources), Notes(Notes) {}

  // Only at its end is it known whether a header calls itself a system header.
  void LexedFileChanged(FileID, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID Left,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::ExitFile)
      look(Left);
  }
  void EndOfMainFile() override { look(Sources.getMainFileID()); }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    auto [File, Begin] = Sources.getDecomposedLoc(Range.getBegin());
    llvm::append_values(Skipped[File], Begin,
                        Sources.getFileOffset(Range.getEnd()));
  }

private:
  void look(FileID File) {
    OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
    if (!Entry || Sources.isInSystemHeader(Sources.getLocForEndOfFile(File)))
      return;
    Notes.Visits.push_back(
        {canonicalPath(Entry->getName()), Skipped.lookup(File)});
    if (File != Sources.getMainFileID())
      Notes.ProjectFiles.push_back(Notes.Visits.back().File);
    StringRef Text = Sources.getBufferData(File);
    if (compile::testsArchitecture(Text)) {
      Notes.DependsOnArchitecture = true;
      Notes.DependsIndirectly |= compile::testsArchitectureIndirectly(Text);
    }
  }

  const SourceManager &Sources;
  ParseNotes &Notes;
  llvm::DenseMap<FileID, std::vector<unsigned>> Skipped;
};

/// The flags came from the project, and do not get to act on the machine.
void disarm(CompilerInvocation &Invocation) {
  Invocation.getDependencyOutputOpts() = {};
  Invocation.getDiagnosticOpts().DiagnosticLogFile.clear();
  Invocation.getDiagnosticOpts().DiagnosticSerializationFile.clear();
  Invocation.getDiagnosticOpts().VerifyDiagnostics = false;
  Invocation.getFrontendOpts().Plugins.clear();
  Invocation.getFrontendOpts().AddPluginActions.clear();
  Invocation.getPreprocessorOpts().ImplicitPCHInclude.clear();
  Invocation.getLangOpts().ImplicitModules = false;
}

/// Layers are shared between commands that run in different folders.
void anchorPaths(CompilerInvocation &Invocation) {
  for (auto &Folder : Invocation.getHeaderSearchOpts().UserEntries)
    if (llvm::sys::path::is_relative(Folder.Path))
      Folder.Path = canonicalPath(Folder.Path);
  for (std::string &Header : Invocation.getPreprocessorOpts().Includes)
    if (llvm::sys::path::is_relative(Header) && llvm::sys::fs::exists(Header))
      Header = canonicalPath(Header);
}

} // namespace

static json::Value toJSON(const CompilerError &E) {
  return json::Object{{"file", Bytes{E.File}},
                      {"line", E.Line},
                      {"message", Bytes{E.Message}},
                      {"header", Bytes{E.MissingHeader}}};
}

static bool fromJSON(const json::Value &Json, CompilerError &E,
                     json::Path Path) {
  json::ObjectMapper O(Json, Path);
  return O && mapBytes(O, "file", E.File) && O.map("line", E.Line) &&
         mapBytes(O, "message", E.Message) &&
         mapBytes(O, "header", E.MissingHeader);
}

json::Value toJSON(const ParseNotes &Notes) {
  return json::Object{{"errors", Notes.Errors},
                      {"unlisted", Notes.UnlistedErrors},
                      {"architecture", Notes.DependsOnArchitecture},
                      {"indirectly", Notes.DependsIndirectly},
                      {"visits", Notes.Visits},
                      {"early", Bytes{foreign::encode(Notes.Early)}},
                      {"files", bytesToJSON(Notes.ProjectFiles)}};
}

bool fromJSON(const json::Value &Json, ParseNotes &Notes, json::Path Path) {
  json::ObjectMapper O(Json, Path);
  std::string Early;
  if (!O || !mapBytes(O, "early", Early))
    return false;
  Notes.Early = foreign::decode<EarlyLibraries>(Early);
  return O.map("errors", Notes.Errors) &&
         O.map("unlisted", Notes.UnlistedErrors) &&
         O.map("architecture", Notes.DependsOnArchitecture) &&
         O.map("indirectly", Notes.DependsIndirectly) &&
         O.map("visits", Notes.Visits) &&
         mapBytes(O, "files", Notes.ProjectFiles);
}

Expected<CompilerInvocation> makeInvocation(ArrayRef<std::string> Arguments,
                                            const FileSystemRef &Files,
                                            ParseNotes &Notes) {
  std::vector<const char *> Pointers;
  for (const std::string &Argument : Arguments)
    Pointers.push_back(Argument.c_str());
  ErrorLog Log(Notes, nullptr, nullptr);
  DiagnosticOptions Quiet;
  CreateInvocationOptions Options;
  Options.Diags = CompilerInstance::createDiagnostics(
      *Files, Quiet, &Log, /*ShouldOwnClient=*/false);
  Options.VFS = Files;
  Options.RecoverOnError = true;
  std::unique_ptr<CompilerInvocation> Invocation =
      createInvocation(Pointers, Options);
  if (!Invocation || Invocation->getFrontendOpts().Inputs.size() != 1)
    return llvm::createStringError(
        "Clang rejects its flags" +
        (Notes.Errors.empty() ? "" : ": " + Notes.Errors.front().Message));
  disarm(*Invocation);
  anchorPaths(*Invocation);
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getDiagnosticOpts().ErrorLimit = 0;
  Invocation->getDiagnosticOpts().ShowCarets = false;
  // Clang would go on with its guess at what an unknown name was meant to be.
  Invocation->getLangOpts().SpellChecking = false;
  return *Invocation;
}

bool parse(CompilerInvocation Invocation, FrontendAction &Action,
           const FileSystemRef &Files, ParseNotes &Notes,
           DiagnosticConsumer *Warnings) {
  Invocation.getDiagnosticOpts().IgnoreWarnings = !Warnings;
  CompilerInstance Compiler(
      std::make_shared<CompilerInvocation>(std::move(Invocation)));
  ErrorLog Log(Notes, &Compiler, Warnings);
  Compiler.setVirtualFileSystem(Files);
  Compiler.createDiagnostics(&Log, /*ShouldOwnClient=*/false);
  // After a fatal error, such as a missing header, Clang instantiates nothing.
  Compiler.getDiagnostics().setFatalsAsError(true);
  if (!Action.PrepareToExecute(Compiler) || !Compiler.createTarget() ||
      !Action.BeginSourceFile(Compiler, Compiler.getFrontendOpts().Inputs[0]))
    return false;
  Compiler.getPreprocessor().addPPCallbacks(
      std::make_unique<ProjectFileWatcher>(Compiler.getSourceManager(), Notes));
  RelaxedConstexpr Relaxed(Compiler);
  bool Failed = errorToBool(Action.Execute());
  Action.EndSourceFile();
  return !Failed;
}

} // namespace cudatidy::run
