#include <errno.h>
#include <stdio.h>

float entry(void);

int main(void) {
  entry();
  printf("%d\n", errno);
}
