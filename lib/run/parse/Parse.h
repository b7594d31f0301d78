// Runs Clang's front end once, so that it carries on past every error and
// prints and writes nothing.
#pragma once

#include "lib/report/Report.h"
#include "lib/run/parse/EarlyLibraries.h"
#include "lib/run/parse/Inputs.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/FrontendAction.h"
#include "llvm/Support/JSON.h"

namespace cudatidy::run {

/// One of Clang's own errors: a piece of code that the checks did not see.
struct CompilerError {
  std::string File; ///< Empty if it has no place in the user's files.
  unsigned Line = 0;
  std::string Message;
  std::string MissingHeader;
};

/// What a parse showed, apart from findings.
struct ParseNotes {
  std::vector<CompilerError> Errors; ///< The first few hundred.
  unsigned UnlistedErrors = 0;
  /// The project's own code could differ on the device side.
  bool DependsOnArchitecture = false;
  /// And that not only through __CUDA_ARCH__ itself.
  bool DependsIndirectly = false;
  /// The project's own headers that were read; canonical.
  std::vector<std::string> ProjectFiles;
  std::vector<report::Visit> Visits; ///< Of those, and of the main file.
  EarlyLibraries Early;
};

llvm::json::Value toJSON(const ParseNotes &Notes);
bool fromJSON(const llvm::json::Value &Json, ParseNotes &Notes,
              llvm::json::Path Path);

/// \p Arguments are the driver's, with the file. Its complaints go to \p Notes.
Expected<clang::CompilerInvocation>
makeInvocation(ArrayRef<std::string> Arguments, const FileSystemRef &Files,
               ParseNotes &Notes);

/// Adds to \p Notes. Clang's warnings are computed only if there is somewhere
/// for \p Warnings to go. False if the file could not even be opened.
bool parse(clang::CompilerInvocation Invocation, clang::FrontendAction &Action,
           const FileSystemRef &Files, ParseNotes &Notes,
           clang::DiagnosticConsumer *Warnings = nullptr);

} // namespace cudatidy::run
