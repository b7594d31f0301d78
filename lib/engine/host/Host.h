// Runs host code along one path. Its parts are in Host (branches and unknown
// code), Runtime (CUDA's API), Launches and Containers.
#pragma once

#include "lib/engine/Machine.h"
#include "lib/engine/device/Launcher.h"
#include "llvm/ADT/SetVector.h"

namespace cudatidy::engine {

/// Of the device that is assumed where a program asks.
constexpr int64_t Multiprocessors = 80;

class Host : public Machine {
public:
  Host(World &State, Launcher &Device);
  /// Runs World::Root with invented arguments; a kernel as if it were launched.
  void runRoot();

  /// The scenario fails a guard, and one that may pass it has been wished for.
  bool WasRejected = false;

private:
  Value decide(const Node &If, const Value &Condition) override;
  void touch(const Access &Made) override;
  Value background(const Access &Read, int64_t Offset, ir::Type Of,
                   uint16_t &) override;
  Value library(const Node &Call, ArrayRef<Value> Arguments) override;
  Value unknown(const Node &Call, ArrayRef<Value> Arguments) override;
  Value follow(const ir::Function &Callee, ArrayRef<Value> Arguments,
               const Node &At) override;
  void launch(const Node &At, ArrayRef<Value> Operands) override;
  void stop(const Node &At) override;
  void skipPasses(const Node &Loop) override;
  void missStores(const Node &Skipped) override;
  void lose(const Value &Stored) override;

  bool guess(const Node &If, const Value &Condition, bool Way);
  void doubtAssignedIn(const Node &Skipped);
  bool matters(const Node &If, bool Way);
  /// Code that uses CUDA was passed over, and may have written, freed or
  /// waited.
  void assumeAnything(const Node *Skipped = nullptr);
  bool holdsNewResource();
  void loseNamedIn(const Node &Skipped);
  /// Closures that a library holds may be run, and change what they refer to.
  void runClosures(const Node &Call);
  void overwrite(const Value &Pointer, const Node &Argument, Fill With);
  Value otherLibrary(const Node &Call, ArrayRef<Value> Arguments);
  Value unknownResult(const Node &Call, ArrayRef<Value> Arguments = {});
  void dereference(const Node &Call, size_t Index, const Value &Pointer,
                   AccessKind Kind);
  void noteInputs(const Value &Given);
  uint64_t keyOf(const Node &Call) {
    return mix(mix(State.Given.keyOf(Call), 9), ++Visits[&Call]);
  }
  Value peek(const Value &Address, int64_t Offset, ir::Type Of,
             const Node &Near);

  // Runtime.cpp
  struct Arguments {
    const Node &Call;
    const ApiFunction &Api;
    ArrayRef<Value> Values;

    const Value *find(ApiFunction::Part Wanted) const {
      return Api.argument(Wanted, Values);
    }
    bool isAsync() const { return Call.Text.ends_with("Async"); }
  };
  Value runtime(const Arguments &Given);
  Operand operand(const Arguments &Given, StringRef Parts);
  Value product(const Node &At, const Value &Left, const Value &Right);
  Value allocate(const Arguments &Given);
  void release(const Arguments &Given);
  void nameReleased(const Operand &Freed, const Node &At);
  void markReleased(Object &Freed, const Node &At);
  void transfer(const Arguments &Given);
  void copyContents(const ApiCall &Made, const Arguments &Given);
  void wait(const Arguments &Given);
  void query(const Arguments &Given);
  void occupancy(const Arguments &Given);
  void graph(const Node &Call, ArrayRef<Value> Arguments);
  void setResult(const Arguments &Given, ApiFunction::Part Which,
                 const Value &Stored, ir::Type Of);
  /// Nothing for a stream that may be any other.
  std::optional<unsigned> streamOf(const Node &At, const Value &Handle,
                                   const Node *Written);
  void enqueue(const Node &At, std::string Name, std::optional<unsigned> Stream,
               ArrayRef<Range> Touches);

  // Launches.cpp
  void launchByCall(const Arguments &Given);
  Launch describeLaunch(const Node &At, const Value &Kernel, const Value &Grid,
                        const Value &Block);
  void start(Launch &Wanted);
  void wishForTail(const Launch &Wanted);

  // Containers.cpp
  std::optional<Value> container(const Node &Call, ArrayRef<Value> Arguments);
  std::optional<Value> vector(const Node &Call, StringRef Class,
                              StringRef Method, ArrayRef<Value> Arguments);
  Object *storageOf(const Value &Container, const Node &Written,
                    StringRef Class, Space Where);
  Object &attachStorage(const Value &Container, const Node &Call,
                        StringRef Class, Space Where);
  Value yieldPointer(const Node &Call, ArrayRef<Value> Arguments,
                     const Value &Pointer);

  // Tensors.cpp
  std::optional<Value> tensor(const Node &Call, StringRef Method,
                              ArrayRef<Value> Arguments);
  std::optional<Value> options(const Node &Call, StringRef Class,
                               StringRef Method, ArrayRef<Value> Arguments);
  Space spaceNamedBy(const Node &Written, const Value &Given);

  // SharedOwners.cpp
  Value sharedOwner(StringRef Step, ArrayRef<Value> Arguments);

  Launcher &Device;
  /// The way that each unknown condition has gone, and when that was guessed.
  llvm::DenseMap<uint64_t, std::pair<bool, unsigned>> Guesses;
  llvm::DenseMap<const Node *, unsigned> Visits;
  llvm::DenseMap<const ir::Function *, std::optional<int64_t>> SharedLimits;
  llvm::DenseMap<Object *, unsigned> Resized; ///< When each vector last was.
  /// By the tag of is_cuda(), the tensor that was asked.
  llvm::DenseMap<uint32_t, Object *> OnDeviceIf;
  /// What the one graph touches; nothing once a launch could be of another.
  std::optional<SmallVector<Range>> Graph{std::in_place};
  unsigned Graphs = 0;
  std::vector<const Object *> Resources;
  llvm::SetVector<Object *> Captured;
  const Object *GivenStream = nullptr;
  bool LimitsAreUnknown = false, HasStopped = false;
};

} // namespace cudatidy::engine
