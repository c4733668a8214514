#include <stdio.h>

extern long g2;
void entry(void);

int main(void) {
  g2 = 1;
  entry();
  printf("%ld\n", g2);
}
