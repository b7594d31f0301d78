// A small structured form of a unit's functions. Only the lowering knows C++;
// everything after it reads this.
#pragma once

#include "lib/support/LLVM.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/StringSaver.h"
#include <deque>
#include <memory>
#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace cudatidy::ir {

class Module;

struct Type {
  enum Kind : uint8_t {
    Void,
    Bool,
    Signed,
    Unsigned,
    Enumeration,
    Float,
    Pointer,
    Handle, ///< Stands for a library's object, such as a cooperative group.
    Record, ///< Also an array. It has an address, and never a value.
  };
  Kind Is = Void;
  uint32_t Bytes = 0;

  bool isInteger() const { return Is >= Bool && Is <= Enumeration; }
  bool isSigned() const { return Is == Signed || Is == Enumeration; }
  bool operator==(Type Other) const {
    return Is == Other.Is && Bytes == Other.Bytes;
  }
};

constexpr Type BoolType{Type::Bool, 1}, IntType{Type::Signed, 4},
    UnsignedType{Type::Unsigned, 4}, LongType{Type::Signed, 8},
    SizeType{Type::Unsigned, 8}, PointerType{Type::Pointer, 8},
    DoubleType{Type::Float, 8}, HandleType{Type::Handle, 1};

enum class Operator : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  Min,
  Max,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
};

enum class Op : uint8_t {
  Constant, ///< Number; a double's bits for a Float.
  Local,    ///< The address of the function's variable Number.
  Global,   ///< The address of the module's global Number.
  Function, ///< The address of the module's function Number.
  Builtin,  ///< Number is a BuiltinVariable times 3, plus the axis.
  String,   ///< The address of a literal.
  Load,     ///< (address)
  Store,    ///< (address, value)
  Update,   ///< (address, operand): Number is an Operator, in operand's type.
  Copy,     ///< (to, from): Number is a layout, or -1.
  Zero,     ///< (address)
  Member,   ///< (address) + Number
  Index,    ///< (address, index): adds index * Number.
  Binary,   ///< (left, right): Number is an Operator.
  Convert,  ///< (value)
  If,       ///< (condition, then, else); also ?:, && and ||.
  Loop, ///< (condition, body, step): ends at label Number, steps at the next.
  Sequence, ///< Has the value of its last operand.
  Label,
  Goto,    ///< Label 0 is the function's end.
  Defer,   ///< (action): runs when the innermost scope ends.
  Call,    ///< (callee, arguments...)
  Library, ///< (arguments...): Text is the name, Number a size of its type.
  /// (kernel, &grid, &block, bytes, stream, arguments...): Number is 1 in a
  /// function that has an #if.
  Launch,
  Unknown, ///< (what it may change...): code that did not parse. Text says why.
  Stop,    ///< A failed assertion, a throw, or a call that does not return.
};

enum BuiltinVariable : uint8_t { ThreadIdx, BlockIdx, BlockDim, GridDim };

enum Flag : uint16_t {
  // These three are set on a Goto, and on all that it jumps out of.
  Breaks = 1 << 0,
  Continues = 1 << 1,
  Returns = 1 << 2,
  Leaves = Breaks | Continues | Returns,

  Volatile = 1 << 3,
  Declares = 1 << 4,    ///< A Store that begins a variable's life.
  YieldsOld = 1 << 5,   ///< An Update such as i++.
  TestsLast = 1 << 6,   ///< A do-while Loop.
  Scope = 1 << 7,       ///< A Sequence that runs what is deferred in it.
  HasLabels = 1 << 8,   ///< A Sequence with a Label among its operands.
  HasResult = 1 << 9,   ///< The last operand is the address for a Record.
  MaySync = 1 << 10,    ///< Unknown code that may hold a barrier.
  Fails = 1 << 11,      ///< A return that reports a failure.
  IsSizeof = 1 << 12,   ///< A Constant that counts bytes.
  Implicit = 1 << 13,   ///< A Call of a destructor that nobody wrote.
  Sealed = 1 << 14,     ///< A Member that only this unit can change.
  Dispatched = 1 << 15, ///< A Function that a virtual call may come to.
};

/// Stands for a Position; 0 for none.
using Place = uint32_t;

struct Position {
  StringRef File;
  unsigned Offset = 0, Line = 0;
};

struct Node {
  Op Does = Op::Constant;
  uint16_t Flags = 0;
  Type Yields; ///< For Store, Copy and Zero: what is written.
  /// For an access, its alignment. For a Member, its size. For a call, a bit
  /// for each argument that may be written through.
  uint32_t Extra = 0;
  Place At = 0;
  int64_t Number = 0;
  StringRef Text;
  ArrayRef<const Node *> Operands;
  const Module *Unit = nullptr;
  /// For fixes. Null in a module that was stored.
  const clang::Stmt *Source = nullptr;

  const Node &operator[](size_t Index) const { return *Operands[Index]; }
  bool has(unsigned Flag) const { return Flags & Flag; }
  Position position() const;
};

/// A scalar inside a record.
struct Leaf {
  uint32_t Offset = 0;
  Type Holds;
  StringRef Path; ///< Such as ".x".
};
using Layout = std::vector<Leaf>;

struct Variable {
  StringRef Name;
  Type Holds;
  Place At = 0;
  /// A scalar whose address is never kept.
  bool InRegister = false;
  bool IsStream = false;
  /// For a parameter that holds the address of a record passed by value.
  uint32_t RecordBytes = 0;
  /// For naming an element as the user would.
  SmallVector<int64_t, 2> Extents;
  uint32_t ElementBytes = 0;
  int32_t ElementLayout = -1;
};

enum class Space : uint8_t {
  Unknown,
  Host,
  Pinned,
  Managed,
  Device,
  Shared,
  DynamicShared,
  Private, ///< A variable of a function on the device, one for each thread.
};

struct Global : Variable {
  Space Where = Space::Host;
  StringRef Symbol; ///< Empty unless other units can name it.
  bool IsConstant = false, IsDefined = false;
  int32_t Initializer = -1; ///< A function.
  /// For an extern __shared__ array, the place of each function that declares
  /// it, and of that declaration.
  SmallVector<std::pair<Place, Place>, 0> Declarations;
};

struct Function {
  enum Kind : uint8_t { Host, Device, Both, Kernel };

  StringRef Name;
  StringRef Symbol; ///< Empty unless it is a kernel or may be in another unit.
  Kind Runs = Host;
  Place At = 0;
  bool IsExported = false; ///< Other units may call it.
  /// It tests __CUDA_ARCH__, so its body is right only for this side.
  Kind ShownFor = Both;
  bool IsConstructor = false, IsInstantiation = false;
  /// From __launch_bounds__, and from a template parameter that names them.
  int64_t MostThreads = 0, DeclaredThreads = 0;
  Place BoundsAt = 0; ///< 0 if the bounds may be other on some device.
  /// Variable 0 is the result, and the parameters follow: `this` first, and the
  /// address for a Record that is returned last.
  std::vector<Variable> Variables;
  unsigned Parameters = 0, Labels = 1;
  const Node *Body = nullptr;
  /// Why a definition has no Body.
  StringRef Omitted;
  const clang::FunctionDecl *Source = nullptr;
  const Module *Unit = nullptr;
};

class Module {
public:
  virtual ~Module() = default;
  virtual Position position(Place At) const = 0;
  /// Null for a module that was stored.
  virtual clang::ASTContext *context() const { return nullptr; }

  Node &make(Op Does, Type Yields, ArrayRef<const Node *> Operands);
  StringRef keep(const Twine &Text) { return Strings.save(Text); }

  std::deque<Function> Functions;
  std::deque<Global> Globals;
  std::deque<Layout> Layouts;
  /// Kernel templates that have no instantiation here.
  std::vector<std::pair<StringRef, Place>> Uninstantiated;
  bool HasPerThreadStream = false;
  /// The parse has dropped every launch, so none may be taken for missing.
  bool MayHaveLostLaunches = false;

private:
  llvm::BumpPtrAllocator Arena;
  llvm::StringSaver Strings{Arena};
};

inline Position Node::position() const { return Unit->position(At); }

/// Parents first.
void forEachNode(const Node &Root,
                 llvm::function_ref<void(const Node &)> Visit);

inline const Node &withoutConversions(const Node &Code) {
  const Node *Inner = &Code;
  while (Inner->Does == Op::Convert)
    Inner = Inner->Operands[0];
  return *Inner;
}

/// The variable or member that an address is computed from; may be empty.
StringRef baseName(const Node &Address);

void print(const Module &Unit, raw_ostream &Out);

/// \p Rename gives the name under which a file is stored.
std::string store(const Module &Unit,
                  llvm::function_ref<StringRef(StringRef)> Rename = nullptr);
/// \p Stored must come from store() in the same build.
std::unique_ptr<Module> load(StringRef Stored);

} // namespace cudatidy::ir
