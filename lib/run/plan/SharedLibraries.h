#pragma once

#include "lib/run/job/Job.h"

namespace cudatidy::run {

/// Sets Job::Libraries to costly libraries that the job includes anywhere, in
/// an order that lets many jobs start alike. A job that has them from an
/// earlier run keeps those that it still includes.
void shareLibraries(ArrayRef<Job *> Jobs, compile::Project &Project);

} // namespace cudatidy::run
