#include "lib/run/parse/EarlyLibraries.h"
#include "lib/run/parse/LibraryBodies.h"
#include "lib/run/parse/LibraryHeaders.h"
#include "lib/run/parse/Pragma.h"
#include "lib/support/Path.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Serialization/ASTReader.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cudatidy::run {
namespace {

/// A macro that has parameters or stands for itself changes only the places
/// where its name is called, or is taken for a macro's.
bool changesOnlyCalls(const Token &Name, const MacroInfo &Macro) {
  return Macro.isFunctionLike() ||
         (Macro.getNumTokens() == 1 &&
          Macro.getReplacementToken(0).getIdentifierInfo() ==
              Name.getIdentifierInfo());
}

uint32_t hashOfName(StringRef Name, bool IsCalled) {
  return llvm::xxh3_64bits(Name) << 1 | IsCalled;
}

/// Tells of includes and of macros' names, and finds files in the list.
class EarlyCallbacks : public PPCallbacks {
public:
  EarlyCallbacks(CompilerInstance &Compiler, EarlyLibraries &Early)
      : Compiler(Compiler), Macros(Compiler.getPreprocessor()),
        Sources(Macros.getSourceManager()), Early(Early) {
    for (auto [Index, Each] : llvm::enumerate(Early.Headers))
      Indices[Each.Path] = Index;
  }

protected:
  virtual void include(SourceLocation Place, StringRef Name, FileEntryRef File,
                       bool IsSystem) = 0;
  /// \p Defined is null for an #undef.
  virtual void change(const Token &Name, const MacroInfo *Defined) = 0;
  virtual void use(const Token &Name, const MacroDefinition &Macro) = 0;

  /// A precompiled header respells the paths in it.
  uint64_t hashOf(FileEntryRef File) {
    auto [Known, IsNew] = Hashes.try_emplace(&File.getFileEntry());
    if (IsNew)
      Known->second = llvm::xxh3_64bits(absolutePath(File.getName())) >> 1;
    return Known->second;
  }

  EarlyLibraries::Header *headerOf(OptionalFileEntryRef File) {
    auto Found = File ? Indices.find(hashOf(*File)) : Indices.end();
    return Found == Indices.end() ? nullptr : &Early.Headers[Found->second];
  }

  EarlyLibraries::Header *headerAt(SourceLocation Place) {
    return headerOf(Sources.getFileEntryRefForID(Sources.getFileID(Place)));
  }

  CompilerInstance &Compiler;
  Preprocessor &Macros;
  const SourceManager &Sources;
  EarlyLibraries &Early;
  llvm::DenseMap<uint64_t, uint32_t> Indices;

private:
  void InclusionDirective(SourceLocation Place, const Token &, StringRef Name,
                          bool, CharSourceRange, OptionalFileEntryRef File,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (File)
      include(Place, Name, *File, SrcMgr::isSystem(Kind));
  }
  void MacroDefined(const Token &Name, const MacroDirective *Line) override {
    change(Name, Line->getMacroInfo());
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    change(Name, nullptr);
  }
  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *) override {
    use(Name, Macro);
  }
  void Defined(const Token &Name, const MacroDefinition &Macro,
               SourceRange) override {
    use(Name, Macro);
  }
  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &Macro) override {
    use(Name, Macro);
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &Macro) override {
    use(Name, Macro);
  }
  using PPCallbacks::Elifdef;
  void Elifdef(SourceLocation, const Token &Name,
               const MacroDefinition &Macro) override {
    use(Name, Macro);
  }
  using PPCallbacks::Elifndef;
  void Elifndef(SourceLocation, const Token &Name,
                const MacroDefinition &Macro) override {
    use(Name, Macro);
  }

  llvm::DenseMap<const FileEntry *, uint64_t> Hashes;
};

class EarlyRecorder : public EarlyCallbacks {
public:
  EarlyRecorder(CompilerInstance &Compiler, EarlyLibraries &Early)
      : EarlyCallbacks(Compiler, Early) {
    Macros.setTokenWatcher([this](const Token &Next) {
      if (Previous && Next.is(tok::l_paren))
        Called.insert(Previous);
      Previous = Next.isAnnotation() ? nullptr : Next.getIdentifierInfo();
    });
  }

private:
  void include(SourceLocation Place, StringRef, FileEntryRef File,
               bool IsSystem) override {
    Early.WereNoticed |= !IsSystem;
    auto [Entry, IsNew] =
        Indices.try_emplace(hashOf(File), Early.Headers.size());
    if (IsNew) {
      // What every file starts with is not early.
      IntrusiveRefCntPtr<ASTReader> Below = Compiler.getASTReader();
      bool IsAwaited = !Below || !Below->GetHeaderFileInfo(File).IsValid;
      Early.Headers.push_back({Entry->first, {}, IsAwaited});
      Early.AwaitedCount += IsAwaited;
    }
    if (EarlyLibraries::Header *Includer = headerAt(Place))
      Includer->Includes.push_back(Entry->second);
  }

  void change(const Token &Name, const MacroInfo *) override {
    Called.insert(Name.getIdentifierInfo());
  }
  void use(const Token &Name, const MacroDefinition &) override {
    Called.insert(Name.getIdentifierInfo());
  }

  void EndOfMainFile() override {
    for (const auto &Each : Macros.getIdentifierTable())
      Early.Names.push_back(hashOfName(Each.first(), /*IsCalled=*/false));
    for (const IdentifierInfo *Each : Called)
      Early.Names.push_back(hashOfName(Each->getName(), /*IsCalled=*/true));
    llvm::sort(Early.Names);
    Early.Names.erase(llvm::unique(Early.Names), Early.Names.end());
  }

  const IdentifierInfo *Previous = nullptr;
  llvm::DenseSet<const IdentifierInfo *> Called;
};

class EarlyWatcher : public EarlyCallbacks, DynamicRecursiveASTVisitor {
public:
  EarlyWatcher(CompilerInstance &Compiler, EarlyLibraries &Early)
      : EarlyCallbacks(Compiler, Early) {
    if (Early.AwaitedCount)
      Macros.setTokenWatcher([this](const Token &Next) {
        // That of extern "C" opens no scope.
        if (Next.is(tok::l_brace) && !FollowsString)
          ++OpenBraces;
        else if (Next.is(tok::r_brace) && OpenBraces)
          --OpenBraces;
        FollowsString = Next.is(tok::string_literal);
      });
  }

private:
  void include(SourceLocation Place, StringRef Name, FileEntryRef File,
               bool IsSystem) override {
    if (!Early.AwaitedCount)
      return;
    bool IsWatched = comesTooSoon(Place);
    if (IsSystem && (!IsWatched || isNamedAsLibrary(Name)))
      Trusted.insert(&File.getFileEntry());
    EarlyLibraries::Header *Reached = headerOf(File);
    for (SmallVector<EarlyLibraries::Header *> Left(bool(Reached), Reached);
         !Left.empty();) {
      EarlyLibraries::Header &Next = *Left.pop_back_val();
      if (std::exchange(Next.IsAwaited, false)) {
        --Early.AwaitedCount;
        LastArrival = Arrivals[&Next] = Place;
        // It belongs in a namespace, or the like.
        Early.WereNoticed |= IsWatched && OpenBraces;
      }
      for (uint32_t Index : std::exchange(Next.Includes, {}))
        Left.push_back(&Early.Headers[Index]);
    }
  }

  /// The standard library and the toolkit work in any order, so only other text
  /// is watched.
  bool comesTooSoon(SourceLocation Place) const {
    if (!Early.AwaitedCount)
      return false;
    Place = Sources.getExpansionLoc(Place);
    return !Trusted.contains(
               Sources.getFileEntryForID(Sources.getFileID(Place))) &&
           !Sources.isInPredefinedFile(Place);
  }

  /// These hold for what follows.
  void PragmaDirective(SourceLocation Place, PragmaIntroducerKind) override {
    if (!comesTooSoon(Place))
      return;
    project::SourceScanner Pragma = currentPragma(Macros);
    StringRef Kind = Pragma.takeWord().Text;
    Early.WereNoticed |=
        Kind == "pack" || Kind == "push_macro" ||
        (Kind == "clang" && Pragma.peek().Text != "diagnostic");
  }

  /// The library would have seen the change.
  void change(const Token &Name, const MacroInfo *Defined) override {
    StringRef Spelled = Name.getIdentifierInfo()->getName();
    // The C library asks for single declarations with those, and takes them
    // back.
    if (!Spelled.starts_with("__need_") && comesTooSoon(Name.getLocation()) &&
        llvm::binary_search(
            Early.Names,
            hashOfName(Spelled, Defined && changesOnlyCalls(Name, *Defined))))
      Early.WereNoticed = true;
  }

  /// The macro would not have been there yet, or been another.
  void use(const Token &Name, const MacroDefinition &Macro) override {
    if (!Macro.getLocalDirective() || !comesTooSoon(Name.getLocation()))
      return;
    MacroDirective::DefInfo Due = Macro.getLocalDirective()->getDefinition();
    while (Due && isAwaited(Due.getLocation()))
      Due = Due.getPreviousDefinition();
    const MacroInfo *Now = Macro.getMacroInfo();
    if (!Due || (Due.getMacroInfo() != Now &&
                 !Due.getMacroInfo()->isIdenticalTo(*Now, Macros,
                                                    /*Syntactically=*/true)))
      Early.WereNoticed = true;
  }

  bool isAwaited(SourceLocation Place) {
    const EarlyLibraries::Header *Holder = headerAt(Place);
    return Holder && Holder->IsAwaited;
  }

  /// An overload that came too soon may have been taken for the project's own.
  void EndOfMainFile() override {
    if (!Compiler.hasASTContext() || (!Early.AwaitedCount && Arrivals.empty()))
      return;
    for (Decl *Each : parsedProjectDecls(Compiler.getASTContext()))
      if (!Early.WereNoticed &&
          (Early.AwaitedCount || precedes(Each->getBeginLoc(), LastArrival)))
        Early.WereNoticed = !TraverseDecl(Each);
  }
  bool VisitDeclRefExpr(DeclRefExpr *Use) override {
    return isDeclaredBy(*Use->getFoundDecl(), Use->getLocation());
  }
  bool VisitOverloadExpr(OverloadExpr *Use) override {
    // A library's operators are found by their operands in any case.
    return !Use->getName().isIdentifier() ||
           llvm::all_of(Use->decls(), [&](const NamedDecl *Candidate) {
             return isDeclaredBy(*Candidate, Use->getNameLoc());
           });
  }
  bool VisitTagDecl(TagDecl *Again) override {
    return !Again->getPreviousDecl() ||
           !isDueAfter(*Again->getPreviousDecl(), Again->getLocation());
  }

  bool isDeclaredBy(const Decl &Named, SourceLocation Use) {
    const auto *Function = dyn_cast<FunctionDecl>(&Named);
    const Decl *Pattern = Function ? Function->getPrimaryTemplate() : nullptr;
    return !llvm::all_of(
        (Pattern ? *Pattern : Named).redecls(),
        [&](const Decl *Each) { return isDueAfter(*Each, Use); });
  }

  bool isDueAfter(const Decl &Declaration, SourceLocation Use) {
    const EarlyLibraries::Header *Holder =
        Declaration.isFromASTFile()
            ? headerAt(Sources.getFileLoc(Declaration.getLocation()))
            : nullptr;
    return Holder &&
           (Holder->IsAwaited || precedes(Use, Arrivals.lookup(Holder)));
  }

  bool precedes(SourceLocation First, SourceLocation Second) const {
    return First.isValid() && Second.isValid() &&
           Sources.isBeforeInTranslationUnit(First, Second);
  }

  llvm::DenseSet<const FileEntry *> Trusted;
  /// Where the headers that were awaited when this parse began are included.
  llvm::DenseMap<const EarlyLibraries::Header *, SourceLocation> Arrivals;
  SourceLocation LastArrival;
  int OpenBraces = 0;
  bool FollowsString = false;
};

} // namespace

std::unique_ptr<PPCallbacks> recordEarlyLibraries(CompilerInstance &Compiler,
                                                  EarlyLibraries &Early) {
  return std::make_unique<EarlyRecorder>(Compiler, Early);
}

std::unique_ptr<PPCallbacks> watchEarlyLibraries(CompilerInstance &Compiler,
                                                 EarlyLibraries &Early) {
  return std::make_unique<EarlyWatcher>(Compiler, Early);
}

} // namespace cudatidy::run
