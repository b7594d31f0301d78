// Objects and what they hold. An address is an object's number and an offset in
// one integer, so that programs may compute with it as they like.
#pragma once

#include "lib/engine/Value.h"
#include "llvm/ADT/DenseMap.h"

namespace cudatidy::engine {

using ir::Node;
using ir::Space;

/// A call, or a pass of a loop, that execution is inside.
struct Trace {
  const Node *At; ///< Null for the function that a run starts in.
  const Trace *Outer;
  const ir::Function *Callee; ///< Null for a loop.
  int64_t Pass;
  /// In the first active thread.
  ArrayRef<int64_t> Arguments;
};

struct Site {
  const Node *At = nullptr;
  const Trace *Within = nullptr;

  /// The calls that lead here, innermost first.
  SmallVector<const Trace *> calls() const;
  const ir::Function *function() const;
};

/// Who made an object, as far as it decides who may release it.
enum class Allocator : uint8_t {
  None, ///< A variable, or the storage of a container.
  Malloc,
  New,
  NewArray,
  Cuda,
  CudaHost,
  CudaArray,
  Handle, ///< A stream, an event, or a library's.
};

/// What is read where nothing was stored.
enum class Fill : uint8_t {
  Unwritten,
  Zero,
  Data,       ///< Numbers that the program was given to work on.
  Input,      ///< Sizes, flags and pointers from a caller that is not in sight.
  Unseen,     ///< The same, set by a function that is not in sight.
  Typed,      ///< Sizes and flags from a user, which nothing restricts.
  Forgotten,  ///< Written by code that was not followed.
  Properties, ///< A cudaDeviceProp.
};

struct Span {
  int64_t Begin, End;
  Fill With;
  /// With the offset, names an invented value, wherever it is copied to.
  uint64_t Seed;
  int64_t Shift = 0;
};

struct Cell {
  Value Held;
  ir::Type Of;
  unsigned Stamp = 0;
  uint16_t Poison = 0; ///< Outside private memory, where Held has no lanes.
  bool IsSum = false;  ///< Last changed by += or the like.
};

class Object {
public:
  enum class Origin : uint8_t {
    Local,
    Global,
    Allocation,
    Container,
    Literal,
    Invented, ///< What a pointer from out of sight points to.
    Function,
  };

  uint32_t Number = 0;
  Origin Kind = Origin::Local;
  Space Where = Space::Unknown;
  Allocator Family = Allocator::None;
  StringRef Name; ///< Of the allocating function, variable or container type.
  Site Made, Released;
  const ir::Variable *Declared = nullptr;
  const ir::Module *Unit = nullptr; ///< Of Declared.
  const ir::Function *Code = nullptr;
  /// All extern __shared__ arrays are names for the storage of the first.
  Object *SameAs = nullptr;
  Value Bytes = Value::opaque();
  /// For a tensor: its extents, as far as they are known, and its elements.
  SmallVector<Value, 0> Extents;
  Value Elements = Value::opaque();
  /// For a tensor of unknown rank: the extents that were made inputs.
  SmallVector<Value, 0> SizesAsked;
  /// For a container from out of sight: names the inputs that are its sizes.
  uint64_t Key = 0;
  unsigned ReleasedAt = 0; ///< By World::Clock.
  /// Not only on a path that was guessed.
  bool IsSurelyReleased = false;
  bool IsReserved = false; ///< A vector that may have more room than elements.
  unsigned Born = 0;       ///< By World::Clock.
  /// For an object of a class: what the way to its construction rests on.
  Doubts Outer = 0;
  /// The device may reach it, although it is the host's.
  bool Registered = false, MayBeRegistered = false;
  /// Code that is not followed may hold a pointer to it.
  bool Escaped = false;
  /// A kernel was given it by value.
  bool IsRecord = false;
  /// Known from what is always stored in a member or global, not from a path.
  bool FromInvariant = false;

  int64_t address(int64_t Offset = 0) const {
    return (static_cast<int64_t>(Number) << OffsetBits) + Middle + Offset;
  }
  static int64_t offsetOf(int64_t Address) {
    return (Address & ((1LL << OffsetBits) - 1)) - Middle;
  }
  static uint64_t numberOf(int64_t Address) {
    return static_cast<uint64_t>(Address) >> OffsetBits;
  }
  bool isHostOnly() const { return Where == Space::Host && !Registered; }
  bool isShared() const {
    return Where == Space::Shared || Where == Space::DynamicShared;
  }
  bool isUntouched() const {
    return onlySpan() && onlySpan()->With == Fill::Unwritten;
  }

  const Cell *cellAt(int64_t Offset) const {
    auto Found = Cells.find(Offset);
    return Found == Cells.end() ? nullptr : &Found->second;
  }
  /// Drops what overlaps it. The cell is new if its type is Void.
  Cell &cellFor(int64_t Offset, uint32_t Bytes);
  bool hasCellIn(int64_t Begin, int64_t End) const;
  const Span &spanAt(int64_t Offset) const;
  /// Null if any part differs from the rest.
  const Span *onlySpan() const {
    return Cells.empty() && Spans.size() == 1 ? &Spans.front() : nullptr;
  }
  uint64_t seedOf(const Span &Part) const {
    return Part.Seed ? Part.Seed : Number;
  }
  /// Drops the cells in the range too.
  void fill(int64_t Begin, int64_t End, Fill With, uint64_t Seed = 0);
  void reset(Fill With, uint64_t Seed = 0);
  void copy(int64_t To, const Object &Source, int64_t From, int64_t Bytes);
  /// For writes that were skipped. Pointers stay, and so does what was stored
  /// before \p Since.
  void forget(unsigned Since, bool KeepsSpoiledSums = false);
  /// Code that was not run may have written what is unwritten.
  void markWritten();
  /// Keeps the pointers, and takes the rest for data.
  void blurNumbers();
  /// By rising offset.
  using CellList = SmallVector<std::pair<int64_t, const Cell *>>;
  CellList cellsIn(int64_t Begin = -Middle, int64_t End = Middle) const;
  /// The cells that may hold an address.
  CellList pointers() const;

private:
  /// In no order.
  template <typename Predicate>
  bool anyCellIn(int64_t Begin, int64_t End, Predicate Holds) const;
  template <typename Predicate>
  CellList cellsIn(int64_t Begin, int64_t End, Predicate IsWanted) const;

  static constexpr unsigned OffsetBits = 42;
  static constexpr int64_t Middle = 1LL << (OffsetBits - 1);

  llvm::SmallDenseMap<int64_t, Cell, 2> Cells;
  SmallVector<Span, 1> Spans; ///< The first covers everything; later ones win.
  /// Divides every cell's offset and size, and the size of the largest.
  uint32_t Grain = 8, Widest = 0;
};

class Memory {
public:
  Object &create(Object::Origin Kind, Space Where, Fill With,
                 uint64_t Seed = 0);
  /// Its number may be given to another.
  void recycle(Object &Dead) { Spare.push_back(&Dead); }
  Object *find(int64_t Address) {
    uint64_t Number = Object::numberOf(Address);
    return Number && Number <= Objects.size() ? &Objects[Number - 1] : nullptr;
  }
  /// Null unless all threads point into one object.
  Object *find(const Value &Pointer) {
    return Pointer.isUniform() ? find(Pointer.Bits) : nullptr;
  }

  /// \p Roots and all that their pointers lead to, in the order they are met.
  SmallVector<Object *> reachable(ArrayRef<Object *> Roots);

  std::deque<Object> Objects;

private:
  std::vector<Object *> Spare;
};

} // namespace cudatidy::engine
