#pragma once

#include "lib/project/SourceScanner.h"
#include "clang/Lex/Preprocessor.h"

namespace cudatidy::run {

/// During PPCallbacks::PragmaDirective, reads the words after "#pragma", or a
/// copy of the operand of _Pragma.
inline project::SourceScanner currentPragma(clang::Preprocessor &Macros) {
  auto *Reader = static_cast<clang::Lexer *>(Macros.getCurrentLexer());
  return project::SourceScanner(
      Reader ? Reader->getBuffer().drop_front(Reader->getCurrentBufferOffset())
             : "");
}

} // namespace cudatidy::run
