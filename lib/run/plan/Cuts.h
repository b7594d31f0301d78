#pragma once

#include "lib/run/job/Job.h"
#include "lib/support/Digest.h"

namespace cudatidy::run {

/// Equal for commands that share the layers of libraries, which they do
/// whatever their include folders.
Digest libraryFlagsOf(const compile::Command &Command);

/// Sets Job::Cuts: the points in each file's leading directives up to which a
/// precompiled header will repay its making. Sets Job::Edited from the \p Named
/// paths.
void chooseCuts(ArrayRef<Job *> Jobs, ArrayRef<std::string> Named,
                llvm::vfs::FileSystem &Files);

} // namespace cudatidy::run
