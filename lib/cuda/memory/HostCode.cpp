#include "lib/cuda/memory/HostCode.h"
#include "lib/cuda/ExecutionSpace.h"
#include "lib/cuda/Specializations.h"
#include "lib/cuda/memory/PerUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudatidy::cuda {

constexpr unsigned MaxChainLength = 3;
constexpr unsigned MaxChains = 32;

const CallChain *enterCall(const FunctionDecl &Callee, const Expr &Call,
                           const CallChain *Outer) {
  return new (Callee.getASTContext()) CallChain{&Callee, &Call, Outer};
}

const FunctionDecl *calleeOf(const Stmt &Call) {
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Call))
    return Construction->getConstructor();
  const auto *Plain = dyn_cast<CallExpr>(&Call);
  return Plain ? Plain->getDirectCallee() : nullptr;
}

ArrayRef<const Expr *> argumentsOf(const Expr &Call) {
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Call))
    return {Construction->getArgs(), Construction->getNumArgs()};
  const auto *Plain = dyn_cast<CallExpr>(&Call);
  if (!Plain)
    return {};
  ArrayRef<const Expr *> All(Plain->getArgs(), Plain->getNumArgs());
  bool HasObject = isa<CXXOperatorCallExpr>(Plain) &&
                   isa_and_nonnull<CXXMethodDecl>(Plain->getDirectCallee());
  return All.drop_front(HasObject);
}

const FunctionDecl *localDefinition(const FunctionDecl *Function) {
  const FunctionDecl *Definition = nullptr;
  if (!Function || !Function->hasBody(Definition) ||
      Definition->isDependentContext() || Definition->isInvalidDecl() ||
      Definition->isImplicit() || isInLibrary(*Definition))
    return nullptr;
  return Definition->getBody() ? Definition : nullptr;
}

const FunctionDecl *localCallee(const Stmt &Call) {
  const FunctionDecl *Callee = calleeOf(Call);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  return Method && Method->isVirtual() ? nullptr : localDefinition(Callee);
}

StringRef textOf(const FunctionDecl &Definition) {
  const SourceManager &Sources = Definition.getASTContext().getSourceManager();
  return Lexer::getSourceText(
      Sources.getExpansionRange(Definition.getSourceRange()), Sources,
      Definition.getLangOpts());
}

void forEachNode(const Stmt &Root,
                 llvm::function_ref<void(const Stmt &)> Visit) {
  SmallVector<const Stmt *, 32> Pending{&Root};
  while (!Pending.empty()) {
    const Stmt *Node = Pending.pop_back_val();
    Visit(*Node);
    const auto *Lambda = dyn_cast<LambdaExpr>(Node);
    size_t First = Pending.size();
    for (const Stmt *Child : Node->children())
      if (Child && !(Lambda && Child == Lambda->getBody()))
        Pending.push_back(Child);
    std::reverse(Pending.begin() + First, Pending.end());
  }
}

void forEachNode(const FunctionDecl &Function,
                 llvm::function_ref<void(const Stmt &)> Visit) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      if (const Expr *Value = Initializer->getInit())
        forEachNode(*Value, Visit);
  if (const Stmt *Body = Function.getBody())
    forEachNode(*Body, Visit);
}

HostCode::HostCode(ASTContext &Context) {
  for (const NamedDecl *Each : ProjectCode::of(Context).declarations()) {
    const auto *Variable = dyn_cast<VarDecl>(Each);
    if (Variable && Variable->isFileVarDecl() && !Variable->isTemplated())
      Globals.push_back(Variable);
    const auto *Function = dyn_cast<FunctionDecl>(Each);
    if (Function && Function->doesThisDeclarationHaveABody())
      add(*Function);
  }
}

const HostCode &HostCode::of(ASTContext &Context) {
  return perUnit<HostCode>(Context);
}

void HostCode::add(const FunctionDecl &Function) {
  if (const FunctionTemplateDecl *Generic =
          Function.getDescribedFunctionTemplate()) {
    for (const FunctionDecl *Instance : specializationsOf(*Generic))
      add(*Instance);
    return;
  }
  ExecutionSpace Space = executionSpace(Function);
  if (Space == ExecutionSpace::Device || Space == ExecutionSpace::Kernel ||
      Calls.contains(&Function) || localDefinition(&Function) != &Function)
    return;
  SmallVector<const Expr *, 0> Made;
  SmallVector<const FunctionDecl *> Nested;
  forEachNode(Function, [&](const Stmt &Node) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(&Node))
      Nested.push_back(Lambda->getCallOperator());
    if (!isa<CallExpr, CXXConstructExpr>(Node))
      return;
    Made.push_back(cast<Expr>(&Node));
    if (const FunctionDecl *Callee = localDefinition(calleeOf(Node));
        Callee && !isKernel(*Callee)) {
      Callers[Callee].push_back({Made.back(), &Function});
      if (Callee->getParentFunctionOrMethod()) // A member of a local class.
        Nested.push_back(Callee);
    }
  });
  Calls[&Function] = std::move(Made);
  for (const FunctionDecl *Inner : Nested)
    add(*Inner);
}

ArrayRef<HostCode::CallSite>
HostCode::callersOf(const FunctionDecl &Function) const {
  auto Found = Callers.find(localDefinition(&Function));
  return Found == Callers.end() ? ArrayRef<CallSite>() : Found->second;
}

SmallVector<const CallChain *>
HostCode::chainsInto(const FunctionDecl &Function) const {
  return chainsInto(Function, MaxChainLength);
}

SmallVector<const CallChain *>
HostCode::chainsInto(const FunctionDecl &Function, unsigned Depth) const {
  bool TakesValues =
      Function.getNumParams() > 0 || Function.getParentFunctionOrMethod();
  if (Depth == 0 || !TakesValues || callersOf(Function).empty())
    return {nullptr};
  SmallVector<const CallChain *> Chains;
  for (const CallSite &Site : callersOf(Function)) {
    for (const CallChain *Outer : chainsInto(*Site.Caller, Depth - 1))
      Chains.push_back(
          enterCall(*localDefinition(&Function), *Site.Call, Outer));
    if (Chains.size() >= MaxChains)
      break;
  }
  return Chains;
}

} // namespace cudatidy::cuda
