; What both outside programs have. `@outside.run` is their own.

@outside.random = internal global i32 0
@outside.format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define internal i32 @outside.draw() {
  %old = load i32, ptr @outside.random
  %product = mul i32 %old, 1664525
  %new = add i32 %product, 1013904223
  store i32 %new, ptr @outside.random
  %high = lshr i32 %new, 29
  %value = sub i32 %high, 1
  ret i32 %value
}

define internal void @outside.print(i32 noundef %value) {
  call i32 (ptr, ...) @printf(ptr @outside.format, i32 %value)
  ret void
}

define void @outside(i32 %seed) {
  %random = mul i32 %seed, -1640531535
  store i32 %random, ptr @outside.random
  call void @outside.run()
  ret void
}
