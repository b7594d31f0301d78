#include "lib/engine/device/Launcher.h"
#include "lib/engine/device/Shapes.h"
#include "lib/ir/Arithmetic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::engine {

// The budgets, in steps.
constexpr uint64_t StepsForBlock = 300'000, StepsForKernel = 1'500'000,
                   StepsForBranches = 3'000'000, StepsForLaunches = 12'000'000,
                   StepsForProgram = 400'000'000;
constexpr unsigned MostRunsOfSite = 4, MostOtherShapes = 5;
constexpr int64_t GuessedBlocks = 4;

std::optional<BrokenLimit> brokenLimit(const std::array<Value, 3> &Grid,
                                       const std::array<Value, 3> &Block,
                                       const ir::Function *Kernel) {
  static constexpr const int64_t *Limits[] = {cuda::LargestBlock,
                                              cuda::LargestGrid};
  using Kind = BrokenLimit::Kind;
  // What holds for every input goes first.
  for (Doubts Ignored : {~Doubts(Sized), Doubts(Opaque)}) {
    int64_t Count = 1;
    Doubts OfCount = 0;
    for (bool OfGrid : {false, true})
      for (unsigned Axis = 0; Axis < 3; ++Axis) {
        const Value &Given = (OfGrid ? Grid : Block)[Axis];
        if (Given.Doubt & Ignored)
          continue;
        if (Given.Bits <= 0 || Given.Bits > Limits[OfGrid][Axis])
          return {{Given.Bits ? Kind::Extent : Kind::Empty, OfGrid, Axis,
                   Given.Bits, Limits[OfGrid][Axis], Given.Doubt}};
        Count *= OfGrid ? 1 : Given.Bits;
        OfCount |= OfGrid ? 0 : Given.Doubt;
      }
    if (Count > MostThreads)
      return {{Kind::Threads, false, 0, Count, MostThreads, OfCount}};
    if (Kernel && Kernel->MostThreads && Count > Kernel->MostThreads)
      return {
          {Kind::LaunchBounds, false, 0, Count, Kernel->MostThreads, OfCount}};
  }
  return std::nullopt;
}

/// The first, its neighbours, the last, and the one at a constant bound.
static SmallVector<Extent> laterBlocks(const Trial &Setting,
                                       const Outcome &First) {
  const Extent &Grid = Setting.Grid;
  SmallVector<Extent> Blocks;
  auto Add = [&](Extent At) {
    if (At[0] < Grid[0] && At[1] < Grid[1] && At[2] < Grid[2] &&
        At[0] + At[1] + At[2] > 0 && !llvm::is_contained(Blocks, At))
      Blocks.push_back(At);
  };
  if (First.WritesGlobal) {
    Add({{1, 0, 0}});
    Add({{0, 1, 0}});
  }
  if (First.ReadsBlockIndex && !Setting.GridIsGuessed)
    Add({{Grid[0] - 1, Grid[1] - 1, Grid[2] - 1}});
  if (First.Limit && Setting.GridIsGuessed)
    Blocks.push_back({{*First.Limit / Setting.Block[0], 0, 0}});
  else if (First.Limit)
    Add({{*First.Limit / Setting.Block[0], 0, 0}});
  return Blocks;
}

Launcher::Result Launcher::tryShape(World &State, Trial Setting, bool MustFit,
                                    bool MustFill) {
  const ir::Function &Kernel = *Setting.Of.Kernel;
  Findings::TrialRecord &Notes = Found.beginTrial();
  Notes.Group = {&Kernel, Setting.Of.Where.At};
  Notes.Scenario = 2 * Scenario + Setting.HasWildData;
  Notes.Sizes = State.Given.scenario().Sizes;
  Notes.BlockIsGuessed = Setting.BlockIsGuessed;
  int64_t Count = Setting.Block.volume();
  Notes.IsOdd = Setting.IsOdd =
      (Setting.OfBlock & AnyInput & ~State.Given.fixed()) &&
      (Count < WarpSize || !llvm::isPowerOf2_64(Count));
  llvm::SaveAndRestore<const Trial *> Running(State.Running, &Setting);
  State.tell(&Observer::beginTrial, Setting);

  Outcome Seen(Notes.Reached);
  std::optional<Machine::Gap> Gap;
  auto RunBlock = [&](Extent At) {
    if (Seen.IsRejected || (Seen.Overflows && MustFit))
      return false;
    Setting.BlockIndex = At;
    Block Running(State, Setting, Seen, StepsForBlock, MustFit);
    Running.runKernel();
    Records[&Kernel].Steps += Running.Steps;
    StepsOfTemplate[{Kernel.Unit, Kernel.At}] += Running.Steps;
    Steps += Running.Steps;
    Gap = Gap ? Gap : Running.FirstGap;
    return !Running.IsHalted;
  };
  if (RunBlock({{0, 0, 0}}))
    llvm::for_each(laterBlocks(Setting, Seen), RunBlock);
  State.tell(&Observer::endTrial);
  Notes.Root = State.Root;
  Notes.Given = State.Given.assumed(AnyInput);
  Notes.Grid = Setting.Grid;
  Notes.Block = Setting.Block;
  Notes.OfGrid = Setting.OfGrid;

  Result Made;
  Made.Fits = !Seen.IsRejected && !(Seen.Overflows && MustFit) &&
              !(Seen.ReadsUnwritten && MustFill);
  Made.ReadsUnwritten = Seen.ReadsUnwritten;
  Made.HasFindings = Found.endTrial(Made.Fits);
  if (!Made.Fits)
    return Made;
  Record &Known = Records[&Kernel];
  Known.HasRun |= !Setting.IsOdd;
  Known.Gap = Known.Gap ? Known.Gap : Gap;
  Made.WantsWildData = Seen.WantsWildData;
  Made.MayWriteAnything =
      Seen.MissesStores || llvm::any_of(Seen.Ways, [](const auto &Each) {
        return Each.second != 3;
      });
  Made.Touches = std::move(Seen.Touches);
  return Made;
}

Launcher::Result Launcher::tryShapes(World &State, const Launch &Wanted) {
  Trial Setting{Wanted, {}, {}};
  Doubts Unusable = Unfounded | AnyData | Chosen | State.Given.Spoiled;
  unsigned UsedAxes = State.Code.effects(*Wanted.Kernel) / UsesBlockX;
  std::array<std::optional<int64_t>, 3> Known;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const Value &Blocks = Wanted.Grid[Axis], &Count = Wanted.Block[Axis];
    bool IsGuessed = Blocks.Doubt & Unusable;
    Setting.GridIsGuessed |= IsGuessed;
    Setting.Grid[Axis] = !IsGuessed             ? Blocks.Bits
                         : UsedAxes >> Axis & 1 ? GuessedBlocks
                                                : 1;
    Setting.OfGrid |= Blocks.Doubt;
    Setting.BlockIsGuessed |= (Count.Doubt & Unusable) != 0;
    if (!(Count.Doubt & Unusable)) {
      Known[Axis] = Setting.Block[Axis] = Count.Bits;
      Setting.OfBlock |= Count.Doubt;
    }
  }
  SmallVector<Extent> Shapes{Setting.Block};
  if (Setting.BlockIsGuessed)
    Shapes = candidateBlocks(*Wanted.Kernel, State.Code, Known);

  Result First;
  ArrayRef<Extent> Left = Shapes;
  for (; !Left.empty() && !First.Fits; Left = Left.drop_front()) {
    Setting.Block = Left.front();
    First = tryShape(State, Setting, Left.size() > 1);
  }
  if (First.WantsWildData) {
    llvm::SaveAndRestore Wild(Setting.HasWildData, true);
    First.MayWriteAnything = true;
    First.HasFindings |= tryShape(State, Setting, !Left.empty()).HasFindings;
  }
  // A guess grounds only what the other shapes that fit show too.
  unsigned Others = 0;
  for (const Extent &Other : First.HasFindings ? Left : ArrayRef<Extent>())
    if (Other.volume() >= WarpSize && Others < MostOtherShapes) {
      Setting.Block = Other;
      Others += tryShape(State, Setting, true, !First.ReadsUnwritten).Fits;
    }
  return First;
}

/// What the host could not work out, the kernel's caller is taken to choose.
static void inventArguments(World &State, Launch &Wanted) {
  Wanted.Arguments.resize(Wanted.Kernel->Parameters, Value::opaque());
  for (auto [Given, Parameter] : llvm::zip(
           Wanted.Arguments, llvm::drop_begin(Wanted.Kernel->Variables))) {
    if (!(Given.Doubt & Unfounded))
      continue;
    uint64_t Key =
        Given.Tag
            ? Given.Tag
            : mix(mix(State.Given.keyOf(Wanted.Kernel->Unit, Parameter.At), 10),
                  2);
    if (Parameter.Holds.Is == ir::Type::Pointer) {
      Object &Pointee =
          State.create(Object::Origin::Invented, Space::Unknown,
                       Wanted.Where.At ? Fill::Unseen : Fill::Input, Key);
      Pointee.Name = Parameter.Name;
      Given = Value(Pointee.address());
    } else if (Parameter.Holds.Is == ir::Type::Float) {
      Given = Value(ir::fromDouble(0.5), Loaded);
    } else if (Parameter.Holds.isInteger()) {
      Given = State.Given.get(Key << 1, Parameter.Name, Parameter.Holds,
                              Wanted.Where.At ? Inputs::Freedom::Restricted
                                              : State.Callers);
      State.InputsMatter = true;
    }
  }
}

static uint64_t signatureOf(World &State, const Launch &Wanted,
                            ArrayRef<Object *> Reachable) {
  uint64_t Hash = mix(reinterpret_cast<uintptr_t>(Wanted.Kernel),
                      reinterpret_cast<uintptr_t>(Wanted.Where.At));
  llvm::DenseMap<const Object *, unsigned> Numbers;
  for (auto [Number, Each] : llvm::enumerate(Reachable))
    Numbers[Each] = Number + 1;
  auto Add = [&](const Value &Given) {
    unsigned Number = Numbers.lookup(State.Objects.find(Given));
    Hash = mix(mix(Hash, Number),
               Number ? Object::offsetOf(Given.Bits) : Given.Bits);
    Hash = mix(Hash, Given.Doubt & (Opaque | Chosen | State.Given.Spoiled));
  };
  for (ArrayRef<Value> Some :
       {ArrayRef<Value>(Wanted.Grid), ArrayRef<Value>(Wanted.Block),
        ArrayRef<Value>(Wanted.SharedBytes), ArrayRef<Value>(Wanted.Arguments)})
    llvm::for_each(Some, Add);
  for (const Object *Each : Reachable) {
    Add(Each->Bytes);
    Hash = mix(Hash, static_cast<unsigned>(Each->Where) * 8 +
                         Each->isUntouched() * 4 + Each->Registered * 2 +
                         (Each->Released.At != nullptr));
    // Inputs in a record are invented only when they are read.
    if (Each->Kind != Object::Origin::Allocation &&
        Each->Kind != Object::Origin::Container &&
        Each->spanAt(0).With >= Fill::Input &&
        Each->spanAt(0).With <= Fill::Typed && Each->IsRecord)
      Hash = mix(Hash, mix(static_cast<unsigned>(State.Given.scenario().Sizes),
                           State.Given.scenario().Hints.size()));
    for (auto [Offset, Held] : Each->Kind == Object::Origin::Local
                                   ? Each->cellsIn()
                                   : Object::CellList())
      if (Held->Of.Is != ir::Type::Float)
        Add(Held->Held);
  }
  return Hash >> 1;
}

/// Launches that share this differ only as the passes of a loop do.
static uint64_t placeOf(const Launch &Wanted) {
  uint64_t Hash = mix(reinterpret_cast<uintptr_t>(Wanted.Kernel),
                      reinterpret_cast<uintptr_t>(Wanted.Where.At));
  for (const Trace *Call : Wanted.Where.calls())
    Hash = mix(Hash, reinterpret_cast<uintptr_t>(Call->At));
  for (const Value &Count : Wanted.Block)
    Hash = mix(Hash, Count.Doubt & ~Sized ? 0 : Count.Bits);
  return Hash >> 1;
}

/// Whether a launch that is like no earlier one is run. To leave out the first
/// from some place is a gap.
bool Launcher::admit(const Launch &Wanted, const engine::Scenario &In) {
  Record &Known = Records[Wanted.Kernel];
  uint64_t Place = placeOf(Wanted);
  bool IsFirst = Places.insert(Place).second || !Known.HasRun;
  // Sizes past 32 bits and those for another branch come last, and show what no
  // others do.
  uint64_t Allowed = IsFirst || In.Sizes >= Preset::Tall ? StepsForLaunches
                     : In.Hints.empty() || In.Forces     ? StepsForKernel
                                                         : StepsForBranches,
           ByAll = StepsOfTemplate[{Wanted.Kernel->Unit, Wanted.Kernel->At}];
  if (Steps <= StepsForProgram && (ByAll < Allowed || !Known.HasRun))
    return ++RunsOfSite[Place] <= MostRunsOfSite;
  if (Known.Steps < Allowed)
    Found.cutShort({Wanted.Kernel, Wanted.Where.At});
  if (IsFirst && !Known.Gap)
    Known.Gap = {Wanted.Where.At ? Spot(Wanted.Where.At)
                                 : Spot(Wanted.Kernel->Unit, Wanted.Kernel->At),
                 "other launches have taken all the steps"};
  return false;
}

SmallVector<Range> Launcher::run(World &State, Launch Wanted) {
  SmallVector<Object *> Roots;
  bool IsRunnable = Wanted.Kernel && Wanted.Kernel->Body;
  for (const Value &Given : Wanted.Arguments)
    Roots.push_back(Given.isOpaque() ? State.Objects.find(Given) : nullptr);
  bool HasUnknownPointer =
      llvm::any_of(Roots, [](Object *Each) { return Each; });
  if (IsRunnable)
    inventArguments(State, Wanted);
  for (auto [Index, Given] : llvm::enumerate(Wanted.Arguments)) {
    const ir::Variable *Parameter =
        IsRunnable ? &Wanted.Kernel->Variables[Index + 1] : nullptr;
    if (Parameter && Parameter->Holds.Is == ir::Type::Float)
      continue;
    if (Roots.emplace_back(State.Objects.find(Given)) && Parameter &&
        Parameter->RecordBytes)
      Roots.back()->IsRecord = true;
  }
  // Pointers also come by way of symbols.
  for (Object &Each : State.Objects.Objects)
    if (Each.Kind == Object::Origin::Global && Each.Where != Space::Host &&
        !Each.isShared() && Each.hasCellIn(0, INT32_MAX))
      Roots.push_back(&Each);
  SmallVector<Object *> Reachable = State.Objects.reachable(Roots);

  Remembered Effects;
  SmallVector<Range> Touches;
  if (IsRunnable && !brokenLimit(Wanted.Grid, Wanted.Block, Wanted.Kernel)) {
    uint64_t Signature = signatureOf(State, Wanted, Reachable);
    if (auto Before = Memo.find(Signature); Before != Memo.end()) {
      Effects = Before->second;
      for (auto [Number, Touched] : Effects.Touches) {
        Touched.In = Reachable[Number];
        Touches.push_back(Touched);
      }
    } else if (admit(Wanted, State.Given.scenario())) {
      Result Made = tryShapes(State, Wanted);
      Effects.MayWriteAnything = Made.MayWriteAnything;
      Touches = std::move(Made.Touches);
      for (const Range &Touched : Touches)
        if (const auto *At = llvm::find(Reachable, Touched.In);
            At != Reachable.end())
          Effects.Touches.emplace_back(At - Reachable.begin(), Touched);
      Memo[Signature] = Effects;
    }
  }
  for (Object *Each : Reachable) {
    bool IsWritten = llvm::any_of(Touches, [&](const Range &Touched) {
      return Touched.In == Each && Touched.Writes;
    });
    bool IsReachable = Each->Where == Space::Device ||
                       Each->Where == Space::Managed ||
                       Each->Where == Space::Pinned;
    if (IsWritten && IsReachable)
      Each->reset(Fill::Data, ++State.Clock);
    else if (IsReachable && (Effects.MayWriteAnything || HasUnknownPointer))
      Each->markWritten();
  }
  return Touches;
}

} // namespace cudatidy::engine
