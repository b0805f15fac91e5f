; expect: proved
; Each function makes one access through its argument and returns. Only @fill lets the pointer out, as its result.

define i32 @peek(ptr %p) {
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

define ptr @fill(ptr %p, i32 %v) {
  store i32 %v, ptr %p, align 4
  ret ptr %p
}

define i32 @round_trip(ptr %p, i32 %v) {
  %q = call ptr @fill(ptr %p, i32 %v)
  %r = call i32 @peek(ptr %q)
  ret i32 %r
}

; target:
define i32 @peek(ptr readonly captures(none) %p) #0 {
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

define noundef ptr @fill(ptr returned writeonly captures(ret: address, provenance) initializes((0, 4)) %p, i32 %v) #1 {
  store i32 %v, ptr %p, align 4
  ret ptr %p
}

define i32 @round_trip(ptr captures(none) initializes((0, 4)) %p, i32 %v) #2 {
  %q = call ptr @fill(ptr %p, i32 %v)
  %r = call i32 @peek(ptr %q)
  ret i32 %r
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) }
attributes #1 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write) }
attributes #2 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) }
