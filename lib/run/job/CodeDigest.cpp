#include "lib/run/job/CodeDigest.h"
#include "lib/support/Digest.h"
#include "lib/support/Path.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudatidy::run {
namespace {

using Outlines = llvm::StringMap<CodeDigester::Outline>;

class OutlineReader : public DependencyDirectivesGetter {
public:
  OutlineReader(Preprocessor &Macros, Outlines &Known)
      : Macros(Macros), Known(Known) {}

  std::unique_ptr<DependencyDirectivesGetter> cloneFor(FileManager &) override {
    return std::make_unique<OutlineReader>(Macros, Known);
  }

  std::optional<ArrayRef<dependency_directives_scan::Directive>>
  operator()(FileEntryRef File) override {
    if (!SrcMgr::isSystem(Macros.getHeaderSearchInfo().getFileDirFlavor(File)))
      return std::nullopt;
    auto [Entry, IsNew] = Known.try_emplace(File.getName());
    CodeDigester::Outline &Outline = Entry->second;
    if (IsNew)
      if (auto Text =
              Macros.getSourceManager().getMemoryBufferForFileOrNone(File))
        Outline.Valid = !scanSourceForDependencyDirectives(
            Text->getBuffer(), Outline.Tokens, Outline.Directives);
    if (!Outline.Valid)
      return std::nullopt;
    return ArrayRef(Outline.Directives);
  }

private:
  Preprocessor &Macros;
  Outlines &Known;
};

bool isComparison(const Token &Word) {
  return Word.isOneOf(tok::less, tok::lessequal, tok::greater,
                      tok::greaterequal, tok::equalequal, tok::exclaimequal);
}

/// An action on the AST, since no other can start from a precompiled header.
class TokenAction : public ASTFrontendAction {
public:
  TokenAction(Outlines &Known, unsigned Architecture, unsigned SkippedBytes,
              EarlyLibraries &Early)
      : Known(Known), Early(Early), Architecture(std::to_string(Architecture)),
        SkippedBytes(SkippedBytes) {}

  std::map<std::string, std::string> CodeByFile;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<ASTConsumer>();
  }

  void ExecuteAction() override {
    Preprocessor &Macros = getCompilerInstance().getPreprocessor();
    const SourceManager &Sources = Macros.getSourceManager();
    Reader = std::make_unique<OutlineReader>(Macros, Known);
    Macros.setDependencyDirectivesGetter(*Reader);
    Macros.setSkipMainFilePreamble(SkippedBytes, /*StartOfLine=*/true);
    Macros.addPPCallbacks(watchEarlyLibraries(getCompilerInstance(), Early));
    Macros.IgnorePragmas();
    Macros.EnterMainSourceFile();
    bool AfterComparison = false, AfterArchitecture = false;
    SmallString<64> Buffer;
    FileID Current;
    std::string *Code = &CodeByFile[""];
    for (Token Word; Macros.Lex(Word), Word.isNot(tok::eof);) {
      SourceLocation Place = Word.getLocation();
      if (Word.isAnnotation() ||
          (Place.isFileID() && Sources.isInSystemHeader(Place)))
        continue;
      if (Place.isFileID() && Word.isAtStartOfLine()) {
        auto [File, Offset] = Sources.getDecomposedLoc(Place);
        if (std::exchange(Current, File) != File)
          Code = &CodeByFile[canonicalPath(Sources.getFilename(Place))];
        // Equal code in two branches needs a finding in each.
        *Code += std::to_string(Offset);
      }
      StringRef Text = Macros.getSpelling(Word, Buffer);
      bool IsArchitecture =
          Text == Architecture &&
          Sources.isInPredefinedFile(Sources.getSpellingLoc(Place));
      if (IsArchitecture && !AfterComparison)
        Text = "the architecture";
      if (AfterArchitecture && isComparison(Word))
        *Code += Architecture;
      (*Code += Text) += '\n';
      AfterComparison = isComparison(Word);
      AfterArchitecture = IsArchitecture;
    }
  }

  Outlines &Known;
  EarlyLibraries &Early;
  std::string Architecture;
  unsigned SkippedBytes;
  std::unique_ptr<OutlineReader> Reader;
};

} // namespace

CodeDigests CodeDigester::digestOf(const CompilerInvocation &Invocation,
                                   unsigned Architecture, unsigned SkippedBytes,
                                   ParseNotes &Notes) {
  TokenAction Action(Outlines, Architecture, SkippedBytes, Notes.Early);
  // What could not be read as it stands is like nothing else.
  if (!parse(Invocation, Action, Files, Notes) || Notes.Early.WereNoticed)
    return {{"", std::to_string(Architecture)}};
  for (auto &[File, Code] : Action.CodeByFile)
    Code = Digest::of(Code);
  return std::move(Action.CodeByFile);
}

} // namespace cudatidy::run
