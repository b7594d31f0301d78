// Which names a piece of text can turn into, with any definition that the
// project gives its macros anywhere.
#pragma once

#include "lib/foreign/index/Outline.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/RadixTree.h"
#include "llvm/ADT/StringSet.h"

namespace cudatidy::foreign {

class MacroTable {
public:
  /// \p File must outlive the table.
  void add(const Outline &File);
  ArrayRef<const Outline::Macro *> definitionsOf(StringRef Name) const;

private:
  llvm::DenseMap<StringRef, SmallVector<const Outline::Macro *, 1>> Macros;
};

/// A set of words, closed under macro expansion.
class Spellings {
public:
  /// What stands in braces counts for calls, but not for the names defined.
  Spellings(const MacroTable &Macros, bool WithBodies)
      : Macros(Macros), WithBodies(WithBodies) {}

  void add(StringRef Word);
  void addAll(ArrayRef<StringRef> Words);

  const llvm::StringSet<> &stems() const { return Stems; }
  /// Whether \p Stem is that of a word, or of several pasted together.
  bool spells(StringRef Stem) const;

  // What one of the macros reached does.
  bool Pastes = false, ExternC = false, HasBraces = false;
  bool Varies = false;    ///< It has several definitions.
  bool Generated = false; ///< It is a naming macro whose header is missing.

private:
  const MacroTable &Macros;
  bool WithBodies;
  llvm::DenseSet<StringRef> Words;
  llvm::StringSet<> Stems;
  /// The same with their lengths, once spells() has had to paste them.
  mutable llvm::RadixTree<StringRef, size_t> Pieces;
};

} // namespace cudatidy::foreign
