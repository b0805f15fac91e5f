; Calls the entries a few times, and prints all that it can see. Its callees may write the visible variable, and call
; an entry again.

@outside.depth = internal global i32 0

define internal void @outside.enter() {
  %x = call i32 @outside.draw()
  %y = call i32 @outside.draw()
  %which = call i32 @outside.draw()
  %is_first = icmp slt i32 %which, 3
  %entry = select i1 %is_first, ptr @first, ptr @second
  %result = call i32 %entry(i32 %x, i32 %y)
  call void @outside.print(i32 %result)
  %shared = load i32, ptr @shared
  call void @outside.print(i32 %shared)
  ret void
}

define internal void @outside.meddle() {
  %shared = load i32, ptr @shared
  call void @outside.print(i32 %shared)
  %depth = load i32, ptr @outside.depth
  %draw = call i32 @outside.draw()
  %what = or i32 %draw, %depth
  switch i32 %what, label %end [ i32 0, label %enter  i32 2, label %enter  i32 4, label %write ]
enter:
  store i32 -1, ptr @outside.depth
  call void @outside.enter()
  store i32 0, ptr @outside.depth
  br label %end
write:
  store i32 1, ptr @shared
  br label %end
end:
  ret void
}

define void @observe(i32 %value) {
  call void @outside.print(i32 %value)
  call void @outside.meddle()
  ret void
}

define i32 @input() {
  call void @outside.meddle()
  %value = call i32 @outside.draw()
  ret i32 %value
}

define internal void @outside.run() {
  call void @outside.enter()
  call void @outside.enter()
  call void @outside.enter()
  call void @outside.enter()
  ret void
}
