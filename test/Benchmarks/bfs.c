// Each node's distance from node 0, one level at a time.
void search(int n, const int *starts, const int *edges, int *levels) {
#pragma acc parallel loop
  for (int v = 0; v < n; v++)
    levels[v] = v == 0 ? 0 : -1;
  for (int level = 0, grew = 1; grew; level++) {
    grew = 0;
#pragma acc parallel loop reduction(| : grew)
    for (int v = 0; v < n; v++) {
      if (levels[v] == level) {
        for (int e = starts[v]; e < starts[v + 1]; e++) {
          if (levels[edges[e]] < 0) {
#pragma acc atomic write
            levels[edges[e]] = level + 1;
            grew |= 1;
          }
        }
      }
    }
  }
}
