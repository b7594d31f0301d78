// Variables, loads and stores.
#include "lib/engine/Machine.h"
#include "lib/ir/Arithmetic.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

namespace cudatidy::engine {

using ir::Op;
using ir::Type;

Machine::Register *Machine::registerAt(const Node &Address) {
  return Address.Does == Op::Local &&
                 Top->Code.Variables[Address.Number].InRegister
             ? &Top->Registers[Address.Number]
             : nullptr;
}

void Machine::assign(Register &Target, Value Stored, bool Declares) {
  if (Active.empty())
    return;
  if (Declares)
    Target.Outer = Path.Doubt;
  Doubts Reached = Path.Doubt & ~Target.Outer & ~(OfBlock | Status);
  // The host states its inputs by the branches that they decide.
  if (!IsDevice)
    Reached &= ~AnyInput;
  if (Reached)
    Stored = Stored.doubting(Reached);
  if (Declares || !Target.IsSet || Active.includes(Target.Owners)) {
    Target.Held = std::move(Stored);
    Target.Owners = Active;
  } else {
    Steps += Width / WarpSize;
    Target.Held.blend(Stored, Active, Width);
    Target.Owners |= Active;
  }
  Target.IsSet = true;
}

Object &Machine::localObject(unsigned Index) {
  Object *&Storage = Top->Registers[Index].Storage;
  if (!Storage) {
    const ir::Variable &Declared = Top->Code.Variables[Index];
    Storage =
        &State.create(Object::Origin::Local,
                      IsDevice ? Space::Private : Space::Host, Fill::Unwritten);
    Storage->Declared = &Declared;
    Storage->Unit = Top->Code.Unit;
    Storage->Name = Declared.Name;
    Storage->Made.Within = Within;
    if (!IsDevice && Declared.Holds.Is == Type::Record &&
        Declared.Extents.empty())
      Storage->Outer = Path.Doubt & AnyData;
    if (Declared.Holds.Bytes)
      Storage->Bytes = Value(Declared.Holds.Bytes);
  }
  return *Storage;
}

Object &Machine::globalObject(const Node &Address) {
  const ir::Global &Declared = Address.Unit->Globals[Address.Number];
  if (Object *Known = State.Named.lookup(&Declared))
    return *Known;
  bool IsLinked =
      !Declared.Symbol.empty() && Declared.Where != Space::DynamicShared;
  if (Object *Known =
          IsLinked ? State.BySymbol.lookup(Declared.Symbol) : nullptr)
    return *(State.Named[&Declared] = Known);

  bool IsHost = Declared.Where == Space::Host ||
                (Declared.Where == Space::Unknown && !IsDevice);
  // Only main sees variables as the program starts with them.
  bool IsFresh = Declared.IsDefined &&
                 (State.Code.isNeverChanged(Declared, *Address.Unit) ||
                  (IsHost && State.startsAtMain() && !State.HasCalledOut));
  Object &Made = State.create(
      Object::Origin::Global, Declared.Where,
      IsFresh  ? Fill::Zero
      : IsHost ? Fill::Input
               : Fill::Data,
      mix(llvm::xxh3_64bits(Declared.Name),
          IsLinked ? llvm::xxh3_64bits(Declared.Symbol)
                   : State.Given.keyOf(Address.Unit, Declared.At)));
  State.Named[&Declared] = &Made;
  if (IsLinked)
    State.BySymbol[Declared.Symbol] = &Made;
  Made.Declared = &Declared;
  Made.Unit = Address.Unit;
  Made.Name = Declared.Name;
  Made.Born = 0;
  if (Declared.Holds.Bytes)
    Made.Bytes = Value(Declared.Holds.Bytes);
  if (Made.isShared()) {
    Made.reset(Fill::Unwritten);
    State.Shared.push_back(&Made);
  }
  if (Made.Where == Space::DynamicShared) {
    Made.SameAs = State.Dynamic;
    State.Dynamic = State.Dynamic ? State.Dynamic : &Made;
    Made.Bytes =
        State.Running ? State.Running->Of.SharedBytes : Value::opaque();
  }
  // The device has its own copy of a constant.
  if (Declared.IsConstant && Made.Where == Space::Host && IsDevice)
    Made.Where = Space::Unknown;
  if (IsFresh && Declared.Initializer >= 0) {
    llvm::SaveAndRestore Unconditional(Path, Control());
    llvm::SaveAndRestore Unseen(IsProbing, IsProbing || IsDevice);
    llvm::SaveAndRestore Plain(Made.Where, Space::Host);
    call(Address.Unit->Functions[Declared.Initializer], {}, &Address);
  } else if (IsFresh && Declared.IsConstant) {
    Made.reset(Fill::Forgotten);
  }
  return Made;
}

Value Machine::inventPointer(uint64_t Key, const Node &Pointer) {
  Object *&Known = State.Invented[Key >> 1];
  if (Known)
    return Value(Known->address());
  Known =
      &State.create(Object::Origin::Invented, Space::Unknown, Fill::Input, Key);
  Known->Name = ir::baseName(Pointer);
  Known->Born = 0;
  if (const Node *Allocation = State.Code.invariantOf(Pointer)) {
    const ApiFunction &Api = *apiFunction(Allocation->Text);
    Known->Kind = Object::Origin::Allocation;
    Known->Where = Api.Where;
    Known->Family = Api.Family;
    Known->Name = Allocation->Text;
    Known->Made = {Allocation, nullptr};
    Known->FromInvariant = Known->Escaped = true;
  }
  return Value(Known->address());
}

int64_t Machine::inventData(uint64_t Key, Type Of) const {
  Key = mix(Key, 0);
  if (Of.Is == Type::Float)
    return ir::fromDouble(
        (static_cast<double>(Key % 2048) - (HasWildData ? 1024 : 256)) *
        (HasWildData ? 1.0 / 4 : 1.0 / 1024));
  if (!HasWildData || Of.Is == Type::Bool || Key % 4 == 0)
    return static_cast<int64_t>(Key >> 8 & 1);
  return ir::wrap(Key % 4 == 1   ? Key >> 8 & 0xff
                  : Key % 4 == 2 ? -(Key >> 8 & 3)
                                 : Key >> 34,
                  Of);
}

/// Neighbours rise, so that the two ends of a range have something between
/// them.
Value Machine::inventLoaded(uint64_t Seed, int64_t Offset, Type Of) const {
  int64_t Bits = inventData(mix(Seed, Offset), Of);
  if (Of.isInteger() && HasWildData)
    Bits = static_cast<int64_t>(mix(Seed, Offset) % 2) *
           (Of.Is == Type::Bool ? 1 : 3);
  else if (Of.isInteger())
    Bits = Of.Bytes == 1 || Of.Is == Type::Enumeration
               ? 1
               : 37 + 300 * (Offset / Of.Bytes & 63);
  return Value(Bits, Loaded);
}

Value Machine::inventInput(const Access &Read, int64_t Offset, Type Of) {
  const Span &From = Read.Target.spanAt(Offset);
  uint64_t Key = mix(From.Seed, Offset + From.Shift);
  if (Of.Is == Type::Pointer)
    return inventPointer(Key, Read.Pointer);
  if (!Of.isInteger())
    return Of.Is == Type::Float ? inventLoaded(Key, 0, Of) : Value::opaque();
  StringRef Name = Read.Pointer.Does == Op::Member ? Read.Pointer.Text
                                                   : ir::baseName(Read.Pointer);
  // "x" alone would not say of what.
  StringRef Owner = Read.Pointer.Does == Op::Member && Name.size() == 1
                        ? ir::baseName(Read.Pointer[0])
                        : "";
  bool IsQualified = !Owner.empty() && Owner != "this";
  return State.Given.get(
      Key, IsQualified ? Owner + "." + Name : Twine(Name), Of,
      From.With == Fill::Typed    ? Inputs::Freedom::Free
      : From.With == Fill::Unseen ? Inputs::Freedom::Restricted
                                  : State.Callers);
}

static bool isFixedPlace(const Node &Pointer) {
  return Pointer.Does == Op::Local || Pointer.Does == Op::Global ||
         (Pointer.Does == Op::Member && Pointer[0].Does != Op::Index);
}

/// The first threads with the lowest and with the highest number.
static std::pair<unsigned, unsigned> extremesOf(const int64_t *Bits,
                                                const Threads &Some) {
  unsigned Lowest = Some.begin(), Highest = Lowest;
  int64_t Least = Bits[Lowest], Most = Least;
  Some.forEach([&](unsigned Thread) {
    Lowest = Bits[Thread] < Least ? Thread : Lowest;
    Highest = Bits[Thread] > Most ? Thread : Highest;
    Least = std::min(Least, Bits[Thread]);
    Most = std::max(Most, Bits[Thread]);
  });
  return {Lowest, Highest};
}

bool Machine::access(const Request &Wanted, const Value &Address,
                     llvm::function_ref<void(const Access &)> Then) {
  if (Active.empty())
    return true;
  const Node *Indexed = &Wanted.Pointer;
  while (Indexed->Does == Op::Member ||
         (Indexed->Does == Op::Sequence && Indexed->Operands.size() == 1))
    Indexed = Indexed->Operands[0];
  bool AllAreKnown = true;
  Threads Left = Active, Some;
  for (; !Left.empty(); Left = Left - Some) {
    unsigned Lowest = Left.begin(), Highest = Lowest;
    uint64_t Number = Object::numberOf(Address[Lowest]);
    Some = Left;
    if (!Address.isUniform()) {
      Steps += (Left.end() - Left.begin()) / (WarpSize / 4);
      const int64_t *Bits = Address.Each->Bits.data();
      std::tie(Lowest, Highest) = extremesOf(Bits, Left);
      if (Object::numberOf(Bits[Lowest]) != Object::numberOf(Bits[Highest])) {
        Some = Left.where([&](unsigned Thread) {
          return Object::numberOf(Bits[Thread]) == Number;
        });
        std::tie(Lowest, Highest) = extremesOf(Bits, Some);
      }
    }
    Object *Target = State.Objects.find(Address[Lowest]);
    AllAreKnown &= Target != nullptr;
    if (!Target && !IsDevice && !IsProbing)
      State.tell(&Observer::unknownAccess, siteOf(Wanted.At));
    if (!Target)
      continue;
    const Object *Through = Target;
    Target = Target->SameAs ? Target->SameAs : Target;
    Access Made{siteOf(Wanted.At),
                Wanted.Pointer,
                Wanted.Kind,
                *Target,
                Address,
                Some,
                Wanted.Bytes,
                Wanted.Alignment,
                Path,
                Wanted.Stored,
                Indexed->Does == Op::Index ? &LastSubscript : nullptr,
                Wanted.At.has(ir::Volatile),
                InCondition,
                Wanted.IsBlockScoped,
                Wanted.IsIdempotent,
                Lowest,
                Highest,
                Through};
    Made.Path.Doubt |= IsLocking ? Doubts(Ticket) : 0;
    if (!IsProbing) {
      use(Address, Wanted.At, &Made);
      touch(Made);
    }
    Then(Made);
    if (Wanted.Kind != AccessKind::Read && Written)
      (*Written)[Target] |= !isFixedPlace(Wanted.Pointer);
  }
  return AllAreKnown;
}

/// What a cell holds, as a load of the type sees it.
static Value asType(const Cell &Found, Type Of) {
  if (Found.Of.Bytes != Of.Bytes ||
      (Found.Of.Is == Type::Float) != (Of.Is == Type::Float))
    return Value::opaque();
  if (!Found.Held.isUniform() || Found.Held.isOpaque() || !Of.isInteger() ||
      Found.Of == Of)
    return Found.Held;
  return Value(ir::wrap(Found.Held.Bits, Of), Found.Held.Doubt);
}

Value Machine::read(const Access &From, Type Of, int64_t Shift) {
  const Object &Source = From.Target;
  if (From.Address.isOpaque())
    return Value::opaque();
  uint16_t Poisoned = 0;
  auto ReadBy = [&](unsigned Thread) {
    int64_t Offset = From.offset(Thread) + Shift;
    const Cell *Found = Source.cellAt(Offset);
    Poisoned = Found ? Found->Poison : 0;
    if (Found)
      return asType(*Found, Of);
    if (Source.hasCellIn(Offset, Offset + Of.Bytes))
      return Value::opaque();
    return Source.spanAt(Offset).With == Fill::Zero
               ? Value()
               : background(From, Offset, Of, Poisoned);
  };
  // What was found through invented data is no surer than that.
  Doubts Doubt = From.Address.Doubt & (AnyData | Unfounded | Chosen);
  if (From.Address[From.Lowest] == From.Address[From.Highest]) {
    Value Common = ReadBy(From.Lowest).doubting(Doubt);
    if (Poisoned)
      From.By.forEach(
          [&](unsigned Thread) { Common.setPoison(Thread, Poisoned, Width); });
    return Common;
  }
  // Most loads are from a buffer that holds nothing but data.
  if (const Span *All = Source.onlySpan();
      All && All->With != Fill::Unwritten && All->With != Fill::Zero &&
      Source.Where != Space::Private && !Source.isShared() &&
      (Of.Is == Type::Float || Of.isInteger()))
    return Value::ofEach(From.By, Width, Doubt | Data, [&](unsigned Thread) {
      return inventData(
          mix(Source.seedOf(*All), From.offset(Thread) + Shift + All->Shift),
          Of);
    });
  Value Result(0, Doubt);
  int64_t *Out = Result.spread(Width).Bits.data(), Address = 0;
  Value Own;
  From.By.forEach([&](unsigned Thread) {
    // Neighbours often read one element, as of a tile's row.
    if (int64_t Next = From.Address[Thread];
        std::exchange(Address, Next) != Next)
      Own = ReadBy(Thread);
    Out[Thread] = Own[Thread];
    Result.Doubt |= Own.Doubt;
    if (uint16_t Number = Poisoned ? Poisoned : Own.poison(Thread))
      Result.setPoison(Thread, Number, Width);
  });
  return Result.isOpaque() ? Value::opaque() : Result;
}

void Machine::write(const Access &To, const Value &Stored, Type Of,
                    int64_t Shift) {
  Object &Target = To.Target;
  if (IsDevice && Target.Where != Space::Private && !Target.isShared() &&
      !IsProbing) {
    // Blocks that are not run write there too.
    // A record may have members that mean nothing.
    if (To.Where.At->Does != Op::Copy)
      use(Stored, *To.Where.At);
    // What two blocks read before and after must not differ for that alone.
    Target.reset(Fill::Data, Target.spanAt(0).Seed);
    return;
  }
  if (To.Address.isOpaque()) {
    lose(Stored);
    Target.forget(0);
    return;
  }
  bool IsInitial = To.Where.At->has(ir::Declares);
  Doubts Reached =
      (IsInitial ? 0
                 : Path.Doubt & (Opaque | AnyData | Chosen) & ~Target.Outer) |
      (To.Address.Doubt & AnyData);
  if (!IsDevice && World::isSure(Target, Path))
    Reached &= ~Chosen;
  unsigned Now = ++State.Clock;
  if (Target.isShared()) {
    To.By.forEach([&](unsigned Thread) {
      Target.cellFor(To.offset(Thread) + Shift, Of.Bytes) = {
          Value(Stored[Thread], Stored.Doubt | Reached), Of, Now,
          Stored.poison(Thread), To.Where.At->Does == Op::Update};
    });
    return;
  }
  Value Marked = Stored.doubting(Reached);
  auto Put = [&](int64_t Offset, const Threads &Some) {
    bool WasZero =
        !Target.cellAt(Offset) && Target.spanAt(Offset).With == Fill::Zero;
    Cell &Place = Target.cellFor(Offset, Of.Bytes);
    if (IsDevice && !IsInitial && (WasZero || Place.Of == Of) &&
        !Some.includes(Threads::first(Width)))
      Place.Held.blend(Marked, Some, Width);
    else
      Place.Held = Marked;
    Place.Of = Of;
    Place.Stamp = Now;
  };
  for (Threads Left = To.By; !Left.empty();) {
    int64_t Address = To.Address[Left.begin()];
    Threads Same =
        To.Address.isUniform() ? Left : Left.where([&](unsigned Thread) {
          return To.Address[Thread] == Address;
        });
    Put(Object::offsetOf(Address) + Shift, Same);
    Left = Left - Same;
    Steps += Left.empty() ? 0 : Width / WarpSize;
  }
}

Value Machine::load(const Node &At, const Node &Pointer, const Value &Address,
                    Type Of) {
  Value Result;
  bool IsFirst = true;
  bool IsKnown = access({At, Pointer, AccessKind::Read, Of.Bytes, At.Extra},
                        Address, [&](const Access &From) {
                          if (std::exchange(IsFirst, false))
                            Result = read(From, Of);
                          else
                            Result.blend(read(From, Of), From.By, Width);
                        });
  if (!IsKnown || IsFirst)
    return Value::opaque();
  return IsDevice && At.has(ir::Volatile) && Of.Is != Type::Float
             ? Result.doubting(Ticket)
             : Result;
}

void Machine::store(const Node &At, const Node &Pointer, const Value &Address,
                    const Value &Stored, Type Of) {
  if (!access({At, Pointer, AccessKind::Write, Of.Bytes, At.Extra, &Stored},
              Address, [&](const Access &To) { write(To, Stored, Of); }))
    lose(Stored);
}

Value Machine::update(const Node &Code) {
  Value Operand = evaluate(Code[1]);
  Register *Target = registerAt(Code[0]);
  Value Address = Target ? Value() : evaluate(Code[0]);
  if (Active.empty())
    return Value::opaque();
  Value Old = !Target         ? load(Code, Code[0], Address, Code.Yields)
              : Target->IsSet ? Target->Held
                              : Value::opaque();
  Type In = Code.Yields.Is == Type::Pointer ? Code.Yields : Code[1].Yields;
  auto Does = static_cast<ir::Operator>(Code.Number);
  Value New =
      In == Code.Yields
          ? binary(Code, Does, Old, Operand, In)
          : convert(Code,
                    binary(Code, Does, convert(Code, Old, Code.Yields, In),
                           Operand, In),
                    In, Code.Yields);
  if (Target)
    assign(*Target, New, false);
  else
    store(Code, Code[0], Address, New, Code.Yields);
  return Code.has(ir::YieldsOld) ? Old : New;
}

void Machine::copy(const Node &At, const Value &To, const Value &From) {
  ArrayRef<ir::Leaf> Leaves;
  if (At.Number >= 0)
    Leaves = At.Unit->Layouts[At.Number];
  uint32_t Bytes = At.Yields.Bytes;
  SmallVector<Value> Parts(Leaves.size(), Value::opaque());
  // The whole of a record goes at once if all threads have the same one.
  const Object *Whole = nullptr;
  bool IsFirst = true;
  access({At[1].At ? At[1] : At, At[1], AccessKind::Read, Bytes, At.Extra},
         From, [&](const Access &Read) {
           bool IsPlain = From.isUniform() && !From.isOpaque() &&
                          To.isUniform() && !To.isOpaque() &&
                          (!IsDevice || Leaves.empty());
           Whole = IsPlain ? &Read.Target : nullptr;
           for (auto [Part, Leaf] :
                llvm::zip(Parts, IsPlain ? ArrayRef<ir::Leaf>() : Leaves))
             if (IsFirst)
               Part = read(Read, Leaf.Holds, Leaf.Offset);
             else
               Part.blend(read(Read, Leaf.Holds, Leaf.Offset), Read.By, Width);
           IsFirst = false;
         });
  bool IsKnown = access(
      {At, At[0], AccessKind::Write, Bytes, At.Extra,
       Parts.empty() ? nullptr : &Parts.front()},
      To, [&](const Access &Write) {
        Object &Target = Write.Target;
        bool IsOwn = !IsDevice ||
                     (Target.Where == Space::Private && !(Path.Doubt & Opaque));
        if (Whole && IsOwn)
          Target.copy(Write.offset(Write.Lowest), *Whole,
                      Object::offsetOf(From.Bits), Bytes);
        else if (Leaves.empty() && IsOwn && To.isUniform() && !To.isOpaque())
          Target.fill(Write.offset(Write.Lowest), Write.end(), Fill::Forgotten);
        else if (Leaves.empty())
          Target.forget(0);
        else
          for (auto [Part, Leaf] : llvm::zip(Parts, Leaves))
            write(Write, Part, Leaf.Holds, Leaf.Offset);
      });
  if (!IsKnown || To.isOpaque())
    lose(From);
}

} // namespace cudatidy::engine
