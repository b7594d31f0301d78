#include "lib/run/precompile/LayerLeaks.h"
#include "lib/run/parse/Pragma.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaOpenMP.h"

using namespace clang;

namespace cudatidy::run {

/// The preprocessor keeps its stack of pushed macros to itself.
void LayerLeaks::PragmaDirective(SourceLocation Where, PragmaIntroducerKind) {
  // Clang pushes some of its own macros, and never pops them.
  if (Macros.getSourceManager().isWrittenInBuiltinFile(Where))
    return;
  project::SourceScanner Pragma = currentPragma(Macros);
  StringRef Action = Pragma.takeWord().Text;
  if (Action != "push_macro" && Action != "pop_macro")
    return;
  Pragma.takeWord();
  unsigned &Depth = Pushed[Pragma.peek().Text];
  if (Action == "push_macro")
    ++Depth;
  else if (Depth)
    --Depth;
}

void LayerLeaks::MacroExpands(const Token &Name,
                              const MacroDefinition &Definition, SourceRange,
                              const MacroArgs *) {
  const MacroInfo *Info = Definition.getMacroInfo();
  if (!Info || !Info->isBuiltinMacro())
    return;
  const SourceManager &Sources = Macros.getSourceManager();
  StringRef Builtin = Name.getIdentifierInfo()->getName();
  AsksForItsPlace |=
      Builtin == "__BASE_FILE__" || Builtin == "__INCLUDE_LEVEL__" ||
      ((Builtin == "__LINE__" || Builtin.starts_with("__has_include") ||
        Builtin == "__has_embed") &&
       Sources.isWrittenInMainFile(
           Sources.getExpansionLoc(Name.getLocation())));
}

bool LayerLeaks::any(Sema &State) const {
  return AsksForItsPlace ||
         llvm::any_of(Pushed, [](const auto &Each) { return Each.second; }) ||
         Macros.getHeaderSearchInfo().HasIncludeAliasMap() ||
         State.VisContext || !State.PragmaAttributeStack.empty() ||
         !State.ExtnameUndeclaredIdentifiers.empty() ||
         State.OpenMP().isInOpenMPDeclareTargetContext() ||
         State.OpenMP().isInOpenMPDeclareVariantScope();
}

} // namespace cudatidy::run
