#include "lib/run/precompile/Layer.h"
#include "lib/run/precompile/LayerLeaks.h"
#include "lib/run/precompile/ReadAhead.h"
#include "lib/support/Digest.h"
#include "lib/support/File.h"
#include "lib/support/Profile.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTReader.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;

namespace cudatidy::run {
namespace {

/// Nothing lies beside a layer's source for an #include "..." to find.
constexpr llvm::StringLiteral SourceFolder = "/<leading directives>/";

/// Saves reading a layer through on every use.
std::string stampOf(StringRef Path) {
  llvm::sys::fs::file_status Status;
  if (llvm::sys::fs::status(Path, Status))
    return "";
  return Digest()
      .add(Status.getUniqueID().getFile())
      .add(Status.getSize())
      .add(Status.getLastModificationTime().time_since_epoch().count())
      .str();
}

class HeaderNameCollector : public PPCallbacks {
public:
  explicit HeaderNameCollector(std::set<std::string> &Names) : Names(Names) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange, OptionalFileEntryRef, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    Names.insert(Name.str());
  }
  void HasInclude(SourceLocation, StringRef Name, bool, OptionalFileEntryRef,
                  SrcMgr::CharacteristicKind) override {
    Names.insert(Name.str());
  }

private:
  std::set<std::string> &Names;
};

class LayerWriter : public PCHGenerator {
public:
  LayerWriter(CompilerInstance &Compiler, std::shared_ptr<PCHBuffer> Buffer,
              Layer &Result)
      : PCHGenerator(Compiler.getPreprocessor(), Compiler.getModuleCache(),
                     /*OutputFile=*/"", /*isysroot=*/"", std::move(Buffer),
                     Compiler.getCodeGenOpts(), /*Extensions=*/{},
                     /*AllowASTWithErrors=*/true, /*IncludeTimestamps=*/false),
        Compiler(Compiler), Result(Result) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    // Every user would load these, only for the sake of diagnostics.
    Sema &State = Compiler.getSema();
    State.DeclsToCheckForDeferredDiags.clear();
    auto &Unused = State.UnusedFileScopedDecls;
    Unused.erase(Unused.begin(nullptr, /*LocalOnly=*/true), Unused.end());
    std::vector<Decl *> Own = parsedProjectDecls(Context);
    // Once loaded, the last entry of locations seems longer than it is, and
    // Clang would not find the end of a macro's expansion there.
    SourceManager &Sources = Context.getSourceManager();
    SourceLocation Start =
        Sources.getLocForStartOfFile(Sources.getMainFileID());
    Sources.createExpansionLoc(Start, Start, Start, /*Length=*/1);
    PCHGenerator::HandleTranslationUnit(Context);
    if (!isComplete())
      return;
    for (const Decl *Each : Own)
      Result.ProjectDecls.push_back(getWriter().getDeclID(Each).getRawValue());
    Result.Counter = Compiler.getPreprocessor().getCounterValue();
  }

private:
  CompilerInstance &Compiler;
  Layer &Result;
};

class LayerAction : public ASTFrontendAction {
public:
  LayerAction(const LayerSource &Source, LibraryBodies Kept, BuiltLayer &Built,
              EarlyLibraries &Early)
      : Source(Source), Kept(Kept), Built(Built), Early(Early) {}

  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }
  bool hasASTFileSupport() const override { return false; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<HeaderNameCollector>(Built.HeaderNames));
    auto Watcher = std::make_unique<LayerLeaks>(Compiler.getPreprocessor());
    Leaks = Watcher.get();
    Compiler.getPreprocessor().addPPCallbacks(std::move(Watcher));
    resume(Source.Resume, Compiler.getPreprocessor());
    Compiler.getPreprocessor().addPPCallbacks(
        (Source.IsEarly ? recordEarlyLibraries : watchEarlyLibraries)(Compiler,
                                                                      Early));
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(std::make_unique<LibraryBodySkipper>(Kept, Missed));
    Consumers.push_back(
        std::make_unique<LayerWriter>(Compiler, Buffer, Built.Result));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

  void EndSourceFileAction() override {
    Built.EndsInMidAir = Leaks->any(getCompilerInstance().getSema());
  }

  const PCHBuffer &output() const { return *Buffer; }

private:
  const LayerSource &Source;
  LibraryBodies Kept;
  BuiltLayer &Built;
  EarlyLibraries &Early;
  const LayerLeaks *Leaks = nullptr;
  /// Instantiations wait for the file that uses the layer, and are judged
  /// there.
  bool Missed = false;
  std::shared_ptr<PCHBuffer> Buffer = std::make_shared<PCHBuffer>();
};

} // namespace

bool Layer::isIntact(const Cache &Store) const {
  std::string Path = path(Store);
  Cache::markUsed(Path);
  if (stampOf(Path) == Stamp)
    return true;
  auto File = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  return File && cudatidy::Digest::of((*File)->getBuffer()) == Digest;
}

bool isLayerSource(StringRef File) { return File.starts_with(SourceFolder); }

void startFrom(ArrayRef<Layer> Layers, const Cache &Store,
               CompilerInvocation &Invocation) {
  if (Layers.empty())
    return;
  PreprocessorOptions &Options = Invocation.getPreprocessorOpts();
  Options.ImplicitPCHInclude = Layers.back().path(Store);
  Options.AllowPCHWithCompilerErrors = true;
  // Clang goes by modification times; we have compared the contents.
  Options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  // Only the validator would restore this.
  Options.InitialCounterValue = Layers.back().Counter;
  // These are in the lowest layer.
  Options.Macros.clear();
  Options.Includes.clear();
  Options.MacroIncludes.clear();
}

std::optional<BuiltLayer>
buildLayer(CompilerInvocation Invocation, ArrayRef<Layer> Below,
           const LayerSource &Source, LibraryBodies Kept,
           const FileSystemRef &Files, const Cache &Store, ParseNotes &Notes) {
  Phase Timed("precompiling");
  std::string Name = (SourceFolder + Twine(Below.size())).str();
  FrontendOptions &Frontend = Invocation.getFrontendOpts();
  Frontend.Inputs = {FrontendInputFile(Name, Frontend.Inputs[0].getKind())};
  Frontend.ProgramAction = frontend::GeneratePCH;
  Invocation.getLangOpts().CompilingPCH = true;
  Invocation.getPreprocessorOpts().WriteCommentListToPCH = false;
  Invocation.getPreprocessorOpts().addRemappedFile(
      Name, llvm::MemoryBuffer::getMemBufferCopy(Source.Text, Name).release());
  startFrom(Below, Store, Invocation);

  BuiltLayer Built;
  LayerAction Action(Source, Kept, Built, Notes.Early);
  if (!parse(std::move(Invocation), Action, Files, Notes) ||
      !Action.output().IsComplete)
    return std::nullopt;
  for (CompilerError &Each : Notes.Errors) {
    if (!isLayerSource(Each.File))
      continue;
    Built.EndsInMidAir |= Each.MissingHeader.empty();
    Each.File.clear();
  }

  StringRef Bytes(Action.output().Data.data(), Action.output().Data.size());
  Built.Result.Digest = Digest::of(Bytes);
  if (errorToBool(writeFile(Built.Result.path(Store),
                            [&](raw_ostream &Out) { Out << Bytes; })))
    return std::nullopt;
  Built.Result.Stamp = stampOf(Built.Result.path(Store));
  return Built;
}

std::vector<Decl *> loadProjectDecls(ArrayRef<Layer> Layers, const Cache &Store,
                                     CompilerInstance &Compiler) {
  std::vector<Decl *> Found;
  for (const Layer &Each : Layers) {
    ASTReader &Reader = *Compiler.getASTReader();
    serialization::ModuleFile &File =
        *Reader.getModuleManager().lookupByFileName(Each.path(Store));
    for (uint64_t Id : Each.ProjectDecls)
      Found.push_back(
          Reader.GetLocalDecl(File, LocalDeclID::get(Reader, File, Id)));
  }
  return Found;
}

} // namespace cudatidy::run
