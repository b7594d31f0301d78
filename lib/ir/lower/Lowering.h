// Turns one function into IR. Its parts are in Statements, Expressions,
// Objects and Calls.
#pragma once

#include "lib/ir/lower/Unit.h"
#include "lib/ir/lower/Unparsed.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace cudatidy::ir {

class Lowering {
public:
  Lowering(ParsedModule &Unit, Function &Made);
  void lowerBody(const clang::FunctionDecl &Definition);
  void lowerInitializer(const clang::VarDecl &Declaration,
                        const clang::Expr &Initial);

private:
  using Ref = const Node *;
  using Nodes = SmallVector<Ref, 8>;
  using Expr = clang::Expr;
  using QualType = clang::QualType;
  using Stmt = clang::Stmt;

  // Building.cpp
  Node &node(Op Does, Type Yields, ArrayRef<Ref> Operands,
             const Stmt *From = nullptr);
  Ref constant(int64_t Number, Type Of = IntType);
  /// The constant that sizeof would give.
  Ref bytesOf(clang::QualType Of);
  Ref nothing();
  Ref unknown(Type Yields, StringRef Why = "", const Stmt *From = nullptr);
  Node &sequence(ArrayRef<Ref> Parts);
  Ref local(unsigned Index);
  Ref temporary(Type Holds, const Stmt *From = nullptr);
  Ref load(Ref Address, Type Of, const Expr *From = nullptr);
  Node &store(Ref Address, Ref Stored, const Expr *From = nullptr);
  Ref define(Ref Address, Ref Stored);
  Ref member(Ref Address, int64_t Offset, StringRef Name = "");
  Ref member(Ref Address, const clang::FieldDecl &Field);
  Ref index(Ref Address, Ref Index, int64_t Stride, const Stmt *From);
  Ref binary(Operator Does, Ref Left, Ref Right, const Stmt *From = nullptr);
  Ref converted(Ref Given, Type To, const Stmt *From = nullptr);
  Ref branch(Ref Condition, Ref Then, Ref Else, const Stmt *From = nullptr);
  Ref jump(unsigned Label, unsigned Kind);
  Ref label(unsigned Label);
  Node &library(StringRef Name, Type Yields, ArrayRef<Ref> Arguments,
                const Stmt *From);
  Ref pinned(Ref Given, Nodes &Before);
  void markAccess(Node &Access, const Expr *From);
  Type typeOf(const Expr &Given) { return Unit.typeOf(Given.getType()); }
  void finish(Nodes &Parts);

  // Statements.cpp
  void statement(const Stmt *Given, Nodes &Out);
  Ref scope(const Stmt *Given);
  Ref scopeOf(Nodes &Parts);
  void block(const clang::CompoundStmt &Block, Nodes &Out);
  void declare(const clang::VarDecl &Declaration, Nodes &Out);
  unsigned addVariable(const clang::ValueDecl &Declaration);
  Ref condition(const Expr *Test, const clang::VarDecl *Declared);
  Ref ifStatement(const clang::IfStmt &If);
  Ref loop(const Stmt &Whole, Ref Test, const Stmt *First, const Stmt *Body,
           const Expr *Step);
  Ref switchStatement(const clang::SwitchStmt &Switch);
  Ref returnStatement(const clang::ReturnStmt &Return);
  Ref assembly(const clang::GCCAsmStmt &Assembly);
  Ref unparsed(const Unparsed &Text, const Stmt &Near, Type Yields);
  Ref broken(const Expr &Given, Type Yields);
  unsigned labelFor(const void *Target);
  Ref fullExpression(llvm::function_ref<Ref()> Lower);

  // Expressions.cpp
  /// Of a prvalue scalar.
  Ref value(const Expr &Given);
  /// Of a glvalue, or of a temporary that holds a prvalue.
  Ref address(const Expr &Given);
  /// The value of a scalar of any category.
  Ref read(const Expr &Given);
  Ref effect(const Expr &Given);
  Ref folded(const Expr &Given);
  Ref variable(const clang::DeclRefExpr &Name);
  Ref memberAddress(const clang::MemberExpr &Member);
  Ref castValue(const clang::CastExpr &Cast);
  Ref baseAddress(Ref Derived, const clang::CastExpr &Cast);
  Ref unaryValue(const clang::UnaryOperator &Unary);
  Ref binaryValue(const clang::BinaryOperator &Binary);
  Ref arithmetic(clang::BinaryOperatorKind Kind, const Expr &Left,
                 const Expr &Right, const Expr &Whole);
  Ref assignment(const Expr &Whole, Ref Target);
  Ref update(Ref Target, const Expr &Written, Operator Does, Ref Operand,
             bool YieldsOld);
  Ref conditional(const clang::AbstractConditionalOperator &Choice,
                  llvm::function_ref<Ref(const Expr &)> Arm);
  Ref builtinVariable(const Expr &Given);
  int64_t strideOf(QualType Pointer);
  const Expr &unwrapped(const Expr &Given);
  Ref self();

  // Objects.cpp
  /// \p Target must be cheap to evaluate, and have no effect.
  Ref initialize(Ref Target, QualType Of, const Expr &Initial);
  Ref initializeList(Ref Target, QualType Of, ArrayRef<Expr *> Items,
                     const clang::FieldDecl *OfUnion);
  Ref construct(Ref Target, const clang::CXXConstructExpr &Construction);
  Ref closure(Ref Target, const clang::LambdaExpr &Lambda);
  Ref copy(Ref To, Ref From, QualType Of, const Expr *Written,
           const Expr *Read);
  Ref zero(Ref Target, QualType Of);
  Ref destroy(Ref Object, QualType Of, const Stmt *From);
  Ref materialize(const Expr &Given, bool Extended);
  Ref newExpression(const clang::CXXNewExpr &New);
  Ref deleteExpression(const clang::CXXDeleteExpr &Delete);
  Ref deleteObject(Ref Pointer, QualType Of, bool IsArray, StringRef By,
                   const Stmt *From);
  void initializeMembers(const clang::CXXConstructorDecl &Constructor,
                         Nodes &Out);
  void deferMembers(const clang::CXXDestructorDecl &Destructor, Nodes &Out);
  int64_t offsetOfBase(const clang::CXXRecordDecl *Derived, QualType Base);

  // Calls.cpp
  /// Yields the address of a glvalue. \p Result is where a record goes.
  Ref call(const clang::CallExpr &Call, Ref Result);
  Ref invoke(const clang::FunctionDecl &Callee, Ref Object,
             ArrayRef<const Expr *> Arguments, Ref Result, const Expr *From);
  Ref invokeWith(const clang::FunctionDecl &Callee, ArrayRef<Ref> Operands,
                 const Stmt *From);
  Ref argument(const Expr &Given, QualType Parameter);
  Ref launch(const clang::CUDAKernelCallExpr &Call);
  Ref functionAddress(const clang::FunctionDecl &Callee);
  Type resultOf(const clang::FunctionDecl &Callee);

  // Virtual.cpp
  /// For a constructor or destructor. Null if there is nothing to do.
  Ref markClass(const clang::CXXMethodDecl &Within);
  /// The first operand is the object, and may be evaluated many times.
  Ref dispatch(const clang::CXXMethodDecl &Method, ArrayRef<Ref> Operands,
               Ref Otherwise, const Stmt *From);

  // Library.cpp: null where the call is for the machine to model.
  Ref expand(const clang::CallExpr &Call, const Expr *Object, Ref Result);
  Ref expandRead(const Expr &Given);
  Ref expandScalarClass(const clang::CallExpr &Call, const Expr *Object);
  Ref expandConstruction(Ref Target, const clang::CXXConstructExpr &Made);
  Ref expandTensor(StringRef Name, ArrayRef<const Expr *> Arguments, Ref Result,
                   const Expr &From);
  Ref fillFields(Ref Target, QualType Of, ArrayRef<const Expr *> Values);

  // Owners.cpp: smart pointers, and vectors of pointers and owners.
  Ref expandOwner(StringRef Method, Ref Owner, QualType Class,
                  ArrayRef<const Expr *> Arguments, const Expr *From);
  Ref makeOwned(Ref Result, QualType Owned, const clang::CallExpr &Call);
  Ref releaseOwned(Ref Owner, QualType Class, const Stmt *From);
  void share(Ref Owner, QualType Class, ArrayRef<const Expr *> Arguments,
             bool Replaces, const Expr *From, Nodes &Out);
  Ref beginSharing(Ref Pointer, QualType Owned, const Expr *Deleter,
                   const Expr *From);
  Ref dropShare(Ref Count, const Stmt *From);
  Ref append(Ref Vector, QualType Element, const Expr &Added, const Expr &From);

  ParsedModule &Unit;
  clang::ASTContext &Context;
  Function &Made;
  std::optional<bool> HasConditionals; ///< Of the preprocessor, in its text.
  const clang::FunctionDecl *Current = nullptr;

  /// An expression that stands for the address of each declaration.
  llvm::DenseMap<const clang::Decl *, Ref> Addresses;
  llvm::DenseMap<const clang::OpaqueValueExpr *, Ref> Bound;
  llvm::StringMap<Ref> ByName;
  llvm::DenseMap<const void *, unsigned> Labels;
  Ref This = nullptr, ResultAddress = nullptr;
  unsigned BreakLabel = 0, ContinueLabel = 0;
  /// Inside a branch that gives up after something went wrong.
  bool InFailure = false;
  /// Whether the full expression being lowered has temporaries to destroy.
  bool HasDeferred = false;
  /// For temporaries that live as long as the variable being declared.
  Nodes ExtendedCleanups;
};

std::optional<BuiltinVariable> builtinNamed(const clang::Expr &Given);

} // namespace cudatidy::ir
