; expect: not proved
; These features are not a given in 32 bits.
target triple = "i386-unknown-linux-gnu"
declare i8 @get(i8)
define void @f(ptr %p, i8 %v0) "target-features"="+sse,+sse2" {
  %v1 = call i8 @get(i8 %v0)
  store i8 %v1, ptr %p
  %v2 = call i8 @get(i8 %v1)
  store i8 %v2, ptr %p
  %v3 = call i8 @get(i8 %v2)
  store i8 %v3, ptr %p
  %v4 = call i8 @get(i8 %v3)
  store i8 %v4, ptr %p
  %v5 = call i8 @get(i8 %v4)
  store i8 %v5, ptr %p
  %v6 = call i8 @get(i8 %v5)
  store i8 %v6, ptr %p
  %v7 = call i8 @get(i8 %v6)
  store i8 %v7, ptr %p
  %v8 = call i8 @get(i8 %v7)
  store i8 %v8, ptr %p
  %v9 = call i8 @get(i8 %v8)
  store i8 %v9, ptr %p
  %v10 = call i8 @get(i8 %v9)
  store i8 %v10, ptr %p
  %v11 = call i8 @get(i8 %v10)
  store i8 %v11, ptr %p
  %v12 = call i8 @get(i8 %v11)
  store i8 %v12, ptr %p
  %v13 = call i8 @get(i8 %v12)
  store i8 %v13, ptr %p
  %v14 = call i8 @get(i8 %v13)
  store i8 %v14, ptr %p
  %v15 = call i8 @get(i8 %v14)
  store i8 %v15, ptr %p
  ret void
}

; target:
target triple = "i386-unknown-linux-gnu"
declare i8 @get(i8)
define void @f(ptr %p, i8 %v0) {
  %v1 = call i8 @get(i8 %v0)
  store i8 %v1, ptr %p
  %v2 = call i8 @get(i8 %v1)
  store i8 %v2, ptr %p
  %v3 = call i8 @get(i8 %v2)
  store i8 %v3, ptr %p
  %v4 = call i8 @get(i8 %v3)
  store i8 %v4, ptr %p
  %v5 = call i8 @get(i8 %v4)
  store i8 %v5, ptr %p
  %v6 = call i8 @get(i8 %v5)
  store i8 %v6, ptr %p
  %v7 = call i8 @get(i8 %v6)
  store i8 %v7, ptr %p
  %v8 = call i8 @get(i8 %v7)
  store i8 %v8, ptr %p
  %v9 = call i8 @get(i8 %v8)
  store i8 %v9, ptr %p
  %v10 = call i8 @get(i8 %v9)
  store i8 %v10, ptr %p
  %v11 = call i8 @get(i8 %v10)
  store i8 %v11, ptr %p
  %v12 = call i8 @get(i8 %v11)
  store i8 %v12, ptr %p
  %v13 = call i8 @get(i8 %v12)
  store i8 %v13, ptr %p
  %v14 = call i8 @get(i8 %v13)
  store i8 %v14, ptr %p
  %v15 = call i8 @get(i8 %v14)
  store i8 %v15, ptr %p
  ret void
}
