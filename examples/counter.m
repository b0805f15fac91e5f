// Objective-C that needs no SDK:
//
//   refines cc -- -O2 -fobjc-arc -target arm64-apple-macos13 -c examples/counter.m

__attribute__((objc_root_class))
@interface Counter
- (void)increment;
- (Counter *)next;
@end

void record(Counter *counter);

// The copy needs no reference of its own, so its retain and release go.
void bump_twice(Counter *counter) {
  Counter *copy = counter;
  [copy increment];
  [copy increment];
}

// The result is handed on to the caller without being retained and autoreleased.
Counter *successor(Counter *counter) {
  return [counter next];
}

// Each pass holds the next counter before it lets go of the current one.
void record_all(Counter *counter) {
  while (counter) {
    record(counter);
    counter = [counter next];
  }
}

// The argument needs no reference besides the one that the slot gets.
void remember(Counter *__strong *slot, Counter *counter) {
  *slot = counter;
}
