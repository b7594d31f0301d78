#pragma once

#include "lib/support/LLVM.h"
#include <string>
#include <vector>

namespace cudatidy::compile {

/// What a unit may read under one command, going by its text and that of its
/// headers. The headers of libraries in system folders are not looked into.
struct Reach {
  enum Extent {
    /// Only the includes that are under no condition, within the project.
    Inevitable,
    /// Every branch, and every folder that has a header of the name.
    Possible
  };

  std::vector<StringRef> Files; ///< Canonical; the unit first.
  /// The file names that are not found beside their includer, and those that
  /// __has_include tests.
  std::vector<StringRef> Sought, Probed;
  /// The names, as written, that none of the folders has.
  std::vector<StringRef> Unfound;
  std::vector<std::string> Folders; ///< Those searched; canonical.
  bool HasComputedInclude = false;
};

} // namespace cudatidy::compile
