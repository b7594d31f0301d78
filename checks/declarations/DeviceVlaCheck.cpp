#include "checks/declarations/DeviceVlaCheck.h"

using namespace clang;

namespace cudatidy::checks {

/// The local memory of one thread.
constexpr int64_t MaxBytes = int64_t{512} * 1024;

void DeviceVlaCheck::checkOwner(const Decl &Owner) {
  RuntimeArrayCheck::checkOwner(Owner);
  if (const auto *Function = dyn_cast<FunctionDecl>(&Owner))
    for (const auto &Use : cuda::skimOf(*Function).RuntimeTypes)
      checkTypeInExpression(Use);
}

void DeviceVlaCheck::report(const cuda::RuntimeArray &Array) {
  std::string Problem =
      Array.hasStorage() ? "%0 is a variable-length array"
                         : "the type of %0 has a variable-length array in it";
  Problem += ", which device code cannot have";
  if (reportIfConstant(Array, MaxBytes, Problem))
    return;
  SourceLocation Where = Array.Declaration->getLocation();
  diag(Where, Problem + "; %select{use a plain pointer and compute the index|"
                        "give it a constant bound}1")
      << Array.Declaration << Array.hasStorage();
  noteCause(Array);
  if (Array.hasStorage() && Array.Cause.Kind != cuda::RuntimeValue::WarpSize)
    diag(Where,
         "use a template parameter, a constant upper limit, or a slice of a "
         "buffer that the host allocates",
         DiagnosticIDs::Note);
}

void DeviceVlaCheck::checkTypeInExpression(const cuda::Skim::RuntimeType &Use) {
  SourceLocation Where = Use.Where->getBeginLoc();
  if (source().sources().isInSystemHeader(Where) ||
      !cuda::isDeviceCode(*Use.In, Where, source()))
    return;
  // The cast that sets a pointer to rows is part of that pointer's defect.
  bool IsReportedAtPointer = llvm::any_of(
      cuda::runtimeArraysOf(*Use.In, source()),
      [](const cuda::RuntimeArray &Array) { return !Array.hasStorage(); });
  for (const cuda::WrittenBound &Bound : cuda::boundsIn(Use.Type)) {
    auto Cause = cuda::runtimeValueIn(*Bound.Size, cuda::Folding::Device,
                                      source().context());
    if (!Cause || !claim(Where, Use.Where->getSourceRange()) || Bound.Alias ||
        IsReportedAtPointer)
      continue;
    diag(Where, "this type has a variable-length array in it, which device "
                "code cannot have; use a plain pointer and compute the index");
    noteCause(*Cause);
  }
}

} // namespace cudatidy::checks
