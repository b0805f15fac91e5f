; Counts across loops, for every trip count.

declare void @unknown()
declare void @use(ptr)
declare ptr @make()
declare i1 @more()
declare ptr @llvm.objc.retain(ptr)
declare void @llvm.objc.release(ptr)

; expect: proved
define void @src_nested_around(ptr %x) {
entry:
  call ptr @llvm.objc.retain(ptr %x)
  call ptr @llvm.objc.retain(ptr %x)
  br label %loop
loop:
  call void @use(ptr %x)
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}
define void @tgt_nested_around(ptr %x) {
entry:
  call ptr @llvm.objc.retain(ptr %x)
  br label %loop
loop:
  call void @use(ptr %x)
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}

; expect: proved
define void @src_nested_inside(ptr %x) {
entry:
  call ptr @llvm.objc.retain(ptr %x)
  br label %loop
loop:
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  call void @use(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}
define void @tgt_nested_inside(ptr %x) {
entry:
  call ptr @llvm.objc.retain(ptr %x)
  br label %loop
loop:
  call void @unknown()
  call void @use(ptr %x)
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}

; expect: incorrect, after its last release
define void @src_needed_by_second_pass(ptr %x) {
entry:
  call ptr @llvm.objc.retain(ptr %x)
  br label %loop
loop:
  call void @use(ptr %x)
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}
define void @tgt_needed_by_second_pass(ptr %x) {
entry:
  br label %loop
loop:
  call void @use(ptr %x)
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  ret void
}

; expect: proved
define void @src_unused_in_loop(ptr %x) {
entry:
  call ptr @llvm.objc.retain(ptr %x)
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}
define void @tgt_unused_in_loop(ptr %x) {
entry:
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  ret void
}

; expect: incorrect, precise release
define void @src_precise_around(ptr %x) {
entry:
  call ptr @llvm.objc.retain(ptr %x)
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  call void @llvm.objc.release(ptr %x)
  ret void
}
define void @tgt_precise_around(ptr %x) {
entry:
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  ret void
}

; expect: proved
define void @src_growing(ptr %x) {
entry:
  br label %loop
loop:
  call ptr @llvm.objc.retain(ptr %x)
  call ptr @llvm.objc.retain(ptr %x)
  call void @llvm.objc.release(ptr %x)
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  ret void
}
define void @tgt_growing(ptr %x) {
entry:
  br label %loop
loop:
  call ptr @llvm.objc.retain(ptr %x)
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  ret void
}

; expect: incorrect
define void @src_leaks_in_third_pass(ptr noundef %x) {
entry:
  call ptr @llvm.objc.retain(ptr %x)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  %late = icmp eq i32 %i, 2
  %z = select i1 %late, ptr %x, ptr null
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}
define void @tgt_leaks_in_third_pass(ptr noundef %x) {
entry:
  call ptr @llvm.objc.retain(ptr %x)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  %late = icmp eq i32 %i, 2
  %z = select i1 %late, ptr %x, ptr null
  call ptr @llvm.objc.retain(ptr %z)
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}

; Each pass releases the object of the one before.
; expect: proved
define void @src_carried(ptr %x) {
entry:
  call ptr @llvm.objc.retain(ptr %x)
  br label %loop
loop:
  %y = phi ptr [ %x, %entry ], [ %next, %loop ]
  %next = call ptr @make()
  call ptr @llvm.objc.retain(ptr %next)
  call ptr @llvm.objc.retain(ptr %next)
  call void @llvm.objc.release(ptr %next), !clang.imprecise_release !0
  call void @llvm.objc.release(ptr %y), !clang.imprecise_release !0
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  call void @llvm.objc.release(ptr %next), !clang.imprecise_release !0
  ret void
}
define void @tgt_carried(ptr %x) {
entry:
  call ptr @llvm.objc.retain(ptr %x)
  br label %loop
loop:
  %y = phi ptr [ %x, %entry ], [ %next, %loop ]
  %next = call ptr @make()
  call ptr @llvm.objc.retain(ptr %next)
  call void @llvm.objc.release(ptr %y), !clang.imprecise_release !0
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  call void @llvm.objc.release(ptr %next), !clang.imprecise_release !0
  ret void
}

; expect: incorrect, after its last release
define void @src_used_through_phi(ptr %x) {
entry:
  call ptr @llvm.objc.retain(ptr %x)
  br label %loop
loop:
  %y = phi ptr [ %x, %entry ], [ %next, %loop ]
  %next = call ptr @make()
  call void @use(ptr %y)
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}
define void @tgt_used_through_phi(ptr %x) {
entry:
  br label %loop
loop:
  %y = phi ptr [ %x, %entry ], [ %next, %loop ]
  %next = call ptr @make()
  call void @use(ptr %y)
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  ret void
}

; expect: incorrect
define void @src_silent_loop(ptr noundef %x) {
entry:
  br label %loop
loop:
  br label %loop
}
define void @tgt_silent_loop(ptr noundef %x) {
entry:
  br label %loop
loop:
  call void @llvm.objc.release(ptr %x)
  br label %loop
}

!0 = !{}
