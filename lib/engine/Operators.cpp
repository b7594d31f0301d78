// Arithmetic on all the active threads at once.
#include "lib/engine/Machine.h"
#include "lib/ir/Arithmetic.h"

namespace cudatidy::engine {

using ir::Operator;
using ir::Type;

uint16_t Machine::addPoison(const Poison &Made) {
  if (State.Poisons.size() >= UINT16_MAX)
    return 0;
  State.Poisons.push_back(Made);
  return State.Poisons.size();
}

void Machine::use(const Value &Given, const Node &At, const Access *In) {
  if (!Given.isPoisoned() || IsProbing)
    return;
  uint16_t Last = 0;
  (In ? In->By : Active).forEach([&](unsigned Thread) {
    if (uint16_t Number = Given.poison(Thread);
        Number && std::exchange(Last, Number) != Number)
      State.tell(&Observer::used, State.Poisons[Number - 1], siteOf(At), Path,
                 In);
  });
}

void Machine::inheritPoison(Value &Result, const Value &From) {
  if (!From.isPoisoned() || Result.isOpaque())
    return;
  Threads Spoiled = Active.where([&](unsigned Thread) {
    return From.poison(Thread) && !Result.poison(Thread);
  });
  if (Spoiled.empty())
    return;
  std::vector<uint16_t> &Poisons = Result.spread(Width).Poisons;
  Poisons.resize(Width);
  Spoiled.forEach(
      [&](unsigned Thread) { Poisons[Thread] = From.poison(Thread); });
}

/// \p Exact gives the true result of a thread that wrapped, and 0 for the
/// others.
void Machine::markWraps(const Node &At, Value &Result,
                        llvm::function_ref<int64_t(unsigned)> Exact) {
  uint16_t Number = 0;
  Active.forEach([&](unsigned Thread) {
    int64_t True = Exact(Thread);
    if (!True)
      return;
    if (IsDevice && !Number && !(Result.Doubt & (AnyData | Wrapped)))
      Number = addPoison(
          {Poison::Kind::Wrapped, siteOf(At), Thread, Result.Doubt, True});
    Result.Doubt |= Wrapped;
    if (Number)
      Result.setPoison(Thread, Number, Width);
  });
}

template <typename Body>
static Value combine(const Value &Left, const Value &Right, const Threads &Some,
                     unsigned Width, Body Apply) {
  Value Result(0, Left.Doubt | Right.Doubt);
  int64_t *Out = Result.takeUnfilledLanes(Width);
  std::fill(Out, Out + Some.begin(), 0);
  std::fill(Out + Some.end(), Out + Width, 0);
  const int64_t *A = Left.Each ? Left.Each->Bits.data() : nullptr;
  const int64_t *B = Right.Each ? Right.Each->Bits.data() : nullptr;
  int64_t OnlyA = Left.Bits, OnlyB = Right.Bits;
  for (unsigned Thread = Some.begin(), End = Some.end(); Thread < End; ++Thread)
    Out[Thread] = Apply(A ? A[Thread] : OnlyA, B ? B[Thread] : OnlyB);
  return Result;
}

Value Machine::offset(const Value &Base, const Value &Index, int64_t Stride) {
  auto Apply = [Stride](int64_t Address, int64_t Count) {
    auto Moved = static_cast<int64_t>(static_cast<uint64_t>(Address) +
                                      static_cast<uint64_t>(Count) * Stride);
    // A wild index must not lead into another object.
    return Object::numberOf(Moved) == Object::numberOf(Address) ? Moved : 0;
  };
  if (Index.isOpaque() || Base.isOpaque())
    return Value(Base[Active.begin()], Base.Doubt | Index.Doubt);
  if (Base.isUniform() && Index.isUniform())
    return Value(Apply(Base.Bits, Index.Bits), Base.Doubt | Index.Doubt);
  Steps += (Active.end() - Active.begin()) / WarpSize;
  Value Result = combine(Base, Index, Active, Width, Apply);
  inheritPoison(Result, Base);
  inheritPoison(Result, Index);
  return Result;
}

Value Machine::opaqueResult(Operator Does, const Value &Left,
                            const Value &Right, Type In) {
  Doubts Doubt = Left.Doubt | Right.Doubt;
  bool IsEquality = Does == Operator::Equal || Does == Operator::NotEqual;
  bool WithZero = !Right.isOpaque() && Right.isUniform() && Right.Bits == 0;
  if (In.Is == Type::Pointer && Object::numberOf(Left[Active.begin()])) {
    if (IsEquality && WithZero)
      return Value(Does == Operator::NotEqual, Doubt & ~Opaque);
    if (!ir::isComparison(Does) && Right.isUniform() &&
        !Object::numberOf(Right.Bits))
      return Value(Left[Active.begin()], Doubt);
  }
  auto Identity = [](const Value &Each) {
    return Each.isOpaque() ? Each.Tag : mix(Each.Bits, 1);
  };
  if (IsDevice || !Identity(Left) || !Identity(Right))
    return Value(0, Doubt);
  if (IsEquality && WithZero)
    return Value(0, Doubt, Left.Tag ^ (Does == Operator::Equal));
  auto Tag = static_cast<uint32_t>(
      mix(mix(Identity(Left), Identity(Right)),
          static_cast<unsigned>(IsEquality ? Operator::Equal : Does)));
  return Value(0, Doubt, (Tag & ~1U) | (Does == Operator::NotEqual));
}

void Machine::noteHint(Operator Does, const Value &Left, const Value &Right,
                       Type In) {
  LastHint.reset();
  if (!Left.Tag && !Right.Tag)
    return;
  bool OnLeft = Left.Tag > Right.Tag;
  int64_t Now = ir::apply(Does, Left.Bits, Right.Bits, In),
          Other = OnLeft ? Right.Bits : Left.Bits;
  for (int64_t Tried : {Other, Other + 1, Other - 1})
    if (!LastHint && Tried >= 0 &&
        ir::apply(Does, OnLeft ? Tried : Other, OnLeft ? Other : Tried, In) !=
            Now)
      LastHint = {(OnLeft ? Left : Right).Tag - 1, Tried};
}

Value Machine::binary(const Node &At, Operator Does, const Value &Left,
                      const Value &Right, Type In) {
  Value Result = compute(At, Does, Left, Right, In);
  bool Divides = Does == Operator::Divide;
  if (!IsDevice && !IsProbing &&
      (Divides || (Does == Operator::Multiply && (Result.Doubt & Sized))))
    State.tell(&Observer::scaled,
               Scaling{siteOf(At), Divides, In, Left, Right, Result});
  return Result;
}

Value Machine::compute(const Node &At, Operator Does, const Value &Left,
                       const Value &Right, Type In) {
  if (Left.isOpaque() || Right.isOpaque())
    return opaqueResult(Does, Left, Right, In);
  Value Result;
  if (Left.isUniform() && Right.isUniform()) {
    Result = Value(ir::apply(Does, Left.Bits, Right.Bits, In),
                   Left.Doubt | Right.Doubt);
    if (ir::isComparison(Does) && In.isInteger())
      noteHint(Does, Left, Right, In);
    if (!IsDevice && (Does == Operator::Min || Does == Operator::Max)) {
      State.Given.Steering |= Result.Doubt & AnyInput;
      // A clamped size is the limit, whatever it was before.
      if (Left.Bits != Right.Bits &&
          !(Result.Doubt & (State.Given.Spoiled | ~AnyInput)))
        Result = Result.Bits == Left.Bits ? Left : Right;
    }
  } else {
    Steps += (Active.end() - Active.begin()) / WarpSize;
    if (ir::isComparison(Does))
      compared(Left, Right);
    // A loop for each of the common operators and types, with nothing left to
    // decide in it.
    auto With = [&](auto Fixed) {
      auto For = [&](auto TypeOf) {
        Result = combine(Left, Right, Active, Width, [&](int64_t A, int64_t B) {
          return ir::apply(decltype(Fixed)::value, A, B, TypeOf());
        });
      };
      if (In == ir::IntType)
        For([] { return ir::IntType; });
      else if (In == ir::UnsignedType)
        For([] { return ir::UnsignedType; });
      else if (In == Type{Type::Float, 4})
        For([] { return Type{Type::Float, 4}; });
      else
        For([In] { return In; });
    };
    if (Does == Operator::Add)
      With(std::integral_constant<Operator, Operator::Add>());
    else if (Does == Operator::Multiply)
      With(std::integral_constant<Operator, Operator::Multiply>());
    else if (Does == Operator::Subtract)
      With(std::integral_constant<Operator, Operator::Subtract>());
    else if (Does == Operator::Divide)
      With(std::integral_constant<Operator, Operator::Divide>());
    else if (Does == Operator::Remainder)
      With(std::integral_constant<Operator, Operator::Remainder>());
    else if (Does == Operator::Less)
      With(std::integral_constant<Operator, Operator::Less>());
    else
      Result = combine(Left, Right, Active, Width, [&](int64_t A, int64_t B) {
        return ir::apply(Does, A, B, In);
      });
    // Hashes wrap on purpose, and then cut their result down.
    bool Cuts = Does == Operator::And || Does == Operator::Remainder ||
                Does == Operator::ShiftRight || Does == Operator::Xor;
    if (!Cuts || !(Result.Doubt & Wrapped)) {
      inheritPoison(Result, Left);
      inheritPoison(Result, Right);
    }
  }
  if (Does == Operator::Divide && (Right.Doubt & Sized))
    Result.Doubt &= ~Sized;
  if (In.isInteger() && In.Bytes == 4 && !(Result.Doubt & AnyData) &&
      (Does == Operator::Multiply || Does == Operator::Add)) {
    auto Exact = [&](unsigned Thread) -> int64_t {
      int64_t A = Left[Thread], B = Right[Thread];
      // Negative numbers are often added in unsigned arithmetic.
      if (A < 0 || B < 0 || A > INT32_MAX || B > INT32_MAX)
        return 0;
      int64_t True = Does == Operator::Add ? A + B : A * B;
      return True == Result[Thread] ? 0 : True;
    };
    if (Exact(Active.begin()) || Exact(Active.end() - 1))
      markWraps(At, Result, Exact);
  }
  return Result;
}

Value Machine::convert(const Node &At, const Value &Given, Type From, Type To) {
  if (Given.isOpaque())
    return To.Is == Type::Bool
               ? opaqueResult(Operator::NotEqual, Given, Value(), From)
               : Given;
  bool AreIntegers =
      From.Is != Type::Float && To.Is != Type::Float && To.Is != Type::Bool;
  // Inputs that make a size negative are none that the program is meant for.
  if (AreIntegers && To.Bytes >= 8)
    return !IsDevice && From.isSigned() && To.Is == Type::Unsigned &&
                   Given.Bits < 0 && (Given.Doubt & AnyInput)
               ? Given.doubting(Wrapped)
               : Given;
  Value Result;
  if (Given.isUniform()) {
    Result = Value(ir::convert(Given.Bits, From, To), Given.Doubt);
    if (AreIntegers && Result.Bits == Given.Bits)
      Result.Tag = Given.Tag;
    if (To.Is == Type::Bool && From.isInteger())
      noteHint(Operator::NotEqual, Given, Value(), From);
  } else {
    Steps += (Active.end() - Active.begin()) / WarpSize;
    Result = combine(Given, Value(), Active, Width, [&](int64_t Bits, int64_t) {
      return ir::convert(Bits, From, To);
    });
    inheritPoison(Result, Given);
  }
  if (AreIntegers && To.Bytes == 4 && From.Is != Type::Pointer &&
      !(Result.Doubt & AnyData)) {
    // Just below 2^32 it is a small negative number, as in threadIdx.x - 1.
    constexpr int64_t Negative = (1LL << 32) - (1LL << 28);
    auto Exact = [&](unsigned Thread) -> int64_t {
      int64_t True = Given[Thread];
      return True > INT32_MAX && True != Result[Thread] &&
                     (From.Bytes > 4 || True < Negative)
                 ? True
                 : 0;
    };
    if (Exact(Active.begin()) || Exact(Active.end() - 1))
      markWraps(At, Result, Exact);
  }
  return Result;
}

} // namespace cudatidy::engine
