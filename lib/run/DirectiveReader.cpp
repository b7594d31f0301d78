#include "lib/run/DirectiveReader.h"
#include "clang/Basic/LangOptions.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudatidy::run {

static const LangOptions &language() {
  static const LangOptions Options = [] {
    LangOptions Cxx;
    Cxx.CPlusPlus = Cxx.CPlusPlus11 = Cxx.CPlusPlus14 = true;
    Cxx.LineComment = Cxx.RawStringLiterals = true;
    return Cxx;
  }();
  return Options;
}

/// A parse that reports the compiler's warnings precompiles nothing.
static bool concernsWarnings(StringRef Pragma) {
  auto [First, Rest] = llvm::getToken(Pragma);
  return First.starts_with("warning") || First.starts_with("nv_diag") ||
         First.starts_with("diag_") ||
         llvm::getToken(Rest).first == "diagnostic";
}

bool Directive::isPortable() const {
  if (Name == "include")
    return isEnclosed(Operands, '<', '>') || isEnclosed(Operands, '"', '"');
  if (Name == "pragma")
    return concernsWarnings(Operands);
  return !Operands.contains("__has_include") &&
         (opensConditional() ||
          llvm::is_contained<StringRef>(
              {"elif", "else", "endif", "define", "undef"}, Name));
}

DirectiveReader::DirectiveReader(StringRef Text)
    : Text(Text), Tokens(SourceLocation(), language(), Text.begin(),
                         Text.begin(), Text.end()) {
  advance();
}

std::optional<Directive> DirectiveReader::next() {
  if (Current.isNot(tok::hash) || !Current.isAtStartOfLine())
    return std::nullopt;
  advance();
  if (!continuesLine() || Current.isNot(tok::raw_identifier))
    return Directive{"", "", end()};
  Directive Result{Current.getRawIdentifier(), "", end()};
  advance();
  size_t Start = end() - Current.getLength();
  for (; continuesLine(); advance())
    Result.End = end();
  Result.Operands = Text.slice(Start, Result.End);
  return Result;
}

bool DirectiveReader::skipToEndif() {
  for (int Depth = 0; !atEnd();) {
    std::optional<Directive> Line = next();
    if (!Line)
      advance();
    else if (Depth == 0 && Line->continuesConditional())
      return Line->Name == "endif";
    else
      Depth += Line->depthChange();
  }
  return false;
}

} // namespace cudatidy::run
