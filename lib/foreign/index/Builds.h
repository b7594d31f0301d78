// How the project builds each Fortran and C file, as far as that can be told.
#pragma once

#include "lib/foreign/Flags.h"
#include "lib/foreign/index/Sources.h"

namespace cudatidy::foreign {

class Builds {
public:
  Builds(const IndexInputs &Inputs, Sources &Files);

  /// One for each distinct command of the file, or else one guess.
  std::vector<CallerFlags> flagsOf(const Source &File);

  bool isListed(const Source &File) const { return Commands.count(File.Path); }
  /// The database lists other files of its language, but not this one.
  bool isLeftOut(const Source &File) const;
  /// Whether the calls in the file count.
  bool isCaller(const Source &File) const;

  /// Whether the database builds this C file only as C++ or CUDA.
  bool isListedAsCxx(const Source &File) const;
  /// Whether the nearest build script appears to.
  bool isScriptedAsCxx(const Source &File);

  /// Whether a build script in a folder above \p File has \p Word in it.
  bool scriptsMention(StringRef Word, StringRef File);

private:
  CallerFlags guess(const Source &File);
  const CallerFlags &scriptedFlags(StringRef Folder);
  ArrayRef<std::string> scriptsIn(StringRef Folder);

  const IndexInputs &Inputs;
  Sources &Files;
  llvm::StringMap<SmallVector<const BuildCommand *, 1>> Commands;
  std::vector<const BuildCommand *> FortranCommands, CCommands;
  llvm::StringMap<std::vector<std::string>> Scripts;
  llvm::StringMap<CallerFlags> ScriptedFlags;
  llvm::StringMap<FilesBuiltAsCxx> ScriptedAsCxx;
};

} // namespace cudatidy::foreign
