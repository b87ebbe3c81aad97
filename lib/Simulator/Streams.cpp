#include "Simulator/Streams.h"

namespace acc2cuda::simulator {

void Streams::push(void *On, std::function<void()> Work) {
  for (auto &[Other, Item] : Lines)
    if (!On && Other)
      run(Other);
  Lines[On].Waiting.push_back(std::move(Work));
}

void Streams::order(void *Earlier, void *Later) {
  const std::size_t Count = Lines[Earlier].Started + Lines[Earlier].Waiting.size();
  push(Later, [this, Earlier, Count] {
    while (Lines[Earlier].Started < Count)
      runOne(Earlier);
  });
}

void Streams::keepForAll(const std::shared_ptr<void> &Resource) {
  for (auto &[On, Item] : Lines)
    if (!Item.Waiting.empty())
      Item.Waiting.emplace_back([Resource] {});
}

bool Streams::runOne(void *On) {
  Line &Item = Lines[On];
  if (Item.Waiting.empty())
    return false;
  // Whatever the null stream has is older, since push ran all that came before it.
  if (On)
    run(nullptr);
  const std::function<void()> Work = std::move(Item.Waiting.front());
  Item.Waiting.pop_front();
  ++Item.Started;
  Work();
  return true;
}

void Streams::run(void *On) {
  while (runOne(On)) {
  }
}

void Streams::runAll() {
  for (auto &[On, Item] : Lines)
    run(On);
}

} // namespace acc2cuda::simulator
