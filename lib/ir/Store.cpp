// A module as bytes. One description of the fields serves both directions.
#include "lib/ir/IR.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/LEB128.h"

namespace cudatidy::ir {
namespace {

template <typename Archive> void transfer(Archive &Bytes, Type &Held) {
  Bytes.number(Held.Is);
  Bytes.number(Held.Bytes);
}

template <typename Archive> void transfer(Archive &Bytes, Variable &Held) {
  Bytes.text(Held.Name);
  transfer(Bytes, Held.Holds);
  Bytes.place(Held.At);
  Bytes.number(Held.InRegister);
  Bytes.number(Held.IsStream);
  Bytes.number(Held.RecordBytes);
  Bytes.list(Held.Extents, [&](int64_t &Extent) { Bytes.number(Extent); });
  Bytes.number(Held.ElementBytes);
  Bytes.number(Held.ElementLayout);
}

template <typename Archive> void transfer(Archive &Bytes, Node &Held) {
  Bytes.number(Held.Does);
  Bytes.number(Held.Flags);
  transfer(Bytes, Held.Yields);
  Bytes.number(Held.Extra);
  Bytes.place(Held.At);
  Bytes.number(Held.Number);
  Bytes.text(Held.Text);
}

template <typename Archive> void transfer(Archive &Bytes, Function &Held) {
  Bytes.text(Held.Name);
  Bytes.text(Held.Symbol);
  Bytes.text(Held.Omitted);
  Bytes.number(Held.Runs);
  Bytes.number(Held.ShownFor);
  Bytes.place(Held.At);
  Bytes.place(Held.BoundsAt);
  for (bool *Flag :
       {&Held.IsExported, &Held.IsConstructor, &Held.IsInstantiation})
    Bytes.number(*Flag);
  Bytes.number(Held.MostThreads);
  Bytes.number(Held.DeclaredThreads);
  Bytes.number(Held.Parameters);
  Bytes.number(Held.Labels);
  Bytes.list(Held.Variables, [&](Variable &Each) { transfer(Bytes, Each); });
  bool HasBody = Held.Body;
  Bytes.number(HasBody);
  if (HasBody)
    Bytes.tree(Held.Body);
}

template <typename Archive> void transfer(Archive &Bytes, Module &Held) {
  Bytes.number(Held.HasPerThreadStream);
  Bytes.list(Held.Functions, [&](Function &Each) { transfer(Bytes, Each); });
  Bytes.list(Held.Globals, [&](Global &Each) {
    transfer(Bytes, static_cast<Variable &>(Each));
    Bytes.number(Each.Where);
    Bytes.text(Each.Symbol);
    Bytes.number(Each.IsConstant);
    Bytes.number(Each.IsDefined);
    Bytes.number(Each.Initializer);
    Bytes.list(Each.Declarations, [&](std::pair<Place, Place> &Places) {
      Bytes.place(Places.first);
      Bytes.place(Places.second);
    });
  });
  Bytes.list(Held.Layouts, [&](Layout &Leaves) {
    Bytes.list(Leaves, [&](Leaf &Each) {
      Bytes.number(Each.Offset);
      transfer(Bytes, Each.Holds);
      Bytes.text(Each.Path);
    });
  });
}

using Renamer = llvm::function_ref<StringRef(StringRef)>;

class ModuleWriter {
public:
  ModuleWriter(const Module &Unit, Renamer Rename, raw_ostream &Out)
      : Unit(Unit), Rename(Rename), Out(Out) {}

  template <typename Number> void number(const Number &Value) {
    llvm::encodeSLEB128(static_cast<int64_t>(Value), Out);
  }
  void text(StringRef Text) {
    auto [Entry, IsNew] = Texts.try_emplace(Text, Texts.size());
    number(Entry->second);
    if (IsNew) {
      number(Text.size());
      Out << Text;
    }
  }
  void place(Place At) {
    auto [Entry, IsNew] = Places.try_emplace(At, Places.size());
    number(Entry->second);
    if (IsNew) {
      Position Where = Unit.position(At);
      text(Rename ? Rename(Where.File) : Where.File);
      number(Where.Offset);
      number(Where.Line);
    }
  }
  template <typename List, typename Each> void list(List &Items, Each Visit) {
    number(Items.size());
    llvm::for_each(Items, Visit);
  }
  void tree(const Node *Root) {
    number(Root->Operands.size());
    for (const Node *Operand : Root->Operands)
      tree(Operand);
    Node Copy = *Root;
    transfer(*this, Copy);
  }

private:
  const Module &Unit;
  Renamer Rename;
  raw_ostream &Out;
  llvm::StringMap<unsigned> Texts;
  llvm::DenseMap<uint64_t, unsigned> Places{{0, 0}};
};

class StoredModule : public Module {
public:
  explicit StoredModule(StringRef Stored) : Next(Stored.bytes_begin()) {
    transfer(*this, static_cast<Module &>(*this));
    for (Function &Each : Functions)
      Each.Unit = this;
  }
  Position position(Place At) const override { return Positions[At]; }

  template <typename Number> void number(Number &Value) {
    Value = static_cast<Number>(read());
  }
  void text(StringRef &Text) {
    size_t Index = read();
    if (Index == Texts.size()) {
      size_t Length = read();
      Texts.push_back(
          keep(StringRef(reinterpret_cast<const char *>(Next), Length)));
      Next += Length;
    }
    Text = Texts[Index];
  }
  void place(Place &At) {
    At = read();
    if (At < Positions.size())
      return;
    Position &Where = Positions.emplace_back();
    text(Where.File);
    number(Where.Offset);
    number(Where.Line);
  }
  template <typename List, typename Each> void list(List &Items, Each Visit) {
    Items.resize(read());
    llvm::for_each(Items, Visit);
  }
  void tree(const Node *&Root) {
    SmallVector<const Node *> Operands(read());
    for (const Node *&Operand : Operands)
      tree(Operand);
    Node &Made = make(Op::Constant, {}, Operands);
    transfer(*this, Made);
    Root = &Made;
  }

private:
  int64_t read() { return llvm::decodeSLEB128AndInc(Next, nullptr); }

  const uint8_t *Next;
  std::vector<StringRef> Texts;
  std::vector<Position> Positions{{}};
};

} // namespace

std::string store(const Module &Unit, Renamer Rename) {
  std::string Stored;
  llvm::raw_string_ostream Out(Stored);
  ModuleWriter Writer(Unit, Rename, Out);
  // The writer changes nothing; it only shares its walk with the reader.
  transfer(Writer, const_cast<Module &>(Unit));
  return Stored;
}

std::unique_ptr<Module> load(StringRef Stored) {
  return std::make_unique<StoredModule>(Stored);
}

} // namespace cudatidy::ir
