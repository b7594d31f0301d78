#include "lib/run/parse/LibraryHeaders.h"
#include "lib/compile/Prelude.h"
#include "clang/Tooling/Inclusions/StandardLibrary.h"

namespace stdlib = clang::tooling::stdlib;

namespace cudatidy::run {

bool isNamedAsLibrary(StringRef Name) {
  constexpr StringRef Prefixes[] = {"thrust/", "cub/", "cooperative_groups",
                                    "cuda/", "sys/"};
  std::string Spelled = ("<" + Name + ">").str();
  return llvm::any_of(Prefixes,
                      [&](StringRef Each) { return Name.starts_with(Each); }) ||
         compile::isToolkitHeader(Name) ||
         (!Name.contains('.') && stdlib::Header::named(Spelled)) ||
         stdlib::Header::named(Spelled, stdlib::Lang::C) ||
         Name == "unistd.h" || Name == "omp.h";
}

bool isLibraryHeader(StringRef Name, const compile::SearchPath &Own,
                     llvm::vfs::FileSystem &Files) {
  if (!isNamedAsLibrary(Name))
    return false;
  for (const std::string &Folder :
       llvm::concat<const std::string>(Own.Folders, Own.SystemFolders))
    if (auto Status = Files.status(Folder + "/" + Name);
        Status && !Status->isDirectory())
      return false;
  return true;
}

LibraryCost costOfLibrary(StringRef Name) {
  // Whole names, or their starts if they end in a slash.
  static const struct {
    unsigned First, Further;
    SmallVector<StringRef, 0> Names;
  } Families[] = {{3000, 100, {"cutlass/", "cute/"}},
                  {2500, 150, {"thrust/", "cub/"}},
                  {700,
                   200,
                   {"cuda/", "cooperative_groups.h", "cooperative_groups/",
                    "curand_kernel.h"}},
                  {500, 0, {"torch/", "ATen/", "c10/", compile::TorchStandIn}},
                  {200,
                   30,
                   {"complex", "filesystem", "fstream", "iomanip", "iostream",
                    "random", "regex", "sstream"}},
                  {150,
                   30,
                   {"cublasLt.h", "cublas_v2.h", "cuda_bf16.h", "cuda_fp16.h",
                    "cuda_fp8.h", "cusolverDn.h", "cusparse.h", "mma.h"}},
                  {50,
                   20,
                   {"algorithm", "chrono", "functional", "map", "memory", "set",
                    "string", "thread", "unordered_map", "vector"}}};
  for (auto [Number, Each] : llvm::enumerate(Families))
    if (llvm::any_of(Each.Names, [&](StringRef Known) {
          return Known.ends_with("/") ? Name.starts_with(Known) : Name == Known;
        }))
      return {static_cast<unsigned>(Number + 1), Each.First, Each.Further};
  return {};
}

bool isImplicitInCuda(StringRef Name) {
  return llvm::is_contained<StringRef>(
      {"assert.h", "climits", "cmath", "cstdlib", "ctype.h", "cuda_runtime.h",
       "cuda_runtime_api.h", "limits.h", "math.h", "new", "stddef.h", "stdio.h",
       "stdlib.h", "string.h", "time.h", "type_traits", "utility",
       "vector_types.h"},
      Name);
}

} // namespace cudatidy::run
