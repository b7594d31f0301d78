#pragma once

#include "lib/support/LLVM.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace cudatidy::cuda {

/// In the order of their making, which those from a precompiled header lose.
template <typename Template> auto specializationsOf(const Template &Pattern) {
  auto IsLoaded = [](const clang::Decl *Each) { return Each->isFromASTFile(); };
  auto Place = [](const auto *Each) {
    clang::SourceLocation Use = Each->getPointOfInstantiation();
    return Use.isValid() ? Use : Each->getLocation();
  };
  const clang::SourceManager &Sources =
      Pattern.getASTContext().getSourceManager();
  auto All = llvm::filter_to_vector(Pattern.specializations(), IsLoaded);
  llvm::sort(All, [&](const auto *Left, const auto *Right) {
    return Place(Left) == Place(Right)
               ? Left->getGlobalID() < Right->getGlobalID()
               : Sources.isBeforeInTranslationUnit(Place(Left), Place(Right));
  });
  llvm::copy_if(Pattern.specializations(), std::back_inserter(All),
                std::not_fn(IsLoaded));
  return All;
}

} // namespace cudatidy::cuda
