// The module of a translation unit, and what its functions have in common.
#pragma once

#include "lib/ir/IR.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Mangle.h"

namespace cudatidy::ir {

/// How much of a unit is wanted.
struct Extent {
  /// Of one kernel template. If not set, as many as its size allows.
  std::optional<unsigned> MostInstantiations;
  /// The code is known to be the same for the host as for a device.
  bool ServesBothSides = false;
};

class ParsedModule : public Module {
public:
  /// Lowers the project's host functions and kernels, and all that they use.
  ParsedModule(clang::ASTContext &Context, Extent Wanted);

  Position position(Place At) const override;
  clang::ASTContext *context() const override { return &Context; }

  /// These give an index, and see to it that the definition is lowered.
  unsigned functionFor(const clang::FunctionDecl &Declaration);
  unsigned globalFor(const clang::VarDecl &Declaration);

  Type typeOf(clang::QualType Written) const;
  /// 0 if it is not known.
  int64_t sizeOf(clang::QualType Written) const;
  /// -1 for a type with too many scalars to list.
  int32_t layoutOf(clang::QualType Written);
  void describe(Variable &Described, const clang::ValueDecl &Declaration);
  /// Whether no other unit can assign the member.
  bool isSealed(const clang::FieldDecl &Field);

  clang::ASTContext &Context;

private:
  void addRoots();
  unsigned indexOfGlobal(const clang::VarDecl &Named);
  void addKernels(ArrayRef<const clang::FunctionDecl *> Instances);
  void lowerPending();
  void define(Function &Defined);
  StringRef symbolOf(const clang::NamedDecl &Declaration);
  bool addLeaves(clang::QualType Written, int64_t Offset, const Twine &Path,
                 Layout &Leaves);

  Extent Wanted;
  std::unique_ptr<clang::MangleContext> Mangler;
  llvm::DenseMap<const clang::Decl *, unsigned> Indices;
  llvm::DenseMap<const clang::Type *, int32_t> LayoutIndices;
  llvm::DenseMap<const clang::Decl *, bool> SealedClasses;
  llvm::StringMap<unsigned> DynamicArrays;
  llvm::DenseSet<const clang::VarDecl *> Redeclared;
  std::deque<std::function<void()>> Pending;
};

inline Place placeOf(clang::SourceLocation Location) {
  return Location.getRawEncoding();
}

/// The outermost namespace, the class and the name, as in "std::vector::size".
std::string libraryName(const clang::NamedDecl &Declaration);

/// A template argument of a class; null if that is not a type.
clang::QualType elementOf(clang::QualType Class, unsigned Position = 0);

/// Whether a call is known by its name, and not by its body.
bool isModelled(const clang::FunctionDecl &Function);
/// Its class has operators of its own, but is copied like a number.
bool isPairOfHalves(clang::QualType Of);

} // namespace cudatidy::ir
