#include "lib/foreign/index/Spellings.h"
#include "lib/foreign/Naming.h"
#include "llvm/ADT/SmallBitVector.h"

namespace cudatidy::foreign {

void MacroTable::add(const Outline &File) {
  for (const Outline::Macro &Macro : File.Macros) {
    auto &Known = Macros[Macro.Name];
    if (llvm::none_of(Known, [&](const Outline::Macro *Other) {
          return Other->Body == Macro.Body;
        }))
      Known.push_back(&Macro);
  }
}

ArrayRef<const Outline::Macro *>
MacroTable::definitionsOf(StringRef Name) const {
  auto Found = Macros.find(Name);
  if (Found == Macros.end())
    return {};
  return Found->second;
}

void Spellings::add(StringRef First) {
  for (SmallVector<StringRef> Work = {First}; !Work.empty();) {
    StringRef Word = Work.pop_back_val();
    if (!Words.insert(Word).second)
      continue;
    Stems.insert(stemOf(Word));
    ArrayRef<const Outline::Macro *> Definitions = Macros.definitionsOf(Word);
    Varies |= Definitions.size() > 1;
    Generated |=
        Definitions.empty() && llvm::is_contained(namingMacros(), Word);
    for (const Outline::Macro *Macro : Definitions) {
      Pastes |= Macro->Pastes;
      ExternC |= Macro->ExternC;
      HasBraces |= Macro->HasBraces;
      llvm::append_range(Work, Macro->Outer);
      if (WithBodies)
        llvm::append_range(Work, Macro->Inner);
    }
  }
}

void Spellings::addAll(ArrayRef<StringRef> More) {
  for (StringRef Word : More)
    add(Word);
}

bool Spellings::spells(StringRef Stem) const {
  if (!Pastes)
    return Stems.contains(Stem);
  if (Pieces.size() < Stems.size())
    for (StringRef Each : Stems.keys())
      Pieces.emplace(StringRef(Each), Each.size());
  // The prefixes that are runs of words. A word's stem has lost its trailing
  // underscores, so any number may follow it.
  llvm::SmallBitVector Reached(Stem.size() + 1);
  Reached.set(0);
  for (size_t From : Reached.set_bits()) {
    if (From == Stem.size())
      return true;

    if (Stem[From] == '_')
      Reached.set(From + 1);
    for (const auto &[Piece, Length] :
         Pieces.find_prefixes(Stem.drop_front(From)))
      Reached.set(From + Length);
  }
  return false;
}

} // namespace cudatidy::foreign
