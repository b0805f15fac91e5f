; Which globals an argument may point to, and which stand for each other.

@hidden = internal global [2 x i8] zeroinitializer
@shown = internal global [2 x i8] zeroinitializer
@link = global ptr getelementptr (i8, ptr @shown, i64 1)
@text = private unnamed_addr constant [2 x i8] c"a\00"
@copy = private unnamed_addr constant [2 x i8] c"a\00"

declare void @use(ptr)

; expect: proved
define i8 @src_hidden(ptr %p) {
  store i8 1, ptr @hidden
  store i8 2, ptr %p
  %r = load i8, ptr @hidden
  ret i8 %r
}
define i8 @tgt_hidden(ptr %p) {
  store i8 1, ptr @hidden
  store i8 2, ptr %p
  ret i8 1
}

; An initialiser takes its address, inside an expression.
; expect: incorrect
define i8 @src_shown(ptr %p) {
  store i8 1, ptr @shown
  store i8 2, ptr %p
  %r = load i8, ptr @shown
  ret i8 %r
}
define i8 @tgt_shown(ptr %p) {
  store i8 1, ptr @shown
  store i8 2, ptr %p
  ret i8 1
}

; They may be merged, but need not be.
; expect: incorrect
define i1 @src_strings_taken_for_one() {
  call void @use(ptr @copy)
  %r = icmp eq ptr @text, @copy
  ret i1 %r
}
define i1 @tgt_strings_taken_for_one() {
  call void @use(ptr @copy)
  ret i1 true
}

; expect: proved
define i8 @src_two_strings_read() {
  %r = load i8, ptr @text
  ret i8 %r
}
define i8 @tgt_two_strings_read() {
  %r = load i8, ptr @copy
  ret i8 %r
}
