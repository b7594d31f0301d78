#include "checks/declarations/DeclarationCheck.h"
#include "lib/cuda/ProjectCode.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"

using namespace clang;
using namespace clang::ast_matchers;

namespace cudatidy::checks {

DeclarationCheck::DeclarationCheck(StringRef Name,
                                   tidy::ClangTidyContext *Context)
    : CudaCheck(Name, Context), Name(Name) {}

void DeclarationCheck::registerPPCallbacks(const SourceManager &,
                                           Preprocessor *Macros,
                                           Preprocessor *) {
  Unit = UnitState::of(*Macros);
}

void DeclarationCheck::registerMatchers(MatchFinder *Finder) {
  Finder->addMatcher(translationUnitDecl(), this);
}

void DeclarationCheck::check(const MatchFinder::MatchResult &Result) {
  Unit->attach(*Result.Context);
  for (const NamedDecl *Owner :
       cuda::ProjectCode::of(*Result.Context).declarations())
    checkOwner(*Owner);
}

bool DeclarationCheck::claim(SourceLocation Where,
                             ArrayRef<SourceRange> Parts) {
  for (SourceRange Part : Parts)
    Unit->foldErrorsIn(Part);
  const SourceManager &Sources = source().sources();
  return Claimed
      .insert({Sources.getFileLoc(Where), Sources.getSpellingLoc(Where)})
      .second;
}

cuda::Edits DeclarationCheck::attachable(const cuda::Edits &Fix,
                                         SourceLocation Finding) {
  return Unit->attachable(Fix, Finding, Name);
}

} // namespace cudatidy::checks
