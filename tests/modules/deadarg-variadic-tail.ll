; expect: not proved
; The variadic operand matches no named parameter, yet the callee reads it with va_arg.
; run(41) returns 41 in the source and poison in the target.

target triple = "x86_64-pc-linux-gnu"

declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)

define internal i32 @first_extra(i32 %tag, ...) {
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  %v = va_arg ptr %ap, i32
  call void @llvm.va_end.p0(ptr %ap)
  ret i32 %v
}

define i32 @run(i32 noundef %x) {
  %r = call i32 (i32, ...) @first_extra(i32 0, i32 %x)
  ret i32 %r
}

; target:
target triple = "x86_64-pc-linux-gnu"

declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)

define internal i32 @first_extra(i32 %tag, ...) {
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  %v = va_arg ptr %ap, i32
  call void @llvm.va_end.p0(ptr %ap)
  ret i32 %v
}

define i32 @run(i32 noundef %x) {
  %r = call i32 (i32, ...) @first_extra(i32 0, i32 poison)
  ret i32 %r
}
