#include <math.h>
#include <stdio.h>

_Bool entry(double);

int main(void) {
  printf("%d\n", entry(NAN));
}
