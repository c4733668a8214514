/* Reads stdin and the file that it is given, and writes files. `streams.txt` is both. */
#define _GNU_SOURCE
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define SHOW(call) do { errno = 0; long r = (call); printf("%s = %ld, errno %d\n", #call, r, errno); } while (0)

static void reading(FILE *in) {
  char line[12], word[16], *whole = 0;
  size_t room = 0;
  int a = 0, b = 0;
  double x = 0;
  SHOW(fscanf(in, "%d ,%i %lf %15s", &a, &b, &x, word));
  printf("%d %d %a %s\n", a, b, x, word);
  SHOW(getc(in));
  SHOW(ungetc('#', in));
  SHOW(ungetc(EOF, in));
  for (int i = 0; i < 3 && fgets(line, sizeof line, in); i++) printf("[%s]\n", line);
  SHOW(getline(&whole, &room, in));
  printf("%zu %s", room, whole);
  SHOW(getdelim(&whole, &room, ';', in));
  SHOW(getc_unlocked(in));
  SHOW(fread(line, 3, 2, in));
  SHOW(fread(line, 5, 2, in));
  SHOW(feof(in) + 2 * feof_unlocked(in) + 4 * ferror(in));
  SHOW(fscanf(in, "%d", &a));
  SHOW(getline(&whole, &room, in));
  SHOW(fputc('x', in));
  SHOW(ferror(in) + 2 * ferror_unlocked(in));
  clearerr(in);
  SHOW(feof(in) + ferror(in));
  free(whole);
}

static void files(void) {
  char text[32] = "";
  SHOW(!fopen("missing", "r"));
  puts(strerror(ENOENT));
  SHOW(!fopen("new", "q"));
  FILE *f = fopen("new", "w+");
  fprintf(f, "%d apples", 12);
  fputs(" and pears", f);
  putc_unlocked('!', f);
  SHOW(ftell(f));
  SHOW(fseek(f, 3, SEEK_SET));
  fwrite("APP", 1, 3, f);
  SHOW(fseek(f, -100, SEEK_CUR));
  SHOW(fseek(f, 2, SEEK_END));
  fputc('z', f);
  rewind(f);
  SHOW(fread(text, 1, sizeof text, f));
  puts(text);
  SHOW(fclose(f));
  SHOW(!fopen("new", "wx"));
  SHOW(rename("new", "old"));
  f = fopen("./old", "a");
  SHOW(ftell(f));
  SHOW(fgetc(f));
  fputs("7 8", f);
  fclose(f);
  SHOW(freopen("old", "r", stdin) == stdin);
  SHOW(fseek(stdin, -3, SEEK_END));
  SHOW(getchar());
  SHOW(scanf("%s", text));
  SHOW(remove("old"));
  SHOW(remove("old"));
  f = tmpfile();
  fputs("kept", f);
  rewind(f);
  puts(fgets(text, sizeof text, f));
}

static int scan(const char *text, const char *format, ...) {
  va_list list;
  va_start(list, format);
  int count = vsscanf(text, format, list);
  va_end(list);
  return count;
}

static void say(const char *format, ...) {
  va_list list;
  va_start(list, format);
  vprintf(format, list);
  va_end(list);
}

static void numbers(void) {
  static const char *const texts[] = {"", " 1.5x", "-.5e1", "5.", ".", "-", "1e", "0x", "0x1.8p1", "0X.8", "0xAp-2z",
    "1e999", "-1e-999", "4.9e-324", "2.2250738585072014e-308", "INFINITY", "-inf", "infinit", "nan", "nan(12)", "0.1",
    "9007199254740993", "1e+ 2", "000.000", "1e99999999999999999999999999999999999999999", "0e999999", "0b11"};
  for (unsigned i = 0; i < sizeof texts / sizeof *texts; i++) {
    char *end;
    errno = 0;
    double x = strtod(texts[i], &end);
    int error = errno;
    printf("%s: %a %td %d %a %La %jd\n", texts[i], x, end - texts[i], error, strtof(texts[i], 0),
           strtold(texts[i], 0), strtoimax(texts[i], 0, 0));
  }
  static const char *const inputs[] = {"", "  ", "12 34", "-0x1f 077", "x", "+", "1234567", "7,8", "99999999999 1", "5 %6"};
  static const char *const formats[] = {"%d%d", "%i %i%n", "%3x%o", "%*d %u", "%d,%d", "%hhd%n", "%d %%%hd", "x%n"};
  for (unsigned i = 0; i < sizeof inputs / sizeof *inputs; i++) {
    for (unsigned j = 0; j < sizeof formats / sizeof *formats; j++) {
      int v[3] = {0}, count = scan(inputs[i], formats[j], v, v + 1, v + 2);
      printf("%d:%d,%d,%d ", count, v[0], v[1], v[2]);
    }
    puts("");
  }
  char key[8], value[8], pair[3] = "";
  float f;
  long double l;
  SHOW(sscanf("ab-c]=x y;zw 2.5e3 -inf", "%[]a-c-]=%7[^;];%2c%f%Lg", key, value, pair, &f, &l));
  printf("%s|%s|%s|%g|%Lg|%g\n", key, value, pair, f, l, atof("3.25"));
  printf("%2$s %1$d %1$*3$x|%4$.*3$f\n", 42, "answer", 4, 0.5);
  say("%3$s %2$.1f %1$*4$d\n", 1, 2.0, "three", 5);
  printf("%+p|% p|%+p|%-+8p|\n", (void *)16, (void *)16, (void *)0, (void *)255);
}

static int order(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }

static void strings(const char *name) {
  unsigned sum = 0;
  for (int c = -128; c < 256; c++)
    sum = sum * 31 + (*__ctype_b_loc())[c] + 3 * (*__ctype_toupper_loc())[c] + 7 * (*__ctype_tolower_loc())[c];
  for (int c = -1; c < 256; c++)
    sum = sum * 31 + !(isprint)(c) + 2 * !(ispunct)(c) + 4 * !(iscntrl)(c) + 8 * !(isblank)(c) + 16 * !(isgraph)(c);
  printf("%u %d %d\n", sum, strcasecmp(name, "STREAMS.TXT") == 0, strncasecmp(name, "STRZ", 4) < 0);
  char text[40], copy[40], *rest;
  size_t length = strlen(name);
  strcpy(text, name);
  strncat(strcat(text, name), name, length - 8);
  memcpy(copy, text, 2 * length + 4);
  memmove(copy + 1, copy, length);
  memset(copy, '=', length - 9);
  puts(copy);
  for (char *word = strtok(text, ".s"); word; word = strtok(0, ".s")) puts(word);
  snprintf(text, length, "%s%zu", name, length);
  sprintf(copy, "%zu,,%s,", length, text);
  for (char *word = strtok_r(copy, ",", &rest); word; word = strtok_r(0, ",", &rest)) puts(word);
  puts((bsearch)(name, "acesxz", 6, 1, order));
  int first = rand();
  srand(4000000000u);
  printf("%d %d\n", first, rand());
  SHOW(!(rest = malloc(length << 56)) + (int)fwrite(&rest, 1, 1, tmpfile()));
}

static jmp_buf landing;

static void descend(int depth) {
  char local[depth + 1];
  local[depth] = depth;
  if (depth < 5) descend(local[depth] + 1);
  longjmp(landing, depth - 5);
}

static void late(void) { puts("registered by a destructor"); }
__attribute__((destructor)) static void destructor(void) { atexit(late); }

int main(int argc, char **argv) {
  if (argc > 2) {
    if (argv[2][0] == 'l') setvbuf(stdout, 0, _IOLBF, 0);
    puts("flushed");
    fflush(stdout);
    for (int i = 0; i < 1000; i++) printf("%d, ", i);
    if (argv[2][0] == 'l') puts("");
    SHOW(write(1, "direct", 6));
    printf("and a half");
    _exit(3);
  }
  reading(stdin);
  reading(fopen(argv[1], "r"));
  files();
  numbers();
  strings(argv[1]);
  volatile int jumps = 0;
  switch (setjmp(landing)) {
  case 0:
  case 1: if (++jumps < 4) descend(0);
  }
  printf("%d jumps\n", jumps);
}
