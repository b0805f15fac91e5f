; expect: incorrect
; @left and @right have the same shape and equal initial state, but they update different counters.
; next_left() then next_right() return 0, 0 in the source and 0, 1 in the target.

@lcount = internal unnamed_addr global i32 0, align 4
@rcount = internal unnamed_addr global i32 0, align 4

define internal i32 @left() unnamed_addr {
  %v = load i32, ptr @lcount, align 4
  %w = add i32 %v, 1
  store i32 %w, ptr @lcount, align 4
  ret i32 %v
}

define internal i32 @right() unnamed_addr {
  %v = load i32, ptr @rcount, align 4
  %w = add i32 %v, 1
  store i32 %w, ptr @rcount, align 4
  ret i32 %v
}

define i32 @next_left() {
  %r = call i32 @left()
  ret i32 %r
}

define i32 @next_right() {
  %r = call i32 @right()
  ret i32 %r
}

; target:
@lcount = internal unnamed_addr global i32 0, align 4

define internal i32 @left() unnamed_addr {
  %v = load i32, ptr @lcount, align 4
  %w = add i32 %v, 1
  store i32 %w, ptr @lcount, align 4
  ret i32 %v
}

define i32 @next_left() {
  %r = call i32 @left()
  ret i32 %r
}

define i32 @next_right() {
  %r = call i32 @left()
  ret i32 %r
}
