// The races, divergent barriers and overlapping arrays of a unit's kernels.
#pragma once

#include "lib/cuda/threads/Study.h"
#include <deque>

namespace cudatidy::cuda::threads {

/// The block in which a defect showed.
struct Circumstances {
  const clang::FunctionDecl *Kernel = nullptr;
  Extent Block;
  /// Null if the block is a guess.
  const clang::Expr *Launch = nullptr;
};

template <typename Defect> struct Finding : Defect {
  Circumstances Seen;
};

class Kernels {
public:
  explicit Kernels(clang::ASTContext &Context);
  static Kernels &of(clang::ASTContext &Context);

  ArrayRef<KernelLaunch> launches();

  /// Each has one finding for a defect, however many runs show it.
  std::vector<Finding<Race>> races(bool WarpSynchronousToo);
  std::vector<Finding<Divergence>> divergences(bool AfterReturnToo);
  std::vector<Finding<Overlap>> overlaps();

private:
  /// A kernel, or all the instantiations of a kernel template.
  using Family = SmallVector<const clang::FunctionDecl *, 1>;

  llvm::MutableArrayRef<Study> studies();
  std::vector<Family> families() const;
  void addStudies(const Family &Instances);
  SmallVector<const LaunchModel *> modelsOf(const clang::FunctionDecl &Kernel);
  ArrayRef<const KernelLaunch *> launchesOf(const clang::FunctionDecl &Kernel);

  clang::ASTContext &Context;
  std::optional<std::vector<KernelLaunch>> Launches;
  llvm::DenseMap<const clang::FunctionDecl *,
                 SmallVector<const KernelLaunch *, 1>>
      ByKernel;
  bool Analysed = false;
  std::deque<Budget> Budgets;
  std::deque<LaunchModel> Models;
  std::vector<Study> Studies;
};

} // namespace cudatidy::cuda::threads
