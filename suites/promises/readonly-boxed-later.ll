; What earlier iterations leave behind for later ones.

declare i1 @again() memory(inaccessiblemem: readwrite) nounwind willreturn

; And for one that only the target calls readonly.
; expect: incorrect
define i8 @src_readonly_boxed_later(ptr  %a, ptr %p) {
entry:
  %b = alloca ptr
  store ptr %p, ptr %b
  br label %loop
loop:
  %q = load ptr, ptr %b
  store i8 2, ptr %q
  store ptr %a, ptr %b
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_readonly_boxed_later(ptr readonly  %a, ptr %p) {
entry:
  %b = alloca ptr
  store ptr %p, ptr %b
  br label %loop
loop:
  %q = load ptr, ptr %b
  store i8 2, ptr %q
  store ptr %a, ptr %b
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  %v = load i8, ptr %a
  ret i8 %v
}
