#include <stdio.h>

extern int out[];
void entry(char);

int main(void) {
  entry(1);
  printf("%d\n", out[88]);
}
