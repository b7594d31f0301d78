// Finds the pairs of accesses that nothing orders. The two checks of races say
// which memory to watch, and which pairs are defects.
#pragma once

#include "checks/device/SparseArray.h"
#include "checks/engine/Witness.h"

namespace cudatidy::checks {

class RaceDetector : public engine::Observer {
public:
  void beginTrial(const Trial &) override;
  void beginBlock() override;
  void endTrial() override;
  void access(const Access &Made) override;
  void barrier(const engine::Barrier &Reached) override;
  void split(const engine::Split &Made) override {
    Splits.insert(Made.Where.At);
  }
  void orderBlock() override { FirstUnordered = now(); }
  void orderWarp(unsigned Warp, uint32_t Lanes) override;
  void orderGrid() override { WaitedForGrid = true; }
  void gridBarrier(const Site &Where) override;
  void fence() override { HasFence = true; }

protected:
  struct Event {
    Site Where;
    const ir::Node *Pointer;
    AccessKind Kind;
    Object *Target;
    const Object *Through;
    Value Address, Subscript;
    Threads By;
    Doubts Path;
    uint32_t Bytes, Block, Number;
    bool HasSubscript, IsVolatile, InCondition, IsBlockScoped, IsIdempotent,
        StoresConstant, IsAfterGridWait;
    uint64_t Phase;

    bool sharesLoadedIndex(const Event &Other) const;
  };
  struct Race {
    const Event *Earlier, *Later;
    unsigned EarlierThread, LaterThread;
    /// Each reads the element and writes it back, as in `count++`.
    bool IsUpdate;
    /// Within a warp, and right if its threads run in lockstep.
    bool IsLockstep;
    /// The block's barrier before both; null at its start.
    const ir::Node *Since;

    Doubts addresses() const {
      return Earlier->Address.Doubt | Later->Address.Doubt;
    }
    Doubts paths() const { return Earlier->Path | Later->Path; }
    bool isSymmetric() const {
      return IsUpdate || Earlier->Kind == Later->Kind;
    }
    bool crossesBlocks() const { return Earlier->Block != Later->Block; }
  };

  virtual bool watches(const Object &Target) const = 0;
  /// Whether to keep the race. If so, the run goes on as if a barrier were
  /// there.
  virtual bool isDefect(const Race &Found) const = 0;
  virtual void reportRace(const Race &Found) = 0;

  /// "thread 1 reads 's[0]' while thread 0 may still be writing it".
  std::string cause(const Race &Found, StringRef Earlier,
                    StringRef Later) const;
  /// The pass of a loop that lies between the two; null if none does.
  static const ir::Node *loopBetween(const Race &Found);
  /// The later access; in an overloaded operator, the use of that.
  static const ir::Node *placeOf(const Race &Found);
  void noteEnds(Finding &Reported, const Race &Found, StringRef Earlier) const;

  /// Whether the index also picks an element of an array that is only read.
  bool picksInput(const Event &Indexed) const;
  /// Whether an atomic goes through loaded data too, to the same object or with
  /// the same index.
  bool hasAtomicLike(const Event &Indexed) const;

  std::vector<engine::Extent> Blocks;
  /// Threads write one element through indices that rest on invented numbers, a
  /// sign that those are not what the kernel is meant for.
  bool IndicesCollide = false;
  bool HasFence = false;

private:
  struct Visit {
    uint32_t Event = 0; ///< 0 for none.
    uint32_t Thread = 0;
  };
  struct Cell {
    Visit Write, Reads[2];
    Visit Plain; ///< The last write that is no atomic.
    int64_t Bits = 0;
    Doubts Doubt = 0;
    /// Several threads wrote this value; it is the value from before the
    /// barrier.
    bool IsRepeated = false, IsUnchanged = false;
  };
  struct Shadow {
    SparseArray<Cell> Cells;
    unsigned Shift = 4;
    /// Until something is written, reads need no cells.
    SmallVector<uint32_t, 0> EarlyReads;
    bool IsWritten = false;

    void halve();
  };

  uint32_t now() const { return Events.size(); }
  void apply(Shadow &Cells, uint32_t Index, const Value *Stored);
  void recordRead(Cell &Place, Visit Now);
  void recordWrite(Cell &Place, Visit Now, int64_t Bits, Doubts Doubt);
  bool isConcurrent(Visit Before, Visit Now) const;
  bool wroteItToo(const Cell &Place, Visit Reader) const;
  void conflict(Visit Before, Visit Now);
  static std::string elementOf(const Event &Made, unsigned Thread);
  void showRace(Finding &Reported, const Race &Found) const;

  std::deque<Event> Events;
  llvm::DenseMap<const Object *, Shadow> Shadows;
  std::vector<Race> Races;
  llvm::SmallDenseSet<uint64_t> Judged;
  /// Reads that only spare a thread an atomic.
  llvm::DenseSet<const ir::Node *> Peeks;
  llvm::DenseSet<const ir::Node *> Splits;
  uint32_t FirstUnordered = 1;
  /// Stands for the barriers of the grid that the block has passed.
  uint64_t Phase = 0;
  /// For each thread and each lane of its warp, the first event not yet
  /// ordered.
  std::vector<std::array<uint32_t, engine::WarpSize>> LaneClocks;
  std::array<uint32_t, engine::MostThreads / engine::WarpSize> WarpClocks{};
  const ir::Node *LastBarrier = nullptr;
  bool WaitedForGrid = false, IsUndefined = false, BlockRaced = false,
       WarpRaced = false;
};

} // namespace cudatidy::checks
