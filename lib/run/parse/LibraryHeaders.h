// The headers of the standard library and of the toolkit. Files share these
// precompiled, whatever their own include folders.
#pragma once

#include "lib/compile/SearchPath.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cudatidy::run {

bool isNamedAsLibrary(StringRef Name);

/// Not if one of the \p Own folders answers to the name.
bool isLibraryHeader(StringRef Name, const compile::SearchPath &Own,
                     llvm::vfs::FileSystem &Files);

/// Rough milliseconds to parse a header, as the first of its family and after
/// another; 0 for one that is cheap or unknown.
struct LibraryCost {
  unsigned Family = 0, First = 0, Further = 0;

  /// Too slow to parse at a commit, even once.
  bool isHeavy() const { return First >= 500; }
};
LibraryCost costOfLibrary(StringRef Name);

/// Whether every CUDA file has included \p Name before its first line.
bool isImplicitInCuda(StringRef Name);

} // namespace cudatidy::run
