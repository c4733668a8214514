#include <errno.h>
#include <stdio.h>

void entry(char);

int main(void) {
  entry(2);
  printf("%d\n", errno);
}
