#include <errno.h>
#include <stdio.h>

void entry(void);

int main(void) {
  entry();
  printf("%d\n", errno);
}
