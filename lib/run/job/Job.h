// The analysis of one file under one command: what a worker does.
#pragma once

#include "clang-tidy/ClangTidyOptions.h"
#include "lib/compile/Project.h"
#include "lib/report/Report.h"
#include "lib/run/job/EngineFacts.h"
#include "lib/run/parse/Workspace.h"

namespace cudatidy::run {

constexpr llvm::StringLiteral LinkageCheck = "cuda-missing-extern-c";

class Concern;

struct Job {
  compile::Command Command;
  const clang::tidy::ClangTidyOptions *Options = nullptr;
  const clang::tidy::ClangTidyGlobalOptions *GlobalOptions = nullptr;
  EngineSettings Engine;
  /// Parse and visit everything from source, as upstream's checks expect.
  bool Plain = false;
  /// Run the device passes even if the project's code is the same in them.
  bool EverySide = false;
  /// For one more pass, which looks only for missing C linkage.
  std::vector<std::string> OptionalMacros;
  /// The files that the user named, if those are few.
  std::vector<std::string> Edited;
  /// To precompile ahead of the file's text. Nothing until they are chosen.
  std::optional<std::vector<std::string>> Libraries;
  /// See PreambleRequest.
  std::vector<size_t> Cuts;
  /// Known from an earlier run; saves finding it out again.
  bool NeedsLibraryBodies = false;
  /// The result counts only if the parse reads a file of each.
  std::vector<const Concern *> MustRead;
};

struct JobResult {
  report::Report Found; ///< With one FileOutcome.
  std::vector<std::string> InputSets;
  bool NeededLibraryBodies = false;
  /// Those of the job, or none if its text could tell.
  std::vector<std::string> Libraries;
  std::string PrintedIR;
};

/// Changes the current folder, so it belongs in a worker.
JobResult analyse(const Job &Task, Workspace &Space);

/// The outcome of a file that could not be analysed.
report::FileOutcome failure(StringRef File, const Twine &Cause);

} // namespace cudatidy::run
