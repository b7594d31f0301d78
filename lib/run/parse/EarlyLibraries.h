// Files seldom start with the same includes, so a library that they include
// anywhere is precompiled ahead of their text. This sees to it that the text
// cannot tell.
#pragma once

#include "lib/support/LLVM.h"
#include "clang/Lex/PPCallbacks.h"
#include <memory>
#include <vector>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace cudatidy::run {

/// Names and paths stand here as hashes.
struct EarlyLibraries {
  struct Header {
    uint64_t Path = 0;
    std::vector<uint32_t> Includes; ///< Indices into Headers.
    /// It was read early, and no #include has come to it since.
    bool IsAwaited = false;

    template <typename Archive> void fields(Archive &Each) {
      Each(Path, Includes, IsAwaited);
    }
  };
  std::vector<Header> Headers;
  std::vector<uint32_t> Names; ///< All that occur in them, sorted.
  uint32_t AwaitedCount = 0;
  /// The text would mean something else, had they been read in their place.
  bool WereNoticed = false;

  /// To be asked at the end of the unit.
  bool madeNoDifference() const { return !WereNoticed && !AwaitedCount; }

  template <typename Archive> void fields(Archive &Each) {
    Each(Headers, Names, AwaitedCount, WereNoticed);
  }
};

/// For the parse of early libraries: adds all that it reads to \p Early.
std::unique_ptr<clang::PPCallbacks>
recordEarlyLibraries(clang::CompilerInstance &Compiler, EarlyLibraries &Early);

/// For the parse of what follows them.
std::unique_ptr<clang::PPCallbacks>
watchEarlyLibraries(clang::CompilerInstance &Compiler, EarlyLibraries &Early);

} // namespace cudatidy::run
