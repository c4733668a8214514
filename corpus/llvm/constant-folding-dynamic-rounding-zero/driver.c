#include <fenv.h>
#include <stdio.h>

double entry(void);

int main(void) {
  fesetround(FE_DOWNWARD);
  printf("%g\n", entry());
}
