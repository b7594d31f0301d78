#include "lib/engine/host/Host.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::engine {

using ir::Op;
using ir::Type;

/// For a run, and for a call that has nothing to do with CUDA.
constexpr uint64_t StepsForRun = 150'000, StepsForAside = 3'000;

Host::Host(World &State, Launcher &Device)
    : Machine(State, 1, StepsForRun, false), Device(Device) {}

void Host::runRoot() {
  const ir::Function &Root = *State.Root;
  State.tell(&Observer::beginRun);
  if (Root.Runs == ir::Function::Kernel) {
    Launch Unseen;
    Unseen.Kernel = &Root;
    Unseen.Grid.fill(Value::opaque());
    Unseen.Block.fill(Value::opaque());
    Unseen.SharedBytes = Value::opaque();
    Device.run(State, Unseen);
    State.InputsMatter |=
        llvm::any_of(Root.Variables,
                     [](const ir::Variable &Each) { return Each.RecordBytes; });
    return;
  }
  SmallVector<Value> Given;
  for (const ir::Variable &Parameter :
       ArrayRef(Root.Variables).slice(1, Root.Parameters)) {
    uint64_t Key = mix(Given.size(), 3);
    Node Named;
    Named.Does = Op::Local;
    Named.Text = Parameter.Name;
    if (Parameter.Holds.Is == Type::Pointer) {
      Given.push_back(inventPointer(Key, Named));
      State.Objects.find(Given.back())->Declared = &Parameter;
    } else if (Parameter.Holds.isInteger()) {
      Given.push_back(State.Given.get(
          Key, State.startsAtMain() ? "argc" : Parameter.Name, Parameter.Holds,
          State.startsAtMain() ? Inputs::Freedom::Free : State.Callers));
    } else {
      Given.push_back(Parameter.Holds.Is == Type::Float
                          ? inventLoaded(Key, 0, Parameter.Holds)
                          : Value::opaque());
    }
  }
  Value Result = call(Root, Given, nullptr);
  if (!IsHalted || HasStopped)
    State.tell(&Observer::endRun, Result);
}

void Host::noteInputs(const Value &Given) {
  State.InputsMatter |= (Given.Doubt & AnyInput) != 0;
}

/// Whether the way leads to something of interest, in its arm or after it.
bool Host::matters(const Node &If, bool Way) {
  const Node &Arm = If[Way ? 1 : 2], &Other = If[Way ? 2 : 1];
  uint16_t Wanted = UsesCuda | Allocates;
  return !State.Code.alwaysStops(Arm) &&
         ((State.Code.effects(Arm) & Wanted) ||
          (Other.has(ir::Leaves) &&
           (State.Code.effects(Top->Code) & UsesCuda)) ||
          (Arm.has(ir::Leaves) && !Arm.has(ir::Fails) &&
           !State.Ways.Taken.contains({&If, Way}) && holdsNewResource()));
}

/// Whether the running call has made something of CUDA's that is still alive.
bool Host::holdsNewResource() {
  return (State.Code.effects(Top->Code) & UsesCuda) &&
         llvm::any_of(Resources, [&](const Object *Each) {
           return !Each->Released.At && Each->Made.function() == &Top->Code;
         });
}

void Host::doubtAssignedIn(const Node &Skipped) {
  auto Doubt = [&](const Node &Written, int64_t Bytes) {
    const Node *Base = &Written;
    while (Base->Does == Op::Member)
      Base = Base->Operands[0];
    if (Base->Does != Op::Local && Base->Does != Op::Global)
      return;
    if (Base->Does == Op::Local &&
        Top->Code.Variables[Base->Number].InRegister) {
      Top->Registers[Base->Number].Held.Doubt |=
          Top->Code.Variables[Base->Number].Holds.Is == Type::Pointer
              ? 0
              : Doubts(Chosen);
      return;
    }
    Value Address = evaluate(Written);
    if (Object *Target = State.Objects.find(Address))
      for (auto [Offset, Each] :
           Target->cellsIn(Object::offsetOf(Address.Bits),
                           Object::offsetOf(Address.Bits) + Bytes))
        if (Each->Of.isInteger())
          Target->cellFor(Offset, Each->Of.Bytes).Held.Doubt |= Chosen;
  };
  ir::forEachNode(Skipped, [&](const Node &Part) {
    if (Part.Does >= Op::Store && Part.Does <= Op::Zero &&
        !Part.has(ir::Declares))
      Doubt(Part[0], Part.Yields.Bytes);
    if (Part.Does != Op::Call && Part.Does != Op::Library)
      return;
    // As in `file >> count`.
    for (auto [Index, Given] :
         llvm::enumerate(Part.Operands.drop_front(Part.Does == Op::Call)))
      if (Index > 31 || (Part.Extra >> Index & 1))
        Doubt(*Given, Given->Does == Op::Member ? Given->Extra : 1LL << 40);
  });
}

/// Takes a way that the condition does not, or may not, give.
bool Host::guess(const Node &If, const Value &Condition, bool Way) {
  unsigned When = ++State.Clock;
  if (Condition.isOpaque() && Condition.Tag) {
    auto Known =
        Guesses.try_emplace(Condition.Tag >> 1, Way ^ (Condition.Tag & 1), When)
            .first;
    Way = Known->second.first ^ (Condition.Tag & 1);
    When = Known->second.second;
  }
  const Node &Skipped = If[Way ? 2 : 1];
  if (!Skipped.has(ir::Leaves))
    doubtAssignedIn(Skipped);
  // Going past a test for failure says nothing about what kind anything is.
  bool SkipsWork =
      State.Code.effects(Skipped) & (UsesCuda | Allocates | CallsOut);
  if (!State.Code.alwaysStops(Skipped) &&
      (!Skipped.has(ir::Leaves) || (SkipsWork && !Skipped.has(ir::Fails))))
    Path.GuessedAt = std::max(Path.GuessedAt, When);
  if ((State.Code.effects(Skipped) & (UsesCuda | CallsOut)) &&
      !Skipped.has(ir::Leaves) && !State.Code.alwaysStops(Skipped))
    assumeAnything(&Skipped);
  return Way;
}

Value Host::decide(const Node &If, const Value &Condition) {
  Doubts Doubt = Condition.Doubt & ~Sized;
  if (!Doubt || IsProbing)
    return Condition;
  bool IsUnknown = Doubt & Unfounded;
  // The parts of a condition are not branches of their own.
  if (If.Yields.Is == Type::Bool &&
      !(State.Code.effects(If) & (UsesCuda | CallsOut)))
    return Condition;
  bool Way = IsUnknown ? If[2].has(ir::Leaves) && !If[1].has(ir::Leaves)
                       : Condition.Bits != 0;
  bool Natural = Way;
  unsigned GuessedBefore = Path.GuessedAt;
  auto Stops = [&](bool Which) {
    return State.Code.alwaysStops(If[Which ? 1 : 2]);
  };
  bool IsGuard = Stops(Way) != Stops(!Way);
  if (Doubt != Status || State.HasFailed)
    State.LastChoice = ++State.Clock;
  if (Stops(Way) && IsGuard) {
    Way = !Way;
    if (!(Doubt & ~AnyInput) && !State.Given.scenario().Forces &&
        wish({&If, 2 + State.Given.scenario().Hints.size() * 8 +
                       static_cast<unsigned>(State.Given.scenario().Sizes)})) {
      WasRejected = IsHalted = true;
      Active = {};
      return Condition;
    }
  } else if (State.Given.scenario().Forces && !Stops(!Way) &&
             State.Ways.Taken.contains({&If, Way}) &&
             !State.Ways.Taken.contains({&If, !Way}) &&
             (State.Ways.Wanted.contains({&If, !Way}) ||
              !If[Way ? 2 : 1].has(ir::Leaves))) {
    Way = !Way;
  }

  if (Object *Tensor = IsGuard && Condition.isOpaque() && Condition.Tag
                           ? OnDeviceIf.lookup(Condition.Tag >> 1)
                           : nullptr;
      Tensor && Way != (Condition.Tag & 1) && !Path.GuessedAt)
    Tensor->Where = Space::Device;

  // A test that cannot be worked out may be what turns these inputs away, and
  // so may a function out of sight that is called only for them.
  uint16_t InArm = State.Code.effects(If[Way ? 1 : 2]);
  if (IsUnknown ? IsGuard || If.has(ir::Leaves)
                : !IsGuard && (InArm & CallsOut) && !(InArm & UsesCuda))
    State.Given.Spoiled |= Doubt & AnyInput;
  bool IsForced = Way != Natural && !IsUnknown;
  if (IsForced) {
    State.Given.Spoiled |= Doubt & AnyInput;
    State.HasFailed |= (Doubt & Status) != 0;
  }
  if (!IsGuard && !(IsForced && (Doubt & Status)) &&
      (IsUnknown || IsForced || (Doubt & Chosen)))
    Way = guess(If, Condition, Way);
  else if (!IsGuard && (Doubt & AnyData))
    doubtAssignedIn(If[Way ? 2 : 1]);
  // An invented number is seldom one of those that select a kernel.
  if (!Way && If[0].Does == Op::Binary &&
      static_cast<ir::Operator>(If[0].Number) == ir::Operator::Equal &&
      (Doubt & (AnyInput | AnyData)))
    missStores(If[1]);
  State.Given.Steering |= Doubt & AnyInput;
  // A size may be set in any branch, and a guard is a sign that it matters.
  State.InputsMatter |= (Doubt & AnyInput) != 0;
  if (Doubt & ~AnyInput)
    LastHint.reset();
  cover(If, Way, matters(If, !Way));
  bool IsGuess = Path.GuessedAt != GuessedBefore ||
                 (If.Yields.Is != Type::Void && (IsUnknown || IsForced));
  return IsGuard ? Value(Way)
                 : Value(Way, (Doubt & ~(Unfounded | Status | Chosen)) |
                                  (IsGuess ? Doubts(Chosen) : 0));
}

void Host::loseNamedIn(const Node &Skipped) {
  if (Skipped.Does == Op::Launch ||
      (Skipped.Does == Op::Library && !mayKeepArgument(Skipped.Text, 1) &&
       !Skipped.Text.contains("Memcpy")))
    return;
  if (Skipped.Does == Op::Local) {
    const Register &Named = Top->Registers[Skipped.Number];
    lose(Named.Storage ? Value(Named.Storage->address()) : Named.Held);
  }
  for (const Node *Part : Skipped.Operands)
    loseNamedIn(*Part);
}

void Host::assumeAnything(const Node *Skipped) {
  State.Queues.waitForAll();
  State.LastChoice = ++State.Clock;
  LimitsAreUnknown = true;
  if (Skipped)
    loseNamedIn(*Skipped);
  for (Object &Each : State.Objects.Objects)
    if (Each.Kind == Object::Origin::Allocation ||
        Each.Kind == Object::Origin::Container)
      Each.markWritten();
    else if (Each.Kind == Object::Origin::Global)
      lose(Value(Each.address()));
    // A graph may allocate at the same address again.
    else if (Each.Kind == Object::Origin::Invented)
      Each.IsSurelyReleased = false;
}

void Host::skipPasses(const Node &Loop) {
  for (auto [Storage, When] : Resized)
    if (When >= LoopStart)
      Storage->Bytes = Storage->Elements = Value::opaque();
  if (!(State.Code.effects(Loop) & (UsesCuda | CallsOut)))
    return;
  State.Queues.waitForAll();
  // What earlier passes have lost stays lost.
  SmallVector<Object *> Roots;
  for (Object &Each : State.Objects.Objects) {
    Each.markWritten();
    if (Each.Kind == Object::Origin::Container ||
        (Each.Bytes.Bits > 8 && Each.Declared &&
         !Each.Declared->Extents.empty()))
      Roots.push_back(&Each);
  }
  for (Object *Each : State.Objects.reachable(Roots))
    Each->Escaped = true;
}

void Host::missStores(const Node &Skipped) {
  // The case of a switch is elsewhere in the function.
  if (State.Code.effects(Skipped.Does == Op::Goto ? *Top->Code.Body : Skipped) &
      UsesCuda)
    for (Object &Each : State.Objects.Objects)
      if (Each.Kind == Object::Origin::Allocation)
        Each.markWritten();
}

void Host::lose(const Value &Stored) {
  for (Object *Each : State.Objects.reachable(State.Objects.find(Stored))) {
    Each->Escaped = true;
    if (Each->Kind == Object::Origin::Allocation)
      Each->markWritten();
  }
}

void Host::stop(const Node &) {
  // What is still in reach lives until the program ends.
  for (const Frame *Call = Top; Call; Call = Call->Caller)
    for (const Register &Each : Call->Registers)
      lose(Each.Storage ? Value(Each.Storage->address()) : Each.Held);
  HasStopped = IsHalted = true;
  Active = {};
}

void Host::touch(const Access &Made) {
  const Node *Base = &Made.Pointer;
  while (Base->Does == Op::Member)
    Base = Base->Operands[0];
  if (Base->Does != Op::Local)
    State.tell(&Observer::hostAccess, Made);
}

/// What every device of the last ten years has.
static std::optional<int64_t> deviceProperty(StringRef Name) {
  return llvm::StringSwitch<std::optional<int64_t>>(Name)
      .Case("maxThreadsPerBlock", 1024)
      .Case("warpSize", 32)
      .Case("sharedMemPerBlock", 48 << 10)
      .Default(std::nullopt);
}

Value Host::background(const Access &Read, int64_t Offset, Type Of,
                       uint16_t &) {
  const Span &From = Read.Target.spanAt(Offset);
  StringRef Member = Read.Pointer.Does == Op::Member ? Read.Pointer.Text : "";
  State.AsksAboutPageable |= Member.starts_with("pageableMemoryAccess");
  if (std::optional<int64_t> Known = deviceProperty(Member))
    return Value(*Known);
  if (Member == "multiProcessorCount")
    return State.Given.ofDevice(Member, Multiprocessors);
  if (Read.Pointer.Does == Op::Index && Read.Subscript &&
      Read.Subscript->Bits >= 0 && Read.Subscript->Bits < 3) {
    if (Read.Pointer[0].Text == "maxGridSize")
      return Value(cuda::LargestGrid[Read.Subscript->Bits]);
    if (Read.Pointer[0].Text == "maxThreadsDim")
      return Value(cuda::LargestBlock[Read.Subscript->Bits]);
  }
  bool IsInput = From.With >= Fill::Input && From.With <= Fill::Typed;
  if (IsInput && (Read.Pointer.Does != Op::Index || Of.Is == Type::Pointer))
    return inventInput(Read, Offset, Of);
  // The records in a caller's vector have sizes and flags as any other has.
  if (From.With == Fill::Data && Read.Target.Key &&
      Read.Target.Name == "vector" && !Member.empty() && Of.isInteger())
    return State.Given.get(mix(Read.Target.Key, Offset + 1), Member, Of,
                           State.Callers);
  if (Of.Is == Type::Float ||
      (Of.isInteger() && Of.Bytes > 1 && (IsInput || From.With == Fill::Data)))
    return inventLoaded(From.Seed, Offset + From.Shift, Of);
  return Value::opaque(mix(mix(Read.Target.Number, From.Seed), Offset));
}

Value Host::peek(const Value &Address, int64_t Offset, Type Of,
                 const Node &Near) {
  llvm::SaveAndRestore Unseen(IsProbing, true);
  return load(Near, Near, offset(Address, Value(Offset), 1), Of);
}

Value Host::follow(const ir::Function &Callee, ArrayRef<Value> Arguments,
                   const Node &At) {
  uint16_t Does = State.Code.effects(Callee);
  if (Does & (UsesCuda | UsesGlobalPointer))
    return Machine::follow(Callee, Arguments, At);
  uint64_t Whole = MostSteps;
  llvm::SaveAndRestore Aside(
      MostSteps,
      std::min(Whole, Steps + StepsForAside * (Does & Allocates ? 4 : 1)));
  Value Result = Machine::follow(Callee, Arguments, At);
  if (!IsHalted || HasStopped || WasRejected || Steps > Whole)
    return Result;
  IsHalted = false;
  Active = Threads::first(1);
  for (auto [Index, Given] : llvm::enumerate(Arguments))
    if (Object *Target = State.Objects.find(Given);
        Target &&
        (Index > 31 || (At.Extra >> Index & 1) || At.has(ir::HasResult)))
      for (Object *Each : State.Objects.reachable(Target)) {
        Each->forget(0);
        if (Each->Kind == Object::Origin::Container &&
            Each->Where == Space::Host)
          Each->Bytes = Each->Elements = Value::opaque();
      }
  return unknownResult(At);
}

Value Host::unknownResult(const Node &Call, ArrayRef<Value> Arguments) {
  Value Result = Value::opaque(static_cast<uint32_t>(keyOf(Call)) & ~1U);
  for (const Value &Given : Arguments)
    Result.Doubt |= Given.Doubt & AnyInput;
  return Result;
}

void Host::overwrite(const Value &Pointer, const Node &Argument, Fill With) {
  Object *Target = State.Objects.find(Pointer);
  if (!Target || Target->Kind == Object::Origin::Function)
    return;
  const Node &Written = ir::withoutConversions(Argument);
  bool IsPart =
      Written.Does == Op::Member && Written.Extra && !Pointer.isOpaque();
  int64_t Begin = Pointer.isOpaque() ? 0 : Object::offsetOf(Pointer.Bits);
  int64_t End = Begin + (IsPart ? Written.Extra : 1LL << 40);
  for (auto [Offset, Each] : Target->cellsIn(Begin, End))
    lose(Each->Held);
  bool IsBuffer = Target->Kind == Object::Origin::Container ||
                  (Target->Kind == Object::Origin::Allocation &&
                   Target->Where != Space::Host);
  if (IsBuffer)
    Target->reset(Fill::Data, ++State.Clock);
  else
    Target->fill(
        Begin, End, With,
        mix(keyOf(Written),
            State.Given.keyOf(Target->Unit,
                              Target->Declared ? Target->Declared->At : 0)));
}

void Host::runClosures(const Node &Call) {
  for (Object *Each : Captured)
    if (!Each->Released.At)
      overwrite(Value(Each->address()), Call, Fill::Unseen);
  State.Queues.waitForAll();
}

Value Host::unknown(const Node &Call, ArrayRef<Value> Arguments) {
  // A smart pointer's deleter may be a function of CUDA.
  if (const Object *Target =
          Call.Does == Op::Call && Call[0].Does != Op::Function
              ? State.Objects.find(evaluate(Call[0]))
              : nullptr;
      Target && Target->Code)
    if (const ApiFunction *Api = apiFunction(Target->Code->Name);
        Api && Api->Does == ApiFunction::Role::Release)
      return runtime({Call, *Api, Arguments});

  bool RunsAnything = Call.Does == Op::Call || Call.has(ir::MaySync);
  size_t First = Call.Operands.size() - Arguments.size();
  for (auto [Index, Given] : llvm::enumerate(Arguments)) {
    Object *Target = Call[First + Index].Yields.Is == Type::Float
                         ? nullptr
                         : State.Objects.find(Given);
    if (!Target)
      continue;
    bool Writes = Call.Does == Op::Unknown || Index > 31 ||
                  (Call.Extra >> Index & 1) ||
                  (Call.has(ir::HasResult) && Index + 1 == Arguments.size());
    for (Object *Each : State.Objects.reachable(Target))
      Each->MayBeRegistered |=
          Call.Does == Op::Unknown ||
          (Each->Kind != Object::Origin::Local && (Writes || Each != Target));
    lose(Given);
    if (Writes)
      overwrite(Given, Call[First + Index], Fill::Unseen);
  }
  if (!RunsAnything)
    return unknownResult(Call);
  // It may stop the program unless a condition that it is given holds.
  for (auto [Index, Given] : llvm::enumerate(Arguments))
    if (Call[First + Index].Yields.Is == Type::Bool)
      State.Given.Spoiled |= Given.Doubt & AnyInput;

  State.Queues.waitForAll();
  runClosures(Call);
  State.HasCalledOut = LimitsAreUnknown = true;
  State.LastChoice = ++State.Clock;
  // It may change whatever it can reach from a global.
  SmallVector<Object *> Globals;
  for (Object &Each : State.Objects.Objects)
    if (Each.Kind == Object::Origin::Global && Each.Where == Space::Host)
      if (const auto &Declared =
              static_cast<const ir::Global &>(*Each.Declared);
          !Declared.IsConstant &&
          (!Declared.Symbol.empty() || Call.Does == Op::Unknown ||
           Call[0].Does != Op::Function))
        Globals.push_back(&Each);
  for (Object *Each : State.Objects.reachable(Globals)) {
    lose(Value(Each->address()));
    if (Each->Kind == Object::Origin::Global ||
        Each->Kind == Object::Origin::Local)
      Each->reset(Fill::Unseen, mix(Each->Number, keyOf(Call)));
  }
  return unknownResult(Call, Arguments);
}

void Host::dereference(const Node &Call, size_t Index, const Value &Pointer,
                       AccessKind Kind) {
  if (Call[Index].Yields.Is == Type::Pointer && Call[Index].Does != Op::Local)
    access({Call, Call[Index], Kind, 1}, Pointer, [](const Access &) {});
}

Value Host::otherLibrary(const Node &Call, ArrayRef<Value> Arguments) {
  StringRef Name = Call.Text;
  bool IsStandard = Name.consume_front("std::");
  if (llvm::is_contained({"atoi", "atol", "atoll", "strtol", "strtoul",
                          "strtoll", "strtoull", "stoi", "stol", "stoul",
                          "stoll", "stoull"},
                         Name)) {
    // One text gives one number. Of texts that cannot be told apart, two may be
    // one.
    const Object *Text =
        Arguments.empty() ? nullptr : State.Objects.find(Arguments[0]);
    bool IsGiven = Text && Text->Kind == Object::Origin::Invented;
    return State.Given.get(IsGiven ? mix(Text->spanAt(0).Seed, 6) : keyOf(Call),
                           Receiver, Call.Yields,
                           IsGiven ? Inputs::Freedom::Free
                                   : Inputs::Freedom::Parameter);
  }
  if (std::optional<Value> Known = mathematics(Call, Arguments))
    return *Known;
  if (Name.contains("printf") && !Name.contains("sprintf") &&
      !Name.contains("snprintf"))
    return unknownResult(Call);
  bool IsCuda = isCudaName(Name), Reads = dereferencesArguments(Call.Text);
  bool CallsBack =
      Name.ends_with("function::operator()") || Name.ends_with("::join");
  bool IsTyped = Name.contains("scanf") || Name.ends_with("operator>>");
  // The C and C++ libraries run nothing on the device, unless they call back.
  bool MayUseDevice =
      IsCuda ||
      (!IsStandard && (Name.contains("::") || Name.starts_with("MPI_")));
  for (auto [Index, Given] : llvm::enumerate(Arguments)) {
    const Node &Written = Call[Index];
    Object *Target =
        Written.Yields.Is == Type::Float ? nullptr : State.Objects.find(Given);
    if (!Target)
      continue;
    bool Writes = Index > 31 || (Call.Extra >> Index & 1) ||
                  (Call.has(ir::HasResult) && Index + 1 == Arguments.size());
    if (Reads && (Index == 0 || !IsStandard || Index > 1))
      dereference(Call, Index, Given,
                  Writes ? AccessKind::Write : AccessKind::Read);
    if (IsCuda && Target->Family != Allocator::None)
      State.tell(&Observer::passed, siteOf(Call),
                 Operand{Given, Target, &Written}, Path);
    CallsBack |= Target->Kind == Object::Origin::Function;
    bool IsPlainUse = !mayKeepArgument(Call.Text, Index) &&
                      Target->Kind == Object::Origin::Allocation;
    // A closure that goes to a library is run by it, now or later.
    if (!IsPlainUse && !Name.ends_with("operator<<")) {
      for (Object *Each : State.Objects.reachable(Target))
        if (Each != Target && Each->Kind == Object::Origin::Local)
          CallsBack |= Captured.insert(Each);
      lose(Given);
    }
    if (Writes)
      overwrite(Given, Written,
                IsTyped ? Fill::Typed
                : (IsStandard && !Reads) || Name.contains("gettime") ||
                        (IsCuda &&
                         (Name.contains("Create") || !Name.starts_with("cuda")))
                    ? Fill::Forgotten
                    : Fill::Unseen);
  }
  if (CallsBack)
    runClosures(Call);
  if (MayUseDevice && !Name.starts_with("at::"))
    State.Queues.waitForAll();
  if (IsCuda)
    graph(Call, Arguments);
  // A reset releases everything, so what the program still holds cannot be
  // lost.
  if (Name == "cudaDeviceReset" || Name == "cudaThreadExit")
    for (Object &Each : State.Objects.Objects)
      if (Each.Kind != Object::Origin::Allocation && !Each.Released.At)
        lose(Value(Each.address()));
  LimitsAreUnknown |= Name.ends_with("SetAttribute");
  if (IsCuda && Call.Yields.Is == Type::Enumeration)
    return Value(0, Status);
  return Call.Yields.Is == Type::Float
             ? inventLoaded(keyOf(Call), 0, Call.Yields)
             : unknownResult(Call, Arguments);
}

Value Host::library(const Node &Call, ArrayRef<Value> Arguments) {
  if (const ApiFunction *Api = apiFunction(Call.Text))
    return runtime({Call, *Api, Arguments});
  if (std::optional<Value> Known =
          Call.Text.contains("::") ? container(Call, Arguments) : std::nullopt)
    return *Known;
  return otherLibrary(Call, Arguments);
}

} // namespace cudatidy::engine
