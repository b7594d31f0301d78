// One precompiled header, which may stand on others.
#pragma once

#include "lib/run/parse/LibraryBodies.h"
#include "lib/run/parse/Parse.h"
#include "lib/run/precompile/LeadingDirectives.h"
#include <set>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace cudatidy::run {

struct Layer {
  std::string Digest; ///< Of the file, and its key in the cache.
  std::string Stamp;
  /// The project's declarations at file scope. Looking for them would load all
  /// the library's too.
  std::vector<uint64_t> ProjectDecls;
  uint64_t Counter = 0; ///< The next value of __COUNTER__.

  std::string path(const Cache &Store) const {
    return Store.pathOf("pch", Digest);
  }
  bool isIntact(const Cache &Store) const;
};

/// Whether \p File is the made-up source of a layer.
bool isLayerSource(StringRef File);

struct BuiltLayer {
  Layer Result;
  /// The names in the #include lines that were followed.
  std::set<std::string> HeaderNames;
  /// The text stops in the middle of a declaration, or has LayerLeaks, so it
  /// cannot be used.
  bool EndsInMidAir = false;
};

struct LayerSource {
  std::string Text;
  std::optional<Resumption> Resume; ///< From the layer below.
  bool IsEarly = false;
};

/// Precompiles \p Source on top of \p Below. Nothing if it cannot be stored.
std::optional<BuiltLayer>
buildLayer(clang::CompilerInvocation Invocation, ArrayRef<Layer> Below,
           const LayerSource &Source, LibraryBodies Kept,
           const FileSystemRef &Files, const Cache &Store, ParseNotes &Notes);

/// Makes \p Invocation start from \p Layers.
void startFrom(ArrayRef<Layer> Layers, const Cache &Store,
               clang::CompilerInvocation &Invocation);

/// Loads Layer::ProjectDecls into a compiler that started from \p Layers.
std::vector<clang::Decl *> loadProjectDecls(ArrayRef<Layer> Layers,
                                            const Cache &Store,
                                            clang::CompilerInstance &Compiler);

} // namespace cudatidy::run
