// What an observer keeps for each element of a buffer, of which a block touches
// a few runs.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Allocator.h"
#include <array>

namespace cudatidy::checks {

template <typename Element> class SparseArray {
public:
  Element &operator[](int64_t Index) {
    int64_t First = Index & -PageLength;
    if (!Last || First != LastFirst)
      turnTo(First);
    return (*Last)[Index - First];
  }

  /// Also visits the untouched neighbours of the elements that were touched.
  template <typename Visitor> void forEach(Visitor Visit) const {
    for (auto [Number, Each] : Pages)
      for (int64_t Index = 0; Index < PageLength; ++Index)
        Visit(Number * PageLength + Index, (*Each)[Index]);
  }

private:
  static constexpr int64_t PageLength = 8;

  using Page = std::array<Element, PageLength>;
  static_assert(std::is_trivially_destructible_v<Page>);

  void turnTo(int64_t First) {
    Page *&Known = Pages[First / PageLength];
    if (!Known)
      Known = new (Storage.Allocate<Page>()) Page();
    LastFirst = First;
    Last = Known;
  }

  llvm::DenseMap<int64_t, Page *> Pages;
  llvm::BumpPtrAllocator Storage;
  int64_t LastFirst = 0;
  Page *Last = nullptr;
};

} // namespace cudatidy::checks
