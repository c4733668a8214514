#include <stdio.h>

_Bool entry(long);

int main(void) {
  printf("%d\n", entry(-1));
}
