// The #include lines that a file starts with, in a form that other files which
// start alike can share.
#pragma once

#include "lib/compile/Project.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <string>
#include <vector>

namespace cudatidy::run {

/// A header that starts by including another.
struct Includer {
  std::string Path;
  std::string Guard; ///< The macro of its include guard, if it has one.
};

/// Where to read on in a header whose leading directives were read ahead.
struct Resumption {
  std::string Path;
  unsigned Offset = 0;
  bool HasPragmaOnce = false, IsInGuard = false;
};

/// A run of directives that ends with an #include or the #endif around one.
struct Step {
  /// Means the same in any folder: a header beside the file has its full path.
  std::string Text;
  unsigned End = 0; ///< Offset in the file from which to read on.

  /// Files often share a header only through their own: "add.cuh" and
  /// "mul.cuh" both start with "common.cuh". A step may stop at such an
  /// #include, which is then read ahead of the headers that lead to it. That
  /// changes nothing unless what it reads refers back to one of those.
  std::string ReadAhead;
  std::vector<Includer> AheadOf;

  /// Neither this step nor an earlier one has more than a library's header.
  bool IsLibraryOnly = false;
  /// A header that is likely to change has its own leading directives read
  /// ahead, so that an edit costs only the rest of it.
  std::optional<Resumption> Resume = std::nullopt;
  /// End lies inside an include guard of the file itself.
  bool IsInGuard = false;
  /// It stands for no text of the file: see EarlyLibraries.h.
  bool IsEarly = false;

  std::string key() const { return (IsEarly ? " " : "") + Text + ReadAhead; }
};

/// \p Text is that of the command's file, and is followed by a null byte.
/// \p Edited are canonical.
std::vector<Step> leadingSteps(const compile::Command &Command, StringRef Text,
                               ArrayRef<std::string> EarlyLibraries,
                               ArrayRef<std::string> Edited,
                               llvm::vfs::FileSystem &Files);

inline size_t earlyStepCount(ArrayRef<Step> Steps) {
  return llvm::count_if(Steps, std::mem_fn(&Step::IsEarly));
}

inline ArrayRef<Step> libraryPrefix(ArrayRef<Step> Steps) {
  return Steps.take_while([](const Step &Each) { return Each.IsLibraryOnly; });
}

} // namespace cudatidy::run
