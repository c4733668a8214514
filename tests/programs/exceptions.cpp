// Exceptions, virtual calls, objects with static storage, the forms of `new`, and shared pointers.
#include <memory>
#include <new>

extern "C" int printf(const char *, ...);

struct Noisy {
  const char *name;
  explicit Noisy(const char *name) : name(name) { printf("make %s\n", name); }
  ~Noisy() { printf("drop %s\n", name); }
};

struct Failure {
  virtual ~Failure() { printf("drop failure\n"); }
  virtual int code() const { return 1; }
};

struct Overflow : Failure {
  int code() const override { return 2; }
};

static Noisy global("global");

__attribute__((noinline)) static void fail(int how) {
  static Noisy once("once");
  Noisy local("local");
  if (how == 0) throw 7;
  if (how == 1) throw Overflow();
  if (how == 2) throw 2.5;
}

int main() {
  for (int how = 0; how < 4; how++) {
    try {
      try {
        fail(how);
      } catch (const Failure &failure) {
        printf("failure %d\n", failure.code());
        throw;
      }
    } catch (int number) {
      printf("number %d\n", number);
    } catch (...) {
      printf("other\n");
    }
  }
  Failure *failure = new Overflow;
  delete failure;

  struct alignas(128) Line { int word; };
  Line *volatile line = new Line{3};
  int *volatile spare = new (std::nothrow) int(4);
  printf("%d %d %d\n", line->word, *spare, (int)((unsigned long)line % 128));
  delete line;
  delete spare;

  auto first = std::make_shared<int>(5);
  auto second = first;
  printf("%d %ld\n", *second, first.use_count());
}
