#include "checks/device/Races.h"
#include "checks/device/Remedies.h"
#include "checks/engine/Steps.h"
#include "llvm/ADT/Sequence.h"

namespace cudatidy::checks {

using engine::WarpSize;

constexpr size_t MostRaces = 32;

void RaceDetector::beginTrial(const Trial &) {
  Events.clear();
  Events.emplace_back();
  Shadows.clear();
  Races.clear();
  Peeks.clear();
  Splits.clear();
  Blocks.clear();
  IndicesCollide = HasFence = false;
}

void RaceDetector::beginBlock() {
  Blocks.push_back(world().Running->BlockIndex);
  FirstUnordered = now();
  LastBarrier = nullptr;
  Phase = 0;
  LaneClocks.clear();
  WaitedForGrid = IsUndefined = false;
  for (auto &[Target, Cells] : Shadows)
    if (Target->isShared())
      Cells = Shadow();
}

void RaceDetector::barrier(const engine::Barrier &Reached) {
  LastBarrier = Reached.Where.At;
  // After a barrier that some miss, any race is the same defect.
  IsUndefined = !Reached.Returned.includes(
      Threads::first(world().Running->Block.volume()) - Reached.Arriving);
}

void RaceDetector::gridBarrier(const Site &Where) {
  Phase = engine::mix(Phase, reinterpret_cast<uintptr_t>(Where.At));
}

void RaceDetector::orderWarp(unsigned Warp, uint32_t Lanes) {
  if (Lanes == ~0U) {
    WarpClocks[Warp] = now();
    return;
  }
  LaneClocks.resize(std::max<size_t>(
      LaneClocks.size(), (Warp + 1) * static_cast<size_t>(WarpSize)));
  std::array<uint32_t, WarpSize> Joined{};
  for (uint32_t Left = Lanes; Left; Left &= Left - 1)
    for (auto [Lane, Clock] :
         llvm::enumerate(LaneClocks[Warp * WarpSize + llvm::countr_zero(Left)]))
      Joined[Lane] = Lanes >> Lane & 1 ? now() : std::max(Joined[Lane], Clock);
  for (uint32_t Left = Lanes; Left; Left &= Left - 1)
    LaneClocks[Warp * WarpSize + llvm::countr_zero(Left)] = Joined;
}

bool RaceDetector::isConcurrent(Visit Before, Visit Now) const {
  if (!Before.Event)
    return false;
  if (Before.Event < FirstUnordered) {
    const Event &First = Events[Before.Event], &Second = Events[Now.Event];
    return First.Block != Second.Block && First.Phase == Second.Phase &&
           !First.IsAfterGridWait && !Second.IsAfterGridWait;
  }
  if (Before.Thread / WarpSize != Now.Thread / WarpSize)
    return true;
  return Before.Thread != Now.Thread &&
         Before.Event >= WarpClocks[Now.Thread / WarpSize] &&
         (Now.Thread >= LaneClocks.size() ||
          Before.Event >= LaneClocks[Now.Thread][Before.Thread % WarpSize]);
}

static bool isSameCode(const ir::Node &A, const ir::Node &B) {
  return A.Does == B.Does && A.Number == B.Number &&
         llvm::equal(A.Operands, B.Operands,
                     [](const ir::Node *X, const ir::Node *Y) {
                       return isSameCode(*X, *Y);
                     });
}

void RaceDetector::conflict(Visit Before, Visit Now) {
  const Event &First = Events[Before.Event], &Second = Events[Now.Event];
  bool InWarp = First.Block == Second.Block &&
                Before.Thread / WarpSize == Now.Thread / WarpSize;
  if (!Judged.insert(Before.Event * 2ULL + InWarp).second)
    return;
  // `count++`, `bins[b] += 1` or `count = count + 1`.
  const Event &Read = First.Kind == AccessKind::Read ? First : Second,
              &Write = &Read == &First ? Second : First;
  bool IsUpdate =
      Read.Kind == AccessKind::Read && Write.Kind == AccessKind::Write &&
      !(Second.Target->isShared() && Write.Where.At->Does == ir::Op::Library) &&
      (Read.Where.At == Write.Where.At ||
       (isSameCode(*Read.Pointer, *Write.Pointer) &&
        Read.Where.At->position().Line == Write.Where.At->position().Line));
  bool IsAtOnce = Before.Event == Now.Event ||
                  (IsUpdate && First.Where.Within == Second.Where.Within);
  Race Found{&First,     &Second,  Before.Thread,
             Now.Thread, IsUpdate, InWarp && !IsAtOnce,
             LastBarrier};
  if (!isDefect(Found))
    return;
  bool IsSure = !(Found.addresses() & (engine::AnyInput | engine::Loaded)) &&
                !(Found.addresses() & Found.paths() & engine::Data) &&
                !(Found.isSymmetric() && (Found.paths() & engine::AnyInput));
  (InWarp ? WarpRaced : BlockRaced) |= IsSure && !Found.crossesBlocks();
  auto Known = llvm::find_if(Races, [&](const Race &Other) {
    return Other.Later->Where.At == Second.Where.At &&
           Other.Later->Kind == Second.Kind;
  });
  // Threads of two warps are the plainer witness.
  if (Known == Races.end() && Races.size() < MostRaces)
    Races.push_back(Found);
  else if (Known != Races.end() && Known->IsLockstep && !Found.IsLockstep)
    *Known = Found;
}

/// Whether the reader is sure to see the value whoever comes last, since it
/// wrote it itself, or a thread did that it has waited for.
bool RaceDetector::wroteItToo(const Cell &Place, Visit Reader) const {
  const Event &Write = Events[Place.Write.Event];
  bool Lockstep = Write.IsVolatile || Events[Reader.Event].IsVolatile;
  unsigned First = Reader.Thread / WarpSize * WarpSize;
  return Place.IsRepeated &&
         llvm::any_of(llvm::seq(First, First + WarpSize), [&](unsigned Thread) {
           return Write.By.has(Thread) &&
                  Write.Address[Thread] == Write.Address[Place.Write.Thread] &&
                  (Lockstep ||
                   !isConcurrent({Place.Write.Event, Thread}, Reader));
         });
}

void RaceDetector::recordRead(Cell &Place, Visit Now) {
  if (isConcurrent(Place.Write, Now) && !Place.IsUnchanged &&
      !wroteItToo(Place, Now))
    conflict(Place.Write, Now);
  // The two readers that are kept are as far apart as can be.
  auto &[Last, Other] = Place.Reads;
  auto Distance = [&](Visit From) {
    if (From.Event < FirstUnordered)
      return From.Event && Events[From.Event].Block != Events[Now.Event].Block
                 ? 3
                 : 0;
    return From.Thread / WarpSize != Now.Thread / WarpSize ? 2
           : From.Thread != Now.Thread                     ? 1
                                                           : 0;
  };
  if (Last.Event && Distance(Last) >= std::max(Distance(Other), 1))
    Other = Last;
  Last = Now;
}

void RaceDetector::recordWrite(Cell &Place, Visit Now, int64_t Bits,
                               Doubts Doubt) {
  const Event &Own = Events[Now.Event];
  bool IsAtomic = Own.Kind == AccessKind::Atomic,
       IsRecent = isConcurrent(Place.Write, Now);
  bool IsKnown =
      Place.Write.Event && !((Place.Doubt | Doubt) & engine::Unfounded);
  // An exchange stores a value like any other, as when it raises a flag.
  bool StoresBits = !IsAtomic || Own.Where.At->Text.starts_with("atomicExch"),
       IsAlike = StoresBits && IsKnown && Place.Bits == Bits;
  if (IsRecent) {
    const Event &Before = Events[Place.Write.Event];
    // One number is invented differently when all threads load it together.
    bool MayBeOne =
        ((Place.Doubt ^ Doubt) & engine::Data) &&
        ((Doubt & engine::Data ? Place.Doubt : Doubt) & engine::Loaded);
    bool Differ = IsKnown && Place.Bits != Bits && !MayBeOne;
    bool AfterAtomic = Before.Kind == AccessKind::Atomic;
    IndicesCollide |= !IsAtomic && ((Own.Address.Doubt | Before.Address.Doubt) &
                                    (engine::AnyInput | engine::Loaded));
    if (IsAtomic && AfterAtomic
            ? Before.Block != Own.Block &&
                  (Own.IsBlockScoped || Before.IsBlockScoped)
            : (IsAtomic != AfterAtomic && !IsAlike) ||
                  (Differ && Before.Through == Own.Through))
      conflict(Place.Write, Now);
  }
  if (IsAtomic && !IsAlike && isConcurrent(Place.Plain, Now))
    conflict(Place.Plain, Now);
  if (!IsAtomic)
    Place.Plain = Now;
  // That invented data equals the old value makes no store harmless.
  bool IsSame = !IsAtomic && IsKnown && Place.Bits == Bits &&
                (IsRecent || !((Place.Doubt | Doubt) & engine::AnyData));
  for (Visit Reader : Place.Reads) {
    if (!isConcurrent(Reader, Now) ||
        (IsSame &&
         (!IsRecent || Place.IsUnchanged || Reader.Event > Place.Write.Event)))
      continue;
    const Event &Read = Events[Reader.Event];
    if (IsAtomic && (Own.IsIdempotent || Read.InCondition) &&
        Read.By.has(Now.Thread))
      Peeks.insert(Read.Where.At);
    else
      conflict(Reader, Now);
  }
  Place.IsRepeated = !IsAtomic && IsRecent && (Place.Bits == Bits || !IsKnown);
  Place.IsUnchanged =
      IsSame && (Place.IsUnchanged || Place.Write.Event < FirstUnordered) &&
      Events[Place.Write.Event].Block == Own.Block;
  Place.Write = Now;
  Place.Bits = Bits;
  Place.Doubt = StoresBits ? Doubt : Doubts(engine::Opaque);
}

void RaceDetector::Shadow::halve() {
  SparseArray<Cell> Halves;
  Cells.forEach([&](int64_t Number, const Cell &Whole) {
    if (Whole.Write.Event || Whole.Reads[0].Event)
      Halves[2 * Number] = Halves[2 * Number + 1] = Whole;
  });
  Cells = std::move(Halves);
  --Shift;
}

void RaceDetector::apply(Shadow &Cells, uint32_t Index, const Value *Stored) {
  const Event &Own = Events[Index];
  const Value &Size = Own.Target->Bytes;
  int64_t LastOffset =
      Size.Bits > 0 && !Size.Doubt && Own.Target->Where != Space::DynamicShared
          ? Size.Bits - Own.Bytes
          : INT64_MAX;
  auto Touch = [&](unsigned Thread) {
    int64_t Offset = Object::offsetOf(Own.Address[Thread]);
    if (Offset < 0 || Offset > LastOffset)
      return;
    // Cells are as large as the accesses so far allow.
    while ((Offset | Own.Bytes) & ((1 << Cells.Shift) - 1))
      Cells.halve();
    constexpr int64_t MostCells = 16;
    int64_t First = Offset >> Cells.Shift;
    for (int64_t Number :
         llvm::seq(First, First + std::min<int64_t>(Own.Bytes >> Cells.Shift,
                                                    MostCells)))
      if (Own.Kind == AccessKind::Read)
        recordRead(Cells.Cells[Number], {Index, Thread});
      else
        recordWrite(Cells.Cells[Number], {Index, Thread},
                    Stored ? (*Stored)[Thread] : 0,
                    Stored ? Stored->Doubt : Doubts(engine::Opaque));
  };
  if (Own.Kind != AccessKind::Read || !Own.Address.isUniform())
    return Own.By.forEach(Touch);
  // The first and the last thread stand for all.
  Touch(Own.By.begin());
  Touch(Own.By.end() - 1);
}

void RaceDetector::access(const Access &Made) {
  if (!watches(Made.Target) || IsUndefined ||
      (Made.doubts() & engine::Unfounded) ||
      (world().Running->HasWildData && (Made.Address.Doubt & engine::AnyData)))
    return;
  uint32_t Index = now();
  Events.push_back(
      {Made.Where,
       &Made.Pointer,
       Made.Kind,
       &Made.Target,
       Made.Through,
       Made.Address,
       Made.Subscript ? *Made.Subscript : Value(),
       Made.By,
       Made.Path.Doubt,
       Made.Bytes,
       static_cast<uint32_t>(Blocks.size() - 1),
       Index,
       Made.Subscript != nullptr,
       Made.IsVolatile,
       Made.InCondition,
       Made.IsBlockScoped,
       Made.IsIdempotent,
       Made.Stored && Made.Stored->isUniform() &&
           !(Made.Stored->Doubt & (engine::Data | engine::OfBlock)) &&
           Made.Where.At->Does == ir::Op::Store,
       WaitedForGrid,
       Phase});
  Shadow &Cells = Shadows[&Made.Target];
  if (Made.Kind == AccessKind::Read && !Cells.IsWritten)
    return Cells.EarlyReads.push_back(Index);
  Cells.IsWritten = true;
  for (uint32_t Early : std::exchange(Cells.EarlyReads, {}))
    apply(Cells, Early, nullptr);
  Judged.clear();
  apply(Cells, Index, Made.Stored);
  // Go on as if the missing barrier were there: one defect, one finding.
  if (std::exchange(WarpRaced, false))
    WarpClocks.fill(now());
  if (std::exchange(BlockRaced, false))
    FirstUnordered = now();
}

void RaceDetector::endTrial() {
  // The block's barrier that a later race needs would end one within a warp
  // too.
  for (Race &Narrow : Races)
    for (Race &Wide : Races)
      if (Narrow.IsLockstep && !Wide.IsLockstep && Wide.Later &&
          !Wide.isSymmetric() && Wide.Earlier->Number < Narrow.Later->Number &&
          Narrow.Later->Number < Wide.Later->Number) {
        Narrow.IsLockstep = false;
        Wide.Later = nullptr;
      }
  llvm::erase_if(Races, [](const Race &Each) { return !Each.Later; });
  for (const Race &Found : Races)
    if (Found.Earlier->Kind != AccessKind::Atomic ||
        !Peeks.contains(Found.Later->Where.At))
      reportRace(Found);
  WarpClocks.fill(0);
}

bool RaceDetector::Event::sharesLoadedIndex(const Event &Other) const {
  return HasSubscript && (Subscript.Doubt & engine::Data) &&
         By.includes(Other.By) &&
         Other.By
             .where([&](unsigned Thread) {
               return Subscript[Thread] != Other.Subscript[Thread];
             })
             .empty();
}

bool RaceDetector::picksInput(const Event &Indexed) const {
  return llvm::any_of(llvm::drop_begin(Events), [&](const Event &Other) {
    return !Shadows.find(Other.Target)->second.IsWritten &&
           Other.sharesLoadedIndex(Indexed);
  });
}

bool RaceDetector::hasAtomicLike(const Event &Indexed) const {
  return llvm::any_of(llvm::drop_begin(Events), [&](const Event &Other) {
    return Other.Kind == AccessKind::Atomic &&
           (Other.Address.Doubt & engine::Data) &&
           (Other.Target == Indexed.Target || Other.sharesLoadedIndex(Indexed));
  });
}

const ir::Node *RaceDetector::loopBetween(const Race &Found) {
  const ir::Node *Outermost = nullptr;
  for (const engine::Trace *Later = Found.Later->Where.Within; Later;
       Later = Later->Outer)
    for (const engine::Trace *Earlier = Found.Earlier->Where.Within;
         Earlier && !Later->Callee; Earlier = Earlier->Outer)
      if (Earlier->At == Later->At && Earlier->Outer == Later->Outer &&
          Earlier->Pass != Later->Pass)
        Outermost = Later->At;
  return Outermost;
}

std::string RaceDetector::elementOf(const Event &Made, unsigned Thread) {
  return elementName(*Made.Through, Object::offsetOf(Made.Address[Thread]),
                     Made.Bytes, Made.Pointer,
                     Made.HasSubscript ? std::optional(Made.Subscript[Thread])
                                       : std::nullopt);
}

std::string RaceDetector::cause(const Race &Found, StringRef Earlier,
                                StringRef Later) const {
  const Event &Second = *Found.Later;
  std::string Element = elementOf(Second, Found.LaterThread);
  auto Both = [&] {
    return formatv("threads {0} and {1}", Earlier.drop_front(7),
                   Later.drop_front(7))
        .str();
  };
  if (Found.IsUpdate || (Second.Kind == AccessKind::Atomic &&
                         Found.Earlier->Kind == AccessKind::Atomic))
    return formatv("{0} both update '{1}', so one update can be lost", Both(),
                   Element);
  if (Second.Kind == AccessKind::Write &&
      Found.Earlier->Kind == AccessKind::Write)
    return formatv("{0} write different values to '{1}'", Both(), Element);
  static constexpr StringRef Does[] = {"reads", "overwrites", "updates"},
                             Doing[] = {"reading", "writing", "updating"};
  return formatv("{0} {1} '{2}' while {3} may still be {4} it{5}", Later,
                 Does[static_cast<unsigned>(Second.Kind)], Element, Earlier,
                 Second.Kind == AccessKind::Read
                     ? "writing"
                     : Doing[static_cast<unsigned>(Found.Earlier->Kind)],
                 loopBetween(Found) ? " in the loop's previous pass" : "");
}

const ir::Node *RaceDetector::placeOf(const Race &Found) {
  const ir::Node *At = Found.Later->Where.At;
  for (const engine::Trace *Call : Found.Later->Where.calls()) {
    if (!Call->Callee->Name.starts_with("operator") ||
        Call->Callee->Name.starts_with("operator()"))
      break;
    At = Call->At;
  }
  return At;
}

/// Null unless \p Where lies in \p Call. Each pass of a loop has its own.
static const engine::Trace *traceOfCall(const Site &Where,
                                        const ir::Node *Call) {
  for (const engine::Trace *Each : Where.calls())
    if (Each->At == Call)
      return Each;
  return nullptr;
}

void RaceDetector::noteEnds(Finding &Reported, const Race &Found,
                            StringRef Earlier) const {
  static constexpr StringRef Does[] = {"reads", "writes", "updates"};
  const Event &First = *Found.Earlier, &Second = *Found.Later;
  Reported.Accesses = {First.Where.At, Second.Where.At};
  if (const ir::Node *Call = callInKernel(Second.Where);
      Call && !Found.IsUpdate &&
      traceOfCall(First.Where, Call) != traceOfCall(Second.Where, Call))
    Reported.InCaller = Call;
  if (callInKernel(Second.Where) != placeOf(Found))
    noteCall(Reported, Second.Where);
  if (First.Where.At != Second.Where.At)
    Reported.note(First.Where.At,
                  formatv("{0} {1} it here", Earlier,
                          Does[static_cast<unsigned>(First.Kind)]));
  if (const ir::Node *Call = callInKernel(First.Where);
      Call && Call != callInKernel(Second.Where))
    Reported.note(Call, Earlier + " is still in this call");
  noteLaunch(Reported, *world().Running);
  bool HasFix = !Reported.Repair.empty() ||
                llvm::any_of(Reported.Notes, [](const engine::Note &Each) {
                  return !Each.Suggestion.empty();
                });
  if (!HasFix && !Found.IsUpdate && !Found.crossesBlocks() &&
      &First != &Second && First.Kind != AccessKind::Atomic &&
      (Second.Target->isShared() ||
       !(Found.isSymmetric() || First.InCondition)))
    noteBarrierPlace(Reported, First.Where, Second.Where, loopBetween(Found),
                     Splits);
  showRace(Reported, Found);
}

void RaceDetector::showRace(Finding &Reported, const Race &Found) const {
  const Trial &In = *world().Running;
  if (Found.Since && !Found.crossesBlocks())
    Reported.step(Found.Since, "", "the block passes a barrier");
  else
    stepLaunch(Reported, In);
  auto Add = [&](const Event &Made, unsigned Thread, const Event &Other) {
    stepAccess(Reported,
               Found.crossesBlocks()
                   ? threadInGrid(Thread, Blocks[Made.Block], In)
                   : "thread " + threadName(Thread, In),
               Made.Where, Found.IsUpdate ? AccessKind::Atomic : Made.Kind,
               elementOf(Made, Thread), Other.Where);
  };
  Add(*Found.Earlier, Found.EarlierThread, *Found.Later);
  Add(*Found.Later, Found.LaterThread, *Found.Earlier);
  Reported.Drawn.Is = Figure::Kind::Race;
}

} // namespace cudatidy::checks
