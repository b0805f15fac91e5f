; `mustprogress` on a call is a promise even where the callee may write.

declare void @act()

; The callee may be `for (;;);`.
; expect: incorrect
define void @src_added() {
  call void @act()
  ret void
}
define void @tgt_added() {
  call void @act() mustprogress
  ret void
}

; expect: proved
define void @src_from_caller() mustprogress {
  call void @act()
  ret void
}
define void @tgt_from_caller() mustprogress {
  call void @act() mustprogress
  ret void
}

; expect: proved
define void @src_from_willreturn() {
  call void @act() willreturn
  ret void
}
define void @tgt_from_willreturn() {
  call void @act() mustprogress
  ret void
}

declare i32 @peek(ptr) nounwind memory(read)

; Equal calls need not state the same.
; expect: proved
define i32 @src_second_returns(ptr %p) {
  %a = call i32 @peek(ptr %p)
  %b = call i32 @peek(ptr %p) willreturn
  %sum = add nsw i32 %a, %b
  ret i32 %sum
}
define i32 @tgt_second_returns(ptr %p) {
  %a = call i32 @peek(ptr %p)
  %b = call i32 @peek(ptr %p) willreturn
  %sum = add i32 %a, %b
  ret i32 %sum
}

; Whichever comes first.
; expect: proved
define i32 @src_first_returns(ptr %p) {
  %a = call i32 @peek(ptr %p) willreturn
  %b = call i32 @peek(ptr %p)
  %sum = add nsw i32 %a, %b
  ret i32 %sum
}
define i32 @tgt_first_returns(ptr %p) {
  %a = call i32 @peek(ptr %p) willreturn
  %b = call i32 @peek(ptr %p)
  %sum = add i32 %a, %b
  ret i32 %sum
}

; The first call may hang.
; expect: incorrect
define i32 @src_first_gains(ptr %p) {
  %a = call i32 @peek(ptr %p)
  %b = call i32 @peek(ptr %p)
  %sum = add nsw i32 %a, %b
  ret i32 %sum
}
define i32 @tgt_first_gains(ptr %p) {
  %a = call i32 @peek(ptr %p) willreturn
  %b = call i32 @peek(ptr %p)
  %sum = add i32 %a, %b
  ret i32 %sum
}

; The promise is made only once the first call has returned.
; expect: incorrect
define i32 @src_promise_moves_up(ptr %p) {
  %a = call i32 @peek(ptr %p)
  %b = call i32 @peek(ptr %p) willreturn
  %sum = add nsw i32 %a, %b
  ret i32 %sum
}
define i32 @tgt_promise_moves_up(ptr %p) {
  %a = call i32 @peek(ptr %p) willreturn
  %b = call i32 @peek(ptr %p)
  %sum = add i32 %a, %b
  ret i32 %sum
}
