; expect: proved
; @limits is never stored and its address never leaves the module, so it is constant.
; @upper has only direct calls and may change convention.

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

define i32 @limit(i1 noundef %which) {
  %i = zext i1 %which to i64
  %p = getelementptr inbounds i32, ptr @limits, i64 %i
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

; target:
@limits = internal unnamed_addr constant [2 x i32] [i32 10, i32 20], align 4

define internal fastcc i32 @upper() unnamed_addr {
  ret i32 20
}

define i32 @ceiling() local_unnamed_addr {
  %v = call fastcc i32 @upper()
  ret i32 %v
}

define i32 @limit(i1 noundef %which) local_unnamed_addr {
  %i = zext i1 %which to i64
  %p = getelementptr inbounds i32, ptr @limits, i64 %i
  %v = load i32, ptr %p, align 4
  ret i32 %v
}
