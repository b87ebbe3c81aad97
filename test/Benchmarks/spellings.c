// Each computation is here twice: as applications write it, and as an expert would rewrite it.
// All have one signature. Both arrays hold n * n * depth numbers.

int isForced;

void flagAsWritten(int n, int depth, float *out, float *in) {
#pragma acc parallel loop collapse(3)
  for (int k = 0; k < depth; k++)
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++) {
        if (isForced)
          in[j * n + i] += 1;
        out[(k * n + j) * n + i] = in[(k * n + j) * n + i] + 2;
      }
}

void flagRewritten(int n, int depth, float *out, float *in) {
#pragma acc parallel loop collapse(3)
  for (int k = 0; k < depth; k++)
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++)
        out[(k * n + j) * n + i] = in[(k * n + j) * n + i] + 2;
}

static inline int at(int k, int j, int i, int n) { return (k * n + j) * n + i; }

void indexAsWritten(int n, int depth, float *out, float *in) {
#pragma acc kernels
  for (int k = 0; k < depth; k++)
    for (int j = 0; j < n; j++)
      for (int i = 1; i < n; i++)
        out[at(k, j, i, n)] = in[at(k, j, i, n)] + in[at(k, j, i - 1, n)];
}

void indexRewritten(int n, int depth, float *out, float *in) {
#pragma acc kernels
  for (int k = 0; k < depth; k++)
    for (int j = 0; j < n; j++)
      for (int i = 1; i < n; i++)
        out[(k * n + j) * n + i] = in[(k * n + j) * n + i] + in[(k * n + j) * n + i - 1];
}

void windowAsWritten(int n, int depth, float *out, float *in) {
  const int side = 3 + depth % 5;
#pragma acc parallel loop gang collapse(2)
  for (int j = 0; j < n * depth - side; j++)
    for (int i = 0; i < n - side; i++) {
      float sum = 0;
#pragma acc loop vector collapse(2) reduction(+ : sum)
      for (int u = 0; u < side; u++)
        for (int v = 0; v < side; v++)
          sum += in[(j + u) * n + i + v];
      out[j * n + i] = sum;
    }
}

void windowRewritten(int n, int depth, float *out, float *in) {
  const int side = 3 + depth % 5;
#pragma acc parallel loop collapse(2)
  for (int j = 0; j < n * depth - side; j++)
    for (int i = 0; i < n - side; i++) {
      float sum = 0;
#pragma acc loop seq
      for (int u = 0; u < side; u++)
#pragma acc loop seq
        for (int v = 0; v < side; v++)
          sum += in[(j + u) * n + i + v];
      out[j * n + i] = sum;
    }
}

#define ELEMENT(matrix, row, column) (matrix)[(row) * n + (column)]

void productAsWritten(int n, int depth, float *out, float *in) {
#pragma acc parallel loop collapse(2)
  for (int j = 0; j < n * depth; j++)
    for (int i = 0; i < n; i++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += ELEMENT(in, j, k) * ELEMENT(in, k, i);
      ELEMENT(out, j, i) = sum;
    }
}

void productRewritten(int n, int depth, float *out, float *in) {
#pragma acc parallel loop collapse(2)
  for (int j = 0; j < n * depth; j++)
    for (int i = 0; i < n; i++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += in[j * n + k] * in[k * n + i];
      out[j * n + i] = sum;
    }
}

void levelsAsWritten(int n, int depth, float *out, float *in) {
#pragma acc parallel loop gang
  for (int k = 0; k < depth; k++)
#pragma acc loop worker
    for (int j = 0; j < n; j++)
#pragma acc loop vector
      for (int i = 0; i < n; i++)
        out[(k * n + j) * n + i] = in[(k * n + j) * n + i] + 2;
}

void linesAsWritten(int n, int depth, float *out, float *in) {
#pragma acc parallel loop gang
  for (int k = 0; k < depth; k++)
#pragma acc loop vector
    for (int i = 0; i < n; i++)
      for (int j = 1; j < n; j++)
        out[(k * n + j) * n + i] = in[(k * n + j) * n + i] + out[(k * n + j - 1) * n + i] / 2;
}

void linesRewritten(int n, int depth, float *out, float *in) {
#pragma acc parallel loop collapse(2)
  for (int k = 0; k < depth; k++)
    for (int i = 0; i < n; i++) {
      float last = out[k * n * n + i];
      for (int j = 1; j < n; j++) {
        last = in[(k * n + j) * n + i] + last / 2;
        out[(k * n + j) * n + i] = last;
      }
    }
}

void regionsAsWritten(int n, int depth, float *out, float *in) {
#pragma acc parallel loop
  for (int i = 0; i < n * n * depth; i++)
    out[i] = 2 * in[i];
#pragma acc parallel loop
  for (int i = 0; i < n * n * depth; i++)
    out[i] += 1;
#pragma acc parallel loop
  for (int i = 0; i < n * n * depth; i++)
    out[i] *= in[i];
}

void regionsRewritten(int n, int depth, float *out, float *in) {
#pragma acc parallel loop
  for (int i = 0; i < n * n * depth; i++)
    out[i] = (2 * in[i] + 1) * in[i];
}

static void addRow(int n, float *out, const float *in) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    out[i] += in[i];
}

void callsAsWritten(int n, int depth, float *out, float *in) {
  for (int step = 0; step < 20 * depth; step++)
    addRow(n, out, in);
}

static void queueRow(int n, float *out, const float *in) {
#pragma acc parallel loop async(1)
  for (int i = 0; i < n; i++)
    out[i] += in[i];
}

void callsRewritten(int n, int depth, float *out, float *in) {
  for (int step = 0; step < 20 * depth; step++)
    queueRow(n, out, in);
#pragma acc wait(1)
}

void partsAsWritten(int n, int depth, float *out, float *in) {
  const int plane = n * n;
#pragma acc parallel loop gang
  for (int k = 0; k < depth; k++) {
#pragma acc loop vector
    for (int i = 0; i < plane; i++)
      out[k * plane + i] = in[k * plane + i];
#pragma acc loop vector
    for (int i = 0; i < plane / 2; i++)
      out[k * plane + i] += out[k * plane + plane - 1 - i];
  }
}

void partsRewritten(int n, int depth, float *out, float *in) {
  const int plane = n * n;
#pragma acc parallel loop collapse(2)
  for (int k = 0; k < depth; k++)
    for (int i = 0; i < plane; i++)
      out[k * plane + i] = in[k * plane + i];
#pragma acc parallel loop collapse(2)
  for (int k = 0; k < depth; k++)
    for (int i = 0; i < plane / 2; i++)
      out[k * plane + i] += out[k * plane + plane - 1 - i];
}

void sumsAsWritten(int n, int depth, float *out, float *in) {
#pragma acc parallel loop gang
  for (int j = 0; j < n * n; j++) {
    float sum = 0;
#pragma acc loop vector reduction(+ : sum)
    for (int k = 0; k < depth; k++)
      sum += in[k * n * n + j];
    out[j] = sum;
  }
}

void sumsRewritten(int n, int depth, float *out, float *in) {
#pragma acc parallel loop gang vector
  for (int j = 0; j < n * n; j++) {
    float sum = 0;
#pragma acc loop seq
    for (int k = 0; k < depth; k++)
      sum += in[k * n * n + j];
    out[j] = sum;
  }
}

void rowsAsWritten(int n, int depth, float *out, float *in) {
#pragma acc parallel loop vector_length(256)
  for (int row = 0; row < n * depth; row++) {
    float sum = 0;
    for (int i = 0; i < n; i++)
      sum += in[row * n + i];
    out[row] = sum;
  }
}

void rowsRewritten(int n, int depth, float *out, float *in) {
#pragma acc parallel loop
  for (int row = 0; row < n * depth; row++) {
    float sum = 0;
    for (int i = 0; i < n; i++)
      sum += in[row * n + i];
    out[row] = sum;
  }
}
