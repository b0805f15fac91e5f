// `refines run` must print what this program prints natively.
extern "C" int printf(const char *, ...);

struct Noisy {
  int id;
  ~Noisy() { printf("drop %d\n", id); }
};
struct Base {
  virtual int code() const { return 1; }
  virtual ~Base() { printf("drop the exception\n"); }
};
struct Derived : Base {
  int code() const override { return 2; }
};
static Noisy global{0};

[[gnu::noinline]] static void fail(int how) {
  Noisy local{how};
  if (how == 1) throw 42;
  if (how == 2) throw Derived();
  if (how == 3) throw 0.5;
}

int main() {
  for (int how = 1; how <= 4; how++) {
    try {
      try {
        fail(how);
      } catch (int value) {
        printf("int %d\n", value);
        throw;
      }
    } catch (const Base &error) {
      printf("code %d\n", error.code());
    } catch (...) {
      printf("other\n");
    }
  }
  delete new Noisy{5};
}
