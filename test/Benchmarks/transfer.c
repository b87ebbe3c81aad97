void moveIn(long n, const float *a) {
#pragma acc enter data copyin(a[0 : n])
}

void moveOut(long n, float *a) {
#pragma acc update self(a[0 : n])
}

void forget(long n, const float *a) {
#pragma acc exit data delete(a[0 : n])
}
