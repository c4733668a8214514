#include <stdio.h>

void entry(char *);

int main(void) {
  char p[] = "abcdefghijklmnopqrstu";
  entry(p);
  printf("%d\n", p[15]);
}
