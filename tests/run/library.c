// `refines run` must print what this program prints natively.
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct wide { long a, b, c; };
struct bits { int low : 3; unsigned high : 9; };
volatile int eleven = 11;

static double sum(int count, ...) {
  va_list list;
  va_start(list, count);
  double total = 0;
  while (count--) total += va_arg(list, int) * va_arg(list, double);
  va_end(list);
  return total;
}

__attribute__((noinline)) static struct wide turn(struct wide w) { return (struct wide){w.c, w.a++, w.b}; }
__attribute__((constructor)) static void first(void) { puts("first"); }
__attribute__((destructor)) static void last(void) { puts("last"); }
static void leaving(void) { fputs("leaving\n", stdout); }

int main(int argc, char **argv) {
  int n = eleven;
  atexit(leaving);
  printf("%d %s\n", argc, argv[1]);
  printf("[%5d|%-5d|%05d|%+d|%.3d|%#x|%#o|%hhu|%lX|%*c|%.2s|%%]\n", n, n, -n, n, n, n, n, -n, -1L * n, 3, 'x', "abc");
  printf("%f %.0f %10.3e %g %g %g %G\n", n / 3.0, 2.5, n * 1e10, n / 4.0, n * 1e-7, 100000.0, n * 1e6);
  printf("%g %g %g %g\n", sum(2, n, 0.5, 2, 0.25), sqrt(n), fmod(n, 4), (double)((long double)n / 3));
  struct wide w = turn((struct wide){n, 2, 3});
  struct bits b;
  b.low = -n % 4, b.high = n * 30;
  printf("%ld %ld %ld %d %d\n", w.a, w.b, w.c, b.low, b.high);
  int *squares = calloc(n, sizeof *squares), total = 0;
  squares = realloc(squares, 9 * n * sizeof *squares);
  for (int i = n; i < 9 * n; i++) squares[i] = i * i;
  for (int i = 0; i < 9 * n; i++) total += squares[i];
  free(squares);
  char text[n + 9];
  snprintf(text, 4, "%d", total);
  strcat(text, argv[1]);
  printf("%s %zu %d %s\n", text, strlen(text), strcmp(text, "4") < 0, strchr(text, 'r'));
  printf("%d\n", (int)(((unsigned __int128)n << 100) / 7 % 1000));
  exit(0);
}
