#include <stdio.h>

int entry(int);

int main(void) {
  printf("%d\n", entry(15));
}
