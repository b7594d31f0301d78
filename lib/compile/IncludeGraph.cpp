#include "lib/compile/IncludeGraph.h"
#include "lib/compile/Prelude.h"
#include "lib/support/Path.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <deque>

namespace path = llvm::sys::path;

namespace cudatidy::compile {

using Node = IncludeGraph::Node;

IncludeGraph::IncludeGraph(const project::SourceTree &Tree, StringRef Root,
                           Cache Store, std::vector<std::string> ToolkitFolders)
    : Tree(Tree), Outlines(Tree, Root, std::move(Store)),
      Headers(Tree.files(), Tree.otherFiles(),
              [Folders = std::move(ToolkitFolders)](StringRef Name) {
                return isToolkitHeader(Name) ||
                       llvm::any_of(Folders, [&](StringRef Folder) {
                         return llvm::sys::fs::exists(Folder + "/" + Name);
                       });
              }) {}

bool IncludeGraph::Closure::has(Outline::Trait Wanted) const {
  return llvm::any_of(
      Files, [&](const auto &File) { return File.first->Text->has(Wanted); });
}

Node &IncludeGraph::node(StringRef Path) {
  auto [Place, IsNew] = Nodes.try_emplace(Path);
  if (IsNew) {
    Place->second.Path = Place->first();
    Place->second.Text = &Outlines.of(Path);
  }
  return Place->second;
}

Node *IncludeGraph::lookUp(StringRef Folder, StringRef Name) {
  SmallString<256> Spelled;
  if (!path::is_absolute(Name))
    Spelled = {Folder, "/"};
  Spelled += Name;
  auto [Place, IsNew] = Found.try_emplace(Spelled);
  Node *&Result = Place->second;
  if (!IsNew)
    return Result;
  if (std::string Plain = absolutePath(Spelled); Tree.find(Plain))
    Result = &node(Plain);
  else if (llvm::sys::fs::is_regular_file(Spelled))
    Result = &node(canonicalPath(Spelled));
  return Result;
}

std::vector<Node::Edge> &IncludeGraph::edgesOf(Node &File) {
  if (!File.Edges) {
    File.Edges.emplace();
    for (const Outline::Include &Line : File.Text->Includes)
      File.Edges->push_back(
          {&Line,
           Line.Angled ? nullptr
                       : lookUp(path::parent_path(File.Path), Line.Name),
           std::nullopt});
  }
  return *File.Edges;
}

static void addOnce(std::vector<std::string> &List, StringRef Item) {
  if (!llvm::is_contained(List, Item))
    List.emplace_back(Item);
}

/// Whether searching \p Folder first would hide a header of the system.
bool IncludeGraph::shadowsSystem(StringRef Folder) {
  auto [Place, IsNew] = Shadowing.try_emplace(Folder);
  if (IsNew)
    Place->second = llvm::any_of(Tree.below(Folder), [&](const auto &File) {
      StringRef Name = relativePath(File.Path, Folder);
      return project::isStandardHeader(Name) || isToolkitHeader(Name);
    });
  return Place->second;
}

Node *IncludeGraph::infer(Node &From, Node::Edge &Edge, Closure &Result) {
  StringRef Name = Edge.Line->Name;
  using Spelling = project::HeaderIndex::Spelling;
  if (!Edge.LikelyFolder)
    Edge.LikelyFolder = Headers.folderFor(
        Name, Edge.Line->Angled ? Spelling::Angled : Spelling::Quoted,
        From.Path);
  StringRef Likely = *Edge.LikelyFolder;
  if (Likely.empty())
    return nullptr;
  // A folder that is searched already wins, unless it is further away.
  auto Rival = llvm::find_if(
      Result.Folders, [&](StringRef Folder) { return lookUp(Folder, Name); });
  if (Rival != Result.Folders.end() &&
      (llvm::is_contained(Result.Folders, Likely) ||
       commonFolder(*Rival, From.Path).size() >=
           commonFolder(Likely, From.Path).size()))
    return lookUp(*Rival, Name);
  if (shadowsSystem(Likely)) {
    addOnce(Result.LateFolders, Likely);
    addOnce(Result.LateNames, Name);
  } else {
    Result.Folders.emplace(Rival, Likely);
  }
  return lookUp(Likely, Name);
}

Node *IncludeGraph::resolve(Node &From, Node::Edge &Edge, const Search &Given,
                            Closure &Result) {
  if (Edge.Sibling)
    return Edge.Sibling;
  for (StringRef Folder : Given.Folders)
    if (Node *Header = lookUp(Folder, Edge.Line->Name))
      return Header;
  return Given.Infer ? infer(From, Edge, Result) : nullptr;
}

IncludeGraph::Closure IncludeGraph::closureOf(StringRef Unit,
                                              const Search &Given) {
  Closure Result;
  // Files that are certainly included come first, and so choose folders first.
  std::deque<std::pair<Node *, bool>> Queue = {{&node(Unit), true}}, Doubtful;
  for (StringRef Name : Given.ForcedIncludes)
    if (Node *Header = lookUp(path::parent_path(Unit), Name))
      Queue.emplace_back(Header, true);
  while (!Queue.empty() || !Doubtful.empty()) {
    auto &Next = Queue.empty() ? Doubtful : Queue;
    auto [File, Certain] = Next.front();
    Next.pop_front();
    // What a library outside the project includes is of no interest.
    if (!Result.Files.insert({File, Certain}).second ||
        (File->Path != Unit && !Tree.find(File->Path) &&
         project::kindOf(File->Path) != project::FileKind::Other))
      continue;
    for (Node::Edge &Edge : edgesOf(*File))
      if (Node *Header = resolve(*File, Edge, Given, Result)) {
        bool IsCertain = Certain && !Edge.Line->Conditional;
        (IsCertain ? Queue : Doubtful).emplace_back(Header, IsCertain);
      }
  }
  return Result;
}

Reach IncludeGraph::reachOf(StringRef Unit, const SearchPath &Path,
                            Reach::Extent How) {
  bool IsWide = How == Reach::Possible;
  Reach Result;
  std::vector<StringRef> Folders(Path.Folders.begin(), Path.Folders.end());
  llvm::copy_if(Path.SystemFolders, std::back_inserter(Folders),
                [&](StringRef Folder) { return Tree.covers(Folder); });
  llvm::SetVector<Node *> Files;
  auto Seek = [&](StringRef Name) {
    bool IsFound = false;
    for (StringRef Folder : Folders)
      if (Node *Header = lookUp(Folder, Name)) {
        Files.insert(Header);
        IsFound = true;
        if (!IsWide)
          break;
      }
    return IsFound;
  };
  Files.insert(&node(Unit));
  for (StringRef Name : Path.ForcedIncludes) {
    Result.Sought.push_back(
        ForcedNames.insert(path::filename(Name)).first->first());
    if (path::is_absolute(Name))
      if (Node *Header = lookUp("", Name))
        Files.insert(Header);
    Seek(Name);
  }
  for (size_t I = 0; I < Files.size(); ++I) {
    Node &File = *Files[I];
    Result.Files.push_back(File.Path);
    if (!IsWide && !Tree.covers(File.Path))
      continue;
    Result.HasComputedInclude |= File.Text->has(Outline::HasComputedInclude);
    llvm::append_range(Result.Probed, File.Text->Probed);
    for (const Node::Edge &Edge : edgesOf(File)) {
      if (!IsWide && !Edge.Line->Inevitable)
        continue;
      // A header that finds itself goes on with #include_next.
      if (Edge.Sibling && Edge.Sibling != &File) {
        Files.insert(Edge.Sibling);
        continue;
      }
      Result.Sought.push_back(path::filename(Edge.Line->Name));
      if (!Seek(Edge.Line->Name))
        Result.Unfound.push_back(Edge.Line->Name);
    }
  }
  if (IsWide)
    for (StringRef Folder : Folders)
      Result.Folders.push_back(canonicalPath(Folder));
  return Result;
}

void IncludeGraph::indexIncluders() {
  if (Includers)
    return;
  Includers.emplace();
  for (const project::SourceFile &File : Tree.files())
    if (!File.Skipped && File.Kind != project::FileKind::Fortran)
      for (const Outline::Include &Line : Outlines.of(File.Path).Includes)
        (*Includers)[path::filename(Line.Name)].push_back(File.Path);
  Outlines.save();
}

bool IncludeGraph::isIncluded(StringRef Path) {
  indexIncluders();
  return Includers->contains(path::filename(Path));
}

std::vector<StringRef> IncludeGraph::furtherIncluders(StringRef Path) {
  indexIncluders();
  std::vector<StringRef> Result;
  for (SmallVector<StringRef> Work = {Path}; !Work.empty();) {
    auto It = Includers->find(path::filename(Work.pop_back_val()));
    if (It == Includers->end())
      continue;
    for (StringRef File : std::exchange(It->second, {}))
      if (!std::exchange(node(File).IsKnownIncluder, true)) {
        Result.push_back(File);
        Work.push_back(File);
      }
  }
  return Result;
}

} // namespace cudatidy::compile
