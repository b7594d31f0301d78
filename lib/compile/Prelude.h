// The headers of lib/compile/prelude, which are built into the program.
#pragma once

#include "lib/support/LLVM.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cudatidy::compile {

/// Where they appear to be, unless they are written to disk.
constexpr llvm::StringLiteral PreludeFolder = "/cuda-tidy-headers";

/// The CUDART_VERSION of the toolkit that they stand in for.
constexpr unsigned PreludeVersion = 13000;

/// Whether "#include <Name>" finds a stand-in for one of the toolkit's headers.
bool isToolkitHeader(StringRef Name);

/// What each of PyTorch's headers includes where PyTorch is not installed.
constexpr llvm::StringLiteral TorchStandIn = "cuda_tidy/torch.h";
bool isTorchStandIn(StringRef Name);

/// Further headers for that folder, by their paths below it.
using NamedTexts = llvm::StringMap<StringRef>;

/// The disk with the headers laid over it at PreludeFolder.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
preludeFileSystem(const NamedTexts &More);

Error writePrelude(StringRef Folder, const NamedTexts &More);

} // namespace cudatidy::compile
