; expect: proved
; The constructor runs before any other call and only computes 49, which becomes the initialiser.

@base = internal global i32 7, align 4
@next = internal global i32 0, align 4
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @init, ptr null }]

define internal void @init() {
  %b = load i32, ptr @base, align 4
  %s = mul i32 %b, %b
  store i32 %s, ptr @next, align 4
  ret void
}

define i32 @take() {
  %v = load i32, ptr @next, align 4
  %w = add i32 %v, 1
  store i32 %w, ptr @next, align 4
  ret i32 %v
}

; target:
@next = internal unnamed_addr global i32 49, align 4
@llvm.global_ctors = appending global [0 x { i32, ptr, ptr }] zeroinitializer

define i32 @take() local_unnamed_addr {
  %v = load i32, ptr @next, align 4
  %w = add i32 %v, 1
  store i32 %w, ptr @next, align 4
  ret i32 %v
}
