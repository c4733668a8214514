#include <errno.h>
#include <stdio.h>

float entry(float);

int main(void) {
  entry(3e38f);
  printf("%d\n", errno);
}
