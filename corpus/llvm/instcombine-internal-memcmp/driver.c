#include <stdio.h>

int entry(void);

int main(void) {
  printf("%d\n", entry());
}
