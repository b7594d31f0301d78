#include "checks/engine/Steps.h"

namespace cudatidy::checks {
namespace {

size_t countExternArrays(const engine::Program &Code) {
  size_t Count = 0;
  for (const ir::Module *Unit : Code.units())
    Count += llvm::count_if(Unit->Globals, [](const ir::Global &Each) {
      return Each.Where == Space::DynamicShared;
    });
  return Count;
}

/// Looks for a value that is stored through one extern array, overwritten
/// through another, and then read through the first.
class ExternSharedAlias : public engine::Observer {
public:
  void beginBlock() override { Cells.clear(); }
  void beginTrial(const Trial &) override {
    Overlaps.clear();
    Read.clear();
    if (!HasTwoArrays)
      HasTwoArrays = countExternArrays(world().Code) > 1;
  }
  void escape(const Site &, const Object &Given, engine::Control) override {
    if (Given.Where == Space::DynamicShared)
      Cells.clear();
  }

  void access(const Access &Made) override {
    if (Made.Target.Where != Space::DynamicShared || !*HasTwoArrays)
      return;
    if (Made.doubts() & engine::Unfounded)
      return Made.Kind == AccessKind::Read ? void() : Cells.clear();
    if (Made.Kind != AccessKind::Write)
      Read.insert(Made.Through);
    Store Own{Made.Through, Made.Where.At, Made.offset(Made.Lowest),
              Made.doubts()};
    Made.By.forEach([&](unsigned Thread) {
      Cell &Place = Cells[Made.offset(Thread)];
      Own.Thread = Thread;
      if (Made.Kind != AccessKind::Write) {
        if (Place.Lost.Through == Made.Through)
          consider(Place, Made, Thread);
        Place.LastReader = Made.Through;
      }
      if (Made.Kind == AccessKind::Read)
        return;
      // Reading a value through the new name shows that the two are one.
      if (Place.Last.Through != Made.Through)
        Place.Lost = Place.LastReader == Made.Through ? Store() : Place.Last;
      Place.Last = Own;
      Place.LastReader = nullptr;
    });
  }

  void endTrial() override {
    // An array that is only written is a way to fill the other one.
    for (const Overlap &Each : Overlaps)
      if (Read.contains(Each.Overwrite.Through))
        reportOverlap(Each);
  }

private:
  struct Store {
    const Object *Through = nullptr;
    const ir::Node *At = nullptr;
    int64_t Start = 0;
    Doubts Doubt = 0;
    unsigned Thread = 0;
  };
  struct Cell {
    Store Last, Lost;
    const Object *LastReader = nullptr;
  };
  struct Overlap {
    Store Lost, Overwrite;
    const ir::Node *Reader;
    unsigned ReadingThread;
    std::string Element;
  };

  void consider(const Cell &Place, const Access &Made, unsigned Thread) {
    // Arrays that start apart overlap only if invented bounds are too high.
    if ((Place.Lost.Start == Place.Last.Start ||
         !((Place.Lost.Doubt | Place.Last.Doubt) &
           (engine::AnyData | engine::AnyInput))) &&
        llvm::none_of(Overlaps, [&](const Overlap &Other) {
          return Other.Lost.Through == Place.Lost.Through &&
                 Other.Overwrite.Through == Place.Last.Through;
        }))
      Overlaps.push_back({Place.Lost, Place.Last, Made.Where.At, Thread,
                          elementName(Made, Thread)});
  }

  /// Many kernels declare an array of the same name.
  Spot declarationOf(const Object &Array) {
    const ir::Function &Kernel = *world().Running->Of.Kernel;
    if (Array.Kind == Object::Origin::Global && Array.Unit == Kernel.Unit)
      for (auto [Owner, At] :
           static_cast<const ir::Global *>(Array.Declared)->Declarations)
        if (Owner == Kernel.At)
          return {Array.Unit, At};
    return originOf(Array);
  }

  void reportOverlap(const Overlap &Seen) {
    const Object *First = Seen.Lost.Through, *Second = Seen.Overwrite.Through;
    if (ir::Position A = declarationOf(*First).position(),
        B = declarationOf(*Second).position();
        A.File == B.File ? A.Offset > B.Offset : First->Number > Second->Number)
      std::swap(First, Second);
    Finding &Reported =
        report(
            declarationOf(*Second),
            formatv("'{0}' is used as storage separate from '{1}', but all "
                    "extern __shared__ arrays start at the same address; "
                    "declare one array and give each part its own offset in it",
                    Second->Name, First->Name))
            .note(declarationOf(*First),
                  formatv("'{0}' is declared here", First->Name))
            .note(Seen.Overwrite.At,
                  formatv("this write to '{0}' destroys an element of '{1}'",
                          Seen.Overwrite.Through->Name,
                          Seen.Lost.Through->Name))
            .note(Seen.Reader, "which is read here");
    const Trial &In = *world().Running;
    auto Who = [&](unsigned Thread) {
      return "thread " + threadName(Thread, In);
    };
    stepLaunch(Reported, In);
    Reported.step(Seen.Lost.At, Who(Seen.Lost.Thread),
                  "writes '" + Seen.Element + "'");
    Reported.step(Seen.Overwrite.At, Who(Seen.Overwrite.Thread),
                  "overwrites it through '" + Seen.Overwrite.Through->Name +
                      "'",
                  /*IsFault=*/true);
    Reported.step(Seen.Reader, Who(Seen.ReadingThread),
                  "reads '" + Seen.Element + "'");
    Reported.Accesses = {Seen.Lost.At, Seen.Overwrite.At, Seen.Reader};
    if (world().Given.bound(Seen.Lost.Doubt | Seen.Overwrite.Doubt))
      Reported.Needs = Evidence::Usually;
  }

  llvm::DenseMap<int64_t, Cell> Cells;
  llvm::DenseSet<const Object *> Read;
  std::vector<Overlap> Overlaps;
  std::optional<bool> HasTwoArrays;
};

} // namespace

std::unique_ptr<engine::Observer> externSharedAlias(Switches) {
  return std::make_unique<ExternSharedAlias>();
}

} // namespace cudatidy::checks
