; A load that breaks noalias is poison even where no input is.
; flags: --disable-undef-input --disable-poison-input

; The two loads need not agree if %p is %q.
; expect: incorrect
define i1 @src_used(ptr noalias dereferenceable(1) %p, ptr %q) {
  store i8 1, ptr %q
  ret i1 false
}
define i1 @tgt_used(ptr noalias dereferenceable(1) %p, ptr %q) {
  %a = load i8, ptr %p
  store i8 1, ptr %q
  %b = load i8, ptr %p
  %c = icmp ne i8 %a, %b
  %r = freeze i1 %c
  ret i1 %r
}

; The value counts only where the source loads it.
; expect: proved
define i8 @src_unused(ptr noalias dereferenceable(1) %p, ptr %q, i1 %c) {
  store i8 1, ptr %q
  br i1 %c, label %a, label %b
a:
  %x = load i8, ptr %p
  ret i8 %x
b:
  ret i8 0
}
define i8 @tgt_unused(ptr noalias dereferenceable(1) %p, ptr %q, i1 %c) {
  store i8 1, ptr %q
  %x = load i8, ptr %p
  %r = select i1 %c, i8 %x, i8 0
  ret i8 %r
}

; A load that may not give poison cannot be speculated.
; expect: unknown
define void @src_defined_in_loop(ptr noalias noundef %p, ptr align 4 dereferenceable(4) %q, i32 noundef %n) {
entry:
  %s = icmp eq ptr %p, %q
  br i1 %s, label %loop, label %end
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
define void @tgt_defined_in_loop(ptr noalias noundef %p, ptr align 4 dereferenceable(4) %q, i32 noundef %n) {
entry:
  %s = icmp eq ptr %p, %q
  br i1 %s, label %loop, label %end
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %p
  %v = load i32, ptr %q, !noundef !{}
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
