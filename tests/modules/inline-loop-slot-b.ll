; expect: incorrect
; The store that zeroes the callee's slot moved to the caller's entry along with the slot.
; last(2) returns 3 in the source and 4 in the target.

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
  %acc = alloca i32, align 4
  store i32 0, ptr %acc, align 4
  br label %outer
outer:
  %k = phi i32 [ 0, %entry ], [ %k1, %done ]
  %k1 = add i32 %k, 1
  br label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ %i1, %inner ]
  %i1 = add i32 %i, 1
  %old = load i32, ptr %acc, align 4
  %new = add i32 %old, %i1
  store i32 %new, ptr %acc, align 4
  %more = icmp ult i32 %i1, %k1
  br i1 %more, label %inner, label %done
done:
  %again = icmp ult i32 %k1, %n
  br i1 %again, label %outer, label %exit
exit:
  ret i32 %new
}
