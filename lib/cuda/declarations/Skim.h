// The few things in a function that concern the checks of declarations. They
// depend on its text alone, so a driver can keep them beside a precompiled
// header, and the function's body is then never loaded.
#pragma once

#include "lib/support/LLVM.h"
#include "clang/AST/Decl.h"
#include <vector>

namespace cudatidy::cuda {

struct Skim {
  /// Of forEachLocal: those with a bound that is not a plain number, extern
  /// variables, and invalid typedefs.
  std::vector<const clang::NamedDecl *> Locals;

  /// A cast or sizeof in device code that names a variably modified type.
  struct RuntimeType {
    const clang::Expr *Where;
    const clang::TypeSourceInfo *Type;
    const clang::FunctionDecl *In; ///< The function, or a lambda in it.
  };
  std::vector<RuntimeType> RuntimeTypes;

  /// It is a device template that names a kernel, or on the host manages
  /// memory.
  bool LeadsFurther = false;
  /// Instantiation may yet add to it: it is a template's, or has one inside.
  bool MayGrow = false;

  /// Whether its Locals are all there is to keep.
  bool isSimple() const {
    return RuntimeTypes.empty() && !LeadsFurther && !MayGrow;
  }
};

/// Made once; lives as long as the translation unit.
const Skim &skimOf(const clang::FunctionDecl &Function);

/// Stands for a simple skim that an earlier parse made.
void supplySkim(const clang::FunctionDecl &Function,
                std::vector<const clang::NamedDecl *> Locals);

} // namespace cudatidy::cuda
