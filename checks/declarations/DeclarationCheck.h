#pragma once

#include "checks/CudaCheck.h"
#include "checks/declarations/UnitState.h"
#include "lib/cuda/declarations/Edits.h"
#include "lib/cuda/declarations/SourceText.h"
#include <memory>

namespace cudatidy::checks {

/// A check of the variables that functions and namespaces declare. These are
/// the defects for which Clang has errors of its own, and marks code invalid.
class DeclarationCheck : public CudaCheck {
public:
  DeclarationCheck(StringRef Name, clang::tidy::ClangTidyContext *Context);

  void registerPPCallbacks(const clang::SourceManager &Sources,
                           clang::Preprocessor *Macros,
                           clang::Preprocessor *ModuleMacros) override;
  void registerMatchers(MatchFinder *Finder) override;
  void check(const MatchFinder::MatchResult &Result) override;

protected:
  /// \p Owner is one of ProjectCode::declarations().
  virtual void checkOwner(const clang::Decl &Owner) = 0;

  cuda::SourceText &source() { return Unit->source(); }

  /// Takes the defect at \p Where, and Clang's errors about it in \p Parts, as
  /// this check's to report. False if it did so before, in another
  /// instantiation or expansion of that text.
  bool claim(clang::SourceLocation Where, ArrayRef<clang::SourceRange> Parts);

  /// \p Fix in the form in which to attach it to the finding at \p Finding.
  cuda::Edits attachable(const cuda::Edits &Fix, clang::SourceLocation Finding);

private:
  std::string Name;
  std::shared_ptr<UnitState> Unit;
  llvm::DenseSet<std::pair<clang::SourceLocation, clang::SourceLocation>>
      Claimed;
};

} // namespace cudatidy::checks
