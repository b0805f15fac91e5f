; noundef on a call holds of its result after its metadata.

declare i8 @get()

; expect: proved
define i8 @src_freeze_dropped() {
  %v = call noundef i8 @get(), !range !0
  %r = freeze i8 %v
  ret i8 %r
}
define i8 @tgt_freeze_dropped() {
  %v = call noundef i8 @get(), !range !0
  ret i8 %v
}

; expect: incorrect, poison
define i8 @src_freeze_needed() {
  %v = call i8 @get(), !range !0
  %r = freeze i8 %v
  ret i8 %r
}
define i8 @tgt_freeze_needed() {
  %v = call i8 @get(), !range !0
  ret i8 %v
}

; expect: incorrect, undefined behaviour
define i8 @src_noundef_added(i8 noundef %x) {
  %v = call i8 @llvm.ctpop.i8(i8 %x), !range !0
  ret i8 %v
}
define i8 @tgt_noundef_added(i8 noundef %x) {
  %v = call noundef i8 @llvm.ctpop.i8(i8 %x), !range !0
  ret i8 %v
}

!0 = !{i8 0, i8 4}
