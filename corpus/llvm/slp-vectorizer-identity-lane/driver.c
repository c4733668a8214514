#include <stdio.h>

void entry(int *, int, int, int, int);

int main(void) {
  int p[4];
  entry(p, 1, 2, 3, 4);
  printf("%d\n", p[3]);
}
