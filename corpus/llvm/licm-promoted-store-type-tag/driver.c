#include <stdio.h>

float entry(_Bool, _Bool);

int main(void) {
  printf("%g\n", entry(0, 0));
}
