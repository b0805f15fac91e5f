; expect: proved
; The callee's slot moves to the caller's entry, but it is still zeroed on every trip of the outer loop.

define internal i32 @triangle(i32 %n) {
entry:
  %acc = alloca i32, align 4
  store i32 0, ptr %acc, align 4
  br label %inner
inner:
  %i = phi i32 [ 0, %entry ], [ %i1, %inner ]
  %i1 = add i32 %i, 1
  %old = load i32, ptr %acc, align 4
  %new = add i32 %old, %i1
  store i32 %new, ptr %acc, align 4
  %more = icmp ult i32 %i1, %n
  br i1 %more, label %inner, label %done
done:
  ret i32 %new
}

define i32 @last(i32 noundef %n) {
entry:
  br label %outer
outer:
  %k = phi i32 [ 0, %entry ], [ %k1, %outer ]
  %k1 = add i32 %k, 1
  %t = call i32 @triangle(i32 %k1)
  %again = icmp ult i32 %k1, %n
  br i1 %again, label %outer, label %exit
exit:
  ret i32 %t
}

; target:
define i32 @last(i32 noundef %n) {
entry:
  %acc.i = alloca i32, align 4
  br label %outer
outer:
  %k = phi i32 [ 0, %entry ], [ %k1, %triangle.exit ]
  %k1 = add i32 %k, 1
  call void @llvm.lifetime.start.p0(ptr %acc.i)
  store i32 0, ptr %acc.i, align 4
  br label %inner.i
inner.i:
  %i.i = phi i32 [ 0, %outer ], [ %i1.i, %inner.i ]
  %i1.i = add i32 %i.i, 1
  %old.i = load i32, ptr %acc.i, align 4
  %new.i = add i32 %old.i, %i1.i
  store i32 %new.i, ptr %acc.i, align 4
  %more.i = icmp ult i32 %i1.i, %k1
  br i1 %more.i, label %inner.i, label %triangle.exit
triangle.exit:
  call void @llvm.lifetime.end.p0(ptr %acc.i)
  %again = icmp ult i32 %k1, %n
  br i1 %again, label %outer, label %exit
exit:
  ret i32 %new.i
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #0

declare void @llvm.lifetime.end.p0(ptr captures(none)) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
