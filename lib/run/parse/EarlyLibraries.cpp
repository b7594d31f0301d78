#include "lib/run/parse/EarlyLibraries.h"
#include "lib/support/Path.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Serialization/ASTReader.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cudatidy::run {
namespace {

/// A macro with parameters changes only the places where its name is called, or
/// is taken for a macro's.
uint32_t hashOfName(StringRef Name, bool IsCalled) {
  return llvm::xxh3_64bits(Name) << 1 | IsCalled;
}

/// Tells of includes and of macros' names, and finds files in the list.
class EarlyCallbacks : public PPCallbacks {
public:
  EarlyCallbacks(Preprocessor &Macros, EarlyLibraries &Early)
      : Macros(Macros), Sources(Macros.getSourceManager()), Early(Early) {
    for (auto [Index, Each] : llvm::enumerate(Early.Headers))
      Indices[Each.Path] = Index;
  }

protected:
  virtual void include(SourceLocation Place, FileEntryRef File,
                       bool IsLibrary) = 0;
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

  Preprocessor &Macros;
  const SourceManager &Sources;
  EarlyLibraries &Early;
  llvm::DenseMap<uint64_t, uint32_t> Indices;

private:
  void InclusionDirective(SourceLocation Place, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (File)
      include(Place, *File, SrcMgr::isSystem(Kind));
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
      : EarlyCallbacks(Compiler.getPreprocessor(), Early), Compiler(Compiler) {
    Macros.setTokenWatcher([this](const Token &Next) {
      if (Previous && Next.is(tok::l_paren))
        Called.insert(Previous);
      Previous = Next.isAnnotation() ? nullptr : Next.getIdentifierInfo();
    });
  }

private:
  void include(SourceLocation Place, FileEntryRef File,
               bool IsLibrary) override {
    Early.WereNoticed |= !IsLibrary;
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

  CompilerInstance &Compiler;
  const IdentifierInfo *Previous = nullptr;
  llvm::DenseSet<const IdentifierInfo *> Called;
};

class EarlyWatcher : public EarlyCallbacks {
public:
  using EarlyCallbacks::EarlyCallbacks;

private:
  void include(SourceLocation, FileEntryRef File, bool) override {
    EarlyLibraries::Header *Reached =
        Early.AwaitedCount ? headerOf(File) : nullptr;
    for (SmallVector<EarlyLibraries::Header *> Left(bool(Reached), Reached);
         !Left.empty();) {
      EarlyLibraries::Header &Next = *Left.pop_back_val();
      Early.AwaitedCount -= std::exchange(Next.IsAwaited, false);
      for (uint32_t Index : std::exchange(Next.Includes, {}))
        Left.push_back(&Early.Headers[Index]);
    }
  }

  /// Libraries work in any order, so only the project's text is watched.
  bool comesTooSoon(const Token &Name) const {
    return Early.AwaitedCount &&
           !Sources.isInSystemHeader(Name.getLocation()) &&
           !Sources.isInPredefinedFile(
               Sources.getExpansionLoc(Name.getLocation()));
  }

  /// The library would have seen the change.
  void change(const Token &Name, const MacroInfo *Defined) override {
    if (comesTooSoon(Name) &&
        llvm::binary_search(Early.Names,
                            hashOfName(Name.getIdentifierInfo()->getName(),
                                       Defined && Defined->isFunctionLike())))
      Early.WereNoticed = true;
  }

  /// The macro would not have been there yet, or been another.
  void use(const Token &Name, const MacroDefinition &Macro) override {
    if (!Macro.getLocalDirective() || !comesTooSoon(Name))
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
};

} // namespace

std::unique_ptr<PPCallbacks> recordEarlyLibraries(CompilerInstance &Compiler,
                                                  EarlyLibraries &Early) {
  return std::make_unique<EarlyRecorder>(Compiler, Early);
}

std::unique_ptr<PPCallbacks> watchEarlyLibraries(CompilerInstance &Compiler,
                                                 EarlyLibraries &Early) {
  return std::make_unique<EarlyWatcher>(Compiler.getPreprocessor(), Early);
}

} // namespace cudatidy::run
