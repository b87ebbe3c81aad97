// Each computation is here twice: through C++ abstractions, and as a plain loop.
#include <vector>

namespace {

class Grid {
public:
  Grid(double *Cells, int Side) : Cells(Cells), Side(Side) {}
  double &operator()(int Row, int Column) const { return Cells[Row * Side + Column]; }

private:
  double *Cells;
  int Side;
};

template <typename Body> void forInterior(int Side, Body Step) {
#pragma acc parallel loop collapse(2)
  for (int Row = 1; Row < Side - 1; ++Row)
    for (int Column = 1; Column < Side - 1; ++Column)
      Step(Row, Column);
}

} // namespace

// NOLINTBEGIN(readability-non-const-parameter): the views write through these pointers.
void smoothThroughViews(int Side, double *Out, double *In) {
  const Grid To(Out, Side);
  const Grid From(In, Side);
  forInterior(Side, [=](int Row, int Column) {
    To(Row, Column) = 0.25 * (From(Row - 1, Column) + From(Row + 1, Column) +
                              From(Row, Column - 1) + From(Row, Column + 1));
  });
}
// NOLINTEND(readability-non-const-parameter)

void smoothPlainly(int Side, double *Out, const double *In) {
#pragma acc parallel loop collapse(2)
  for (int Row = 1; Row < Side - 1; ++Row)
    for (int Column = 1; Column < Side - 1; ++Column)
      Out[Row * Side + Column] =
          0.25 * (In[(Row - 1) * Side + Column] + In[(Row + 1) * Side + Column] +
                  In[Row * Side + Column - 1] + In[Row * Side + Column + 1]);
}

void halveThroughIterators(std::vector<double> &Values) {
#pragma acc parallel loop
  // NOLINTNEXTLINE(modernize-loop-convert): this spelling is what is timed.
  for (auto Place = Values.begin(); Place != Values.end(); ++Place)
    *Place = *Place / 2 + 1;
}

void halvePlainly(int Count, double *Values) {
#pragma acc parallel loop
  for (int Index = 0; Index < Count; ++Index)
    Values[Index] = Values[Index] / 2 + 1;
}
