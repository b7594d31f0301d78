// What an expression yields in each thread of a block, and how far to trust it.
#pragma once

#include "lib/cuda/Limits.h"
#include "lib/ir/IR.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/bit.h"
#include <array>

namespace cudatidy::engine {

using cuda::MostThreads;
using cuda::WarpSize;

/// What a value, or the way to a statement, rests on.
using Doubts = uint32_t;
enum Doubt : Doubts {
  Opaque = 1 << 0,  ///< Not known at all. A pointer may still name its object.
  Data = 1 << 1,    ///< Invented, for memory that each thread reads for itself.
  Loaded = 1 << 2,  ///< Invented, for memory that all threads read together.
  Chosen = 1 << 3,  ///< Follows from a branch that the host had to guess.
  Status = 1 << 4,  ///< The success that every call of CUDA is taken to have.
  Ticket = 1 << 5,  ///< From an atomic, or volatile: another thread may set it.
  Wrapped = 1 << 6, ///< 32-bit arithmetic overflowed on the way.
  OfBlock = 1 << 7, ///< No doubt: it depends on blockIdx.
  Sized = 1 << 8,   ///< No doubt: it has a sizeof in it.
  FirstInput = 1 << 9, ///< This bit and each above it stand for one input.

  AnyData = Data | Loaded,
  AnyInput = ~(FirstInput - 1),
  /// Nothing at all can be concluded from these.
  Unfounded = Opaque | Wrapped,
};

class Threads {
public:
  Threads() = default;
  static Threads first(unsigned Count) {
    Threads All;
    for (unsigned Word = 0; Word * 64 < Count; ++Word)
      All.Words[Word] =
          Count - Word * 64 >= 64 ? ~0ULL : (1ULL << Count % 64) - 1;
    All.End = Count;
    return All;
  }

  bool empty() const { return End == 0; }
  /// The first member, and one past the last.
  unsigned begin() const { return Begin; }
  unsigned end() const { return End; }
  bool has(unsigned Thread) const {
    return Words[Thread / 64] >> Thread % 64 & 1;
  }
  uint32_t warp(unsigned Index) const {
    return Words[Index / 2] >> Index % 2 * 32;
  }

  /// \p Thread must be above every member.
  void append(unsigned Thread) {
    appendWord(Thread / 64, Words[Thread / 64] | 1ULL << Thread % 64);
  }
  Threads &operator|=(const Threads &Other) {
    if (empty())
      return *this = Other;
    for (unsigned Word = Other.Begin / 64; Word * 64 < Other.End; ++Word)
      Words[Word] |= Other.Words[Word];
    Begin = Other.empty() ? Begin : std::min(Begin, Other.Begin);
    End = std::max(End, Other.End);
    return *this;
  }
  Threads operator-(const Threads &Other) const {
    Threads Rest;
    for (unsigned Word = Begin / 64; Word * 64 < End; ++Word)
      Rest.appendWord(Word, Words[Word] & ~Other.Words[Word]);
    return Rest;
  }
  Threads operator&(const Threads &Other) const {
    return *this - (*this - Other);
  }
  bool includes(const Threads &Other) const {
    for (unsigned Word = Other.Begin / 64; Word * 64 < Other.End; ++Word)
      if (Other.Words[Word] & ~Words[Word])
        return false;
    return true;
  }

  template <typename Visitor> void forEach(Visitor Visit) const {
    for (unsigned Word = Begin / 64; Word * 64 < End; ++Word)
      forEachIn(Word, Visit);
  }
  template <typename Predicate> Threads where(Predicate Holds) const {
    Threads Some;
    for (unsigned Word = Begin / 64; Word * 64 < End; ++Word) {
      uint64_t Members = 0;
      forEachIn(Word, [&](unsigned Thread) {
        Members |= uint64_t{bool(Holds(Thread))} << Thread % 64;
      });
      Some.appendWord(Word, Members);
    }
    return Some;
  }

private:
  /// By runs of members, which makes for a plain inner loop.
  template <typename Visitor>
  void forEachIn(unsigned Word, Visitor &&Visit) const {
    for (uint64_t Left = Words[Word]; Left; Left &= Left + (Left & -Left)) {
      unsigned Low = llvm::countr_zero(Left), First = Word * 64 + Low;
      for (unsigned Thread = First,
                    Past = First + llvm::countr_one(Left >> Low);
           Thread < Past; ++Thread)
        Visit(Thread);
    }
  }
  void appendWord(unsigned Word, uint64_t Members) {
    if (!Members)
      return;
    Words[Word] = Members;
    Begin = End ? Begin : Word * 64 + llvm::countr_zero(Members);
    End = Word * 64 + llvm::bit_width(Members);
  }

  std::array<uint64_t, MostThreads / 64> Words{};
  unsigned Begin = 0, End = 0;
};

/// Nearly every operator makes one, so they are used again and not freed.
class Lanes {
public:
  static Lanes *take() {
    if (!Spare)
      return new Lanes;
    Spare->Poisons.clear();
    return std::exchange(Spare, Spare->NextSpare);
  }
  // The names are those that IntrusiveRefCntPtr calls.
  // NOLINTBEGIN(readability-identifier-naming)
  void Retain() { ++Users; }
  void Release() {
    if (!--Users)
      NextSpare = std::exchange(Spare, this);
  }
  unsigned UseCount() const { return Users; }
  // NOLINTEND(readability-identifier-naming)

  std::vector<int64_t> Bits;
  /// Empty, or for each thread 0 or the number of a Poison.
  std::vector<uint16_t> Poisons;

private:
  static inline thread_local Lanes *Spare = nullptr;
  Lanes *NextSpare = nullptr;
  unsigned Users = 0;
};

struct Value {
  int64_t Bits = 0; ///< If it is the same in all threads.
  Doubts Doubt = 0;
  /// If Opaque, equal tags mean equal values, and for a condition the lowest
  /// bit negates it. Otherwise one more than the number of the input that this
  /// is.
  uint32_t Tag = 0;
  llvm::IntrusiveRefCntPtr<Lanes> Each;

  Value() = default;
  explicit Value(int64_t Bits, Doubts Doubt = 0, uint32_t Tag = 0)
      : Bits(Bits), Doubt(Doubt), Tag(Tag) {}
  static Value opaque(uint32_t Tag = 0) { return Value(0, Opaque, Tag); }

  /// \p Width is the size of the block.
  template <typename Source>
  static Value ofEach(const Threads &Some, unsigned Width, Doubts Doubt,
                      Source BitsOf) {
    Value Made(0, Doubt);
    int64_t *Out = Made.takeUnfilledLanes(Width);
    if (!Some.includes(Threads::first(Width)))
      std::fill_n(Out, Width, 0);
    Some.forEach([&](unsigned Thread) { Out[Thread] = BitsOf(Thread); });
    return Made;
  }

  bool isOpaque() const { return Doubt & Opaque; }
  bool isUniform() const { return !Each; }
  bool isPoisoned() const { return Each && !Each->Poisons.empty(); }
  int64_t operator[](unsigned Thread) const {
    return Each ? Each->Bits[Thread] : Bits;
  }
  uint16_t poison(unsigned Thread) const {
    return isPoisoned() ? Each->Poisons[Thread] : 0;
  }
  Value doubting(Doubts More) const {
    Value Copy = *this;
    Copy.Doubt |= More;
    if ((More & Opaque) && !isOpaque())
      Copy.Tag = 0;
    return Copy;
  }

  /// Gives it lanes of its own, to be changed.
  Lanes &spread(unsigned Width) {
    if (!Each) {
      Each = Lanes::take();
      Each->Bits.assign(Width, Bits);
    } else if (Each.useCount() > 1) {
      Lanes *Own = Lanes::take();
      Own->Bits = Each->Bits;
      Own->Poisons = Each->Poisons;
      Each = Own;
    }
    Tag = 0;
    return *Each;
  }
  /// They hold what their last user left in them.
  int64_t *takeUnfilledLanes(unsigned Width) {
    Each = Lanes::take();
    Each->Bits.resize(Width);
    return Each->Bits.data();
  }
  void setPoison(unsigned Thread, uint16_t Poison, unsigned Width) {
    if (!Poison && !isPoisoned())
      return;
    Lanes &Own = spread(Width);
    Own.Poisons.resize(Width);
    Own.Poisons[Thread] = Poison;
  }
  /// Takes the value of \p Other in some threads.
  void blend(const Value &Other, const Threads &Some, unsigned Width);
};

/// The same on every machine, unlike llvm::hash_combine.
inline uint64_t mix(uint64_t A, uint64_t B) {
  uint64_t Mixed = (A ^ (A >> 31)) * 0x9e3779b97f4a7c15ULL + B + 0x632be59bULL;
  Mixed = (Mixed ^ (Mixed >> 29)) * 0xbf58476d1ce4e5b9ULL;
  return Mixed ^ (Mixed >> 32);
}

struct Extent {
  std::array<int64_t, 3> Axes{1, 1, 1};

  int64_t &operator[](size_t Axis) { return Axes[Axis]; }
  int64_t operator[](size_t Axis) const { return Axes[Axis]; }
  int64_t volume() const { return Axes[0] * Axes[1] * Axes[2]; }
  bool operator==(const Extent &Other) const { return Axes == Other.Axes; }
  /// The coordinates of the element with that number.
  Extent at(int64_t Number) const {
    return {{Number % Axes[0], Number / Axes[0] % Axes[1],
             Number / (Axes[0] * Axes[1])}};
  }
};

} // namespace cudatidy::engine
