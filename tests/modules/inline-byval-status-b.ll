; expect: proved
; The hidden byval copy becomes an explicit one, taken before the store to @status.

@status = global i32 0, align 4

define internal i32 @finish(ptr byval(i32) align 4 %v) {
  store i32 9, ptr @status, align 4
  %x = load i32, ptr %v, align 4
  ret i32 %x
}

define i32 @run(ptr noundef %p) {
  %r = call i32 @finish(ptr byval(i32) align 4 %p)
  ret i32 %r
}

; target:
@status = global i32 0, align 4

define i32 @run(ptr noundef %p) {
  %p1 = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %p1)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p1, ptr align 4 %p, i64 4, i1 false)
  store i32 9, ptr @status, align 4
  %x.i = load i32, ptr %p1, align 4
  call void @llvm.lifetime.end.p0(ptr %p1)
  ret i32 %x.i
}

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #0

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
