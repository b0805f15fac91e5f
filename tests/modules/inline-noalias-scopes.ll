; expect: proved
; The noalias parameters become scopes that cover only the inlined accesses.
; The caller's own later load of %a gets no scope.

define internal i32 @put_get(ptr noalias %d, ptr noalias %s) {
  store i32 1, ptr %d, align 4
  %v = load i32, ptr %s, align 4
  ret i32 %v
}

define i32 @run(ptr noundef %a, ptr noundef %b) {
  %v = call i32 @put_get(ptr %a, ptr %b)
  %w = load i32, ptr %a, align 4
  %r = add i32 %v, %w
  ret i32 %r
}

; target:
define i32 @run(ptr noundef %a, ptr noundef %b) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  store i32 1, ptr %a, align 4, !alias.scope !0, !noalias !3
  %v.i = load i32, ptr %b, align 4, !alias.scope !3, !noalias !0
  %w = load i32, ptr %a, align 4
  %r = add i32 %v.i, %w
  ret i32 %r
}

declare void @llvm.experimental.noalias.scope.decl(metadata) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }

!0 = !{!1}
!1 = distinct !{!1, !2, !"put_get: %d"}
!2 = distinct !{!2, !"put_get"}
!3 = !{!4}
!4 = distinct !{!4, !2, !"put_get: %s"}
