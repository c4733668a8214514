#include <stdio.h>

extern char out;
void entry(int);

int main(void) {
  entry(2);
  printf("%d\n", out);
}
