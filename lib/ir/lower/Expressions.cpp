#include "lib/cuda/Functions.h"
#include "lib/cuda/ProjectCode.h"
#include "lib/ir/Arithmetic.h"
#include "lib/ir/lower/Lowering.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cudatidy::ir {

static Operator operatorOf(BinaryOperatorKind Kind) {
  if (BinaryOperator::isCompoundAssignmentOp(Kind))
    Kind = BinaryOperator::getOpForCompoundAssignment(Kind);
  static constexpr std::pair<BinaryOperatorKind, Operator> Table[] = {
      {BO_Add, Operator::Add},        {BO_Sub, Operator::Subtract},
      {BO_Mul, Operator::Multiply},   {BO_Div, Operator::Divide},
      {BO_Rem, Operator::Remainder},  {BO_Shl, Operator::ShiftLeft},
      {BO_Shr, Operator::ShiftRight}, {BO_And, Operator::And},
      {BO_Or, Operator::Or},          {BO_Xor, Operator::Xor},
      {BO_EQ, Operator::Equal},       {BO_NE, Operator::NotEqual},
      {BO_LT, Operator::Less},        {BO_LE, Operator::LessEqual},
      {BO_GT, Operator::Greater},     {BO_GE, Operator::GreaterEqual}};
  for (auto [Written, Does] : Table)
    if (Written == Kind)
      return Does;
  llvm_unreachable("the callers handle the other operators");
}

/// Without the nodes that only pass on their operand.
const Expr &Lowering::unwrapped(const Expr &Given) {
  const Expr *Inner = Given.IgnoreParens();
  const Expr *Next = nullptr;
  if (const auto *Full = dyn_cast<FullExpr>(Inner))
    Next = Full->getSubExpr();
  else if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Inner))
    Next = Default->getExpr();
  else if (const auto *Initial = dyn_cast<CXXDefaultInitExpr>(Inner))
    Next = Initial->getExpr();
  else if (const auto *Argument = dyn_cast<SubstNonTypeTemplateParmExpr>(Inner))
    Next = Argument->getReplacement();
  else if (const auto *Bind = dyn_cast<CXXBindTemporaryExpr>(Inner))
    Next = Bind->getSubExpr();
  else if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(Inner))
    Next = Rewritten->getSemanticForm();
  else if (const auto *List = dyn_cast<InitListExpr>(Inner))
    Next = List->isSemanticForm() && !List->containsErrors() &&
                   List->isTransparent()
               ? List->getInit(0)
               : nullptr;
  else if (const auto *Cast = dyn_cast<CastExpr>(Inner))
    Next = llvm::is_contained({CK_NoOp, CK_ConstructorConversion,
                               CK_UserDefinedConversion,
                               CK_AddressSpaceConversion},
                              Cast->getCastKind())
               ? Cast->getSubExpr()
               : nullptr;
  return Next ? unwrapped(*Next) : *Inner;
}

static bool isBroken(const Expr &Given) {
  return Given.getType().isNull() || Given.isInstantiationDependent() ||
         Given.containsErrors();
}

const Node *Lowering::self() { return This ? This : unknown(PointerType); }

int64_t Lowering::strideOf(QualType Pointer) {
  QualType Pointee = Pointer->getPointeeType();
  if (Pointee.isNull())
    Pointee = elementOf(Pointer);
  if (!Pointee.isNull() && Pointer->isRecordType() &&
      cuda::nameOf(Pointer->getAsRecordDecl()) != "device_ptr")
    Pointee = Pointee->getPointeeType();
  return !Pointee.isNull() && Pointee->isVoidType() ? 1 : Unit.sizeOf(Pointee);
}

/// Whether a constant has a sizeof in it that no division takes out again.
static bool countsBytes(const Stmt &Constant, unsigned Depth = 0) {
  constexpr unsigned MostNames = 4;
  if (isa<UnaryExprOrTypeTraitExpr, OffsetOfExpr>(Constant))
    return true;
  if (const auto *Quotient = dyn_cast<BinaryOperator>(&Constant);
      Quotient && Quotient->getOpcode() == BO_Div)
    return countsBytes(*Quotient->getLHS(), Depth) &&
           !countsBytes(*Quotient->getRHS(), Depth);
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Constant)) {
    const Expr *Initial = nullptr;
    if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
      Initial = Variable->getAnyInitializer();
    else if (const auto *Item = dyn_cast<EnumConstantDecl>(Name->getDecl()))
      Initial = Item->getInitExpr();
    return Initial && Depth < MostNames && countsBytes(*Initial, Depth + 1);
  }
  return llvm::any_of(Constant.children(), [&](const Stmt *Part) {
    return Part && countsBytes(*Part, Depth);
  });
}

/// Null if Clang cannot tell the value.
const Node *Lowering::folded(const Expr &Given) {
  Expr::EvalResult Result;
  Type Of = typeOf(Given);
  if (!Given.EvaluateAsRValue(Result, Context) || Result.HasSideEffects)
    return nullptr;
  Node &Number = node(Op::Constant, Of, {}, &Given);
  if (Result.Val.isInt() && Of.isInteger()) {
    Number.Number = wrap(Result.Val.getInt().extOrTrunc(64).getZExtValue(), Of);
  } else if (Result.Val.isFloat()) {
    llvm::APFloat Real = Result.Val.getFloat();
    bool Inexact = false;
    Real.convert(llvm::APFloat::IEEEdouble(),
                 llvm::APFloat::rmNearestTiesToEven, &Inexact);
    Number.Number = fromDouble(Real.convertToDouble());
  } else {
    return nullptr;
  }
  // PyTorch takes a device or a type of element in the same place.
  if (cuda::nameOf(Given.getType()->getAsEnumDecl()) == "DeviceType")
    Number.Text = "DeviceType";
  if (Of.isInteger() && countsBytes(Given))
    Number.Flags |= IsSizeof;
  return &Number;
}

/// threadIdx.x and its kin are properties in Clang's header, members in others.
const Node *Lowering::builtinVariable(const Expr &Given) {
  const Expr *Base = nullptr;
  StringRef Axis;
  const Expr *Written = &Given;
  if (const auto *Pseudo = dyn_cast<PseudoObjectExpr>(Written))
    Written = Pseudo->getSyntacticForm()->IgnoreParens();
  if (const auto *Field = dyn_cast<MemberExpr>(Written)) {
    Base = Field->getBase();
    Axis = cuda::nameOf(Field->getMemberDecl());
  } else if (const auto *Property = dyn_cast<MSPropertyRefExpr>(Written)) {
    Base = Property->getBaseExpr();
    Axis = cuda::nameOf(Property->getPropertyDecl());
  }
  if (const auto *Opaque = dyn_cast_or_null<OpaqueValueExpr>(Base))
    Base = Opaque->getSourceExpr();
  const auto *Name =
      Base ? dyn_cast<DeclRefExpr>(Base->IgnoreParenImpCasts()) : nullptr;
  if (!Name || Axis.size() != 1 || Axis[0] < 'x' || Axis[0] > 'z')
    return nullptr;
  std::optional<BuiltinVariable> Which = builtinNamed(*Name);
  if (!Which)
    return nullptr;
  Node &Result = node(Op::Builtin, UnsignedType, {}, &Given);
  Result.Number = 3 * *Which + (Axis[0] - 'x');
  return &Result;
}

std::optional<BuiltinVariable> builtinNamed(const Expr &Given) {
  const auto *Name = dyn_cast<DeclRefExpr>(Given.IgnoreParenImpCasts());
  if (!Name || !Name->getDecl()
                    ->getDeclContext()
                    ->getRedeclContext()
                    ->isTranslationUnit())
    return std::nullopt;
  return llvm::StringSwitch<std::optional<BuiltinVariable>>(
             cuda::nameOf(Name->getDecl()))
      .Case("threadIdx", ThreadIdx)
      .Case("blockIdx", BlockIdx)
      .Case("blockDim", BlockDim)
      .Case("gridDim", GridDim)
      .Default(std::nullopt);
}

/// Such as std::endl, which must not count as a callback that may do anything.
static bool isManipulator(const FunctionDecl &Function) {
  return Function.isInStdNamespace() && Function.getNumParams() == 1 &&
         llvm::is_contained(
             {"basic_ostream", "basic_istream", "ios_base"},
             cuda::nameOf(Function.getReturnType()->getPointeeCXXRecordDecl()));
}

const Node *Lowering::variable(const DeclRefExpr &Name) {
  const ValueDecl *Named = Name.getDecl();
  if (Ref Known = Addresses.lookup(Named))
    return Known;
  if (const auto *Callee = dyn_cast<FunctionDecl>(Named))
    return isManipulator(*Callee) ? unknown(PointerType)
                                  : functionAddress(*Callee);
  if (const auto *Binding = dyn_cast<BindingDecl>(Named))
    return Binding->getBinding() ? address(*Binding->getBinding())
                                 : unknown(PointerType);
  const auto *Declaration = dyn_cast<VarDecl>(Named);
  if (!Declaration || Declaration->isInvalidDecl())
    return unknown(PointerType);
  // A constant of the function around a lambda needs no capture.
  if (Declaration->hasLocalStorage())
    return Declaration->getInit() && Name.isNonOdrUse() &&
                   !Declaration->getType()->isReferenceType()
               ? materialize(*Declaration->getInit(), false)
               : unknown(PointerType);
  Node &Result = node(Op::Global, PointerType, {}, &Name);
  Result.Number = Unit.globalFor(*Declaration);
  Result.Text = cuda::nameOf(Declaration);
  return Declaration->getType()->isReferenceType() ? load(&Result, PointerType)
                                                   : &Result;
}

const Node *Lowering::memberAddress(const MemberExpr &Member) {
  const auto *Field = dyn_cast<FieldDecl>(Member.getMemberDecl());
  if (!Field) {
    const auto *Static = dyn_cast<VarDecl>(Member.getMemberDecl());
    if (!Static)
      return unknown(PointerType);
    Node &Result = node(Op::Global, PointerType, {}, &Member);
    Result.Number = Unit.globalFor(*Static);
    Result.Text = cuda::nameOf(Static);
    return &Result;
  }
  const Expr &Base = *Member.getBase();
  Ref Held = member(Member.isArrow() ? read(Base) : address(Base), *Field);
  return Field->getType()->isReferenceType() ? load(Held, PointerType) : Held;
}

const Node *Lowering::baseAddress(Ref Derived, const CastExpr &Cast) {
  bool IsDown = Cast.getCastKind() == CK_BaseToDerived;
  QualType From = IsDown ? Cast.getType() : Cast.getSubExpr()->getType();
  const CXXRecordDecl *Class = From->isPointerType()
                                   ? From->getPointeeCXXRecordDecl()
                                   : From->getAsCXXRecordDecl();
  int64_t Offset = 0;
  for (const CXXBaseSpecifier *Base : Cast.path()) {
    if (Base->isVirtual())
      return &sequence({&node(Op::Unknown, {}, Derived), unknown(PointerType)});
    Offset += offsetOfBase(Class, Base->getType());
    Class = Base->getType()->getAsCXXRecordDecl();
  }
  return member(Derived, IsDown ? -Offset : Offset);
}

const Node *Lowering::conditional(const AbstractConditionalOperator &Choice,
                                  llvm::function_ref<Ref(const Expr &)> Arm) {
  Nodes Parts;
  if (const auto *Short = dyn_cast<BinaryConditionalOperator>(&Choice)) {
    const Expr &Common = *Short->getCommon();
    Bound[Short->getOpaqueValue()] =
        pinned(Common.isGLValue() ? address(Common) : value(Common), Parts);
  }
  Ref Test = read(*Choice.getCond());
  if (Test->Does == Op::Constant) {
    Parts.push_back(
        Arm(Test->Number ? *Choice.getTrueExpr() : *Choice.getFalseExpr()));
  } else {
    Ref Then = Arm(*Choice.getTrueExpr());
    Parts.push_back(
        branch(Test, Then, Arm(*Choice.getFalseExpr()), Choice.getCond()));
  }
  return Parts.size() == 1 ? Parts.front() : &sequence(Parts);
}

const Node *Lowering::address(const Expr &Written) {
  if (isBroken(Written))
    return broken(Written, PointerType);
  const Expr &Given = unwrapped(Written);
  if (Given.isPRValue() && !Given.getType()->isFunctionType() &&
      !isa<CompoundLiteralExpr, StringLiteral>(Given))
    return materialize(Given, false);
  if (builtinVariable(Given))
    return materialize(Given, false);
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Given))
    return variable(*Name);
  if (const auto *Member = dyn_cast<MemberExpr>(&Given))
    return memberAddress(*Member);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Given)) {
    if (!Element->getBase()->getType()->isPointerType())
      return unknown(PointerType);
    Ref Base = read(*Element->getBase());
    return index(Base, read(*Element->getIdx()), Unit.sizeOf(Given.getType()),
                 &Given);
  }
  if (const auto *Call = dyn_cast<CallExpr>(&Given))
    return call(*Call, nullptr);
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&Given))
    return materialize(*Temporary->getSubExpr(), Temporary->getExtendingDecl());
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(&Given))
    return materialize(*Literal->getInitializer(), false);
  if (isa<StringLiteral, PredefinedExpr>(Given))
    return &node(Op::String, PointerType, {}, &Given);
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(&Given))
    if (Ref Known = Bound.lookup(Opaque))
      return Known;
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(&Given))
    return conditional(*Choice, [&](const Expr &Arm) { return address(Arm); });
  if (const auto *Cast = dyn_cast<CastExpr>(&Given)) {
    Ref Inner = address(*Cast->getSubExpr());
    return Cast->path_empty() ? Inner : baseAddress(Inner, *Cast);
  }
  const Expr *Assigned = nullptr;
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Given)) {
    if (Unary->getOpcode() == UO_Deref)
      return read(*Unary->getSubExpr());
    Assigned = Unary->isIncrementDecrementOp() ? Unary->getSubExpr() : nullptr;
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(&Given)) {
    if (Binary->isCommaOp()) {
      Ref First = effect(*Binary->getLHS());
      return &sequence({First, address(*Binary->getRHS())});
    }
    Assigned = Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
  }
  if (!Assigned)
    return unknown(PointerType);
  Nodes Parts;
  Ref Target = pinned(address(*Assigned), Parts);
  Parts.append({assignment(Given, Target), Target});
  return &sequence(Parts);
}

static const Expr *assignedBy(const Expr &Given) {
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Given))
    return Unary->isIncrementDecrementOp() ? Unary->getSubExpr() : nullptr;
  const auto *Binary = dyn_cast<BinaryOperator>(&Given);
  return Binary && Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
}

const Node *Lowering::update(Ref Target, const Expr &Written, Operator Does,
                             Ref Operand, bool Old) {
  Type Of = typeOf(Written);
  if (Of.Is == Type::Pointer) {
    int64_t Stride = strideOf(Written.getType());
    Operand = binary(Operator::Multiply, converted(Operand, LongType),
                     Stride ? constant(Stride, LongType) : unknown(LongType));
  }
  Node &Result = node(Op::Update, Of, {Target, Operand}, &Written);
  Result.Number = static_cast<int64_t>(Does);
  if (Old)
    Result.Flags |= YieldsOld;
  markAccess(Result, &Written);
  return &Result;
}

const Node *Lowering::assignment(const Expr &Whole, Ref Target) {
  const Expr &Left = *assignedBy(Whole);
  Type Of = typeOf(Left);
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Whole))
    return update(
        Target, Left,
        Unary->isIncrementOp() ? Operator::Add : Operator::Subtract,
        converted(constant(1), Of.Is == Type::Pointer ? LongType : Of),
        Unary->isPostfix());
  const auto &Binary = cast<BinaryOperator>(Whole);
  const auto *Compound = dyn_cast<CompoundAssignOperator>(&Binary);
  if (Of.Is == Type::Record)
    return Compound ? &node(Op::Unknown, {}, Target)
                    : copy(Target, address(*Binary.getRHS()), Left.getType(),
                           &Left, Binary.getRHS());
  Ref Right = read(*Binary.getRHS());
  if (!Compound)
    return &store(Target, converted(Right, Of), &Left);
  if (Of.Is != Type::Pointer)
    Right = converted(Right, Unit.typeOf(Compound->getComputationLHSType()));
  return update(Target, Left, operatorOf(Binary.getOpcode()), Right, false);
}

const Node *Lowering::read(const Expr &Written) {
  Type Of = typeOf(Written);
  if (isBroken(Written))
    return broken(Written, Of.Is == Type::Void ? IntType : Of);
  const Expr &Given = unwrapped(Written);
  if (Ref Builtin = builtinVariable(Given))
    return Builtin;
  if (Given.getType()->isFunctionType() || Given.getType()->isArrayType())
    return address(Given);
  if (Given.isPRValue())
    return value(Given);
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&Given))
    return read(*Temporary->getSubExpr());
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(&Given))
    return conditional(*Choice, [&](const Expr &Arm) { return read(Arm); });
  if (const Expr *Assigned = assignedBy(Given))
    return assignment(Given, address(*Assigned));
  const ValueDecl *Named = nullptr;
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Given))
    Named = Name->getDecl();
  else if (const auto *Member = dyn_cast<MemberExpr>(&Given))
    Named = Member->getMemberDecl();
  if (const auto *Declaration = dyn_cast_or_null<VarDecl>(Named)) {
    if (cuda::nameOf(Named) == "warpSize" && cuda::isInLibrary(*Named))
      return constant(32, Of);
    if (Declaration->getType().isConstQualified() && !isa<ParmVarDecl>(Named) &&
        (!Declaration->hasLocalStorage() || Declaration->isConstexpr() ||
         Declaration->isUsableInConstantExpressions(Context) ||
         !Addresses.contains(Named)))
      if (Ref Known = folded(Given))
        return Known;
  }
  // No constructor can give such a member another value.
  if (const auto *Field = dyn_cast_or_null<FieldDecl>(Named);
      Field && Field->getType().isConstQualified() &&
      Field->getInClassInitializer())
    if (const auto *Class = cast<CXXRecordDecl>(Field->getParent());
        !Class->isAggregate() && !Class->hasUserDeclaredConstructor() &&
        !isBroken(*Field->getInClassInitializer()))
      if (Ref Known = folded(*Field->getInClassInitializer()))
        return converted(Known, Of);
  if (Ref Expanded = expandRead(Given))
    return Expanded;
  return load(address(Given), Of, &Written);
}

const Node *Lowering::castValue(const CastExpr &Cast) {
  const Expr &Inner = *Cast.getSubExpr();
  Type Of = typeOf(Cast);
  switch (Cast.getCastKind()) {
  case CK_ToVoid:
    return &node(Op::Sequence, {}, effect(Inner));
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
    return address(Inner);
  case CK_NullToPointer:
    return constant(0, PointerType);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return Cast.getType()->isPointerType() ? baseAddress(read(Inner), Cast)
                                           : read(Inner);
  case CK_Dynamic:
  case CK_LValueToRValueBitCast:
    return &sequence({effect(Inner), unknown(Of)});
  default:
    if (typeOf(Inner).Is == Type::Record)
      return &sequence({effect(Inner), unknown(Of)});
    return converted(read(Inner), Of, &Cast);
  }
}

const Node *Lowering::unaryValue(const UnaryOperator &Unary) {
  const Expr &Inner = *Unary.getSubExpr();
  Type Of = typeOf(Unary);
  auto Zero = [&](Type Like) { return converted(constant(0), Like); };
  switch (Unary.getOpcode()) {
  case UO_AddrOf:
    return Of.Is == Type::Pointer ? address(Inner) : unknown(Of);
  case UO_Plus:
    return read(Inner);
  case UO_Minus:
    return binary(Operator::Subtract, Zero(Of), read(Inner), &Unary);
  case UO_Not:
    return binary(Operator::Xor, read(Inner), converted(constant(-1), Of),
                  &Unary);
  case UO_LNot: {
    Ref Operand = read(Inner);
    return converted(
        binary(Operator::Equal, Operand, Zero(Operand->Yields), &Unary), Of);
  }
  default:
    return unknown(Of);
  }
}

const Node *Lowering::arithmetic(BinaryOperatorKind Kind, const Expr &Left,
                                 const Expr &Right, const Expr &Whole) {
  Type Of = typeOf(Whole);
  if (typeOf(Left).Is == Type::Record || typeOf(Right).Is == Type::Record ||
      Kind == BO_Cmp || Kind == BO_PtrMemD || Kind == BO_PtrMemI)
    return unknown(Of);
  Ref A = read(Left), B = read(Right);
  bool FromLeft = A->Yields.Is == Type::Pointer;
  bool FromRight = B->Yields.Is == Type::Pointer;
  if (!BinaryOperator::isAdditiveOp(Kind) || !(FromLeft || FromRight))
    return converted(binary(operatorOf(Kind), A, B, &Whole), Of);
  int64_t Stride = strideOf((FromLeft ? Left : Right).getType());
  if (FromLeft && FromRight)
    return binary(Operator::Divide,
                  converted(binary(Operator::Subtract, A, B), LongType),
                  Stride ? constant(Stride, LongType) : unknown(LongType));
  return FromLeft ? index(A, B, Kind == BO_Sub ? -Stride : Stride, &Whole)
                  : index(B, A, Stride, &Whole);
}

const Node *Lowering::binaryValue(const BinaryOperator &Binary) {
  const Expr &Left = *Binary.getLHS(), &Right = *Binary.getRHS();
  if (Binary.isCommaOp()) {
    Ref First = effect(Left);
    return &sequence({First, read(Right)});
  }
  if (!Binary.isLogicalOp())
    return arithmetic(Binary.getOpcode(), Left, Right, Binary);
  bool IsOr = Binary.getOpcode() == BO_LOr;
  Ref First = converted(read(Left), BoolType),
      Decided = constant(IsOr, BoolType);
  if (First->Does == Op::Constant && (First->Number != 0) == IsOr)
    return converted(Decided, typeOf(Binary));
  Ref Second = converted(read(Right), BoolType);
  return converted(
      branch(First, IsOr ? Decided : Second, IsOr ? Second : Decided, &Binary),
      typeOf(Binary));
}

const Node *Lowering::value(const Expr &Given) {
  Type Of = typeOf(Given);
  if (Of.Is == Type::Record)
    return &sequence({materialize(Given, false), unknown(IntType)});
  if (const auto *Cast = dyn_cast<CastExpr>(&Given))
    return castValue(*Cast);
  if (const Expr *Assigned = assignedBy(Given))
    return assignment(Given, address(*Assigned));
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Given))
    return binaryValue(*Binary);
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Given))
    return unaryValue(*Unary);
  if (const auto *Call = dyn_cast<CallExpr>(&Given))
    return call(*Call, nullptr);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(&Given))
    return conditional(*Choice, [&](const Expr &Arm) { return read(Arm); });
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Given))
    return Construction->getNumArgs() == 1 &&
                   typeOf(*Construction->getArg(0)).Is != Type::Record
               ? converted(read(*Construction->getArg(0)), Of, &Given)
               : unknown(Of);
  if (const auto *New = dyn_cast<CXXNewExpr>(&Given))
    return newExpression(*New);
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&Given))
    return deleteExpression(*Delete);
  if (isa<CXXThisExpr>(Given))
    return self();
  if (isa<CXXThrowExpr>(Given))
    return &node(Op::Stop, {}, {}, &Given);
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(&Given))
    if (Ref Known = Bound.lookup(Opaque))
      return Known;
  if (const auto *List = dyn_cast<InitListExpr>(&Given);
      List && List->getNumInits())
    return converted(read(*List->getInit(0)), Of);
  if (isa<InitListExpr, ImplicitValueInitExpr, CXXScalarValueInitExpr,
          CXXNullPtrLiteralExpr, GNUNullExpr>(Given))
    return constant(0, Of);
  if (const auto *Compound = dyn_cast<StmtExpr>(&Given)) {
    Nodes Parts;
    const CompoundStmt &Body = *Compound->getSubStmt();
    for (const Stmt *Each : Body.body())
      if (Each == Body.body_back() && Of.Is != Type::Void && isa<Expr>(Each))
        Parts.push_back(read(*cast<Expr>(Each)));
      else
        statement(Each, Parts);
    Node &Result = sequence(Parts);
    Result.Flags |= Scope;
    return &Result;
  }
  Ref Known = Of.Is == Type::Void ? nullptr : folded(Given);
  return Known ? Known : unknown(Of);
}

const Node *Lowering::effect(const Expr &Written) {
  if (isBroken(Written))
    return broken(Written, {});
  const Expr &Given = unwrapped(Written);
  if (const Expr *Assigned = assignedBy(Given))
    return assignment(Given, address(*Assigned));
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Given);
      Binary && Binary->isCommaOp()) {
    Ref First = effect(*Binary->getLHS());
    return &sequence({First, effect(*Binary->getRHS())});
  }
  if (isa<DeclRefExpr>(Given))
    return nothing();
  return Given.isPRValue() && typeOf(Given).Is != Type::Record ? read(Given)
                                                               : address(Given);
}

} // namespace cudatidy::ir
