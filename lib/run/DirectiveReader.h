// Reads a file's preprocessor directives without preprocessing it.
#pragma once

#include "lib/support/LLVM.h"
#include "clang/Lex/Lexer.h"
#include <optional>

namespace cudatidy::run {

struct Directive {
  StringRef Name;
  StringRef Operands; ///< From their first token to their last.
  unsigned End = 0;

  bool opensConditional() const { return Name.starts_with("if"); }
  bool continuesConditional() const {
    return Name == "endif" || Name.starts_with("el");
  }
  int depthChange() const { return opensConditional() - (Name == "endif"); }
  bool formsGuardWith(const Directive &Next) const {
    return Name == "ifndef" && Next.Name == "define" &&
           Operands == Next.Operands;
  }
  bool isPragmaOnce() const { return Name == "pragma" && Operands == "once"; }
  /// Whether it means the same outside its file.
  bool isPortable() const;
  std::string text() const {
    return ("#" + Name + " " + Operands + "\n").str();
  }
};

inline bool isEnclosed(StringRef Operand, char Open, char Close) {
  return Operand.size() > 2 && Operand.front() == Open &&
         Operand.back() == Close;
}

class DirectiveReader {
public:
  /// \p Text is followed by a null byte.
  explicit DirectiveReader(StringRef Text);

  /// Nothing at a line of code, or at the end.
  std::optional<Directive> next();
  /// Reads past the #endif of the conditional that is open. False if there is
  /// none, or the conditional has another branch.
  bool skipToEndif();
  bool atEnd() const { return Current.is(clang::tok::eof); }

private:
  void advance() { Tokens.LexFromRawLexer(Current); }
  bool continuesLine() const { return !atEnd() && !Current.isAtStartOfLine(); }
  unsigned end() const { return Tokens.getBufferLocation() - Text.begin(); }

  StringRef Text;
  clang::Lexer Tokens;
  clang::Token Current;
};

} // namespace cudatidy::run
