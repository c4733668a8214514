#include <stdio.h>

_Bool entry(void);

int main(void) {
  printf("%d\n", entry());
}
