// The interpreter's variables and allocations, and its loads and stores.
#include "lib/cuda/memory/Interpreter.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudatidy::cuda {

/// The words of a variable's declaration that stand before its name.
static SmallVector<StringRef> wordsBefore(const VarDecl &Variable) {
  const SourceManager &Sources = Variable.getASTContext().getSourceManager();
  auto [File, Offset] =
      Sources.getDecomposedExpansionLoc(Variable.getLocation());
  size_t Start =
      Sources.getDecomposedExpansionLoc(Variable.getBeginLoc()).second;
  StringRef Text = Sources.getBufferData(File);
  // Up to the name itself, or through the macro that declares it.
  size_t End = Variable.getLocation().isMacroID() ? Offset + 1 : Offset;
  while (End > Offset && End < Text.size() &&
         isAsciiIdentifierContinue(Text[End]))
    ++End;
  Text = Text.slice(Text.find_last_of(";{}", Start) + 1, End);
  SmallVector<StringRef> Words;
  for (StringRef Line : llvm::split(Text, '\n')) {
    Line = Line.split("//").first.ltrim();
    while (!Line.empty() && !Line.starts_with("#")) {
      Words.push_back(
          Line.take_while([](char C) { return isAsciiIdentifierContinue(C); }));
      Line = Line.drop_front(std::max<size_t>(Words.back().size(), 1));
    }
  }
  return Words;
}

/// Clang ignores __managed__ in CUDA, so only the text tells, and a macro may
/// stand for it.
static Space spaceOfGlobal(const VarDecl &Variable) {
  IdentifierTable &Names = Variable.getASTContext().Idents;
  Space Where = Space::Host;
  for (StringRef Word : wordsBefore(Variable)) {
    if (Word == "__managed__")
      return Space::Managed;
    // Not find(), which does not look into a precompiled header.
    if (!Word.starts_with("__") && Names.get(Word).hadMacroDefinition())
      Where = Space::Unknown;
  }
  return Where;
}

static bool isDeviceVariable(const VarDecl &Variable) {
  return llvm::any_of(Variable.attrs(), [](const Attr *Attribute) {
    return isa<CUDADeviceAttr, CUDAConstantAttr>(Attribute) &&
           !Attribute->isImplicit();
  });
}

Memory &Interpreter::newMemory(Memory::Origin Kind, Space Where, StringRef Name,
                               SourceLocation Location) {
  Memory &Piece = Shared.newMemory();
  Piece.Kind = Kind;
  Piece.Where = Top->OnDevice ? Space::Unknown : Where;
  Piece.Name = Name;
  Piece.Location = Location;
  Piece.Chain = Top->Chain;
  Piece.OpenBranches = allOpenBranches();
  return Piece;
}

Place &Interpreter::placeOf(const VarDecl &Variable) {
  bool IsGlobal = Variable.hasGlobalStorage();
  Place &Found = IsGlobal ? All.root(Variable.getCanonicalDecl(), nullptr,
                                     Place::Kind::Global)
                          : All.root(&Variable, Top->Chain, Place::Kind::Local);
  Found.Declaration = Variable.getCanonicalDecl();
  return Found;
}

/// What device code calls by a variable's name is never the host's memory.
Value Interpreter::addressOf(Place &Variable) {
  const auto &Declared = *cast<VarDecl>(Variable.Declaration);
  bool IsGlobal = Variable.Lives == Place::Kind::Global;
  if (Top->OnDevice || Declared.isInvalidDecl())
    return Value::address(nullptr, IsGlobal ? nullptr : &Variable);
  if (!Variable.Own) {
    Memory::Origin Kind = !IsGlobal ? Memory::Origin::Local
                          : isDeviceVariable(Declared)
                              ? Memory::Origin::DeviceVariable
                              : Memory::Origin::Global;
    Variable.Own =
        &newMemory(Kind, IsGlobal ? spaceOfGlobal(Declared) : Space::Host,
                   nameOf(&Declared), Declared.getLocation());
    Variable.Own->Type = Declared.getType();
    Variable.Own->Registered = IsGlobal && Shared.RegistersMemory;
  }
  return Value::address(Variable.Own, &Variable);
}

Place &Interpreter::temporary(const Expr &Node) {
  Place &Found = All.root(&Node, Top->Chain, Place::Kind::Local);
  Now.Cells.reset(Found, {});
  return Found;
}

Value Interpreter::allocation(const Expr &Site, Allocator Family, Space Where,
                              StringRef Name) {
  // One byte in, since the node itself is the key of its temporary.
  Place &Object = All.root(reinterpret_cast<const char *>(&Site) + 1,
                           Top->Chain, Place::Kind::Heap);
  if (!Object.Own) {
    Object.Own =
        &newMemory(Memory::Origin::Allocation, Where, Name, Site.getBeginLoc());
    Object.Own->Family = Top->OnDevice ? Allocator::None : Family;
  }
  Now.Cells.reset(Object, Value::unset());
  return Value::address(Object.Own, &Object);
}

/// For a class, a value is the address of the object.
Value Interpreter::load(const Value &Address, QualType Type, const Expr &Site) {
  if (Type->isRecordType())
    return Address;
  if (!Address.At || Type.isVolatileQualified() || Type->isFloatingType())
    return {};
  Value Found = Now.Cells.load(*Address.At);
  bool IsPointer = Type->isPointerType() || Type->isReferenceType();
  if (!IsPointer)
    return Found.isNothing() ? Value() : Found;
  if (!Found.isUnknown())
    return Found;
  if (auto Always = Shared.Invariants.find(Address.At->Declaration);
      Always != Shared.Invariants.end() &&
      !(CalledUnseen && isa<VarDecl>(Always->first) &&
        Always->first->isExternallyVisible()))
    return Always->second;
  // Name the unknown object, so that what is stored in it can be found again.
  QualType Pointee = Type->getPointeeType();
  if (!Pointee->isRecordType() && !Pointee->isPointerType())
    return {};
  Place &Object = All.root(reinterpret_cast<const char *>(&Site) + 2,
                           Top->Chain, Place::Kind::Symbolic);
  Now.Cells.reset(Object, {});
  Found = Value::address(nullptr, &Object);
  Now.Cells.store(*Address.At, Found);
  return Found;
}

void Interpreter::noteStore(const Place &To, const Value &New) {
  const ValueDecl *Holder = To.Declaration;
  if (!Holder)
    return;
  if (New.In)
    New.In->addHolder(Holder);
  bool Outlives = isa<FieldDecl>(Holder) || To.Lives == Place::Kind::Global;
  if (Outlives && Holder->getType()->isPointerType()) {
    Value &Stored =
        Shared.Stored.try_emplace(Holder, Value::unset()).first->second;
    Stored = join(Stored, New.isNothing() ? New : New.at(nullptr));
  }
}

void Interpreter::assign(const Value &Address, const Value &New,
                         QualType Type) {
  if (!Address.At) {
    if (!Type->isRecordType())
      New.escape();
  } else if (Type->isRecordType() || Type->isArrayType()) {
    if (New.At)
      Now.Cells.copy(*New.At, *Address.At, All);
    else
      Now.Cells.store(*Address.At, {});
  } else {
    // Functions that are not followed change global flags unnoticed.
    bool IsGlobalFlag = New.Is == Value::Kind::Number &&
                        Address.At->Lives == Place::Kind::Global;
    noteStore(*Address.At, New);
    Now.Cells.store(*Address.At, IsGlobalFlag ? Value() : New);
  }
}

void Interpreter::forget(const Value &Address) {
  if (!Address.At)
    return;
  noteStore(*Address.At, {});
  Now.Cells.forget(*Address.At);
}

/// Somewhere else in the same array.
Value Interpreter::offset(const Value &Address) {
  if (Address.Is != Value::Kind::Address)
    return {};
  if (Address.At)
    Now.Cells.markArray(*Address.At);
  Value Moved = Address;
  Moved.HasOffset = true;
  return Moved;
}

} // namespace cudatidy::cuda
