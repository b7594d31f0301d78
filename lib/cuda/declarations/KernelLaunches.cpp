#include "lib/cuda/declarations/KernelLaunches.h"
#include "lib/cuda/ExecutionSpace.h"
#include "lib/cuda/ProjectCode.h"
#include "lib/cuda/declarations/Declarations.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudatidy::cuda {
namespace {

/// Stops at the first mention of the kernel that cannot be rewritten.
class LaunchFinder : public ConstDynamicRecursiveASTVisitor {
public:
  LaunchFinder(const FunctionDecl &Kernel, SourceText &Source)
      : Kernel(Kernel), Source(Source) {
    for (const FunctionDecl *Declaration : Kernel.redecls())
      Explained.insert(Source.sources().getFileLoc(Declaration->getLocation()));
  }

  bool TraverseDecl(const Decl *Declaration) override {
    if (!Declaration || isInLibrary(*Declaration))
      return true;
    const auto *Function = dyn_cast<FunctionDecl>(Declaration);
    llvm::SaveAndRestore Scope(Caller, Caller ? Caller : Function);
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(Declaration);
  }

  bool VisitVarDecl(const VarDecl *Variable) override {
    if (Variable->hasExternalStorage() && !(Caller && isKernel(*Caller)) &&
        isDeclaredShared(*Variable))
      Result.HelpersUseDynamicMemory = true;
    return true;
  }

  bool VisitCUDAKernelCallExpr(const CUDAKernelCallExpr *Call) override {
    const Expr *Callee = Call->getCallee()->IgnoreParenImpCasts();
    if (!namesKernel(*Callee))
      return true;
    std::optional<Launch> Parts = Launch::of(*Call);
    if (!Parts || !Caller || !Parts->Grid || !Parts->Block)
      return false;
    WrittenLaunch Written{
        *Parts, Caller, {}, textOf(Parts->Block), textOf(Parts->SharedBytes)};
    if (const auto *Name = dyn_cast<DeclRefExpr>(Callee))
      Written.TemplateArguments = Name->template_arguments();
    else
      Written.TemplateArguments =
          cast<OverloadExpr>(Callee)->template_arguments();
    Tokens Grid = textOf(Parts->Grid);
    Tokens Last =
        Parts->SharedBytes ? Written.SharedBytesText : Written.BlockText;
    const RawToken *Name = Source.tokenAt(Callee->getExprLoc());
    if (!Name || Grid.empty() || !Grid.front().previous().is("<<<") ||
        Written.BlockText.empty() || Last.empty() ||
        !Last.back().next().is(Parts->Stream ? "," : ">>>"))
      return false;
    Callees.insert(Callee);
    Explained.insert(Name->Location);
    Result.Launches.push_back(Written);
    return true;
  }

  bool VisitExpr(const Expr *Value) override {
    return !namesKernel(*Value) || Callees.contains(Value);
  }

  /// Whether the AST accounts for each time that \p File names the kernel.
  bool explainsText(FileID File) {
    return llvm::all_of(Source.tokensOf(File), [&](const RawToken &Token) {
      return !Token.is(Kernel.getName()) || Explained.contains(Token.Location);
    });
  }

  KernelLaunches Result;

private:
  Tokens textOf(const Expr *Value) {
    return Value ? Source.tokensOf(Value->getSourceRange()) : Tokens();
  }

  bool isTheKernel(const NamedDecl *Named) const {
    const FunctionDecl *Function = Named->getUnderlyingDecl()->getAsFunction();
    if (Function && Function->getPrimaryTemplate())
      Function = Function->getPrimaryTemplate()->getTemplatedDecl();
    return Function &&
           Function->getCanonicalDecl() == Kernel.getCanonicalDecl();
  }

  bool namesKernel(const Expr &Value) const {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&Value))
      return isTheKernel(Name->getDecl());
    const auto *Set = dyn_cast<OverloadExpr>(&Value);
    return Set && llvm::any_of(Set->decls(), [&](const NamedDecl *Named) {
             return isTheKernel(Named);
           });
  }

  const FunctionDecl &Kernel;
  SourceText &Source;
  const FunctionDecl *Caller = nullptr;
  llvm::DenseSet<const Expr *> Callees;
  llvm::DenseSet<SourceLocation> Explained;
};

} // namespace

std::optional<KernelLaunches> KernelLaunches::of(const FunctionDecl &Kernel,
                                                 SourceText &Source) {
  const SourceManager &Sources = Source.sources();
  LaunchFinder Finder(Kernel, Source);
  if (!Kernel.getIdentifier() ||
      !ProjectCode::of(Source.context()).traverse(Finder) ||
      !Finder.explainsText(Sources.getMainFileID()) ||
      !Finder.explainsText(
          Sources.getFileID(Sources.getFileLoc(Kernel.getLocation()))))
    return std::nullopt;
  return std::move(Finder.Result);
}

bool isPrivateToUnit(const FunctionDecl &Kernel) {
  const SourceManager &Sources = Kernel.getASTContext().getSourceManager();
  // Other files can use a template only through an explicit instantiation,
  // and that is one of the mentions for which launches are not listed.
  return (!Kernel.isExternallyVisible() ||
          Kernel.getDescribedFunctionTemplate()) &&
         llvm::all_of(Kernel.redecls(), [&](const FunctionDecl *Declaration) {
           return Sources.isInMainFile(Declaration->getLocation());
         });
}

} // namespace cudatidy::cuda
