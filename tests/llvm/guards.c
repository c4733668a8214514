/* Calls each math function twice: once dropping the result, which gets a guard, and once keeping it.
   Prints every argument for which the two leave a different errno. */
#define _GNU_SOURCE
#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

static volatile long double sink;
static long errors_seen;

#define COMPARE(call, shown) do { \
    errno = 0; call; int guarded = errno; \
    errno = 0; sink = call; errors_seen += errno != 0; \
    if (errno != guarded) printf("%s at %La, %La\n", #call, (long double)(shown), (long double)x); \
  } while (0)

#define UNARY(name, S) COMPARE(name##S(x), 0);
#define CONSTANT_BASE(base, S) COMPARE(pow##S(base, x), base);
#define INTEGER_BASE(I, T, S) \
  for (int i = 0; i < 9; i++) { I n = (I)bases[i]; COMPARE(pow##S((T)n, x), n); }

static const int64_t bases[] = {0, 1, 2, -1, -2, INT8_MAX, INT16_MAX, INT32_MAX, INT32_MIN};

#define SURVEY(T, S) \
  static void at##S(T x) { \
    UNARY(acos, S) UNARY(asin, S) UNARY(cos, S) UNARY(sin, S) UNARY(acosh, S) UNARY(sqrt, S) \
    UNARY(cosh, S) UNARY(sinh, S) UNARY(exp, S) UNARY(exp10, S) UNARY(exp2, S) UNARY(expm1, S) \
    UNARY(atanh, S) UNARY(log, S) UNARY(log10, S) UNARY(log2, S) UNARY(logb, S) UNARY(log1p, S) \
    if (fabsl(x) > 2100 && fabsl(x) < 20000) return; \
    CONSTANT_BASE(1, S) CONSTANT_BASE(1.5, S) CONSTANT_BASE(2, S) CONSTANT_BASE(255, S) \
    INTEGER_BASE(int8_t, T, S) INTEGER_BASE(int16_t, T, S) INTEGER_BASE(int32_t, T, S) \
    INTEGER_BASE(uint8_t, T, S) INTEGER_BASE(uint16_t, T, S) INTEGER_BASE(uint32_t, T, S) \
  } \
  static void around##S(T x) { \
    for (int sign = -1; sign <= 1; sign += 2) { \
      at##S(sign * x); \
      at##S(sign * nextafter##S(x, 0)); \
      at##S(sign * nextafter##S(x, INFINITY)); \
    } \
  } \
  /* Every bound is a whole number or infinite, and each function is monotonic beyond its bounds. */ \
  static void survey##S(void) { \
    for (int whole = 0; whole <= 16500; whole++) around##S(whole); \
    for (T x = 0.75; x != 0; x /= 256) around##S(x); \
    for (T x = 1.5; x != INFINITY; x *= 256) around##S(x); \
    around##S(INFINITY); \
    at##S(NAN); \
  }

SURVEY(float, f)
SURVEY(double, )
SURVEY(long double, l)

int main(void) {
  surveyf();
  survey();
  surveyl();
  return errors_seen == 0;
}
