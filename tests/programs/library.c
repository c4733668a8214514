/* Uses the C library and the corners of C that need the most from an interpreter. */
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pair { long a; double b; };
struct big { long words[5]; };
struct fields { unsigned low : 3, middle : 9; int high : 7; };
struct node { struct node *next; int value; };

static double total(int count, ...) {
  va_list list, copy;
  va_start(list, count);
  va_copy(copy, list);
  double sum = va_arg(copy, int) * 100;
  va_end(copy);
  while (count--) sum += va_arg(list, int);
  struct pair pair = va_arg(list, struct pair);
  struct big big = va_arg(list, struct big);
  sum += pair.a + pair.b + big.words[4] + va_arg(list, long double);
  va_end(list);
  return sum;
}

static void say(const char *format, ...) {
  va_list list;
  va_start(list, format);
  vfprintf(stdout, format, list);
  va_end(list);
}

static int by_text(const void *a, const void *b) { return strcmp(*(char **)a, *(char **)b); }

static void goodbye(void) { puts("goodbye"); }

int main(int argc, char **argv) {
  atexit(goodbye);
  say("%g %s %Lf\n", total(2, 1, 2, (struct pair){3, 0.5}, (struct big){{0, 0, 0, 0, 7}}, 0.25L), "ok", 1.5L);

  const char *words[] = {"pear", "apple", "fig", "date"};
  qsort(words, 4, sizeof *words, by_text);
  char line[32] = "";
  for (int i = 0; i < 4; i++) snprintf(line + strlen(line), sizeof line - strlen(line), "%.3s,", words[i]);
  printf("%s %td\n", line, strrchr(line, 'p') - line);

  struct fields fields;
  fields.middle = 300 + argc;
  fields.high = -argc;
  printf("%d %d\n", fields.middle, fields.high);

  struct node *list = NULL;
  for (int i = 0; i < 2000; i++) {
    struct node *node = malloc(sizeof *node);
    *node = (struct node){(struct node *)((uintptr_t)list | 1), i * argc};
    list = node;
  }
  long sum = 0;
  while (list) {
    struct node *next = (struct node *)((uintptr_t)list->next & ~(uintptr_t)1);
    sum += list->value;
    free(list);
    list = next;
  }

  for (int n = argc + 30; n < 40; n++) {
    int squares[n];
    for (int i = 0; i < n; i++) squares[i] = i * i;
    for (int i = 0; i < n; i++) sum += squares[i] > 99 ? squares[i] : 1;
  }
  unsigned __int128 wide = (unsigned __int128)sum << 70;
  printf("%ld %lu\n", sum, (unsigned long)(wide / (argc + 1000) % 1000000007));

  static void *const steps[] = {&&even, &&odd};
  goto *steps[argc % 2];
even:
  puts("even");
odd:;
  int exponent;
  double whole, significand = frexp(argc * 48.0, &exponent), fraction = modf(argc * 2.75, &whole);
  printf("%g %d %g %g %.6f %ld\n", significand, exponent, fraction, whole, atan2(argc, 3), lround(argc * 2.5));
  return 0;
}
