#include "lib/ir/lower/Unit.h"
#include "lib/cuda/ExecutionSpace.h"
#include "lib/cuda/Functions.h"
#include "lib/cuda/Launch.h"
#include "lib/cuda/PostponedKernels.h"
#include "lib/cuda/ProjectCode.h"
#include "lib/ir/lower/Instantiations.h"
#include "lib/ir/lower/Lowering.h"
#include "clang/AST/Attr.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cudatidy::ir {

ParsedModule::ParsedModule(ASTContext &Context, Extent Wanted)
    : Context(Context), Wanted(Wanted), Mangler(Context.createMangleContext()) {
  HasPerThreadStream = Context.Idents.get("CUDA_API_PER_THREAD_DEFAULT_STREAM")
                           .hasMacroDefinition();
  MayHaveLostLaunches = cuda::mayHaveLostLaunches(Context);
  addRoots();
}

void ParsedModule::lowerPending() {
  for (; !Pending.empty(); Pending.pop_front())
    Pending.front()();
}

Position ParsedModule::position(Place At) const {
  if (!At)
    return {};
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation Location =
      Sources.getFileLoc(SourceLocation::getFromRawEncoding(At));
  auto [File, Offset] = Sources.getDecomposedLoc(Location);
  return {Sources.getFilename(Location), Offset,
          Sources.getLineNumber(File, Offset)};
}

void ParsedModule::addRoots() {
  llvm::MapVector<const FunctionDecl *, SmallVector<const FunctionDecl *>>
      Templates;
  for (const NamedDecl *Named :
       llvm::to_vector(cuda::ProjectCode::of(Context).declarations())) {
    const auto *Found = dyn_cast<FunctionDecl>(Named);
    if (!Found)
      continue;
    if (!cuda::isKernel(*Found)) {
      if (cuda::localDefinition(Found) == Found &&
          (!cuda::runsOnDevice(*Found) ||
           (Found->isExternallyVisible() && !Found->isInlined() &&
            !Found->isTemplateInstantiation())))
        functionFor(*Found);
    } else if (Found->isDependentContext()) {
      if (Found->doesThisDeclarationHaveABody())
        Templates[Found];
    } else if (cuda::localKernel(Found) == Found) {
      const FunctionDecl *Pattern = Found->getTemplateInstantiationPattern();
      Templates[Pattern ? Pattern : Found].push_back(Found);
    }
  }
  for (auto &[Pattern, Instances] : Templates) {
    if (Instances.empty())
      Uninstantiated.emplace_back(cuda::nameOf(Pattern),
                                  placeOf(Pattern->getLocation()));
    for (const FunctionDecl *Kernel : Instances)
      Functions[functionFor(*Kernel)].Omitted =
          "its template has too many instantiations to run them all";
    sortByNovelty(Instances);
  }
  lowerPending();
  for (const auto &[Pattern, Instances] : Templates)
    addKernels(Instances);
}

/// What an instantiation costs shows only once it is made.
void ParsedModule::addKernels(ArrayRef<const FunctionDecl *> Instances) {
  constexpr size_t FewestInstantiations = 4, NodesForTemplate = 24'000;
  size_t Nodes = 0;
  for (auto [Count, Kernel] : llvm::enumerate(Instances)) {
    if (Wanted.MostInstantiations
            ? Count >= *Wanted.MostInstantiations
            : Count >= FewestInstantiations && Nodes >= NodesForTemplate)
      return;
    size_t FirstNew = Functions.size();
    Function &Added = Functions[functionFor(*Kernel)];
    Added.Omitted = "";
    define(Added);
    lowerPending();
    auto Weigh = [&](const Function &Each) {
      if (Each.Body)
        forEachNode(*Each.Body, [&](const Node &) { ++Nodes; });
    };
    Weigh(Added);
    llvm::for_each(llvm::drop_begin(Functions, FirstNew), Weigh);
  }
}

StringRef ParsedModule::symbolOf(const NamedDecl &Declaration) {
  if (Declaration.isInvalidDecl())
    return "";
  if (!Mangler->shouldMangleDeclName(&Declaration))
    return cuda::nameOf(&Declaration);
  SmallString<128> Symbol;
  llvm::raw_svector_ostream Out(Symbol);
  const auto *Callable = dyn_cast<FunctionDecl>(&Declaration);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Declaration))
    Mangler->mangleName(GlobalDecl(Constructor, Ctor_Complete), Out);
  else if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Declaration))
    Mangler->mangleName(GlobalDecl(Destructor, Dtor_Complete), Out);
  else if (Callable && cuda::isKernel(*Callable))
    Mangler->mangleName(GlobalDecl(Callable, KernelReferenceKind::Kernel), Out);
  else
    Mangler->mangleName(GlobalDecl(&Declaration), Out);
  return keep(Symbol);
}

/// The value of a template parameter such as `blockSize` or `NUM_THREADS`.
static int64_t declaredThreads(const FunctionDecl &Kernel) {
  const FunctionTemplateDecl *Template = Kernel.getPrimaryTemplate();
  if (!Template)
    return 0;
  for (auto [Parameter, Argument] :
       llvm::zip(*Template->getTemplateParameters(),
                 Kernel.getTemplateSpecializationArgs()->asArray())) {
    std::string Name = cuda::nameOf(Parameter).lower();
    llvm::erase(Name, '_');
    if (Argument.getKind() == TemplateArgument::Integral &&
        llvm::is_contained({"blocksize", "blockdim", "blockdimx", "ctasize",
                            "threads", "nthreads", "numthreads", "blockthreads",
                            "threadsperblock", "ntx"},
                           StringRef(Name)))
      return std::max<int64_t>(Argument.getAsIntegral().getExtValue(), 0);
  }
  return 0;
}

/// A bound that is defined for each architecture has some other value here.
static bool mayDependOnArchitecture(const Expr &Bound,
                                    const SourceManager &Sources) {
  bool Depends = false;
  cuda::forEachNode(Bound, [&](const Stmt &Node) {
    SourceLocation Defined;
    if (const auto *Reference = dyn_cast<DeclRefExpr>(&Node))
      Defined = Reference->getDecl()->getLocation();
    else if (isa<IntegerLiteral>(Node) &&
             Sources.getFileLoc(Node.getBeginLoc()) !=
                 Sources.getSpellingLoc(Node.getBeginLoc()))
      Defined = Node.getBeginLoc();
    if (Defined.isValid())
      Depends |=
          Sources
              .getBufferData(Sources.getFileID(Sources.getSpellingLoc(Defined)))
              .contains("__CUDA_ARCH__");
  });
  return Depends;
}

static Function::Kind kindOf(const FunctionDecl &Declaration) {
  switch (cuda::executionSpace(Declaration)) {
  case cuda::ExecutionSpace::Host:
    return Function::Host;
  case cuda::ExecutionSpace::Device:
    return Function::Device;
  case cuda::ExecutionSpace::HostAndDevice:
    return Function::Both;
  case cuda::ExecutionSpace::Kernel:
    return Function::Kernel;
  }
  llvm_unreachable("all spaces are handled");
}

unsigned ParsedModule::functionFor(const FunctionDecl &Declaration) {
  auto [Entry, IsNew] =
      Indices.try_emplace(Declaration.getCanonicalDecl(), Functions.size());
  if (!IsNew)
    return Entry->second;
  Function &Added = Functions.emplace_back();
  Added.Unit = this;
  Added.Source =
      Declaration.getDefinition() ? Declaration.getDefinition() : &Declaration;
  Added.Runs = kindOf(*Added.Source);
  Added.At = placeOf(Added.Source->getLocation());
  Added.IsConstructor = isa<CXXConstructorDecl>(Declaration);
  Added.IsInstantiation = Declaration.isTemplateInstantiation();
  SmallString<64> Name;
  llvm::raw_svector_ostream Out(Name);
  Declaration.getNameForDiagnostic(Out, Context.getPrintingPolicy(), false);
  Added.Name = keep(Name);
  Pending.emplace_back([this, &Added] { define(Added); });
  return Functions.size() - 1;
}

void ParsedModule::define(Function &Defined) {
  const FunctionDecl *Declaration = Defined.Source;
  if (Defined.Runs == Function::Kernel && Defined.Omitted.empty() &&
      cuda::localKernel(Declaration) && !cuda::bodyOf(*Declaration))
    Defined.Omitted = "it has errors";
  const FunctionDecl *Definition = nullptr;
  // A library's function gets here by its address, with or without its body.
  bool HasBody = Defined.Omitted.empty() && Declaration->hasBody(Definition) &&
                 !Definition->isInvalidDecl() &&
                 !Definition->isDependentContext() &&
                 !(cuda::isInLibrary(*Definition) && isModelled(*Definition)) &&
                 Definition->getBody();
  Defined.IsExported =
      HasBody && Definition->isExternallyVisible() &&
      !Definition->isImplicit() &&
      !isDiscardableGVALinkage(Context.GetGVALinkageForFunction(Definition));
  if (Defined.IsExported || Defined.Runs == Function::Kernel ||
      (!HasBody && Declaration->isExternallyVisible()))
    Defined.Symbol = symbolOf(*Declaration);
  if (const auto *Bounds = Declaration->getAttr<CUDALaunchBoundsAttr>())
    if (const Expr *Most = Bounds->getMaxThreads();
        Most && !Most->isValueDependent())
      if (auto Threads = Most->getIntegerConstantExpr(Context)) {
        Defined.MostThreads = Threads->getExtValue();
        if (!mayDependOnArchitecture(*Most, Context.getSourceManager()))
          Defined.BoundsAt = placeOf(Bounds->getLocation());
      }
  if (!HasBody)
    return;
  if (Defined.Runs == Function::Kernel)
    Defined.DeclaredThreads = declaredThreads(*Definition);
  if (Defined.Runs == Function::Both && !Wanted.ServesBothSides &&
      cuda::textOf(*Definition).contains("__CUDA_ARCH__"))
    Defined.ShownFor =
        Context.getLangOpts().CUDAIsDevice ? Function::Device : Function::Host;
  Defined.Source = Definition;
  Lowering(*this, Defined).lowerBody(*Definition);
}

/// Clang ignores __managed__ in CUDA, so only the text tells, and a macro may
/// stand for it.
static Space spaceByText(const VarDecl &Declaration, Space Otherwise) {
  ASTContext &Context = Declaration.getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  auto [File, Offset] =
      Sources.getDecomposedExpansionLoc(Declaration.getLocation());
  if (Declaration.getLocation().isMacroID())
    return Space::Unknown;
  StringRef Text =
      Sources.getBufferDataOrNone(File).value_or("").take_front(Offset);
  size_t Start =
      Sources.getDecomposedExpansionLoc(Declaration.getBeginLoc()).second;
  Text = Text.substr(Text.find_last_of(";{}", Start) + 1);
  while (!Text.empty()) {
    if (Text.starts_with("//") || Text.starts_with("#"))
      Text = Text.drop_until([](char C) { return C == '\n'; });
    StringRef Word =
        Text.take_while([](char C) { return isAsciiIdentifierContinue(C); });
    Text = Text.drop_front(std::max<size_t>(Word.size(), 1));
    if (Word == "__managed__")
      return Space::Managed;
    // Not find(), which does not look into a precompiled header.
    if (!Word.empty() && !Word.starts_with("__") &&
        Context.Idents.get(Word).hadMacroDefinition())
      Otherwise = Space::Unknown;
  }
  return Otherwise;
}

static Space spaceOf(const VarDecl &Declaration) {
  if (Declaration.hasAttr<CUDASharedAttr>())
    return Declaration.getType()->isIncompleteArrayType() ? Space::DynamicShared
                                                          : Space::Shared;
  if (Declaration.hasAttr<AnnotateAttr>() &&
      Declaration.getAttr<AnnotateAttr>()->getAnnotation() == "managed")
    return Space::Managed;
  bool OnDevice = llvm::any_of(Declaration.attrs(), [](const Attr *Each) {
    return isa<CUDADeviceAttr, CUDAConstantAttr>(Each) && !Each->isImplicit();
  });
  const auto *Enclosing =
      dyn_cast_or_null<FunctionDecl>(Declaration.getParentFunctionOrMethod());
  if (Enclosing && cuda::runsOnDevice(*Enclosing))
    return Space::Unknown;
  return spaceByText(Declaration, OnDevice ? Space::Device : Space::Host);
}

unsigned ParsedModule::globalFor(const VarDecl &Named) {
  unsigned Index = indexOfGlobal(Named);
  const auto *Owner = dyn_cast<FunctionDecl>(Named.getLexicalDeclContext());
  if (Global &Known = Globals[Index]; Owner &&
                                      Known.Where == Space::DynamicShared &&
                                      Redeclared.insert(&Named).second)
    Known.Declarations.emplace_back(placeOf(Owner->getLocation()),
                                    placeOf(Named.getLocation()));
  return Index;
}

unsigned ParsedModule::indexOfGlobal(const VarDecl &Named) {
  const VarDecl *Defining = Named.getDefinition();
  const VarDecl &Declaration = Defining ? *Defining : Named;
  if (auto Known = Indices.find(Named.getCanonicalDecl());
      Known != Indices.end())
    return Known->second;
  unsigned Index = Globals.size();
  Space Where = spaceOf(Declaration);
  // Functions that declare an extern array alike mean to share it.
  if (Where == Space::DynamicShared)
    Index =
        DynamicArrays
            .try_emplace(Named.getNameAsString() +
                             Named.getType().getCanonicalType().getAsString(),
                         Index)
            .first->second;
  Indices[Named.getCanonicalDecl()] = Index;
  if (Index < Globals.size())
    return Index;

  Global &Added = Globals.emplace_back();
  describe(Added, Declaration);
  Added.Where = Where;
  Added.IsDefined = Defining || Declaration.getActingDefinition();
  Added.IsConstant =
      Context.getBaseElementType(Declaration.getType()).isConstQualified();
  if (Declaration.isExternallyVisible() && !Declaration.isLocalVarDecl() &&
      !isa<DecompositionDecl>(Declaration))
    Added.Symbol = symbolOf(Declaration);
  else if (Declaration.isLocalExternDecl())
    Added.Symbol = Added.Name;
  const Expr *Initial = Declaration.getAnyInitializer();
  if (Initial && Where != Space::Shared && !cuda::isInLibrary(Declaration)) {
    Added.Initializer = static_cast<int32_t>(Functions.size());
    Function &Initializer = Functions.emplace_back();
    Initializer.Unit = this;
    Initializer.Name = Added.Name;
    Initializer.At = Added.At;
    Initializer.Runs = Function::Device; // So that it is never a root.
    Pending.emplace_back([this, &Initializer, &Declaration, Initial] {
      Lowering(*this, Initializer).lowerInitializer(Declaration, *Initial);
    });
  }
  return Index;
}

bool ParsedModule::isSealed(const FieldDecl &Field) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Field.getParent());
  if (!Class || Field.getAccess() != AS_private)
    return false;
  auto [Entry, IsNew] = SealedClasses.try_emplace(Class);
  if (IsNew)
    Entry->second =
        !Class->hasFriends() &&
        llvm::all_of(Class->methods(), [](const CXXMethodDecl *Each) {
          return Each->isDefined() || Each->isImplicit() ||
                 Each->isDefaulted() || Each->isDeleted();
        });
  return Entry->second;
}

} // namespace cudatidy::ir
