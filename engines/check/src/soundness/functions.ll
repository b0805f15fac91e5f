; Calls `@f` once, with pointers that may overlap, and prints all that it can see. Its callees keep the pointer that
; escapes, and read and write through it.

@outside.memory = internal global [24 x i32] zeroinitializer, align 8
@outside.kept = internal global ptr @shared

define internal void @outside.meddle() {
  %kept = load ptr, ptr @outside.kept
  %seen = load i32, ptr %kept, align 1
  call void @outside.print(i32 %seen)
  %value = call i32 @outside.draw()
  store i32 %value, ptr %kept, align 1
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

define void @escape(ptr %pointer) {
  store ptr %pointer, ptr @outside.kept
  call void @outside.meddle()
  ret void
}

define i32 @peek(ptr %pointer) {
  %value = load i32, ptr %pointer, align 1
  ret i32 %value
}

define i32 @pure(i32 %value) {
  %other = xor i32 %value, 5
  ret i32 %other
}

; Fills so many words at random, or else prints them.
define internal void @outside.visit(ptr %words, i32 %count, i1 %fills) {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %latch ]
  %place = getelementptr i32, ptr %words, i32 %index
  br i1 %fills, label %fill, label %print
fill:
  %new = call i32 @outside.draw()
  store i32 %new, ptr %place
  br label %latch
print:
  %old = load i32, ptr %place
  call void @outside.print(i32 %old)
  br label %latch
latch:
  %next = add i32 %index, 1
  %goes_on = icmp ult i32 %next, %count
  br i1 %goes_on, label %loop, label %end
end:
  ret void
}

define internal void @outside.run() {
  call void @outside.visit(ptr @outside.memory, i32 24, i1 true)
  %x = call i32 @outside.draw()
  %y = call i32 @outside.draw()
  %draw = call i32 @outside.draw()
  %is_near = icmp ult i32 %draw, 3
  %distance = select i1 %is_near, i32 %draw, i32 12
  %q = getelementptr i32, ptr @outside.memory, i32 %distance
  %result = call i32 @f(ptr @outside.memory, ptr %q, i32 %x, i32 %y)
  call void @outside.print(i32 %result)
  call void @outside.visit(ptr @outside.memory, i32 24, i1 false)
  call void @outside.visit(ptr @buffer, i32 8, i1 false)
  call void @outside.visit(ptr @shared, i32 1, i1 false)
  ret void
}
