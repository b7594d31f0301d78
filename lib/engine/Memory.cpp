#include "lib/engine/Memory.h"
#include "llvm/ADT/SetVector.h"

namespace cudatidy::engine {

void Value::blend(const Value &Other, const Threads &Some, unsigned Width) {
  Doubt |= Other.Doubt;
  if (Tag != Other.Tag || isOpaque() != Other.isOpaque())
    Tag = 0;
  if (isUniform() && Other.isUniform() && Bits == Other.Bits)
    return;
  if (isOpaque() && !isPoisoned() && !Other.isPoisoned()) {
    // All that is left to know is the object that a pointer is in.
    int64_t Theirs = Other[Some.begin()];
    Bits = Object::numberOf(Theirs) ? Theirs : (*this)[0];
    Each = nullptr;
    return;
  }
  int64_t *Own = spread(Width).Bits.data();
  Some.forEach([&](unsigned Thread) { Own[Thread] = Other[Thread]; });
  if (isPoisoned() || Other.isPoisoned())
    Some.forEach([&](unsigned Thread) {
      setPoison(Thread, Other.poison(Thread), Width);
    });
}

SmallVector<const Trace *> Site::calls() const {
  SmallVector<const Trace *> Calls;
  for (const Trace *Step = Within; Step; Step = Step->Outer)
    if (Step->Callee && Step->At)
      Calls.push_back(Step);
  return Calls;
}

const ir::Function *Site::function() const {
  const Trace *Step = Within;
  while (Step && !Step->Callee)
    Step = Step->Outer;
  return Step ? Step->Callee : nullptr;
}

template <typename Predicate>
bool Object::anyCellIn(int64_t Begin, int64_t End, Predicate Holds) const {
  auto Test = [&](int64_t Offset, const Cell &Each) {
    return Offset < End && Offset + Each.Of.Bytes > Begin &&
           Holds(Offset, Each);
  };
  if (End - Begin > static_cast<int64_t>(Cells.size()) * Grain)
    return llvm::any_of(
        Cells, [&](const auto &Each) { return Test(Each.first, Each.second); });
  for (int64_t Offset = (Begin - Widest + Grain) & -static_cast<int64_t>(Grain);
       Offset < End; Offset += Grain)
    if (const Cell *Each = cellAt(Offset); Each && Test(Offset, *Each))
      return true;
  return false;
}

template <typename Predicate>
Object::CellList Object::cellsIn(int64_t Begin, int64_t End,
                                 Predicate IsWanted) const {
  CellList Found;
  anyCellIn(Begin, End, [&](int64_t Offset, const Cell &Each) {
    if (IsWanted(Each))
      Found.emplace_back(Offset, &Each);
    return false;
  });
  llvm::sort(Found, llvm::less_first());
  return Found;
}

Object::CellList Object::cellsIn(int64_t Begin, int64_t End) const {
  return cellsIn(Begin, End, [](const Cell &) { return true; });
}

Object::CellList Object::pointers() const {
  return cellsIn(-Middle, Middle, [](const Cell &Each) {
    return Each.Of.Is != ir::Type::Float && numberOf(Each.Held.Bits);
  });
}

bool Object::hasCellIn(int64_t Begin, int64_t End) const {
  return anyCellIn(Begin, End, [](int64_t, const Cell &) { return true; });
}

Cell &Object::cellFor(int64_t Offset, uint32_t Size) {
  Size = std::max(Size, 1U);
  Grain = std::min(
      Grain, 1U << llvm::countr_zero(static_cast<uint32_t>(Offset) | Size));
  Widest = std::max(Widest, Size);
  // If all cells are alike, none can overlap another.
  if (Grain != Widest) {
    const Cell *Same = cellAt(Offset);
    if (!Same || Same->Of.Bytes != Size)
      for (auto [At, Overlapping] : cellsIn(Offset, Offset + Size)) {
        Spans.push_back({At, At + Overlapping->Of.Bytes, Fill::Forgotten, 0});
        Cells.erase(At);
      }
  }
  if (constexpr size_t MostSpans = 64; Spans.size() > MostSpans)
    Spans.assign(1, {-Middle, Middle, Fill::Forgotten, 0});
  return Cells[Offset];
}

const Span &Object::spanAt(int64_t Offset) const {
  for (const Span &Each : llvm::reverse(llvm::drop_begin(Spans)))
    if (Each.Begin <= Offset && Offset < Each.End)
      return Each;
  return Spans.front();
}

void Object::fill(int64_t Begin, int64_t End, Fill With, uint64_t Seed) {
  for (auto [Offset, Each] : cellsIn(Begin, End))
    Cells.erase(Offset);
  Spans.erase(std::remove_if(Spans.begin() + 1, Spans.end(),
                             [&](const Span &Old) {
                               return Begin <= Old.Begin && Old.End <= End;
                             }),
              Spans.end());
  Spans.push_back({Begin, End, With, Seed});
}

void Object::reset(Fill With, uint64_t Seed) {
  Cells.clear();
  Spans.assign(1, {-Middle, Middle, With, Seed});
  Grain = 8;
  Widest = 0;
}

void Object::copy(int64_t To, const Object &Source, int64_t From,
                  int64_t Size) {
  SmallVector<std::pair<int64_t, Cell>> Copied;
  for (auto [Offset, Each] : Source.cellsIn(From, From + Size))
    if (Offset >= From && Offset + Each->Of.Bytes <= From + Size)
      Copied.emplace_back(Offset - From + To, *Each);
  SmallVector<Span> Backgrounds(Source.Spans.begin(), Source.Spans.end());
  for (const Span &Each : Backgrounds) {
    int64_t Begin = std::max(Each.Begin, From),
            End = std::min(Each.End, From + Size);
    if (Begin >= End)
      continue;
    fill(Begin - From + To, End - From + To,
         Each.With == Fill::Unwritten ? Fill::Forgotten : Each.With, Each.Seed);
    Spans.back().Shift = Each.Shift + From - To;
  }
  for (auto &[Offset, Each] : Copied)
    cellFor(Offset, Each.Of.Bytes) = std::move(Each);
}

void Object::forget(unsigned Since, bool KeepsSpoiledSums) {
  for (auto &[Offset, Each] : Cells)
    if (Each.Stamp >= Since && Each.Of.Is != ir::Type::Pointer &&
        Each.Of.Is != ir::Type::Handle) {
      Each.Poison = KeepsSpoiledSums && Each.IsSum ? Each.Poison : 0;
      Each.Held = Each.Of.Is == ir::Type::Float && !Each.Held.isPoisoned()
                      ? Each.Held.doubting(Data)
                      : Value::opaque();
    }
  if (!Since)
    Spans.assign(1, {-Middle, Middle, Fill::Forgotten, Number});
}

void Object::blurNumbers() {
  for (auto [Offset, Each] : cellsIn())
    if (Each->Of.Is != ir::Type::Pointer)
      Cells.erase(Offset);
  for (Span &Each : llvm::drop_begin(Spans))
    Each.With = Fill::Data;
}

void Object::markWritten() {
  if (Spans.front().With == Fill::Unwritten)
    Spans.front() = {-Middle, Middle, Fill::Data, Number};
}

Object &Memory::create(Object::Origin Kind, Space Where, Fill With,
                       uint64_t Seed) {
  Object *Made = nullptr;
  if (Kind == Object::Origin::Local && !Spare.empty()) {
    Made = Spare.back();
    Spare.pop_back();
    uint32_t Number = Made->Number;
    *Made = Object();
    Made->Number = Number;
  } else {
    Made = &Objects.emplace_back();
    Made->Number = Objects.size();
  }
  Made->Kind = Kind;
  Made->Where = Where;
  Made->reset(With, Seed);
  return *Made;
}

SmallVector<Object *> Memory::reachable(ArrayRef<Object *> Roots) {
  llvm::SetVector<Object *, SmallVector<Object *>> Found;
  for (Object *Root : Roots)
    if (Root)
      Found.insert(Root);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (auto [Offset, Each] : Found[Next]->pointers())
      if (Object *Pointee = find(Each->Held))
        Found.insert(Pointee);
  return Found.takeVector();
}

} // namespace cudatidy::engine
