#include "Runtime/Clause.h"

namespace acc2cuda::runtime {

std::string Clause::describe() const {
  std::string Text = Name;
  const Section::Dimension &Outer = Data.Dimensions[0];
  if (!hasExtent() || (Data.Rank == 1 && Outer.First == 0 && Outer.Count == 1))
    return "'" + Text + "'";
  for (int Level = 0; Level < Data.Rank; ++Level) {
    const Section::Dimension &Part = Data.Dimensions[Level];
    Text += "[" + std::to_string(Part.First) + ":" + std::to_string(Part.Count) + "]";
  }
  return "'" + Text + "'";
}

Range hullOf(const Section &Data) {
  Address First = addressOf(Data.Base);
  std::size_t Bytes = Data.Dimensions[Data.Rank - 1].Stride;
  for (int Level = 0; Level < Data.Rank; ++Level) {
    const Section::Dimension &Part = Data.Dimensions[Level];
    if (Part.Count <= 0 || !Data.Base)
      return {addressOf(Data.Base), addressOf(Data.Base)};
    First += Part.First * Part.Stride;
    Bytes += (Part.Count - 1) * Part.Stride;
  }
  return {First, First + Bytes};
}

static void visitRows(const Section &Data, int Level, int RowLevel, Address Start,
                      std::size_t RunBytes,
                      const std::function<void(Address, const Rows &)> &Visit) {
  const Section::Dimension &Part = Data.Dimensions[Level];
  if (Level == RowLevel) {
    Visit(Start, {RunBytes, static_cast<std::size_t>(Part.Count), Part.Stride});
    return;
  }
  for (long long Index = 0; Index < Part.Count; ++Index)
    visitRows(Data, Level + 1, RowLevel, Start + Index * Part.Stride, RunBytes, Visit);
}

void forEachPiece(const Section &Data, const std::function<void(Address, const Rows &)> &Visit) {
  int Level = Data.Rank - 1;
  std::size_t RunBytes = Data.Dimensions[Level].Stride;
  for (; Level >= 0; --Level) {
    const Section::Dimension &Part = Data.Dimensions[Level];
    if (Part.Stride != RunBytes && Part.Count != 1)
      break;
    RunBytes *= Part.Count;
  }
  const Address Start = hullOf(Data).Begin;
  if (Level < 0)
    Visit(Start, {RunBytes});
  else
    visitRows(Data, 0, Level, Start, RunBytes, Visit);
}

} // namespace acc2cuda::runtime
