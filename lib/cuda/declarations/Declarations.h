// Finding declarations in code that may not have compiled.
#pragma once

#include "lib/support/LLVM.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cudatidy::cuda {

/// The function whose body or parameter list holds \p Declaration, or null.
const clang::FunctionDecl *enclosingFunction(const clang::Decl &Declaration);

/// As enclosingFunction, but looks out of lambdas and local classes.
const clang::FunctionDecl *outermostFunction(const clang::Decl &Declaration);

/// Visits what \p Function declares: in its parameter list, its body, its
/// lambdas and its local classes. Clang drops a statement that has errors, and
/// the whole body of an instantiation that has any; this sees what was declared
/// there all the same. \p Enter gets \p Function and those inside it.
void forEachLocal(
    const clang::FunctionDecl &Function,
    llvm::function_ref<void(const clang::NamedDecl &)> Visit,
    llvm::function_ref<void(const clang::FunctionDecl &)> Enter = nullptr);

/// The variable of \p Function that is declared at \p Location, or null. Maps a
/// template's variables to those of its instantiations, and back.
const clang::VarDecl *localAt(const clang::FunctionDecl &Function,
                              clang::SourceLocation Location);

/// \p Variable as written in its template; itself if it is in none.
const clang::VarDecl *writtenForm(const clang::VarDecl *Variable);

/// The instantiations of the function \p Pattern, the failed ones included.
SmallVector<const clang::FunctionDecl *>
instantiationsOf(const clang::FunctionDecl &Pattern);

/// The type that the local \p Variable of a template has in \p Instantiation;
/// null if it has none there or that cannot be told.
clang::QualType typeIn(const clang::FunctionDecl &Instantiation,
                       const clang::VarDecl &Variable);

/// Whether Clang made the type up, in place of one that it did not know.
bool hasRecoveredType(const clang::VarDecl &Variable);

/// Whether \p Variable was declared __shared__. Clang forgets that about an
/// extern variable which is not an array of unknown size.
bool isDeclaredShared(const clang::VarDecl &Variable);

/// Whether the declaration that reaches \p Location starts with __shared__.
bool followsSharedKeyword(clang::SourceLocation Location,
                          const clang::SourceManager &Sources);

} // namespace cudatidy::cuda
