#include "Runtime/Regions/KernelOutput.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>

namespace acc2cuda::runtime {
namespace {

class RecordReader {
public:
  explicit RecordReader(const std::vector<unsigned long long> &Words) : Words(Words) {}

  unsigned long long word() { return Next < Words.size() ? Words[Next++] : 0; }

  std::string text() {
    const auto *Start = reinterpret_cast<const char *>(Words.data() + Next);
    const std::string Text(Start, strnlen(Start, (Words.size() - Next) * sizeof(Words[0])));
    Next = std::min(Words.size(), Next + Text.size() / sizeof(Words[0]) + 1);
    return Text;
  }

private:
  const std::vector<unsigned long long> &Words;
  std::size_t Next = 0;
};

template <typename T> std::string formatValue(const std::string &Conversion, T Value) {
  std::string Text(64, '\0');
  const auto Print = [&] {
    return static_cast<std::size_t>(
        std::max(0, std::snprintf(Text.data(), Text.size() + 1, Conversion.c_str(), Value)));
  };
  const std::size_t Room = Text.size();
  Text.resize(Print());
  if (Text.size() > Room)
    Print();
  return Text;
}

/// \p Modifiers is what stands between the percent sign and \p Letter.
std::string formatConversion(const std::string &Modifiers, char Letter, RecordReader &Reader) {
  std::string Conversion = "%";
  bool IsLong = false;
  for (const char Modifier : Modifiers) {
    const int Size = Modifier == '*' ? static_cast<int>(Reader.word()) : 0;
    if (std::strchr("lLjztq", Modifier))
      IsLong = true;
    else if (Size < 0 && Conversion.back() == '.')
      Conversion.pop_back();
    else if (Modifier != '*')
      Conversion += Modifier;
    else if (Size != 0)
      Conversion += std::to_string(Size);
  }
  if (Letter == '%')
    return "%";
  if (Letter == 's')
    return formatValue(Conversion + Letter, Reader.text().c_str());
  const unsigned long long Value = Reader.word();
  if (std::strchr("aAeEfFgG", Letter)) {
    double Number = 0;
    std::memcpy(&Number, &Value, sizeof Number);
    return formatValue(Conversion + Letter, Number);
  }
  if (Letter == 'p') // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return formatValue(Conversion + Letter, reinterpret_cast<void *>(Value));
  if (!std::strchr("cdiouxXbB", Letter))
    return "%" + Modifiers + Letter;
  return IsLong && Letter != 'c' ? formatValue(Conversion + "ll" + Letter, Value)
                                 : formatValue(Conversion + Letter, static_cast<int>(Value));
}

} // namespace

std::string formatRecord(const std::vector<unsigned long long> &Words) {
  RecordReader Reader(Words);
  const std::string Format = Reader.text();
  std::string Text;
  for (std::size_t Done = 0;;) {
    const std::size_t Start = std::min(Format.find('%', Done), Format.size());
    const std::size_t End = Format.find_first_not_of("0123456789.*-+ #'hlLjztq", Start + 1);
    Text.append(Format, Done, Start - Done);
    if (End == std::string::npos)
      return Text;
    Text += formatConversion(Format.substr(Start + 1, End - Start - 1), Format[End], Reader);
    Done = End + 1;
  }
}

OutputListener::OutputListener(Channel &ToHost, volatile unsigned long long *Ring)
    : ToHost(ToHost), Ring(Ring) {
  ToHost.IsListening = true;
  Worker = std::thread([this] {
    while (!HasEnded)
      if (!printNext())
        std::this_thread::sleep_for(std::chrono::microseconds(20));
  });
}

OutputListener::~OutputListener() {
  HasEnded = true;
  Worker.join();
  ToHost.IsListening = false;
  while (printNext())
    continue;
}

bool OutputListener::printNext() {
  const unsigned long long Start = ToHost.Taken;
  const auto At = [&](unsigned long long Position)->volatile unsigned long long & {
    return Ring[(Start + Position) % Resources::OutputWords];
  };
  const unsigned long long Head = At(0);
  const unsigned long long Length = Head % Resources::ToErrors;
  if (Length == 0)
    return false;
  std::atomic_thread_fence(std::memory_order_acquire);
  std::vector<unsigned long long> Words(Length - 1);
  for (unsigned long long Position = 1; Position < Length; ++Position)
    Words[Position - 1] = At(Position);
  // Any word may be the length of a later record.
  for (unsigned long long Position = 0; Position < Length; ++Position)
    At(Position) = 0;
  std::atomic_thread_fence(std::memory_order_release);
  ToHost.Taken = Start + Length;
  const std::string Text = formatRecord(Words);
  std::fwrite(Text.data(), 1, Text.size(), Head == Length ? stdout : stderr);
  return true;
}

} // namespace acc2cuda::runtime
