; How running words each kind of difference.
; flags: --without=prover

@shared = global i32 0
@flag = global i32 0

declare void @any()
declare void @use(ptr)
declare ptr @malloc(i64)

; expect: incorrect, at @shared in
define void @src_store_before_call() {
  store i32 1, ptr @shared
  call void @any() nounwind
  store i32 2, ptr @shared
  ret void
}
define void @tgt_store_before_call() {
  call void @any() nounwind
  store i32 2, ptr @shared
  ret void
}

; expect: incorrect, through argument 1
define void @src_shrunk() {
  %a = alloca i64
  call void @use(ptr %a)
  ret void
}
define void @tgt_shrunk() {
  %a = alloca i32
  call void @use(ptr %a)
  ret void
}

; expect: incorrect, the caller finds
define ptr @src_returned_contents() {
  %m = call ptr @malloc(i64 4)
  store i32 1, ptr %m
  ret ptr %m
}
define ptr @tgt_returned_contents() {
  %m = call ptr @malloc(i64 4)
  store i32 2, ptr %m
  ret ptr %m
}

; expect: incorrect, another thread
define void @src_below_release() {
  store i32 1, ptr @shared
  store atomic i32 1, ptr @flag release, align 4
  ret void
}
define void @tgt_below_release() {
  store atomic i32 1, ptr @flag release, align 4
  store i32 1, ptr @shared
  ret void
}

; expect: incorrect, another convention
define void @src_convention(ptr %f) {
  call void (i32, ...) %f(i32 1, double 2.0)
  ret void
}
define void @tgt_convention(ptr %f) {
  call void %f(i32 1, double 2.0)
  ret void
}

; expect: incorrect, a volatile store of
define void @src_volatile(ptr %p) {
  store volatile i32 1, ptr %p
  store volatile i32 2, ptr %p
  ret void
}
define void @tgt_volatile(ptr %p) {
  store volatile i32 2, ptr %p
  ret void
}

; expect: incorrect, has only a single-thread seq_cst fence
define void @src_scope() {
  fence seq_cst
  ret void
}
define void @tgt_scope() {
  fence syncscope("singlethread") seq_cst
  ret void
}

; expect: incorrect, an exception leaves
define void @src_nounwind() {
  call void @any()
  ret void
}
define void @tgt_nounwind() nounwind {
  call void @any()
  ret void
}

; expect: incorrect, loops for ever
define void @src_loop_deleted(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_loop_deleted(i32 %n) {
  ret void
}
