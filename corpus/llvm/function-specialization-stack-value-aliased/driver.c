#include <stdio.h>

extern int out[];
void entry(void);

int main(void) {
  entry();
  printf("%d\n", out[0]);
}
