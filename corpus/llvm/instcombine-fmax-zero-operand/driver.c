#include <stdio.h>

double entry(double);

int main(void) {
  printf("%g\n", entry(-0.0));
}
