#include "lib/run/job/Pass.h"
#include "checks/UnitCheck.h"
#include "clang-tidy/ClangTidy.h"
#include "clang-tidy/ClangTidyModule.h"
#include "lib/cuda/ProjectCode.h"
#include "lib/run/config/Configuration.h"
#include "lib/run/config/Tidy.h"
#include "lib/run/job/Conversion.h"
#include "lib/run/parse/KernelPostponer.h"
#include "lib/run/precompile/ReadAhead.h"
#include "lib/support/Profile.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;
using namespace clang::tidy;

namespace cudatidy::run {
namespace {

/// Keeps the checks, which come after it, to the project's own code. Where none
/// \p HasMatchers for anything but the unit, nothing is traversed.
class ScopeLimiter : public ASTConsumer {
public:
  ScopeLimiter(CompilerInstance &Compiler, ArrayRef<Layer> Layers,
               const Cache &Store, bool HasMatchers)
      : Compiler(Compiler), Layers(Layers), Store(Store),
        HasMatchers(HasMatchers) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    std::vector<Decl *> Scope = loadProjectDecls(Layers, Store, Compiler);
    llvm::append_range(Scope, parsedProjectDecls(Context));
    Context.setTraversalScope(HasMatchers ? Scope : std::vector<Decl *>());
    cuda::ProjectCode::of(Context).limitTo(std::move(Scope));
  }

private:
  CompilerInstance &Compiler;
  ArrayRef<Layer> Layers;
  const Cache &Store;
  bool HasMatchers;
};

/// Spares the checks a parse that has to be repeated.
class CheckingConsumer : public MultiplexConsumer {
public:
  CheckingConsumer(std::vector<std::unique_ptr<ASTConsumer>> Consumers,
                   const PassResult &Result)
      : MultiplexConsumer(std::move(Consumers)), Result(Result) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    Phase Timed("checking");
    if (Result.Notes.Early.madeNoDifference() && !Result.MissedLibraryBody)
      MultiplexConsumer::HandleTranslationUnit(Context);
  }

private:
  const PassResult &Result;
};

class CheckAction : public ASTFrontendAction {
public:
  CheckAction(const PassRequest &Request, const Cache &Store,
              ClangTidyContext &Context, PassResult &Result)
      : Request(Request), Store(Store), Checks(Context), Result(Result) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    Preprocessor &Macros = Compiler.getPreprocessor();
    const PPCallbacks *Earlier = Macros.getPPCallbacks();
    std::unique_ptr<ASTConsumer> Checker =
        Checks.createASTConsumer(Compiler, File);
    // A check that watches the preprocessor would miss what is precompiled. The
    // caller answers a failure by parsing without layers.
    if (Macros.getPPCallbacks() != Earlier && !Request.Start.Layers.empty())
      return nullptr;
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    if (Request.Kept) {
      bool HasMatchers =
          !llvm::all_of(Checks.getCheckNames(), checks::UnitCheck::exists);
      readOnAfter(Request.LastCovered, Macros);
      Macros.addPPCallbacks(watchEarlyLibraries(Compiler, Result.Notes.Early));
      Consumers.push_back(std::make_unique<LibraryBodySkipper>(
          *Request.Kept, Result.MissedLibraryBody));
      Consumers.push_back(std::make_unique<ScopeLimiter>(
          Compiler, Request.Start.Layers, Store, HasMatchers));
      if (!HasMatchers)
        Consumers.push_back(std::make_unique<KernelPostponer>());
    }
    Consumers.push_back(std::move(Checker));
    Consumers.push_back(
        makeEngineReader(Request.Engine, Request.Module, Result.Facts));
    return std::make_unique<CheckingConsumer>(std::move(Consumers), Result);
  }

private:
  const PassRequest &Request;
  const Cache &Store;
  ClangTidyASTConsumerFactory Checks;
  PassResult &Result;
};

} // namespace

Expected<PassResult>
runPass(const PassRequest &Request,
        const IntrusiveRefCntPtr<RecordingFileSystem> &Files,
        const Cache &Store) {
  Phase Timed(Request.Invocation.getLangOpts().CUDAIsDevice
                  ? "parsing for a device"
                  : "parsing for the host",
              Request.Invocation.getFrontendOpts().Inputs[0].getFile());
  Tidy Checking(Request.GlobalOptions, Request.Options);
  PassResult Result;
  Result.Notes = Request.Start.Notes;
  CompilerInvocation Invocation = Request.Invocation;
  startFrom(Request.Start.Layers, Store, Invocation);
  CheckAction Action(Request, Store, Checking.Context, Result);
  if (!parse(std::move(Invocation), Action, Files, Result.Notes,
             wantsCompilerWarnings(Request.Options) ? &Checking.Collected
                                                    : nullptr))
    return llvm::createStringError(Result.Notes.Errors.empty()
                                       ? "Clang could not start"
                                       : Result.Notes.Errors.back().Message);

  Result.Findings =
      toFindings(Checking.Collected.take(), *Files, Result.Facts.Witnesses);
  for (const report::Finding &Each : Result.Findings)
    if (Each.Check == "clang-tidy-config")
      return llvm::createStringError("broken configuration: " + Each.Message);
  return Result;
}

} // namespace cudatidy::run
