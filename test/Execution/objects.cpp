// Parts of objects and derived pointers, which belong to the data that they lie in or come from.
// RUN: %execute %s %t
#include "check.h"

namespace {

void endPointers(int N, double *A, double * /*B*/, double *C) {
  double *Next = A + N;
#pragma acc parallel copyin(A[0 : N]) copyout(Next[0 : N])
  {
    const double *End = A + N;
#pragma acc loop
    for (int I = 0; I < N; I++)
      Next[I] = End[-1 - I];
  }
#pragma acc kernels copy(A[0 : N], Next[0 : N])
  for (int Pass = 0; Pass < 2; Pass++) {
    double *Current = Pass == 0 ? Next : A;
    double *End = Current + N;
    for (int I = 0; I < N; I++)
      End[-1 - I] += I + Pass;
  }
#pragma acc kernels copy(A[0 : N], Next[0 : N])
  {
    double *End = N % 2 != 0 ? A + N : Next + N;
    for (int I = 0; I < N; I++)
      End[-1 - I] += I;
  }
#pragma acc parallel
  {
    C += 3;
    double *Before = C - 1;
#pragma acc loop
    for (int I = 1; I < N; I++)
      Before[I] += I;
  }
}

/// Under `kernels` the host gets its pointers back.
void movedPointers(int N, double *A, double *B, double *C) {
  double *At = A;
  double *Best = nullptr;
  A[N] = 99;
#pragma acc kernels copy(A[0 : N + 1], B[0 : 2])
  {
    while (*At++ != 99)
      Best = At[-1] > 0 ? B : B + 2;
    for (int I = 1; I <= N; I++)
      At[-I] += I;
  }
  C[0] = static_cast<double>(At - A);
  C[1] = Best == nullptr ? -1 : static_cast<double>(Best - B);
}

struct Link {
  Link *Next;
  int Value;
};

void storedAddresses() {
  Link Chain[3] = {{&Chain[2], 1}, {nullptr, 2}, {&Chain[1], 4}};
  const Link *At = Chain;
  int Total = 0;
  int *Slot[1];
#pragma acc data copyin(Chain) attach(Chain[0].Next, Chain[2].Next) copy(Total) create(Slot)
  {
#pragma acc serial present(At[0 : 1])
    for (; At != nullptr; At = At->Next)
      Total += At->Value;
#pragma acc serial
    Slot[0] = &Total;
#pragma acc serial
    {
      *Slot[0] *= 2;
      Total += 1;
    }
  }
  EXPECT(Total == 15);
}

struct Table {
  double Cells[8], Sum;
};

void addUp(const Table &From, double &Sum) {
#pragma acc parallel loop reduction(+ : Sum)
  for (int I = 0; I < 8; I++)
    Sum += From.Cells[I];
#pragma acc parallel loop
  for (int I = 0; I < 8; I++) {
#pragma acc atomic
    Sum += From.Cells[I];
  }
#pragma acc kernels
  Sum += From.Cells[0];
}

void fillWith(double *Cells, double &Value) {
#pragma acc kernels
  for (int I = 0; I < 8; I++)
    Cells[I] = Value;
}

void divideBy(int N, double *Cells, const double &Pivot) {
#pragma acc kernels
  for (int I = 0; I < N; I++)
    Cells[I] /= Pivot;
}

void countTwice(int &First, int &Second) {
#pragma acc kernels
  for (int I = 0; I < 3; I++) {
    First = First * 2 + 1;
    Second = Second * 3 + First;
  }
}

/// The caller makes two parameters name the same memory.
void aliasedParameters(int N, double *A, double *B, double *C) {
  A[N / 2] = B[N] = 4;
  divideBy(N, A, A[N / 2]);
  divideBy(N, B, B[N]);
  int Same = N;
  countTwice(Same, Same);
  C[0] = Same;
}

struct Increment {
  double *To;
  ~Increment() { *To += 1; }
};

/// A reference to an element leaves the extent of its array known.
void referenceToElement(int N, double *A, double *B, double * /*C*/) {
#pragma acc parallel loop copy(B[0 : N])
  for (int I = 0; I < N; ++I) {
    const double &Item = A[I];
    const Increment Later{B + I};
    B[I] = Item;
  }
}

void scalarsInsideData() {
  Table Numbers{{1, 2, 3, 4, 5, 6, 7, 8}, 0};
  addUp(Numbers, Numbers.Sum);
  EXPECT(Numbers.Sum == 73);
  fillWith(Numbers.Cells, Numbers.Cells[2]);
  EXPECT(Numbers.Cells[7] == 3);
}

class Beam {
public:
  void run() {
#pragma acc parallel loop
    for (int I = 0; I < Count; I++)
      store(I, Step * force(I));
#pragma acc parallel loop reduction(+ : Energy)
    for (int I = 0; I < Count; I++)
      Energy += Bends[I] * force(1);
#pragma acc serial
    for (int I = 0; I < Count; I++) {
      stiffen();
      Step += Stiffness + step();
    }
    EXPECT(Bends[3] == 6 && Energy == 48 && Stiffness == 8 && Step == 94);
  }

private:
  double force(double Distance) const { return Stiffness * Distance; }
  double step() const { return Step; }
  void store(int Where, double Value) { Bends[Where] = Value; }
  void stiffen() { Stiffness += 1; }

  int Count = 4;
  double Step = 0.5, Stiffness = 4, Energy = 0, Bends[4] = {};
};

struct Vector {
  int Scale, Offset;
  int *Items;
};

void membersOneByOne() {
  int Items[4] = {1, 2, 3, 4};
  Vector Own{5, 1, Items};
#pragma acc enter data copyin(Own.Scale, Own.Items[0 : 4])
#pragma acc enter data copyin(Own.Offset)
#pragma acc serial present(Own.Scale, Own.Offset, Own.Items[0 : 4])
  {
    Own.Items[3] *= Own.Scale++;
    Own.Offset = 9;
  }
#pragma acc exit data copyout(Own.Scale)
  EXPECT(Own.Scale == 6);
  EXPECT(!hasOwnMemory() || (Own.Offset == 1 && !acc_is_present(&Own.Scale, sizeof(int))));
  Own.Scale = 2;
#pragma acc serial
  Own.Items[0] = Own.Scale * Own.Offset;
#pragma acc exit data copyout(Own.Offset, Own.Items[0 : 4])
  EXPECT(Items[0] == 18 && Items[3] == 20 && Own.Offset == 9 && Own.Items == Items);
}

void pointerItself() {
  int Items[4] = {};
  int *Handle = Items;
#pragma acc enter data copyin(Items) create(Handle)
#pragma acc enter data attach(Handle)
#pragma acc parallel loop present(Handle[0 : 4])
  for (int I = 0; I < 4; I++)
    Handle[I] = I;
#pragma acc exit data detach(Handle)
#pragma acc exit data delete (Handle)
  EXPECT(acc_is_present(Items, sizeof Items));
  EXPECT(!hasOwnMemory() || !acc_is_present(static_cast<void *>(&Handle), sizeof Handle));
#pragma acc exit data copyout(Items)
  EXPECT(Items[3] == 3);
}

int Declared[2];
#pragma acc declare create(Declared)
const double Weights[4] = {1, 2, 3, 4};

void staticData() {
#pragma acc exit data delete (Declared)finalize
  acc_delete(Declared, sizeof Declared);
  EXPECT(acc_is_present(Declared, sizeof Declared));
  const double *Table = Weights;
  double Sum = 0;
#pragma acc data copy(Table[0 : 4])
  {
#pragma acc parallel loop reduction(+ : Sum)
    for (int I = 0; I < 4; I++)
      Sum += Table[I];
#pragma acc update self(Table[0 : 4])
  }
  EXPECT(Sum == 10);
}

// NOLINTBEGIN(modernize-use-using): nvcc treats a type whose only name is a typedef differently.
typedef struct {
  double X, Y;
} Pair;
typedef enum { Left, Right } Side; // NOLINT(performance-enum-size): as C code writes it.
// NOLINTEND(modernize-use-using)

void swapPairs(int N, Pair *To, const Pair *From, Side *Larger) {
#pragma acc parallel loop copy(To[0 : N]) copyin(From[0 : N]) copyout(Larger[0 : N])
  for (int I = 0; I < N; I++) {
    To[I].X = From[I].Y;
    To[I].Y = reinterpret_cast<const double *>(From)[2L * I];
    Larger[I] = To[I].X > To[I].Y ? Left : Right;
  }
}

void typesWithNoTag() {
  const Pair From[] = {{1, 2}, {4, 3}};
  Pair To[2] = {};
  Side Larger[2] = {};
  swapPairs(2, To, From, Larger);
  EXPECT(To[0].X == 2 && To[1].Y == 4 && Larger[0] == Left && Larger[1] == Right);
}

} // namespace

int main() {
  COMPARE(endPointers);
  COMPARE(movedPointers);
  COMPARE(aliasedParameters);
  COMPARE(referenceToElement);
  storedAddresses();
  scalarsInsideData();
  Beam().run();
  membersOneByOne();
  pointerItself();
  staticData();
  typesWithNoTag();
  return finish();
}
