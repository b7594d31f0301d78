#include "lib/foreign/Flags.h"
#include "lib/support/Path.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

namespace cudatidy::foreign {
namespace {

/// Columns that stand for "no limit".
constexpr unsigned AnyLength = 100000;

/// Goes through a command line once. No option table knows all these compilers.
class FlagReader {
public:
  FlagReader(CallerFlags &Flags, ArrayRef<std::string> Arguments,
             StringRef Directory)
      : Flags(Flags), Rest(Arguments), Directory(Directory) {}

  void run() {
    while (!Rest.empty()) {
      Flag = Rest.consume_front();
      readPreprocessorFlag();
      readNamingFlag();
      readKindFlag();
      readFormFlag();
    }
    // As gfortran and flang do, but not ifx or nvfortran.
    if (WidensDouble && !KeepsDouble)
      Flags.DoubleKind = 16;
  }

private:
  bool is(std::initializer_list<StringRef> Spellings) const {
    return llvm::is_contained(Spellings, Flag);
  }

  /// The value of the current flag if it is \p Name, joined or separate.
  std::optional<StringRef> valueOf(StringRef Name) {
    if (!Flag.starts_with(Name))
      return std::nullopt;
    StringRef Joined = Flag.drop_front(Name.size());
    Joined.consume_front("=");
    if (!Joined.empty() || Rest.empty())
      return Joined;
    return StringRef(Rest.consume_front());
  }

  void readPreprocessorFlag() {
    for (StringRef Name : {"-I", "-isystem", "-iquote", "-idirafter"})
      if (auto Folder = valueOf(Name))
        Flags.IncludeFolders.push_back(canonicalPath(*Folder, Directory));
    for (StringRef Name : {"-D", "-U"})
      if (auto Macro = valueOf(Name); Macro && !Macro->empty())
        Flags.Macros.push_back((Name + *Macro).str());
    if (Flag == "-include" && !Rest.empty())
      Flags.ForcedIncludes.push_back(
          canonicalPath(Rest.consume_front(), Directory));
    if (Flag.starts_with("-std="))
      Flags.Standard = Flag.drop_front(5).str();
  }

  void readNamingFlag() {
    bool Upper = Flags.Naming == Convention::UpperCase ||
                 Flags.Naming == Convention::UpperCaseUnderscore;
    bool Bare = Flags.Naming == Convention::UpperCase ||
                Flags.Naming == Convention::NoUnderscore;
    StringRef Assumed = valueOf("-assume").value_or("");
    StringRef Names = valueOf("-names").value_or("");
    if (is({"-fno-underscoring"}) || Assumed.contains("nounderscore"))
      Flags.Naming = Upper ? Convention::UpperCase : Convention::NoUnderscore;
    else if (is({"-funderscoring"}) ||
             (is({"-fno-second-underscore"}) && !Bare))
      Flags.Naming = Convention::Underscore;
    else if (!Bare &&
             (is({"-fsecond-underscore", "-ff2c", "-Msecond_underscore"}) ||
              llvm::is_contained(llvm::split(Assumed, ','), "2underscores")))
      Flags.Naming = Convention::SecondUnderscore;
    else if (Names == "uppercase")
      Flags.Naming =
          Bare ? Convention::UpperCase : Convention::UpperCaseUnderscore;
    else if (Names == "as_is" || is({"-Mupcase"}))
      Flags.Naming = Convention::Unknown;
  }

  void readKindFlag() {
    auto Bytes = [](StringRef Bits) {
      return llvm::StringSwitch<unsigned>(Bits)
          .Case("16", 2)
          .Case("32", 4)
          .Case("64", 8)
          .Case("128", 16)
          .Default(0);
    };
    if (is({"-fdefault-real-8", "-r8", "-Mr8", "-autodouble"}))
      Flags.RealKind = 8;
    else if (is({"-fdefault-real-10", "-fdefault-real-16", "-r16"}))
      Flags.RealKind = 16;
    else if (is({"-fdefault-integer-8", "-i8", "-Mi8"}))
      Flags.IntegerKind = 8;
    else if (auto Bits = valueOf("-real-size"))
      Flags.RealKind = Bytes(*Bits);
    else if (auto Bits = valueOf("-integer-size"))
      Flags.IntegerKind = Bytes(*Bits);
    else if (auto Bits = valueOf("-double-size"))
      Flags.DoubleKind = Bytes(*Bits);
    Flags.RemapsKinds |= Flag.starts_with("-freal-4-") ||
                         Flag.starts_with("-freal-8-") ||
                         Flag.starts_with("-finteger-4-") || is({"-ff2c"});
    WidensDouble |= Flag.starts_with("-fdefault-real-");
    KeepsDouble |= is({"-fdefault-double-8"});
  }

  void readFormFlag() {
    StringRef Length = Flag;
    if (is({"-ffixed-form", "-fixed", "-Mfixed", "-nofree"}))
      Flags.SourceForm = CallerFlags::Form::Fixed;
    else if (is({"-ffree-form", "-free", "-Mfree", "-nofixed"}))
      Flags.SourceForm = CallerFlags::Form::Free;
    else if (is({"-extend-source", "-132", "-Mextend"}))
      Flags.FixedColumns = 132;
    else if (is({"-fopenmp", "-qopenmp", "-fiopenmp", "-mp"}))
      Flags.OpenMP = true;
    else if (Length.consume_front("-ffixed-line-length") &&
             (Length.ltrim("-=").getAsInteger(10, Flags.FixedColumns) ||
              Flags.FixedColumns == 0))
      Flags.FixedColumns = AnyLength;
  }

  CallerFlags &Flags;
  ArrayRef<std::string> Rest;
  StringRef Directory, Flag;
  bool WidensDouble = false, KeepsDouble = false;
};

} // namespace

void CallerFlags::apply(ArrayRef<std::string> Arguments, StringRef Directory) {
  FlagReader(*this, Arguments, Directory).run();
}

/// The words of one line of a makefile, CMake list or shell script.
static SmallVector<StringRef> wordsOf(StringRef Line) {
  SmallVector<StringRef> Words;
  llvm::SplitString(Line.split('#').first, Words, " \t\r\"'=:;(){}[]<>$");
  return Words;
}

void CallerFlags::allowFor(StringRef BuildScript) {
  for (StringRef Line : llvm::split(BuildScript, '\n')) {
    std::vector<std::string> Words;
    for (StringRef Word : wordsOf(Line))
      if (!Word.starts_with("-I") && !Word.starts_with("-is"))
        Words.push_back(Word.str());
    CallerFlags Usual, Scripted;
    Scripted.apply(Words, "/");
    if (Scripted.Naming != Usual.Naming)
      Naming = Convention::Unknown;
    if (Scripted.IntegerKind != Usual.IntegerKind)
      IntegerKind = 0;
    if (Scripted.RealKind != Usual.RealKind)
      RealKind = 0;
    if (Scripted.DoubleKind != Usual.DoubleKind)
      DoubleKind = 0;
    RemapsKinds |= Scripted.RemapsKinds;
  }
}

static bool isCxxCompiler(StringRef Word) {
  StringRef Name = llvm::sys::path::filename(Word);
  return Name.contains("++") ||
         llvm::is_contained({"CXX", "icpc", "icpx", "mpicxx", "mpiCC"}, Name);
}

static bool compilesCxx(ArrayRef<StringRef> Words) {
  for (auto [Word, Next] : llvm::zip(Words, Words.drop_front()))
    if ((Word == "-x" && (Next == "cu" || Next == "c++")) ||
        (Word == "LANGUAGE" && (Next == "CXX" || Next == "CUDA")))
      return true;
  return isCxxCompiler(Words[0]);
}

void FilesBuiltAsCxx::addFrom(StringRef BuildScript) {
  SmallVector<StringRef> Rule;
  for (StringRef Line : llvm::split(BuildScript, '\n')) {
    SmallVector<StringRef> Words = wordsOf(Line);
    if (Words.empty())
      continue;
    if (Words.size() > 1 && Words[0] == "CC" && isCxxCompiler(Words[1]))
      Names.insert("*.c");
    if (!Line.starts_with("\t"))
      Rule = Words;
    if (!compilesCxx(Words))
      continue;
    if (Line.contains("$<"))
      Words.append(Rule);
    for (StringRef Word : Words)
      Names.insert(llvm::sys::path::filename(Word));
  }
}

bool FilesBuiltAsCxx::contains(StringRef Name) const {
  return llvm::any_of(ArrayRef<StringRef>{Name, "%.c", "*.c", ".c.o"},
                      [&](StringRef Each) { return Names.contains(Each); });
}

} // namespace cudatidy::foreign
