#include "lib/compile/Prelude.h"
#include "lib/support/Embedded.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace cudatidy::compile {

/// Lines of "target: name name...". Each name becomes a header that includes
/// the target, which may be empty; indented lines continue the list.
constexpr llvm::StringLiteral AliasFile = "aliases.txt";

using Headers = llvm::StringMap<std::string>;

static void addAliases(StringRef Folder, StringRef List, Headers &Aliases) {
  std::string Text;
  for (StringRef Line : llvm::split(List, '\n')) {
    SmallVector<StringRef> Names;
    llvm::SplitString(Line.split('#').first, Names);
    for (StringRef Name : Names) {
      if (!Name.consume_back(":"))
        Aliases[(Folder + "/" + Name).str()] = Text;
      else
        Text = Name.empty() ? "" : ("#include <" + Name + ">\n").str();
    }
  }
}

static const llvm::StringMap<StringRef> &allHeaders() {
  static Headers Aliases;
  static const llvm::StringMap<StringRef> All = [] {
    llvm::StringMap<StringRef> Files;
    for (const EmbeddedFile &File : preludeFiles()) {
      if (llvm::sys::path::filename(File.Name) == AliasFile)
        addAliases(llvm::sys::path::parent_path(File.Name), File.Text, Aliases);
      else
        Files[File.Name] = File.Text;
    }
    for (const auto &[Name, Text] : Aliases)
      Files[Name] = Text;
    return Files;
  }();
  return All;
}

bool isToolkitHeader(StringRef Name) {
  return allHeaders().contains(("toolkit/" + Name).str());
}

bool isTorchStandIn(StringRef Name) {
  return allHeaders().lookup(("libraries/" + Name).str()) ==
         ("#include <" + TorchStandIn + ">\n").str();
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
preludeFileSystem(const NamedTexts &More) {
  // Precompiled headers record the time of each file that went into them.
  constexpr time_t FixedTime = 1;
  auto Memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const auto &[Name, Text] : allHeaders())
    Memory->addFile(PreludeFolder + "/" + Name, FixedTime,
                    llvm::MemoryBuffer::getMemBuffer(Text, Name));
  for (const auto &[Name, Text] : More)
    Memory->addFile(PreludeFolder + "/" + Name, FixedTime,
                    llvm::MemoryBuffer::getMemBufferCopy(Text, Name));
  auto Both = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      llvm::vfs::createPhysicalFileSystem());
  Both->pushOverlay(Memory);
  return Both;
}

Error writePrelude(StringRef Folder, const NamedTexts &More) {
  NamedTexts All = allHeaders();
  for (const auto &[Name, Text] : More)
    All[Name] = Text;
  for (const auto &Header : All) {
    std::string Path = (Folder + "/" + Header.first()).str();
    if (std::error_code Failure = llvm::sys::fs::create_directories(
            llvm::sys::path::parent_path(Path)))
      return llvm::createFileError(Path, Failure);
    if (Error Failure = llvm::writeToOutput(Path, [&](raw_ostream &Out) {
          Out << Header.second;
          return Error::success();
        }))
      return Failure;
  }
  return Error::success();
}

} // namespace cudatidy::compile
