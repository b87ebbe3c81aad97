// RUN: not acc2cuda %s -o /dev/null 2>&1 | FileCheck %s
void skipFirst(int *a) {
  const auto advance = [&](auto by) { a += by; };
  // CHECK: :[[@LINE+4]]:6: error: changing the pointer 'a' while a reference in the region may name it
#pragma acc serial copy(a[0 : 4])
  {
    advance(1);
    *a = 1;
  }
}
