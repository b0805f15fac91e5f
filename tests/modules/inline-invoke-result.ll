; expect: proved
; The block that returns also has a call that may unwind.
declare i32 @personality(...)
declare i32 @read()

define internal i32 @next() {
  %n = call i32 @read()
  ret i32 %n
}

define i32 @next_or_zero() personality ptr @personality {
  %n = invoke i32 @next() to label %done unwind label %failed
done:
  ret i32 %n
failed:
  %caught = landingpad { ptr, i32 } catch ptr null
  ret i32 0
}
; target:
declare i32 @personality(...)
declare i32 @read()

define i32 @next_or_zero() personality ptr @personality {
  %n = invoke i32 @read() to label %done unwind label %failed
done:
  ret i32 %n
failed:
  %caught = landingpad { ptr, i32 } catch ptr null
  ret i32 0
}
