// The headers of the standard library and of the toolkit. These may be included
// in any order and any number of times, so files that name them differently can
// still share a precompiled header.
#pragma once

#include "lib/support/LLVM.h"
#include <optional>

namespace cudatidy::run {

/// Lower for those that take longer to parse; nothing for any other header.
std::optional<unsigned> libraryRank(StringRef Name);

/// Whether every CUDA file has included \p Name before its first line.
bool isImplicitInCuda(StringRef Name);

} // namespace cudatidy::run
