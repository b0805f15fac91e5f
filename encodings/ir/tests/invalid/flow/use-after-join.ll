define i8 @f(i1 %c) {
  br i1 %c, label %then, label %join
then:
  %a = add i8 1, 1
  br label %join
join:
  ret i8 %a ; error: `%a` is used where its definition does not dominate the use
}
