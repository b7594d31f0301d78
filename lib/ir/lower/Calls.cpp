#include "lib/cuda/Functions.h"
#include "lib/cuda/Launch.h"
#include "lib/cuda/ProjectCode.h"
#include "lib/ir/lower/Lowering.h"

using namespace clang;

namespace cudatidy::ir {

QualType elementOf(QualType Class, unsigned Position) {
  const auto *Template = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Class.isNull() ? nullptr
                     : Class.getNonReferenceType()->getAsCXXRecordDecl());
  if (!Template || Position >= Template->getTemplateArgs().size() ||
      Template->getTemplateArgs()[Position].getKind() != TemplateArgument::Type)
    return {};
  return Template->getTemplateArgs()[Position].getAsType();
}

Type Lowering::resultOf(const FunctionDecl &Callee) {
  Type Result = Unit.typeOf(Callee.getReturnType());
  return Result.Is == Type::Record ? Type() : Result;
}

const Node *Lowering::functionAddress(const FunctionDecl &Callee) {
  Node &Result = node(Op::Function, PointerType, {});
  Result.Number = Unit.functionFor(Callee);
  Result.Text = Unit.Functions[Result.Number].Name;
  return &Result;
}

/// A record goes by the address of a copy, which the caller destroys.
const Node *Lowering::argument(const Expr &Given, QualType Parameter) {
  bool ByAddress =
      Parameter.isNull() ? Given.isGLValue() : Parameter->isReferenceType();
  return ByAddress || typeOf(Given).Is == Type::Record ? address(Given)
                                                       : read(Given);
}

static bool mayWriteThrough(QualType Parameter) {
  QualType Pointee = Parameter->getPointeeType();
  return !Pointee.isNull() && !Pointee.isConstQualified();
}

/// What the model of a library function needs to know of its types: the size
/// of a tile, of a container's element, or of what the first pointer points to.
static int64_t sizeInType(const FunctionDecl &Callee,
                          const ParsedModule &Unit) {
  if (const auto *Arguments = Callee.getTemplateSpecializationArgs();
      Arguments && Arguments->size() &&
      Arguments->get(0).getKind() == TemplateArgument::Integral)
    return Arguments->get(0).getAsIntegral().getExtValue();
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Callee)) {
    QualType Element =
        elementOf(Unit.Context.getCanonicalTagType(Method->getParent()));
    return Unit.sizeOf(
        Element.isNull() ? Callee.getReturnType()->getPointeeType() : Element);
  }
  return Callee.getNumParams()
             ? Unit.sizeOf(Callee.getParamDecl(0)->getType()->getPointeeType())
             : 0;
}

/// Thrust's vectors have most of their methods in one base.
static std::string modelName(const FunctionDecl &Callee) {
  std::string Name = libraryName(Callee);
  if (StringRef Method = Name; Method.consume_front("thrust::vector_base")) {
    QualType Allocator = elementOf(Callee.getASTContext().getCanonicalTagType(
                                       cast<CXXMethodDecl>(Callee).getParent()),
                                   1);
    bool OnDevice =
        !Allocator.isNull() &&
        cuda::nameOf(Allocator->getAsCXXRecordDecl()) == "device_allocator";
    return ((OnDevice ? "thrust::device_vector" : "thrust::host_vector") +
            Method)
        .str();
  }
  // The threads of a block share a state of this one generator.
  if (llvm::any_of(Callee.parameters(), [](const ParmVarDecl *Each) {
        return cuda::nameOf(Each->getType()->getPointeeCXXRecordDecl()) ==
               "curandStateMtgp32";
      }))
    return "mtgp32_" + Name;
  return Name;
}

/// What the library does for a stream that is a temporary.
static bool forwardsToOwnOperator(const FunctionDecl &Callee) {
  if (!llvm::is_contained({OO_LessLess, OO_GreaterGreater},
                          Callee.getOverloadedOperator()) ||
      !Callee.isInStdNamespace() || Callee.getNumParams() != 2 ||
      !Callee.getParamDecl(0)->getType()->isRValueReferenceType())
    return false;
  const TagDecl *Item =
      Callee.getParamDecl(1)->getType().getNonReferenceType()->getAsTagDecl();
  return Item && !cuda::isInLibrary(*Item);
}

const Node *Lowering::invokeWith(const FunctionDecl &Callee,
                                 ArrayRef<Ref> Operands, const Stmt *From) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  bool HasObject = Method && Method->isImplicitObjectMemberFunction();
  Node *Result = nullptr;
  if (isModelled(Callee)) {
    Result = &library(Unit.keep(modelName(Callee)), resultOf(Callee), Operands,
                      From);
    Result->Number = sizeInType(Callee, Unit);
  } else {
    Nodes All{functionAddress(Callee)};
    All.append(Operands.begin(), Operands.end());
    Result = &node(Op::Call, resultOf(Callee), All, From);
  }
  Result->Extra = HasObject && !Method->isConst();
  for (auto [Index, Parameter] : llvm::enumerate(Callee.parameters()))
    if (Index < 31 && mayWriteThrough(Parameter->getType()))
      Result->Extra |= 1U << (Index + HasObject);
  if (Callee.isVariadic() && Callee.getNumParams() < 31)
    Result->Extra |= ~0U << (Callee.getNumParams() + HasObject);
  if (Unit.typeOf(Callee.getReturnType()).Is == Type::Record)
    Result->Flags |= HasResult;
  if (isa<CXXDestructorDecl>(Callee) && !isa_and_nonnull<CXXDeleteExpr>(From) &&
      !(From && cuda::calleeOf(*From) == &Callee))
    Result->Flags |= Implicit;
  if (!Callee.isNoReturn() &&
      !llvm::is_contained({"__trap", "__assert_fail", "__assertfail"},
                          cuda::nameOf(&Callee)))
    return Result;
  return &node(Op::Stop, {}, {}, From);
}

const Node *Lowering::invoke(const FunctionDecl &Callee, Ref Object,
                             ArrayRef<const Expr *> Arguments, Ref Result,
                             const Expr *From) {
  Nodes Operands;
  if (Object)
    Operands.push_back(Object);
  bool IsModelled = isModelled(Callee);
  for (auto [Index, Given] : llvm::enumerate(Arguments)) {
    QualType Parameter = Index < Callee.getNumParams()
                             ? Callee.getParamDecl(Index)->getType()
                             : QualType();
    // A model gets the value of a scalar that it cannot change. The symbol of
    // cudaMemcpyToSymbol is the exception: it is meant by its address.
    bool ByValue =
        IsModelled && !Parameter.isNull() && Parameter->isReferenceType() &&
        (!mayWriteThrough(Parameter) || Parameter->isRValueReferenceType() ||
         typeOf(*Arguments.front()).Is == Type::Handle ||
         typeOf(*Given).Is == Type::Handle ||
         cuda::nameOf(&Callee) == "cudaLaunchKernelEx") &&
        typeOf(*Given).Is != Type::Record &&
        !cuda::nameOf(&Callee).contains("Symbol");
    // The operator's body, which would read it, is not in sight.
    if (IsModelled && !Parameter.isNull() && Parameter->isReferenceType() &&
        !mayWriteThrough(Parameter) && Given->isLValue() &&
        isPairOfHalves(Given->getType())) {
      Ref Held = temporary(typeOf(*Given));
      Operands.push_back(&sequence(
          {copy(Held, address(*Given), Given->getType(), nullptr, Given),
           Held}));
    } else if (IsModelled || !Parameter.isNull())
      Operands.push_back(ByValue ? read(*Given) : argument(*Given, Parameter));
  }
  if (Type Returned = Unit.typeOf(Callee.getReturnType());
      Returned.Is == Type::Record)
    Operands.push_back(Result ? Result : temporary(Returned));
  return invokeWith(Callee, Operands, From);
}

const Node *Lowering::launch(const CUDAKernelCallExpr &Call) {
  ArrayRef<const Expr *> Configuration = cuda::configurationOf(Call);
  if (Configuration.size() < 4 || Call.getConfig()->containsErrors())
    return broken(Call, {});
  Nodes Operands{read(*Call.getCallee())};
  for (unsigned Index = 0; Index < 4; ++Index)
    Operands.push_back(Index < 2 ? address(*Configuration[Index])
                                 : read(*Configuration[Index]));
  for (const Expr *Given : Call.arguments())
    Operands.push_back(argument(*Given, {}));
  Node &Started = node(Op::Launch, {}, Operands, &Call);
  if (!HasConditionals)
    HasConditionals = Made.Source && cuda::textOf(*Made.Source).contains("#if");
  Started.Number = *HasConditionals;
  return &Started;
}

const Node *Lowering::call(const CallExpr &Call, Ref Result) {
  if (const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(&Call))
    return launch(*Chevrons);
  const FunctionDecl *Callee = Call.getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const Expr *Object = nullptr;
  const auto *Member =
      dyn_cast<MemberExpr>(Call.getCallee()->IgnoreParenImpCasts());
  if (Method && Method->isImplicitObjectMemberFunction())
    Object = isa<CXXOperatorCallExpr>(Call) ? Call.getArg(0)
             : Member                       ? Member->getBase()
                                            : nullptr;
  auto AddressOfObject = [&] {
    return Object->getType()->isPointerType() ? read(*Object)
                                              : address(*Object);
  };
  if (Object && Method->isVirtual() && !(Member && Member->hasQualifier()) &&
      !isModelled(*Method))
    Callee = Method->getDevirtualizedMethod(Object, /*IsAppleKext=*/false);
  if (Callee && forwardsToOwnOperator(*Callee))
    Callee = nullptr;

  if (!Callee) {
    bool IsPlain =
        !Method && !isa<CXXMemberCallExpr>(Call) &&
        !isa<CXXPseudoDestructorExpr>(Call.getCallee()->IgnoreParens());
    Nodes Operands{IsPlain ? read(*Call.getCallee()) : unknown(PointerType)};
    Nodes Parts;
    if (Object)
      Operands.push_back(pinned(AddressOfObject(), Parts));
    for (const Expr *Given : cuda::argumentsOf(Call))
      Operands.push_back(argument(*Given, {}));
    Type Yields = Call.isGLValue() ? PointerType : typeOf(Call);
    bool IsRecord = Yields.Is == Type::Record;
    if (IsRecord)
      Operands.push_back(Result ? Result : temporary(Yields));
    Node &Indirect =
        node(Op::Call, IsRecord ? Type() : Yields, Operands, &Call);
    Indirect.Extra = ~0U;
    if (!Object)
      return &Indirect;
    Parts.push_back(
        dispatch(*Method, ArrayRef(Operands).drop_front(), &Indirect, &Call));
    return &sequence(Parts);
  }

  if (Object && (Method->isTrivial() || isPairOfHalves(Object->getType())) &&
      typeOf(*Object).Is == Type::Record &&
      (Method->isCopyAssignmentOperator() ||
       Method->isMoveAssignmentOperator())) {
    Nodes Parts;
    const Expr &From = *cuda::argumentsOf(Call).front();
    // The copy changes no pointer variable, so one may be read twice.
    auto Stable = [&](Ref Address) {
      return Address->Does == Op::Load && (*Address)[0].Does == Op::Local
                 ? Address
                 : pinned(Address, Parts);
    };
    Ref Source = Stable(address(From)), Target = Stable(AddressOfObject());
    Parts.append(
        {copy(Target, Source, Object->getType(), Object, &From), Target});
    return &sequence(Parts);
  }
  if (!isModelled(*Callee))
    return invoke(*Callee, Object ? AddressOfObject() : nullptr,
                  cuda::argumentsOf(Call), Result, &Call);
  if (Ref Expanded = expand(Call, Object, Result))
    return Expanded;
  Ref Receiver = !Object                              ? nullptr
                 : typeOf(*Object).Is == Type::Handle ? read(*Object)
                                                      : AddressOfObject();
  // The size of a tile is a static member's business.
  if (!Object && Member && Method &&
      typeOf(*Member->getBase()).Is == Type::Handle)
    Receiver = read(*Member->getBase());
  return invoke(*Callee, Receiver, cuda::argumentsOf(Call), Result, &Call);
}

} // namespace cudatidy::ir
