#include "Runtime/CopyCrew.h"

#include <gtest/gtest.h>

#include <numeric>

using acc2cuda::runtime::CopyCrew;

static bool copiesRight(CopyCrew &Crew, std::size_t Bytes) {
  std::vector<char> From(Bytes);
  std::vector<char> To(Bytes + 1, 7);
  std::iota(From.begin(), From.end(), static_cast<char>(Bytes));
  Crew.copy(To.data(), From.data(), Bytes);
  return std::equal(From.begin(), From.end(), To.begin()) && To.back() == 7;
}

TEST(CopyCrew, CopiesRaggedSizesForSeveralThreadsAtOnce) {
  CopyCrew Crew;
  const auto CopyAll = [&] {
    for (const std::size_t Bytes : {1, 1 << 20, (1 << 20) + 1, (3 << 20) - 5})
      EXPECT_TRUE(copiesRight(Crew, Bytes)) << Bytes;
  };
  std::thread Other(CopyAll);
  CopyAll();
  Other.join();
}

TEST(CopyCrew, GoesOnAfterItsHelpersHaveStopped) {
  CopyCrew Crew;
  EXPECT_TRUE(copiesRight(Crew, 2 << 20));
  Crew.stop();
  EXPECT_TRUE(copiesRight(Crew, 2 << 20));
}
