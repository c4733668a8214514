#include <errno.h>
#include <stdio.h>

double entry(double);

int main(void) {
  entry(1e200);
  printf("%d\n", errno);
}
