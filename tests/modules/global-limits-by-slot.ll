; expect: incorrect
; The module never stores to @limits, but slot() hands out pointers into it.
; After *slot(true) = 99, ceiling() returns 99 in the source; the target writes a constant and has folded the load to 20.

@limits = internal global [2 x i32] [i32 10, i32 20], align 4

define internal i32 @upper() {
  %p = getelementptr inbounds i8, ptr @limits, i64 4
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

define i32 @ceiling() {
  %v = call i32 @upper()
  ret i32 %v
}

define ptr @slot(i1 noundef %which) {
  %i = zext i1 %which to i64
  %p = getelementptr inbounds i32, ptr @limits, i64 %i
  ret ptr %p
}

; target:
@limits = internal constant [2 x i32] [i32 10, i32 20], align 4

define internal i32 @upper() {
  ret i32 20
}

define i32 @ceiling() {
  %v = call i32 @upper()
  ret i32 %v
}

define ptr @slot(i1 noundef %which) {
  %i = zext i1 %which to i64
  %p = getelementptr inbounds i32, ptr @limits, i64 %i
  ret ptr %p
}
