#pragma once

#include "checks/declarations/DeclarationCheck.h"
#include "lib/cuda/declarations/ExternShared.h"

namespace cudatidy::checks {

/// See docs/checks/cuda-extern-shared-conflict.md.
class ExternSharedConflictCheck : public DeclarationCheck {
public:
  ExternSharedConflictCheck(StringRef Name,
                            clang::tidy::ClangTidyContext *Context);

  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Map) override;

  void onEndOfTranslationUnit() override;

private:
  void checkOwner(const clang::Decl &Owner) override;
  void report(const cuda::SharedConflict &Conflict, const cuda::Edits &Fix);
  void noteForm(const cuda::SharedForm &Form, bool WithAlignment);

  const bool WarnOnSingleInstantiation;
  cuda::ExternSharedVariables Variables;
};

} // namespace cudatidy::checks
