// A kernel's `printf`, from the words that a thread sends to the text that the host prints.
#include "Runtime/Regions/KernelOutput.h"
#include "acc2cuda/Library.h"

#include <gtest/gtest.h>

#include <climits>

namespace acc2cuda::runtime {
namespace {

using detail::Word;

template <typename... Types> std::vector<Word> recordOf(const char *Format, Types... Arguments) {
  const Word Values[] = {detail::asWord(Arguments)..., 0};
  std::vector<Word> Words;
  detail::putRecord(Format, Values, Values + sizeof...(Types),
                    [&](Word Value) { Words.push_back(Value); });
  return Words;
}

template <typename... Types> void expectAsInC(const char *Format, Types... Arguments) {
  std::vector<char> Expected(1000);
  std::snprintf(Expected.data(), Expected.size(), Format, Arguments...);
  EXPECT_EQ(formatRecord(recordOf(Format, Arguments...)), Expected.data());
}

TEST(KernelOutput, FormatsAsTheCLibraryDoes) {
  const char Letters[] = {'a', 'b', 'c'};
  expectAsInC("%d %i %u %#x %o %c 100%%", -1, INT_MIN, UINT_MAX, 255, 8, 'z');
  expectAsInC("%ld %llu %zu %hd %hhu %+05d", LONG_MIN, ULLONG_MAX, sizeof Letters, -3, 300, true);
  expectAsInC("%f %lf %.2e %g %a %300.1f", 1.5F, -0.0, 12345.678, 1e-7, 0.75, 2.0);
  expectAsInC("%*d|%*d|%*d|%-*.*f|%.*f|%.*f", 4, 7, -4, 7, 0, 7, 8, 2, 0.125, 0, 2.5, -1, 2.5);
  expectAsInC("%s|%s|%9s|%.3s|%.*s|%d", "1234567", "12345678", "", Letters, 2, Letters, 5);
  expectAsInC("%p %p", Letters, nullptr);
}

TEST(KernelOutput, SurvivesABadFormat) {
  EXPECT_EQ(formatRecord(recordOf("")), "");
  EXPECT_EQ(formatRecord(recordOf("%n %d %s %", 1, 2)), "%n 2 (null) ");
}

TEST(KernelOutput, PrintsMoreThanTheRingHolds) {
  constexpr Word Size = Resources::OutputWords;
  std::vector<Word> Storage(Size);
  volatile Word *Ring = Storage.data();
  Channel ToHost{};
  const std::string Filler(1001, '.');
  std::string Expected;
  testing::internal::CaptureStdout();
  // Each listener stands for a launch, whose records fill half of the ring.
  for (Word Claimed = 0; Claimed < 3 * Size;) {
    const OutputListener Listener(ToHost, Ring);
    for (const Word End = Claimed + Size / 2; Claimed < End;) {
      const std::vector<Word> Words = recordOf("%llu%s", Claimed, Filler.c_str());
      Expected += std::to_string(Claimed) + Filler;
      for (std::size_t Position = 0; Position < Words.size(); ++Position)
        Ring[(Claimed + 1 + Position) % Size] = Words[Position];
      std::atomic_thread_fence(std::memory_order_release);
      Ring[Claimed % Size] = Words.size() + 1;
      Claimed += Words.size() + 1;
    }
  }
  EXPECT_TRUE(testing::internal::GetCapturedStdout() == Expected);
}

} // namespace
} // namespace acc2cuda::runtime
