#pragma once

#include "checks/declarations/RuntimeArrayCheck.h"
#include "lib/cuda/declarations/Skim.h"

namespace cudatidy::checks {

/// See docs/checks/cuda-device-vla.md.
class DeviceVlaCheck : public RuntimeArrayCheck {
public:
  DeviceVlaCheck(StringRef Name, clang::tidy::ClangTidyContext *Context)
      : RuntimeArrayCheck(Name, Context, cuda::RuntimeArray::Memory::Device) {}

private:
  void checkOwner(const clang::Decl &Owner) override;
  void report(const cuda::RuntimeArray &Array) override;
  void checkTypeInExpression(const cuda::Skim::RuntimeType &Use);
};

} // namespace cudatidy::checks
