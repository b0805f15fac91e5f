; The poison passes a store, a load and a phi before a branch makes it matter.
define i8 @src(i8 noundef %x) {
  ret i8 0
}

define i8 @tgt(i8 noundef %x) {
entry:
  %slot = alloca i8
  %next = add nuw i8 %x, 1
  store i8 %next, ptr %slot
  %back = load i8, ptr %slot
  br label %test
test:
  %value = phi i8 [ %back, %entry ]
  %zero = icmp eq i8 %value, 7
  br i1 %zero, label %yes, label %no
yes:
  ret i8 0
no:
  ret i8 0
}
